//! Choosing candidates with the network alone.
//!
//! The value head errs most at the top of its own ranking, so every other candidate comes from the set-up head.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use kwet_game::{Batch, Evaluator, Game, Player, Predictions, SeededRng};
use kwet_sittuyin::{Arrangement, Arrangements};
use rand::RngExt;
use rayon::prelude::*;

use crate::error::{Result, StudyError};
use crate::setups::head::Guide;
use crate::setups::lab::{Way, interleave};

/// A few seconds of one core. It covers a reserved back rank; the other rules allow twenty times more or beyond.
const LARGEST_FULL_SCREEN: u64 = 5_000_000;
const SLICE: usize = 256;
/// A full screen keeps this many of each [`SLICE`] for choosing among.
const KEPT_A_SLICE: usize = 8;
/// Draws that stand for an opponent who follows the set-up head.
const PANEL: usize = 16;
const MOST_CLIMBS: usize = 128;

type Valued = (Arrangement, f32);

/// A search for one side's set-ups.
pub(crate) struct Screen<'a> {
    guide: &'a Guide,
    side: Player,
    opponent: Way<'a>,
    all: Arrangements,
    /// The opponent's set-ups with their weights. `None` is one that is yet to be chosen.
    panel: Vec<(Option<Arrangement>, f32)>,
}

impl<'a> Screen<'a> {
    pub fn new(guide: &'a Guide, side: Player, opponent: Way<'a>, rng: &mut SeededRng) -> Screen<'a> {
        let panel = match opponent {
            Way::Fixed(fixed) => vec![(Some(fixed), 1.0)],
            Way::Mixed(mixture) => {
                mixture.iter().map(|&(member, weight)| (Some(member), weight as f32)).collect()
            }
            // Only in these games does the network meet one finished set-up beside a full hand.
            _ if guide.game.rules().choice("setup") == "sequential" => vec![(None, 1.0)],
            _ => (0..PANEL).map(|_| (Some(guide.draw(side.other(), Way::Head, rng)), 1.0)).collect(),
        };
        Screen { guide, side, opponent, all: Arrangements::new(&guide.game, side, panel[0].0), panel }
    }

    /// Whether it is quick enough to value every arrangement.
    pub fn can_be_full(&self) -> bool {
        self.panel.len() == 1 && self.all.count() <= LARGEST_FULL_SCREEN
    }

    /// `count` different candidates, the most promising first.
    pub fn shortlist(
        &self,
        count: usize,
        is_full: bool,
        rng: &mut SeededRng,
        stop: &AtomicBool,
    ) -> Result<Vec<Arrangement>> {
        let draws =
            Vec::from_iter((0..64.max(4 * count)).map(|_| self.guide.draw(self.side, self.opponent, rng)));
        let valued = if is_full {
            let slices = (0..self.all.count().div_ceil(SLICE as u64)).into_par_iter();
            slices.filter(|_| !stop.load(Relaxed)).flat_map_iter(|slice| self.best_of_slice(slice)).collect()
        } else {
            let starts = draws[..count.clamp(16, MOST_CLIMBS)].par_iter();
            starts.filter(|_| !stop.load(Relaxed)).flat_map_iter(|&start| self.climb(start)).collect()
        };
        if stop.load(Relaxed) {
            return Err(StudyError::Interrupted);
        }
        let mut list = interleave([valued, self.values(&draws)].map(|valued| spread(valued, count)), count);
        // A sharp head and a smooth value may leave too few.
        while list.len() < count {
            let filler = self.all.get(rng.random());
            list.extend((!list.contains(&filler)).then_some(filler));
        }
        Ok(list)
    }

    fn best_of_slice(&self, slice: u64) -> Vec<Valued> {
        let indices = (slice * SLICE as u64..self.all.count()).take(SLICE);
        let mut valued = self.values(&Vec::from_iter(indices.map(|index| self.all.get(index))));
        if valued.len() > KEPT_A_SLICE {
            valued.select_nth_unstable_by(KEPT_A_SLICE, |a, b| b.1.total_cmp(&a.1));
            valued.truncate(KEPT_A_SLICE);
        }
        valued
    }

    /// The path from `start` to an arrangement that no one move or swap improves.
    fn climb(&self, start: Arrangement) -> Vec<Valued> {
        let step = |&(at, value): &Valued| {
            let around = self.values(&self.all.neighbours(at));
            around.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 > value)
        };
        std::iter::successors(self.values(&[start]).pop(), step).collect()
    }

    /// Each candidate's lead over the panel.
    fn values(&self, candidates: &[Arrangement]) -> Vec<Valued> {
        let (game, mut network) = (&self.guide.game, self.guide.network.clone());
        let (mut batch, mut predictions) = (Batch::default(), Predictions::default());
        let mut valued = Vec::from_iter(candidates.iter().map(|&candidate| (candidate, 0.0)));
        for &(opponent, weight) in &self.panel {
            batch.clear();
            candidates.iter().for_each(|candidate| batch.push(game, &candidate.facing(game, opponent), &[]));
            network.evaluate(&batch, &mut predictions);
            let mover = if opponent.is_some() { Player::First } else { self.side.other() };
            let weight = weight * mover.sign() * self.side.sign();
            valued
                .iter_mut()
                .zip(&predictions.values)
                .for_each(|(total, value)| total.1 += weight * value.lead);
        }
        valued
    }
}

/// The best `count` that differ in at least two pieces. Games cannot tell closer ones apart.
fn spread(mut valued: Vec<Valued>, count: usize) -> Vec<Arrangement> {
    valued.sort_by(|a, b| b.1.total_cmp(&a.1));
    // Two arrangements are that close exactly when they are the same but for one piece.
    let mut taken = std::collections::HashSet::new();
    let is_new = |candidate: &Arrangement| {
        let pieces = candidate.pieces();
        let all_but = |piece| Vec::from_iter(pieces.into_iter().filter(|&other| other != piece));
        let remainders = pieces.map(all_but);
        let is_new = !remainders.iter().any(|remainder| taken.contains(remainder));
        taken.extend(remainders.into_iter().filter(|_| is_new));
        is_new
    };
    valued.into_iter().map(|(candidate, _)| candidate).filter(is_new).take(count).collect()
}

#[cfg(test)]
mod tests {
    use kwet_core::{AnyGame, PlayerConfig};
    use kwet_game::seeded_rng;
    use kwet_model::{Experience, Model, Part, Weights};
    use kwet_sittuyin::Sittuyin;

    use super::*;

    /// Red's lead, as search would see it after the drops.
    fn lead(guide: &Guide, setups: &[Arrangement]) -> f32 {
        let (game, drops) = (&guide.game, setups.iter().flat_map(|setup| setup.drops()));
        let state = drops.fold(game.start(), |state, drop| game.apply(&state, drop));
        let (value, _) = kwet_game::evaluate_one(&mut guide.network.clone(), game, &state, &[]);
        value.seen_by(game.to_act(&state)).lead
    }

    #[test]
    fn each_side_is_offered_what_the_network_thinks_best_for_it() {
        let (game, mut rng) = (Sittuyin::named("sittuyin").unwrap(), seeded_rng(1, &[]));
        let mut weights = Weights::untrained::<Sittuyin>(32, 0.3, &mut rng);
        weights[Part::Value].iter_mut().for_each(|weight| *weight = rng.random_range(-1.0..1.0));
        let model = Model::new(game.rules(), &weights, Experience::default());
        let guide =
            Guide::new(&game, PlayerConfig::of_model("any", model, 1, &AnyGame::of(game.clone())).unwrap())
                .unwrap();
        let red = Arrangement::championship(Player::First)[4];
        for (side, opponent, is_full) in
            [(Player::First, Way::Head, true), (Player::Second, Way::Fixed(red), false)]
        {
            let screen = Screen::new(&guide, side, opponent, &mut rng);
            let list = screen.shortlist(40, is_full, &mut rng, &AtomicBool::new(false)).unwrap();
            assert_eq!(std::collections::HashSet::<_>::from_iter(&list).len(), 40);
            assert!(list.iter().all(|&candidate| screen.all.contains(candidate)));

            let merit = |own| side.sign() * lead(&guide, &[red, own][usize::from(side == Player::First)..]);
            let mut rivals = screen.all.neighbours(list[0]);
            rivals.extend((0..2000).map(|_| screen.all.get(rng.random())));
            assert!(rivals.iter().all(|&rival| merit(rival) <= merit(list[0])));
            assert!(merit(rivals[rivals.len() - 1]) < merit(list[0]));
        }
    }
}
