//! A difference between the scores of some starts.

use kwet_stats::{Interval, Level, Mean, weighted_sum};

use super::row::Row;
use crate::finding::Claim;

/// `base`, plus the first player's score from each of some starts times its weight.
pub(super) struct Contrast {
    pub base: f64,
    /// By the start's place.
    pub weights: Vec<(usize, f64)>,
}

impl Contrast {
    pub fn starts(&self) -> impl Iterator<Item = usize> {
        self.weights.iter().map(|&(start, _)| start)
    }

    pub fn measure(&self, mean: impl Fn(usize) -> Mean, level: Level) -> Interval {
        let sum = weighted_sum(
            &Vec::from_iter(self.weights.iter().map(|&(start, weight)| (weight, mean(start)))),
            level,
        );
        Interval { value: self.base + sum.value, low: self.base + sum.low, high: self.base + sum.high }
            .within(-1.0, 1.0)
    }

    /// The claim that it is above zero, if `rows` show that.
    pub fn claim(self, words: String, rows: &[Row<'_>], level: Level) -> Option<Claim<Contrast>> {
        let gap = self.measure(|start| rows[start].mean, level);
        (gap.low > 0.0).then_some(Claim { words, gap, test: self })
    }
}
