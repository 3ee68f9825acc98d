//! Successive halving (Karnin, Koren and Somekh, 2013): each round gets the same number of games, and the worse
//! half of the field drops out.

use kwet_sittuyin::Arrangement;

use crate::error::Result;
use crate::setups::lab::{Lab, Played, Stage, Way, pairing};

/// With fewer games each, the first round would only shuffle the network's order.
const LEAST_GAMES_EACH: usize = 8;
const LARGEST_FIELD: usize = 4096;

/// Candidates of one side, and what they all play against.
pub(crate) struct Race<'a> {
    pub field: Vec<Arrangement>,
    pub opponent: Way<'a>,
}

/// The largest field that `games` can halve down to `keep`.
pub(crate) fn field_size(games: usize, keep: usize) -> usize {
    let is_affordable = |&rounds: &usize| {
        keep << rounds <= LARGEST_FIELD && (keep << rounds) * rounds * LEAST_GAMES_EACH <= games
    };
    keep << (1..).take_while(is_affordable).count()
}

/// The `keep` best of each race, best first, for at most `games` games a race. Each field is of
/// [`field_size`], and the races are played together so that they fill the threads.
pub(crate) fn halve(
    lab: &mut impl Lab,
    stage: Stage,
    races: &[Race],
    keep: usize,
    games: usize,
) -> Result<Vec<Vec<Arrangement>>> {
    let size = field_size(games, keep);
    let rounds = (size / keep).ilog2() as usize;
    let mut alive =
        Vec::from_iter(races.iter().map(|race| Vec::from_iter(race.field.iter().map(|&own| (own, 0.0)))));
    for left in (0..rounds).map(|round| size >> round) {
        let pairings = Vec::from_iter(races.iter().zip(&alive).flat_map(|(race, field)| {
            field.iter().map(|&(own, _)| pairing(own.side(), Way::Fixed(own), race.opponent))
        }));
        let results = lab.play_each(stage, &pairings, games / rounds / left)?;
        for ((own, points), played) in alive.iter_mut().flatten().zip(results) {
            *points += f64::from(own.side().sign()) * played.iter().map(Played::score).sum::<f64>();
        }
        for field in &mut alive {
            // The sort is stable, so ties keep their earlier order.
            field.sort_by(|a, b| b.1.total_cmp(&a.1));
            field.truncate(left / 2);
        }
    }
    Ok(alive.into_iter().map(|field| field.into_iter().map(|(own, _)| own).collect()).collect())
}
