//! Self-play, and the way from its games to training examples.
//!
//! [`SelfPlay`] plays a [`Shard`] of games. [`Lessons`] replays it and works out the targets, and a
//! [`Window`] keeps the most recent of those and draws batches from them.

mod lessons;
mod play;
mod settings;
mod shard;
mod window;

pub use lessons::Lessons;
pub use play::SelfPlay;
pub use settings::{Settings, Targets};
pub use shard::{Outcome, Record, Shard};
pub use window::Window;
