//! Exact values of endings, by retrograde analysis, for any game that has [`kwet_game::Endgames`].
//!
//! ```
//! use kwet_endgame::{Clocks, Exact, InMemory, Tables};
//! use kwet_game::Game;
//!
//! let game = kwet_maya::Maya::named("chess")?;
//! let mut tables = Tables::new(&game, Clocks::Obeyed)?;
//! tables.fetch(&[tables.material("KRvK")?], &InMemory)?;
//! let state = game.parse_fen("k7/8/1K6/8/8/8/8/7R w")?;
//! assert_eq!(tables.probe(&state), Some(Exact::Win(1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate has no threads and no files. A [`Host`] may lend it both.

mod counts;
mod error;
mod exact;
mod fetch;
mod host;
mod index;
mod material;
mod packed;
mod play;
mod solve;
mod table;
mod tables;

pub use counts::Counts;
pub use error::TableError;
pub use exact::Exact;
pub use host::{Bytes, Cost, Host, InMemory, Room};
pub use material::{Material, MaterialError};
pub use packed::TableFile;
pub use tables::{Clocks, Tables};
