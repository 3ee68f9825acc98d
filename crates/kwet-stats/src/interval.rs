//! Intervals, and how sure they are.

use std::fmt;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// An estimate and the ends of its interval. An end may be infinite, which is `null` in JSON.
///
/// It displays as `0.55 [0.51, 0.59]`, to the precision asked for or else to three places, and with signs
/// under `{:+}`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The estimate.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Whether `value` lies within it.
    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Cut down to what the measure can be.
    #[must_use]
    pub fn within(self, least: f64, most: f64) -> Interval {
        let [value, low, high] = [self.value, self.low, self.high].map(|figure| figure.clamp(least, most));
        Interval { value, low, high }
    }

    /// In other units. A negative `factor` turns it round.
    #[must_use]
    pub fn times(self, factor: f64) -> Interval {
        let (a, b) = (self.low * factor, self.high * factor);
        Interval { value: self.value * factor, low: a.min(b), high: a.max(b) }
    }
}

/// Whether a difference holds at both of two search budgets, given its interval at each. True if both find it with one sign,
/// false if one finds what the other rules out, and otherwise unknown.
pub fn settled(a: Interval, b: Interval) -> Option<bool> {
    let found = [a, b].map(|interval| !interval.holds(0.0));
    if found == [true; 2] {
        Some((a.value > 0.0) == (b.value > 0.0))
    } else {
        (found.contains(&true) && (a.high < b.low || b.high < a.low)).then_some(false)
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Interval { value, low, high }, places) = (self, f.precision().unwrap_or(3));
        if f.sign_plus() {
            write!(f, "{value:+.places$} [{low:+.places$}, {high:+.places$}]")
        } else {
            write!(f, "{value:.places$} [{low:.places$}, {high:.places$}]")
        }
    }
}

/// How sure a two-sided interval is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    risk: f64,
}

impl Level {
    /// One interval, right 19 times in 20.
    pub const NINETY_FIVE: Level = Level { risk: 0.05 };

    /// For a match that a sequential test may end. The test stops on a run of luck, so an interval for 95% would
    /// hold as seldom as 86 times in 100, and it takes one for 99% to be right 19 times in 20 at any true score.
    pub const SEQUENTIAL: Level = Level { risk: 0.01 };

    /// The level for each of `intervals` intervals, so that all hold together at this one (Bonferroni).
    #[must_use]
    pub fn shared_by(self, intervals: usize) -> Level {
        Level { risk: self.risk / intervals.max(1) as f64 }
    }

    /// The level for the `look`th look at a study that may grow, counted from 1, so that the intervals of all its looks hold
    /// together at this one. The looks get a half of the risk, a sixth, a twelfth and so on.
    #[must_use]
    pub fn at_look(self, look: usize) -> Level {
        self.shared_by(look * (look + 1))
    }

    /// The least true difference that is found four times in five, from its estimate's variance and degrees of freedom.
    pub fn least_difference(self, variance: f64, freedom: f64) -> f64 {
        (self.quantile(freedom) + Level { risk: 0.4 }.quantile(freedom)) * variance.sqrt()
    }

    /// The chance that an interval misses.
    pub(crate) fn risk(self) -> f64 {
        self.risk
    }

    pub(crate) fn normal_quantile(self) -> f64 {
        -Normal::standard().inverse_cdf(self.risk / 2.0)
    }

    /// Student's, for at least one degree of freedom.
    pub(crate) fn quantile(self, freedom: f64) -> f64 {
        let student = StudentsT::new(0.0, 1.0, freedom.clamp(1.0, 1e4));
        -student.expect("the freedom is a positive number").inverse_cdf(self.risk / 2.0)
    }
}
