//! Boards, notation and players for Sittuyin, Maya Chess and Kyar Kwet. Every front end of kwet stands on this.
//!
//! ```
//! use kwet_core::{Model, PlayerConfig, Registry, seeded_rng};
//!
//! let game = Registry::standard().game("kyarkwet")?;
//! let model = Model::from_bytes(include_bytes!("../../kwet-builtin/models/kyarkwet.kwet"))?;
//! let mut player = PlayerConfig::of_model("mine", model, 200, &game)?.searcher();
//! let (mut board, mut rng) = (game.board(), seeded_rng(1, &[]));
//! while board.ending().is_none() {
//!     let turn = player.best_turn(&board, 200, &mut rng)?.expect("the game is not over");
//!     board.play(&turn.text)?;
//! }
//! # assert!(board.turns().len() > 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - A [`Registry`] turns the name of some rules into an [`AnyGame`], and that gives a [`Board`].
//! - A [`PlayerSpec`] is the text that names a player, such as `builtin,nodes=800`. A [`PlayerConfig`] is that
//!   player loaded for one game.
//! - A [`Searcher`] chooses whole turns. It takes a [`Request`] with [`Limits`], and reports to a [`Monitor`],
//!   which tells it the time and may stop it.
//! - An [`Engine`] is all of that for a program that only wants a move. The Python and npm packages wrap it.
//! - A player with `tables=N` gets endgame tables from the registry's [`TableSource`].
//!
//! This crate opens no file, starts no process, reads no clock and draws no system randomness, so it also runs as
//! WebAssembly. The caller supplies the model's bytes, the seed and the time. Threads start only if asked for.

mod board;
mod engine;
pub mod entropy;
mod game;
pub mod notation;
mod opening;
mod player;
mod position;
mod protocol;
mod registry;
mod review;
mod search;
mod tables;
mod termination;
mod variant;

pub use board::Board;
pub use engine::{Advice, Engine, Line, Query};
pub use game::{AnyGame, AnyNetwork};
pub use kwet_game::{Ending, Player, Rules, SeededRng, Turn, seeded_rng};
pub use kwet_model::Model;
pub use opening::Opening;
pub use player::arranging::{Arranger, play_setup, usual_setups};
pub use player::config::PlayerConfig;
pub use player::error::PlayerError;
pub use player::setup::Setup;
pub use player::spec::{PlayerSpec, Source};
pub use position::AnyPosition;
pub use protocol::{ProtocolLine, protocol_lines};
pub use registry::{Register, Registry};
pub use review::{Mark, Opinion, Review, Reviewer, Verdict};
pub use search::book::Repertoire;
pub use search::forfeit::{Forfeit, Offence};
pub use search::options::{Method, SearchOptions};
pub use search::request::Request;
pub use search::result::{Progress, Score, SearchResult, Variation};
pub use search::searcher::{Monitor, Searcher, Timer};
pub use search::skill::Skill;
pub use search::time::{Clock, Limits};
pub use tables::{AnyTables, TableSource};
pub use termination::Termination;
pub use variant::{preset_name, variant_name};
