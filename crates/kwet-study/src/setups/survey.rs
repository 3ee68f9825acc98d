//! Where each piece belongs, from games in which one side arranges at random.
//!
//! Every square is then assigned by chance, so the plain difference between the games with a piece on a square
//! and those without is an unbiased measure of that square, whatever the other pieces do.

use std::collections::{BTreeMap, BTreeSet};

use kwet_game::Player;
use kwet_stats::{Interval, Level};

use crate::error::Result;
use crate::setups::lab::{Lab, Played, Stage, Way, pairing};
use crate::setups::plan::{Plan, part};
use crate::setups::scores::{Tally, contrast};

/// A piece's letter and a square's number.
pub(crate) type Placing = (char, usize);

/// What one piece on one square does to Red's score, against having that piece elsewhere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effect {
    pub games: u64,
    /// The intervals hold together over the whole survey.
    pub change: Interval,
    /// The square of its standard error.
    noise: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub all: Tally,
    /// For each placing that some games had and some lacked.
    pub effects: BTreeMap<Placing, Effect>,
}

impl Survey {
    /// The placings that were found to make a difference, each with its change.
    pub fn findings(&self) -> impl Iterator<Item = (Placing, f64)> {
        let found = self.effects.iter().filter(|(_, effect)| !effect.change.holds(0.0));
        found.map(|(&placing, effect)| (placing, effect.change.value))
    }

    /// The changes for one piece by square, each drawn towards zero by the share of their spread that is noise.
    /// A map of raw changes would show a vivid pattern even where there is none.
    pub fn shrunk(&self, piece: char) -> BTreeMap<usize, f64> {
        let effects = || self.effects.range((piece, 0)..(piece, 64));
        let excess: f64 = effects().map(|(_, effect)| effect.change.value.powi(2) - effect.noise).sum();
        let signal = (excess / effects().count() as f64).max(0.0);
        effects()
            .map(|(&(_, at), effect)| (at, effect.change.value * signal / (signal + effect.noise)))
            .collect()
    }
}

/// The survey's share of a study of `games` games.
pub(crate) fn play(lab: &mut impl Lab, plan: &Plan, games: usize) -> Result<Vec<Played>> {
    let pairing = pairing(plan.side(), Way::Random, plan.red().map_or(Way::Random, Way::Fixed));
    lab.play(Stage::Survey, &vec![pairing; part(games, 10)])
}

/// The games in which `side` had the placing, and the others, if there are both.
pub(crate) fn split(played: &[Played], side: Player, placing: Placing) -> Option<[[Tally; 1]; 2]> {
    let (with, without): (Vec<Played>, _) =
        played.iter().partition(|game| game.setups[side.index()].pieces().contains(&placing));
    (!with.is_empty() && !without.is_empty()).then(|| [with, without].map(|games| [Tally::of(&games)]))
}

pub(crate) fn survey(lab: &mut impl Lab, plan: &Plan, games: usize) -> Result<Survey> {
    let (side, played) = (plan.side(), play(lab, plan, games)?);
    let placings = BTreeSet::from_iter(played.iter().flat_map(|game| game.setups[side.index()].pieces()));
    let effects = placings.iter().filter_map(|&placing| {
        let [with, without] = split(&played, side, placing)?;
        // One 95% interval is about four standard errors wide.
        let alone = contrast(&with, &without, Level::NINETY_FIVE);
        let noise = ((alone.high - alone.low) / 4.0).powi(2);
        let change = contrast(&with, &without, plan.standard.level.shared_by(placings.len()));
        Some((placing, Effect { games: with[0].results.games(), change, noise }))
    });
    Ok(Survey { effects: effects.collect(), all: Tally::of(&played) })
}
