//! Elo intervals, sequential tests and ratings for paired games.
//!
//! Each start is played twice with colours swapped. The two games are not independent, so everything
//! here counts [`Pairs`], never single games.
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

mod estimate;
mod likelihood;
mod pairs;
mod ratings;
mod sprt;

pub use estimate::Estimate;
pub use pairs::Pairs;
pub use ratings::{Anchor, Pairing, Rating, RatingError, ratings};
pub use sprt::{Sprt, SprtError, Verdict};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// Elo points in one unit of natural log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}
