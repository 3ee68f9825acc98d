//! The games of one start, as every report on openings shows them.

use kwet_stats::{Interval, Level, Mean, Results};
use serde_json::{Value, json};

use crate::played::{Played, Sample};
use crate::report::{Cell, Table};

/// The games of one start, from the first player's side.
pub(super) struct Row<'a> {
    pub name: &'a str,
    /// Where the first of them began.
    pub fen: &'a str,
    pub sample: Sample<'a>,
    pub results: Results,
    pub mean: Mean,
    /// It holds together with those of all the other rows.
    pub score: Interval,
}

impl<'a> Row<'a> {
    pub fn of(name: &'a str, games: &'a [Played], level: Level) -> Self {
        let sample = Sample::of(games);
        let (results, mean) = (sample.results(), sample.mean_score());
        let score = results.score(level).expect("every series has a game");
        Row { name, fen: &games[0].first_fen, sample, results, mean, score }
    }

    pub fn json(&self) -> Value {
        let mut data = self.sample.counts();
        (data["name"], data["score"]) = (json!(self.name), json!(self.score.value));
        (data["low"], data["high"]) = (json!(self.score.low), json!(self.score.high));
        data
    }
}

/// A line for each row, with one more column at the end for each of `extra`.
pub(super) fn table<'a>(extra: &[&str], rows: impl IntoIterator<Item = (&'a Row<'a>, Vec<Cell>)>) -> Table {
    let headings = ["Opening", "Score", "Low", "High", "Wins", "Draws", "Losses", "Capped", "Distinct"];
    let mut table = Table::new(headings.iter().chain(extra).copied());
    for (row, extra) in rows {
        let Interval { value, low, high } = row.score;
        let counts =
            row.results.counts().into_iter().chain([row.sample.capped(), row.results.distinct_games()]);
        let cells = [value, low, high]
            .map(|figure| Cell::figure(figure, 3))
            .into_iter()
            .chain(counts.map(Cell::from));
        table.row([row.name.into()].into_iter().chain(cells).chain(extra));
    }
    table
}

/// Each index's tier, from 1.
pub(super) fn tier_numbers(tiers: &[Vec<usize>]) -> Vec<u64> {
    let mut numbers = vec![0; tiers.iter().map(Vec::len).sum()];
    for (tier, number) in tiers.iter().zip(1..) {
        tier.iter().for_each(|&index| numbers[index] = number);
    }
    numbers
}

pub(super) const ABOUT_TIERS: &str = "A tier is the best that are left, with all that are not found to be worse than it. The \
    highest score of many is flattered by luck, so trust the intervals and tiers, not the order.";
