//! Players and matches for kwet.
//!
//! A [`PlayerSpec`] is the text that names a player. An [`Entrant`] is that player loaded and checked for
//! one game, and a [`Seat`] is an entrant at one board, choosing turns. [`play_match`] referees paired games.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use kwet_arena::{Entrant, MatchSettings, play_match};
//! use kwet_game::Game;
//! use kwet_kyarkwet::KyarKwet;
//!
//! let game = KyarKwet::named("kyarkwet")?;
//! let strong = Entrant::new(&"minimax,nodes=200".parse()?, &game)?;
//! let weak = Entrant::new(&"random".parse()?, &game)?;
//! let settings = MatchSettings::new(20, 1);
//! let result = play_match(&game, [&strong, &weak], &settings, &AtomicBool::new(false), |_| {})?;
//! assert!(result.estimate().expect("ten pairs were played").score_low > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod effort;
mod entrant;
mod error;
mod limits;
mod lines;
mod loading;
mod matches;
mod minimax;
mod model;
mod referee;
mod result;
mod seat;
mod setup;
mod spec;
mod starts;
mod stopwatch;
mod tournament;
mod transcript;
mod uci;
mod variety;

pub use effort::Effort;
pub use entrant::Entrant;
pub use error::{MatchError, PlayerError};
pub use limits::{Clock, Limits};
pub use lines::{ProtocolLine, protocol_lines};
pub use loading::{load_model, model_file};
pub use matches::{MatchSettings, play_match};
pub use referee::PlayedGame;
pub use result::MatchResult;
pub use seat::{Choice, Forfeit, Offence, Score, Seat};
pub use setup::Setup;
pub use spec::PlayerSpec;
pub use starts::Opening;
pub use tournament::{TournamentResult, play_tournament};
pub use transcript::Transcript;
