//! The training loop, for any [`kwet_game::Game`].
//!
//! A *round* is a batch of self-play games and the training steps that they pay for. A *generation* is
//! some rounds, then matches, a line of metrics and a checkpoint.
//!
//! ```no_run
//! use std::sync::atomic::AtomicBool;
//!
//! use kwet_game::Game;
//! use kwet_train::{Overrides, Job, train};
//!
//! let game = kwet_sittuyin::Sittuyin::named("sittuyin")?;
//! let mut overrides = Overrides::default();
//! overrides.set("generations=3")?;
//! let summary = train(&game, &Job::new("runs/sittuyin", overrides), &AtomicBool::new(false), |_| {})?;
//! println!("{}", summary.model.display());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alarm;
mod bench;
mod book;
mod checkpoint;
mod cluster;
mod config;
mod error;
mod evaluation;
mod folder;
mod fork;
mod games;
mod hardware;
mod health;
mod job;
mod learner;
mod lineage;
mod local;
mod measures;
mod memory;
mod metrics;
mod observer;
mod opening;
mod page;
mod parent;
mod rating;
mod recipe;
mod report;
mod resources;
mod resume;
mod run;
mod shelf;
mod source;
mod survey;
mod teacher;
mod tensorboard;

pub use bench::{Bench, bench};
pub use checkpoint::CHECKPOINT_VERSION;
pub use cluster::{Worker, work};
pub use config::Overrides;
pub use config::saved::load_saved_recipe;
pub use error::TrainError;
pub use games::AnnotatedGame;
pub use hardware::GpuCheck;
pub use job::{Event, Job, Launcher, Summary};
pub use kwet_net::{Device, DeviceError, Losses};
pub use lineage::Lineage;
pub use parent::Parent;
pub use report::{Activity, Generation, Strength};
pub use run::train;
pub use survey::{RunFiles, verify_checkpoint};
