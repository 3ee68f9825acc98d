//! The result of a match, with 95% intervals.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::likelihood::{bisect, divisors, loss};
use crate::pairs::{SCORES, moments, total};
use crate::{ELO_PER_LOGIT, Level, Pairs};

/// The normal interval needs this many pairs on each side of the mean.
const PAIRS_EACH_SIDE: f64 = 30.0;

/// The interval of normalised Elo takes the spread of the pairs as known, which is far from so nearer a sweep.
const EVEN_ENOUGH: RangeInclusive<f64> = 0.2..=0.8;

/// What a match says about one player. No field is NaN, and no interval has zero width.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The share of the points won.
    pub score: f64,
    /// The lower end of its 95% interval.
    pub score_low: f64,
    /// The upper end.
    pub score_high: f64,
    /// The logistic Elo difference; `None` after a sweep by either side.
    pub elo: Option<f64>,
    /// The lower end of its 95% interval; `None` if unbounded.
    pub elo_low: Option<f64>,
    /// The upper end; `None` if unbounded.
    pub elo_high: Option<f64>,
    /// The lead in units of the pairs' own spread; `None`, with both its ends, if all pairs scored alike.
    pub normalised_elo: Option<f64>,
    /// The lower end of its 95% interval; `None` also if the score is outside 0.2 to 0.8.
    pub normalised_elo_low: Option<f64>,
    /// The upper end, likewise.
    pub normalised_elo_high: Option<f64>,
}

impl Pairs {
    /// The score and Elo difference with their 95% intervals, unless there is no pair.
    pub fn estimate(&self) -> Option<Estimate> {
        self.estimate_at(Level::NINETY_FIVE)
    }

    /// The same, with the intervals that `level` gives for a number of pairs that was fixed beforehand.
    pub fn estimate_at(&self, level: Level) -> Option<Estimate> {
        (!self.is_empty()).then(|| Estimate::of(self.weights(), self.once_each().weights(), level))
    }
}

impl Estimate {
    /// The same figures, with each interval widened to hold that of `other`.
    #[must_use]
    pub fn holding(self, other: &Estimate) -> Estimate {
        Estimate {
            score_low: self.score_low.min(other.score_low),
            score_high: self.score_high.max(other.score_high),
            elo_low: outer(self.elo_low, other.elo_low, f64::min),
            elo_high: outer(self.elo_high, other.elo_high, f64::max),
            normalised_elo_low: outer(self.normalised_elo_low, other.normalised_elo_low, f64::min),
            normalised_elo_high: outer(self.normalised_elo_high, other.normalised_elo_high, f64::max),
            ..self
        }
    }

    pub(crate) fn of(weights: [f64; 5], distinct: [f64; 5], level: Level) -> Estimate {
        let (score, variance) = moments(weights);
        let (score_low, score_high) = interval_with_repeats(weights, distinct, level);
        let elo =
            |score: f64| Some(ELO_PER_LOGIT * (score / (1.0 - score)).ln()).filter(|elo| elo.is_finite());
        let normalised = |score: f64| {
            (variance > 0.0).then(|| 2.0 * ELO_PER_LOGIT * (score - 0.5) / (2.0 * variance).sqrt())
        };
        Estimate {
            score,
            score_low,
            score_high,
            elo: elo(score),
            elo_low: elo(score_low),
            elo_high: elo(score_high),
            normalised_elo: normalised(score),
            normalised_elo_low: normalised(score_low).filter(|_| EVEN_ENOUGH.contains(&score)),
            normalised_elo_high: normalised(score_high).filter(|_| EVEN_ENOUGH.contains(&score)),
        }
    }
}

/// The outer of two ends of intervals, where `None` is unbounded.
pub(crate) fn outer(a: Option<f64>, b: Option<f64>, pick: fn(f64, f64) -> f64) -> Option<f64> {
    Some(pick(a?, b?))
}

/// The interval of `weights`, widened to hold that of the `distinct` results alone. So repeats never narrow it.
pub(crate) fn interval_with_repeats(weights: [f64; 5], distinct: [f64; 5], level: Level) -> (f64, f64) {
    let (all, once) = (interval(weights, level), interval(distinct, level));
    (all.0.min(once.0), all.1.max(once.1))
}

fn interval(weights: [f64; 5], level: Level) -> (f64, f64) {
    let z = level.normal_quantile();
    let (mean, variance) = moments(weights);
    let pairs = total(weights, |_| 1.0);
    let below = total(weights, |score| f64::from(score < mean));
    let above = total(weights, |score| f64::from(score > mean));
    let (low, high) = if below.min(above) >= PAIRS_EACH_SIDE {
        let margin = z * (variance / pairs).sqrt();
        (mean - margin, mean + margin)
    } else {
        (likelihood_bound(weights, 0.0, z), likelihood_bound(weights, 1.0, z))
    };
    // The rule of three: a result this common still goes unseen in one match of twenty. Without it the
    // likelihood ratio would trust a sweep too much.
    let unseen = -(level.risk().ln() / pairs).exp_m1();
    (low.min(mean * (1.0 - unseen)), high.max(mean + (1.0 - mean) * unseen))
}

/// The score nearest to `edge` that a likelihood-ratio test does not reject.
fn likelihood_bound(weights: [f64; 5], edge: f64, z: f64) -> f64 {
    let (mean, _) = moments(weights);
    if mean == edge {
        return edge;
    }
    // Bartlett's correction for a mean, at the normal distribution's skewness and kurtosis.
    let limit = z * z / 2.0 * (1.0 + 1.5 / total(weights, |_| 1.0));
    bisect(mean, edge, |score| loss(weights, divisors(weights, SCORES.map(|a| a - score))) < limit)
}
