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
mod cluster;
mod config;
mod error;
mod evaluation;
mod folder;
mod hardware;
mod job;
mod learner;
mod memory;
mod metrics;
mod parent;
mod recipe;
mod report;
mod resume;
mod run;
mod source;
mod survey;
mod teacher;
mod tensorboard;

pub use bench::{Bench, bench};
pub use cluster::{Launcher, Worker, work};
pub use config::Edits;
pub use error::TrainError;
pub use hardware::GpuCheck;
pub use job::{Event, Job, Summary};
pub use kwet_net::{Device, DeviceError, Losses};
pub use parent::Parent;
pub use report::{Activity, Generation, Strength};
pub use run::train;
pub use survey::{RunFiles, verify_checkpoint};
