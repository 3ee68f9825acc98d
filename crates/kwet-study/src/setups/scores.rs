//! Scores from fresh games, with intervals that hold together, and tiers.

use std::collections::BTreeMap;

use kwet_sittuyin::Arrangement;
use kwet_stats::{Interval, Level, Mean, Results, weighted_sum};

use crate::finding::Standard;
use crate::setups::lab::Played;
use crate::setups::plan::Source;

/// Red's results in some games. Repeats of a game narrow no interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    pub results: Results,
    mean: Mean,
}

impl Tally {
    /// There must be a game.
    pub fn of(games: &[Played]) -> Tally {
        let (mut distinct, mut results) = (BTreeMap::new(), Results::default());
        games.iter().for_each(|game| distinct.entry(game.fingerprint).or_insert((game, 0)).1 += 1);
        distinct.values().for_each(|&(game, copies)| results.add(game.half_points.into(), copies));
        let mean = Mean::of(distinct.values().map(|&(game, copies)| (game.score(), copies)));
        Tally { results, mean: mean.expect("there is a game") }
    }

    /// Red's score.
    pub fn score(&self, level: Level) -> Interval {
        self.results.score(level).expect("there is a game")
    }
}

/// Red's average score over `these` less that over `those`.
pub(crate) fn contrast(these: &[Tally], those: &[Tally], level: Level) -> Interval {
    let terms = |group: &[Tally], sign: f64| {
        Vec::from_iter(group.iter().map(|tally| (sign / group.len() as f64, tally.mean)))
    };
    let terms = [terms(these, 1.0), terms(those, -1.0)].concat();
    weighted_sum(&terms, level).within(-1.0, 1.0)
}

/// A set-up with its fresh games.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub arrangement: Arrangement,
    pub source: Source,
    /// The best reply found, if that is what it played.
    pub reply: Option<Arrangement>,
    /// Its share of its side's mixture, if there is one.
    pub weight: Option<f64>,
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub entry: Entry,
    pub score: Interval,
    /// From 1.
    pub tier: usize,
}

/// One side's entries, best tier first. A tier keeps the order that its entries had before the fresh games:
/// sorting by score would put the luckiest on top, and make the first score too good.
pub(crate) fn in_tiers(entries: Vec<Entry>, standard: Standard) -> Vec<Ranked> {
    let sign = |index: usize| f64::from(entries[index].arrangement.side().sign());
    let merits =
        Vec::from_iter((0..entries.len()).map(|index| sign(index) * entries[index].tally.mean.value()));
    let lead = |a: usize, b: usize, level| {
        weighted_sum(&[(sign(a), entries[a].tally.mean), (-sign(b), entries[b].tally.mean)], level)
    };
    let mut ranked = Vec::new();
    for (mut members, tier) in standard.tiers(&merits, lead).into_iter().zip(1..) {
        members.sort_unstable();
        let members = members.into_iter().map(|index| entries[index]);
        ranked.extend(members.map(|entry| Ranked {
            entry,
            score: entry.tally.score(standard.level.shared_by(entries.len())),
            tier,
        }));
    }
    ranked
}
