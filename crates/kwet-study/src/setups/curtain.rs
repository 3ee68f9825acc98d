//! Mixtures for the curtain, by the double oracle method (McMahan, Gordon and Blum, 2003): solve the game
//! between two pools of set-ups, add each side's best response to its pool, and repeat.

use kwet_game::Player;
use kwet_sittuyin::Arrangement;
use kwet_stats::{Interval, Level};

use crate::error::Result;
use crate::setups::halving::{Race, field_size, halve};
use crate::setups::lab::{Lab, Mixture, Pairing, Played, Stage, Way, interleave, pairing};
use crate::setups::plan::{Plan, Source, part};
use crate::setups::scores::{Entry, Ranked, Tally, contrast, in_tiers};
use crate::setups::solver::{shares, solve};

const LARGEST_POOL: usize = 40;
/// A smaller weight is within the noise of any matrix that games can fill.
const LEAST_WEIGHT: f64 = 0.01;

/// What fresh games say of the two mixtures.
#[derive(Clone, Debug)]
pub(crate) struct Equilibrium {
    /// The set-ups in each side's pool.
    pub pool: usize,
    /// One mixture against the other.
    pub value: Tally,
    /// Each side's best response found, against the other's mixture.
    pub exploiters: [(Arrangement, Tally); 2],
}

impl Equilibrium {
    /// What a side gains by its best response, on average over the two sides. Better responses may exist, so
    /// this estimates a lower bound.
    pub fn exploitability(&self, level: Level) -> Interval {
        contrast(&[self.exploiters[0].1], &[self.exploiters[1].1], level).times(0.5).within(-0.5, 0.5)
    }
}

/// Two pools, and Red's score for each two of their set-ups that have met.
#[derive(Default)]
struct Pools {
    members: [Vec<Arrangement>; 2],
    payoffs: Vec<Vec<f64>>,
}

impl Pools {
    fn fill(&mut self, lab: &mut impl Lab, games_each: usize) -> Result<()> {
        let [reds, blacks] = &self.members;
        self.payoffs.resize(reds.len(), Vec::new());
        let missing = |(row, known): (usize, &Vec<f64>)| (known.len()..blacks.len()).map(move |at| (row, at));
        let cells = Vec::from_iter(self.payoffs.iter().enumerate().flat_map(missing));
        let pairings = Vec::from_iter(cells.iter().map(|&(row, at)| [reds[row], blacks[at]].map(Way::Fixed)));
        for ((row, _), played) in
            cells.into_iter().zip(lab.play_each(Stage::Matrix, &pairings, games_each)?)
        {
            self.payoffs[row].push(played.iter().map(Played::score).sum::<f64>() / games_each as f64);
        }
        Ok(())
    }

    /// `side`'s mixture of at most `most` set-ups, heaviest first. The lightest is dropped, and the game solved
    /// again against the opponent's whole pool, until few enough are left.
    fn mixture(&self, side: Player, most: usize) -> Mixture {
        let [own, other] = [side, side.other()].map(|side| &self.members[side.index()]);
        let payoff = |own: usize, other: usize| match side {
            Player::First => self.payoffs[own][other],
            Player::Second => -self.payoffs[other][own],
        };
        let mut kept = Vec::from_iter(0..own.len());
        loop {
            let rows = kept.iter().map(|&own| (0..other.len()).map(|other| payoff(own, other)).collect());
            let [weights, _] = solve(&Vec::from_iter(rows));
            let mut weighted =
                Vec::from_iter(kept.into_iter().zip(weights).filter(|item| item.1 >= LEAST_WEIGHT));
            weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
            let weights: Vec<f64>;
            (kept, weights) = weighted.into_iter().unzip();
            if kept.len() <= most {
                return kept.into_iter().map(|index| own[index]).zip(shares(&weights)).collect();
            }
            kept.pop();
        }
    }
}

/// Plays until `lab` has spent `games`. The scores are of each side's set-ups against the other's mixture.
pub(crate) fn mix(lab: &mut impl Lab, plan: &Plan, games: usize) -> Result<(Vec<Ranked>, Equilibrium)> {
    let pools = grow(lab, games)?;
    let mixtures = Player::BOTH.map(|side| pools.mixture(side, plan.top));
    let facing = |side: Player| Way::Mixed(&mixtures[side.other().index()]);

    let games_each = part(games, 20) / 2;
    let (size, mut races) = (field_size(games_each, 1), Vec::new());
    for side in Player::BOTH {
        let outsiders = lab.shortlist(side, facing(side), size, false)?;
        let field = interleave([outsiders, pools.members[side.index()].clone()], size);
        races.push(Race { field, opponent: facing(side) });
    }
    let exploiters = halve(lab, Stage::Exploiters, &races, 1, games_each)?.concat();

    let meeting = |own: Arrangement| pairing(own.side(), Way::Fixed(own), facing(own.side()));
    let main: [Pairing; 3] = [
        mixtures.each_ref().map(|mixture| Way::Mixed(mixture)),
        meeting(exploiters[0]),
        meeting(exploiters[1]),
    ];
    let main = lab.play_each(Stage::Final, &main, ((games - lab.spent()) / 2 / main.len()).max(1))?;
    let equilibrium = Equilibrium {
        pool: pools.members[0].len(),
        value: Tally::of(&main[0]),
        exploiters: [0, 1].map(|side| (exploiters[side], Tally::of(&main[1 + side]))),
    };

    let members = mixtures.iter().flatten().map(|&(member, weight)| (Source::Search, member, weight));
    let rows = Vec::from_iter(members.chain(plan.given.iter().map(|&(source, given)| (source, given, 0.0))));
    let pairings = Vec::from_iter(rows.iter().map(|row| meeting(row.1)));
    let results = lab.play_each(Stage::Final, &pairings, (games - lab.spent()) / rows.len())?;
    let entries = rows.into_iter().zip(results).map(|((source, arrangement, weight), played)| Entry {
        arrangement,
        source,
        reply: None,
        weight: Some(weight),
        tally: Tally::of(&played),
    });
    let (red, black) = entries.partition(|entry| entry.arrangement.side() == Player::First);
    Ok(([red, black].map(|entries| in_tiers(entries, plan.standard)).concat(), equilibrium))
}

fn grow(lab: &mut impl Lab, games: usize) -> Result<Pools> {
    // The cube root lets the games of a cell grow as the pools do.
    let size = (2..=LARGEST_POOL).take_while(|size| (2 * size).pow(3) <= games).last().unwrap_or(2);
    let rounds = size / 2;
    let games_a_cell = (part(games, 25) / (size * size)).max(1);
    let games_a_race = part(games, 15) / (2 * rounds);
    let mut pools = Pools::default();
    for side in Player::BOTH {
        pools.members[side.index()] = lab.shortlist(side, Way::Head, size - rounds, false)?;
    }
    pools.fill(lab, games_a_cell)?;
    for _ in 0..rounds {
        let mixtures = Player::BOTH.map(|side| pools.mixture(side, usize::MAX));
        let (wanted, mut races) = (field_size(games_a_race, 1), Vec::new());
        for (side, pool) in Player::BOTH.into_iter().zip(&pools.members) {
            let opponent = Way::Mixed(&mixtures[side.other().index()]);
            let field = lab.shortlist(side, opponent, wanted + pool.len(), false)?;
            let field =
                field.into_iter().filter(|candidate| !pool.contains(candidate)).take(wanted).collect();
            races.push(Race { field, opponent });
        }
        for response in halve(lab, Stage::Replies, &races, 1, games_a_race)?.concat() {
            pools.members[response.side().index()].push(response);
        }
        pools.fill(lab, games_a_cell)?;
    }
    Ok(pools)
}
