//! Games between players: loading them and their endgame tables from files, running outside engines, refereeing, and matches.
//!
//! A [`Referee`] plays every game outside self-play. [`play_match`] has it play pairs of games on every thread.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use kwet_arena::{MatchSettings, load_player, parse_player, play_match};
//!
//! let (game, stop) = (kwet_core::Registry::standard().game("kyarkwet")?, AtomicBool::new(false));
//! let strong = load_player(&parse_player("minimax,nodes=200")?, &game, &stop)?;
//! let weak = load_player(&parse_player("random")?, &game, &stop)?;
//! let result = play_match([&strong, &weak], &MatchSettings::new(20, 1), &stop, |_| {})?;
//! assert!(result.estimate().expect("ten pairs were played").score_low > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjudication;
mod book;
mod effort;
mod ending_trial;
mod error;
mod loading;
mod matches;
mod process;
mod referee;
mod result;
mod settings;
mod starts;
mod stopwatch;
mod table_cache;
mod tournament;
mod uci;

pub use effort::Effort;
pub use ending_trial::EndingTrial;
pub use error::MatchError;
pub use loading::{
    generation_file, load_model, load_model_file, load_own_player, load_player, model_file, model_file_of,
    parse_player,
};
pub use matches::play_match;
pub use process::{cpu_time, memory_limit};
pub use referee::{Playout, PlayoutSettings, Referee};
pub use result::{MatchResult, PlayedGame};
pub use settings::MatchSettings;
pub use stopwatch::timer;
pub use table_cache::{TableCache, TableEvent, cache_folder};
pub use tournament::{TournamentResult, check_field, play_tournament};
