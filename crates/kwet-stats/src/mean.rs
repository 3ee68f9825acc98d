//! Means over independent games, and sums and differences of them.

use crate::{ELO_PER_LOGIT, Interval, Level};

/// The mean of one measure over some games, with its uncertainty.
///
/// A game that was played again counts again in the value, since that is how often it occurs. It adds nothing
/// to the certainty, which is never more than the distinct games alone would give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub(crate) value: f64,
    /// Of the value. Infinite with one distinct game.
    pub(crate) variance: f64,
    pub(crate) games: f64,
    pub(crate) distinct: f64,
}

impl Mean {
    /// From each distinct game's measure and the number of times that it was played. `None` without a game.
    ///
    /// The measure should move in steps of about 1, as a count does, or lie from 0 to 1.
    pub fn of(games: impl IntoIterator<Item = (f64, u64)>) -> Option<Mean> {
        let all = Vec::from_iter(games.into_iter().map(|(measure, copies)| (measure, copies as f64)));
        let once = Vec::from_iter(all.iter().map(|&(measure, _)| (measure, 1.0)));
        let ((games, value, spread), (distinct, _, distinct_spread)) = (moments(&all), moments(&once));
        let variance =
            if distinct > 1.0 { spread.max(distinct_spread) / (distinct - 1.0) } else { f64::INFINITY };
        (games > 0.0).then_some(Mean { value, variance, games, distinct })
    }

    /// The mean itself.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// A mean score from 0 to 1, as an Elo difference. Half a game is added to each side, so that a sweep is finite.
    #[must_use]
    pub fn as_elo(self) -> Mean {
        let score = (self.value * self.games + 0.25) / (self.games + 0.5);
        let slope = ELO_PER_LOGIT / (score * (1.0 - score));
        let value = ELO_PER_LOGIT * (score / (1.0 - score)).ln();
        Mean { value, variance: self.padded_variance(0.25) * slope * slope, ..self }
    }

    /// The variance, had `games` more games been a whole step from the rest. Games that all went alike would
    /// otherwise give an interval of no width.
    pub(crate) fn padded_variance(&self, games: f64) -> f64 {
        self.variance + games / (self.distinct * (self.distinct + 2.0 * games))
    }
}

/// The total weight, the mean, and the mean squared deviation.
fn moments(weighted: &[(f64, f64)]) -> (f64, f64, f64) {
    let total = |of: &dyn Fn(f64) -> f64| weighted.iter().map(|&(x, weight)| weight * of(x)).sum::<f64>();
    let weight = total(&|_| 1.0);
    let mean = total(&|x| x) / weight;
    (weight, mean, total(&|x| (x - mean).powi(2)) / weight)
}

/// Student's interval for the mean of independent `values` on any scale. `None` unless there are two.
pub fn student(values: &[f64], level: Level) -> Option<Interval> {
    let (count, value, spread) = moments(&Vec::from_iter(values.iter().map(|&value| (value, 1.0))));
    let margin = (count > 1.0).then(|| level.quantile(count - 1.0) * (spread / (count - 1.0)).sqrt())?;
    Some(Interval { value, low: value - margin, high: value + margin })
}

/// The interval of `Σ weight × mean`, for means of independent sets of games.
pub fn weighted_sum(terms: &[(f64, Mean)], level: Level) -> Interval {
    sum_with_freedom(terms, f64::INFINITY, level)
}

/// Welch's interval, with at most `most_freedom` degrees of freedom.
pub(crate) fn sum_with_freedom(terms: &[(f64, Mean)], most_freedom: f64, level: Level) -> Interval {
    let terms = Vec::from_iter(terms.iter().filter(|(weight, _)| *weight != 0.0));
    // Agresti and Coull add z²/2 games of each outcome; Price and Bonett share them among the terms of a sum.
    let padding = level.normal_quantile().powi(2) / 2.0 / terms.len() as f64;
    let (mut value, mut variance, mut doubt) = (0.0, 0.0, 0.0);
    for (weight, mean) in terms {
        let share = weight * weight * mean.padded_variance(padding);
        value += weight * mean.value;
        variance += share;
        doubt += share * share / (mean.distinct - 1.0);
    }
    let margin = if variance.is_finite() && variance > 0.0 {
        level.quantile((variance * variance / doubt).min(most_freedom)) * variance.sqrt()
    } else {
        variance
    };
    Interval { value, low: value - margin, high: value + margin }
}

/// Sorts things into tiers, best first, from their `scores`. A tier is the best that are left, with all that
/// are not found to be worse than it. `lead(a, b, level)` is the interval of a's score less b's.
///
/// The level is shared by every pair, since the data chose which pairs are looked at.
pub fn tiers(
    scores: &[f64],
    level: Level,
    lead: impl Fn(usize, usize, Level) -> Interval,
) -> Vec<Vec<usize>> {
    let level = level.shared_by(scores.len() * scores.len().saturating_sub(1) / 2);
    let (mut tiers, mut left) = (Vec::new(), Vec::from_iter(0..scores.len()));
    left.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    while let Some(&best) = left.first() {
        let (worse, tier) =
            left.iter().partition(|&&other| other != best && lead(best, other, level).low > 0.0);
        tiers.push(tier);
        left = worse;
    }
    tiers
}
