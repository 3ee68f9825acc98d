//! The training loop, for any [`kwet_game::Game`].
//!
//! A *round* is a batch of self-play games and the training steps that they pay for. A *generation* is
//! some rounds, then matches, a line of metrics and a checkpoint.
//!
//! ```no_run
//! use std::sync::atomic::AtomicBool;
//!
//! use kwet_game::Game;
//! use kwet_train::{Edits, Job, train};
//!
//! let game = kwet_sittuyin::Sittuyin::named("sittuyin")?;
//! let mut edits = Edits::default();
//! edits.set("generations=3")?;
//! let summary = train(&game, &Job::new("runs/sittuyin", edits), &AtomicBool::new(false), |_| {})?;
//! println!("{}", summary.model.display());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alarm;
mod bench;
mod checkpoint;
mod config;
mod error;
mod evaluation;
mod folder;
mod learner;
mod metrics;
mod report;
mod resume;
mod run;
mod survey;

pub use bench::{Bench, bench};
pub use config::Edits;
pub use error::TrainError;
pub use kwet_net::Losses;
pub use report::{Activity, Generation, Strength};
pub use run::{Event, Job, Summary, train};
pub use survey::{RunFiles, verify_checkpoint};
