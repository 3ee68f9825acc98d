//! The generalised sequential probability ratio test.

use std::f64::consts::SQRT_2;

use serde::Serialize;

use crate::likelihood::{divisors, loss};
use crate::pairs::{SCORES, moments};
use crate::{ELO_PER_LOGIT, Pairs, logistic};

/// The count given to an empty cell, so that every hypothesis has a distribution.
const EMPTY_CELL: f64 = 0.001;

/// Bounds that make no test.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum SprtError {
    #[error("the first bound of a sequential test, {elo0}, must be less than the second, {elo1}")]
    Order { elo0: f64, elo1: f64 },
    #[error("a bound of a sequential test cannot be {elo}; it takes -{limit} to {limit}")]
    Range { elo: f64, limit: f64 },
}

/// The hypothesis that a finished test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verdict {
    /// The lower bound: the player has not shown the gain.
    H0,
    /// The upper bound: the player has.
    H1,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scale {
    Logistic,
    Normalised,
}

/// A test between two Elo differences, with 5% errors of each kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    scale: Scale,
    elo0: f64,
    elo1: f64,
}

impl Sprt {
    /// The test stops when the log-likelihood ratio is this far from 0: ln(0.95 / 0.05).
    pub const THRESHOLD: f64 = 2.944_438_979_166_440_3;

    /// A test between two logistic Elo differences.
    ///
    /// # Errors
    /// Unless `-1000 <= elo0 < elo1 <= 1000`.
    pub fn logistic(elo0: f64, elo1: f64) -> Result<Sprt, SprtError> {
        Sprt { scale: Scale::Logistic, elo0, elo1 }.within(1000.0)
    }

    /// A test between two normalised Elo differences. Its length hardly depends on the draw rate.
    ///
    /// # Errors
    /// Unless `-100 <= elo0 < elo1 <= 100`.
    pub fn normalised(elo0: f64, elo1: f64) -> Result<Sprt, SprtError> {
        Sprt { scale: Scale::Normalised, elo0, elo1 }.within(100.0)
    }

    fn within(self, limit: f64) -> Result<Sprt, SprtError> {
        let Sprt { elo0, elo1, .. } = self;
        match [elo0, elo1].into_iter().find(|elo| !(-limit..=limit).contains(elo)) {
            Some(elo) => Err(SprtError::Range { elo, limit }),
            None if elo0 >= elo1 => Err(SprtError::Order { elo0, elo1 }),
            None => Ok(self),
        }
    }

    /// The log-likelihood ratio of the upper bound to the lower. With repeats it is the more cautious of two: that
    /// of all the pairs, and that of the distinct ones.
    pub fn llr(&self, pairs: &Pairs) -> f64 {
        let all = self.ratio(pairs);
        let once = if pairs.repeats() > 0 { self.ratio(&pairs.once_each()) } else { all };
        0_f64.clamp(all.min(once), all.max(once))
    }

    fn ratio(&self, pairs: &Pairs) -> f64 {
        if pairs.is_empty() {
            return 0.0;
        }
        let weights = pairs.weights().map(|count| count.max(EMPTY_CELL));
        let loss_under = |elo| match self.scale {
            Scale::Logistic => {
                loss(weights, divisors(weights, SCORES.map(|a| a - logistic(elo / ELO_PER_LOGIT))))
            }
            Scale::Normalised => loss(weights, normalised_divisors(weights, elo)),
        };
        loss_under(self.elo0) - loss_under(self.elo1)
    }

    /// The accepted hypothesis, or `None` while more pairs are needed.
    pub fn verdict(&self, pairs: &Pairs) -> Option<Verdict> {
        let llr = self.llr(pairs);
        (llr.abs() >= Self::THRESHOLD).then_some(if llr > 0.0 { Verdict::H1 } else { Verdict::H0 })
    }
}

/// The constraint depends on the fitted distribution's own mean and deviation, so it is iterated from the
/// uniform distribution.
fn normalised_divisors(weights: [f64; 5], elo: f64) -> [f64; 5] {
    let t = SQRT_2 * elo / (2.0 * ELO_PER_LOGIT);
    let (mut mean, mut variance) = moments([1.0; 5]);
    let mut found = [1.0; 5];
    for _ in 0..100 {
        let g = SCORES.map(|a| a - 0.5 - t * variance.sqrt() / 2.0 * (1.0 + (a - mean).powi(2) / variance));
        // With next to no spread the square swamps the rest, and the last fit has to stand.
        if !(g.iter().any(|&g| g > 0.0) && g.iter().any(|&g| g < 0.0)) {
            break;
        }
        found = divisors(weights, g);
        let before = (mean, variance);
        (mean, variance) = moments(std::array::from_fn(|cell| weights[cell] / found[cell]));
        if (mean - before.0).abs() + (variance - before.1).abs() < 1e-10 {
            break;
        }
    }
    found
}
