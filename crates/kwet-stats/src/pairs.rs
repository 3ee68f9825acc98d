//! Pentanomial counts.

use serde::{Deserialize, Serialize};

use crate::Estimate;

/// The score of a pair in each cell.
pub(crate) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs of games gave one player 0, 1, 2, 3 and 4 half points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairs([u64; 5]);

impl Pairs {
    /// Counts from two losses up to two wins.
    pub const fn from_counts(counts: [u64; 5]) -> Pairs {
        Pairs(counts)
    }

    /// Counts one more pair.
    ///
    /// # Panics
    /// If `half_points` is over 4.
    pub fn add(&mut self, half_points: usize) {
        self.0[half_points] += 1;
    }

    /// The counts, from two losses up to two wins.
    pub const fn counts(&self) -> [u64; 5] {
        self.0
    }

    /// The number of pairs.
    pub fn len(&self) -> u64 {
        self.0.iter().sum()
    }

    /// Whether no pair has been counted.
    pub fn is_empty(&self) -> bool {
        self.0 == [0; 5]
    }

    /// The score and Elo difference with their 95% intervals, unless there is no pair.
    pub fn estimate(&self) -> Option<Estimate> {
        (!self.is_empty()).then(|| Estimate::of(self.weights()))
    }

    pub(crate) fn weights(&self) -> [f64; 5] {
        self.0.map(|count| count as f64)
    }
}

/// The sum of `value(score)` over all pairs.
pub(crate) fn total(weights: [f64; 5], value: impl Fn(f64) -> f64) -> f64 {
    weights.iter().zip(SCORES).map(|(weight, score)| weight * value(score)).sum()
}

/// The mean and variance of a pair's score.
pub(crate) fn moments(weights: [f64; 5]) -> (f64, f64) {
    let pairs = total(weights, |_| 1.0);
    let mean = total(weights, |score| score) / pairs;
    (mean, total(weights, |score| (score - mean).powi(2)) / pairs)
}
