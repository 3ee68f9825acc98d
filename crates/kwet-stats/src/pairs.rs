//! Pentanomial counts.

use std::ops::Add;

/// The score of a pair in each cell.
pub(crate) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs of games gave one player 0, 1, 2, 3 and 4 half points.
///
/// A pair that repeats an earlier one counts in the score, since that is how often it occurs. It is no new evidence,
/// so it narrows no interval and hastens no verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairs {
    all: [u64; 5],
    distinct: [u64; 5],
    /// The sum, over the distinct pairs, of the square of the times that each was played.
    squares: u64,
}

impl Pairs {
    /// Counts of pairs that all differ, from two losses up to two wins.
    pub fn from_counts(counts: [u64; 5]) -> Pairs {
        Pairs { all: counts, distinct: counts, squares: counts.iter().sum() }
    }

    /// Counts one more pair, which has been played `earlier` times before.
    ///
    /// # Panics
    /// If `half_points` is over 4.
    pub fn count(&mut self, half_points: usize, earlier: u64) {
        self.all[half_points] += 1;
        self.distinct[half_points] += u64::from(earlier == 0);
        self.squares += 2 * earlier + 1;
    }

    /// The counts, from two losses up to two wins.
    pub const fn counts(&self) -> [u64; 5] {
        self.all
    }

    /// The number of pairs.
    pub fn len(&self) -> u64 {
        self.all.iter().sum()
    }

    /// Whether no pair has been counted.
    pub fn is_empty(&self) -> bool {
        self.all == [0; 5]
    }

    /// The pairs that repeat an earlier one.
    pub fn repeats(&self) -> u64 {
        self.len() - self.once_each().len()
    }

    pub(crate) fn once_each(&self) -> Pairs {
        Pairs::from_counts(self.distinct)
    }

    /// The counts, scaled down to the number of independent pairs that would give as steady a mean (Kish, 1965).
    pub(crate) fn weights(&self) -> [f64; 5] {
        let scale = self.len() as f64 / self.squares.max(1) as f64;
        self.all.map(|count| count as f64 * scale)
    }
}

/// For sets with no pair in common.
impl Add for Pairs {
    type Output = Pairs;

    fn add(self, other: Pairs) -> Pairs {
        let sum = |a: [u64; 5], b: [u64; 5]| std::array::from_fn(|cell| a[cell] + b[cell]);
        Pairs {
            all: sum(self.all, other.all),
            distinct: sum(self.distinct, other.distinct),
            squares: self.squares + other.squares,
        }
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
