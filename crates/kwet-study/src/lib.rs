//! Opening statistics, and comparisons of rules, by self-play.
//!
//! [`Openings`] has one player play itself from each of several starts. A [`Comparison`] has models play
//! themselves under each of several rules. Both run in a [`Session`], whose folder gets the report, the tables
//! and the games, and lets an interrupted study go on.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use kwet_arena::Entrant;
//! use kwet_game::Game;
//! use kwet_kyarkwet::KyarKwet;
//! use kwet_report::{Provenance, StudyFolder};
//! use kwet_study::{Openings, Session};
//!
//! # let scratch = tempfile::tempdir()?;
//! let game = KyarKwet::named("kyarkwet")?;
//! let player = Entrant::new(&"minimax,nodes=20".parse()?, &game)?;
//! let (folder, stop) = (StudyFolder::open(scratch.path(), &serde_json::json!({}), |saved| saved)?, AtomicBool::new(false));
//! let session = Session::new(&folder, Provenance::new("an example", 1), &stop);
//! let findings = Openings::first_moves(&game, &player, 1)?.run(10, session)?;
//! assert_eq!(findings.data["openings"][0]["name"], "10-13");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The methods are in `docs/statistics.md`.

mod compare;
mod error;
mod openings;
mod played;
mod referee;
mod session;
mod words;

pub use compare::{Comparison, Contender, Variant, variant_letter};
pub use error::StudyError;
pub use openings::{MAX_LINES, Openings};
pub use referee::{Conduct, seconds_per_game};
pub use session::{Findings, Session};
pub use words::counted;
