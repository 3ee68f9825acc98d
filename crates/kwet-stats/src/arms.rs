//! Comparing sets of rules, each played by models from several training seeds.

use crate::likelihood::bisect;
use crate::mean::sum_with_freedom;
use crate::{Interval, Level, Mean};

/// One measure in each arm of a study, from each of that arm's models.
///
/// Two models trained alike still differ, and more games do not average that away. So each model's mean is
/// taken to have a random effect of its training. Its variance is estimated from the spread within all arms
/// together, or within the arm itself where that is larger, and intervals get no more degrees of freedom than
/// that spread has. With one model an arm there is no such spread, and intervals hold for those models only.
#[derive(Clone, Debug)]
pub struct Arms {
    means: Vec<Vec<Mean>>,
    /// For each arm, the variance that training adds to a model's mean.
    training: Vec<f64>,
    freedom: f64,
}

impl Arms {
    /// From the means of each arm's models. An arm may have none.
    pub fn new(means: Vec<Vec<Mean>>) -> Arms {
        let known =
            |arm: &Vec<Mean>| Vec::from_iter(arm.iter().copied().filter(|mean| mean.variance.is_finite()));
        let known = Vec::from_iter(means.iter().map(known));
        let pooled = training_variance(&known);
        let training = known.chunks(1).map(|own| training_variance(own).max(pooled)).collect();
        let freedom = Some(freedom(&known)).filter(|&freedom| freedom > 0.0).unwrap_or(f64::INFINITY);
        Arms { means, training, freedom }
    }

    /// The same, for claims about these very models and not about their rules.
    #[must_use]
    pub fn without_training_noise(&self) -> Arms {
        Arms { means: self.means.clone(), training: vec![0.0; self.means.len()], freedom: f64::INFINITY }
    }

    /// The value from each of an arm's models.
    pub fn values(&self, arm: usize) -> Vec<f64> {
        self.means[arm].iter().map(Mean::value).collect()
    }

    /// An arm's mean over all its games.
    pub fn interval(&self, arm: usize, level: Level) -> Option<Interval> {
        Some(sum_with_freedom(&self.terms(arm, 1.0)?, self.freedom, level))
    }

    /// Arm `a` less arm `b`.
    pub fn difference(&self, a: usize, b: usize, level: Level) -> Option<Interval> {
        Some(sum_with_freedom(&[self.terms(a, 1.0)?, self.terms(b, -1.0)?].concat(), self.freedom, level))
    }

    /// An arm less the average of all arms.
    pub fn lead_over_average(&self, arm: usize, level: Level) -> Option<Interval> {
        let arms = self.means.len();
        let terms = (0..arms).map(|other| self.terms(other, f64::from(other == arm) - 1.0 / arms as f64));
        Some(sum_with_freedom(&terms.collect::<Option<Vec<_>>>()?.concat(), self.freedom, level))
    }

    /// The standard deviation that training adds to a model's mean, over all arms. `None` unless some arm has two models.
    pub fn training_deviation(&self) -> Option<f64> {
        self.freedom.is_finite().then(|| training_variance(&self.means).sqrt())
    }

    fn terms(&self, arm: usize, sign: f64) -> Option<Vec<(f64, Mean)>> {
        let games: f64 = self.means[arm].iter().map(|mean| mean.games).sum();
        let term = |mean: &Mean| {
            (sign * mean.games / games, Mean { variance: mean.variance + self.training[arm], ..*mean })
        };
        (games > 0.0).then(|| self.means[arm].iter().map(term).collect())
    }
}

fn freedom(arms: &[Vec<Mean>]) -> f64 {
    arms.iter().map(|arm| arm.len().saturating_sub(1)).sum::<usize>() as f64
}

/// Paule and Mandel's estimate: the variance at which the means scatter about their arms' just as expected.
fn training_variance(arms: &[Vec<Mean>]) -> f64 {
    let scatter = |training: f64| {
        let weight = |mean: &Mean| 1.0 / (mean.padded_variance(1.0) + training);
        let within = |arm: &Vec<Mean>| {
            let total =
                |of: &dyn Fn(f64) -> f64| arm.iter().map(|mean| weight(mean) * of(mean.value)).sum::<f64>();
            let centre = total(&|value| value) / total(&|_| 1.0);
            total(&|value| (value - centre).powi(2))
        };
        arms.iter().map(within).sum::<f64>()
    };
    let expected = freedom(arms);
    if expected == 0.0 || scatter(0.0) <= expected {
        return 0.0;
    }
    let most: f64 =
        arms.iter().flat_map(|arm| arm.iter().map(|mean| (mean.value - arm[0].value).powi(2))).sum();
    bisect(0.0, most, |training| scatter(training) > expected)
}
