//! Studies of openings, set-ups and rules, by self-play.
//!
//! - [`Openings`] has one player play itself from each of several starts.
//! - An [`Exploration`] grows an opening tree.
//! - A [`Comparison`] has models play themselves under each of several rules.
//! - [`setups`] finds and scores Sittuyin set-ups.
//! - A [`sweep`] rates models that were trained with different settings.
//!
//! Each runs in a [`Session`], whose folder gets the report, the tables and the games, and lets an interrupted
//! study go on. A study is handed its players, so it trains nothing.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use kwet_core::{PlayerConfig, Registry};
//! use kwet_study::report::Provenance;
//! use kwet_study::{DEFAULT_PLAYOUT, Openings, Session, StudyFolder};
//!
//! # let scratch = tempfile::tempdir()?;
//! let player = PlayerConfig::new(&"minimax,nodes=20".parse()?, &Registry::standard().game("kyarkwet")?)?;
//! let folder = StudyFolder::open(scratch.path(), &serde_json::json!({}), |saved| saved)?;
//! let stop = AtomicBool::new(false);
//! let session = Session::new(&folder, Provenance::new("an example", 1), &stop);
//! let findings = Openings::first_moves(&player, 1)?.run(10, DEFAULT_PLAYOUT, session)?;
//! assert_eq!(findings.data["openings"][0]["name"], "10-13");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The methods are in `docs/statistics.md`.

mod compare;
mod duel;
mod error;
mod explore;
mod finding;
mod folder;
mod game_table;
mod openings;
mod played;
pub mod report;
mod series;
mod session;
pub mod setups;
pub mod sweep;
mod words;

pub use compare::Comparison;
pub use compare::practice::PRACTICE;
pub use compare::variant::{Variant, streams, variant_letter};
pub use error::StudyError;
pub use explore::{Exploration, Growth};
pub use folder::{FolderError, StudyFolder, Upgrade};
pub use openings::Openings;
pub use series::{DEFAULT_PLAYOUT, seconds_per_game};
pub use session::{Findings, Progress, Session};
pub use words::{counted, list};

/// A study's defaults are sized to find a difference of this much in a score or a draw rate.
pub const WANTED_DIFFERENCE: f64 = 0.1;
/// The variance of a game's score between equals who draw three games in five.
const SCORE_VARIANCE: f64 = 0.1;
