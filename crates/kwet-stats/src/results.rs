//! Wins, draws and losses of independent games.

use rand::Rng;
use rand_distr::{Distribution, Gamma};

use crate::estimate::interval_with_repeats;
use crate::pairs::moments;
use crate::{Interval, Level};

/// Enough to give a probability to two places.
const DRAWS: usize = 40_000;

/// One side's wins, draws and losses, in that order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    all: [u64; 3],
    distinct: [u64; 3],
}

impl Results {
    /// Counts one distinct game that gave the side `half_points`, and was played `copies` times.
    ///
    /// # Panics
    /// If `half_points` is over 2.
    pub fn add(&mut self, half_points: usize, copies: u64) {
        self.all[2 - half_points] += copies;
        self.distinct[2 - half_points] += 1;
    }

    /// The wins, draws and losses of all games.
    pub fn counts(&self) -> [u64; 3] {
        self.all
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.all.iter().sum()
    }

    /// The number that differ.
    pub fn distinct_games(&self) -> u64 {
        self.distinct.iter().sum()
    }

    /// The shares of all games, as counts that add up to the distinct games.
    fn evidence(&self) -> [f64; 3] {
        self.all.map(|count| count as f64 * self.distinct_games() as f64 / self.games().max(1) as f64)
    }

    /// The score of all games, with the interval that a match would get. That holds the interval of the
    /// distinct games alone, so repeats never narrow it. `None` without a game.
    pub fn score(&self, level: Level) -> Option<Interval> {
        let weights = |[wins, draws, losses]: [f64; 3]| [losses, 0.0, draws, 0.0, wins];
        (self.games() > 0).then(|| {
            let [all, distinct] = [self.evidence(), self.distinct.map(|count| count as f64)].map(weights);
            let (low, high) = interval_with_repeats(all, distinct, level);
            Interval { value: moments(all).0, low, high }.within(0.0, 1.0)
        })
    }

    /// The Dirichlet posterior of the three chances, from a uniform prior.
    pub fn posterior(&self, rng: &mut impl Rng) -> Posterior {
        let gammas =
            self.evidence().map(|count| Gamma::new(count + 1.0, 1.0).expect("the shape is positive"));
        let draw = |_| {
            let sizes: [f64; 3] = gammas.each_ref().map(|gamma| gamma.sample(rng));
            sizes.map(|size| size / sizes.iter().sum::<f64>())
        };
        Posterior((0..DRAWS).map(draw).collect())
    }
}

/// What is believed of the chances of a win, a draw and a loss, held as draws from the distribution.
#[derive(Clone, Debug)]
pub struct Posterior(Vec<[f64; 3]>);

impl Posterior {
    /// The median of each chance, with its central 95% interval.
    pub fn chances(&self) -> [Interval; 3] {
        [0, 1, 2].map(|result| {
            let mut draws = Vec::from_iter(self.0.iter().map(|chances| chances[result]));
            draws.sort_unstable_by(f64::total_cmp);
            Interval { value: draws[DRAWS / 2], low: draws[DRAWS / 40], high: draws[DRAWS - 1 - DRAWS / 40] }
        })
    }

    /// The probability that these games are drawn less often than `other`'s.
    pub fn more_decisive_than(&self, other: &Posterior) -> f64 {
        self.exceeds(other, |[_, draw, _]| -draw)
    }

    /// The probability that the side scores more here than in `other`.
    pub fn scores_more_than(&self, other: &Posterior) -> f64 {
        self.exceeds(other, |[win, _, loss]| win - loss)
    }

    fn exceeds(&self, other: &Posterior, measure: fn([f64; 3]) -> f64) -> f64 {
        self.0.iter().zip(&other.0).filter(|&(&a, &b)| measure(a) > measure(b)).count() as f64 / DRAWS as f64
    }
}
