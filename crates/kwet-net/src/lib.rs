//! Training, in burn. This is the only crate that depends on burn, and it never sees a game: a
//! [`Trainer`] takes [`kwet_game::Examples`] and gives [`kwet_model::Weights`].

mod adamw;
mod extension;
mod lists;
mod network;
mod sparse;
mod trainer;

pub use network::Losses;
pub use trainer::{NotFinite, Settings, Snapshot, Trainer};
