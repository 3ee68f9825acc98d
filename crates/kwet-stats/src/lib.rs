//! Intervals, tests and ratings for matches and for studies.
//!
//! In a match each start is played twice with colours swapped. The two games are not independent, so Elo,
//! the sequential test and ratings count [`Pairs`], never single games.
//!
//! ```
//! use kwet_stats::{Pairs, Sprt, Verdict};
//!
//! let pairs = Pairs::from_counts([10, 24, 169, 66, 73]);
//! let estimate = pairs.estimate().expect("some pairs were played");
//! assert!(estimate.elo_low > Some(0.0));
//! assert_eq!(Sprt::normalised(0.0, 5.0)?.verdict(&pairs), Some(Verdict::H1));
//! # Ok::<(), kwet_stats::SprtError>(())
//! ```
//!
//! In a study the games are independent. A [`Mean`] is one measure over one model's games, and [`Arms`]
//! compares such means between sets of rules, allowing for the variance between seeds.

mod arms;
mod estimate;
mod interval;
mod likelihood;
mod mean;
mod pairs;
mod piece_values;
mod ratings;
mod results;
mod sprt;

pub use arms::Arms;
pub use estimate::Estimate;
pub use interval::{Interval, Level, settled};
pub use mean::{Mean, student, tiers, weighted_sum};
pub use pairs::Pairs;
pub use piece_values::{MaterialGame, PieceValues};
pub use ratings::{Anchor, Pairing, Rating, RatingError, ratings};
pub use results::{Posterior, Results};
pub use sprt::{Sprt, SprtError, Verdict};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// Elo points in one unit of natural log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}
