//! Who plays: the text that names a player, and that player loaded for a game.

pub mod arranging;
pub mod config;
pub mod error;
pub mod setup;
mod sharing;
pub mod spec;
