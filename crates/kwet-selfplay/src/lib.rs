//! Self-play, and the way from its games to training examples.
//!
//! [`SelfPlay`] plays a [`Shard`] of games, and a [`Fleet`] plays many at once for a network that wants batches.
//! [`Lessons`] replays a shard and works out the targets, and a [`Window`] keeps the most recent of those and
//! draws batches from them.

mod fleet;
mod lessons;
mod play;
mod settings;
mod shard;
mod table;
mod window;

pub use fleet::{Fleet, Work};
pub use lessons::Lessons;
pub use play::SelfPlay;
pub use settings::{Settings, Targets};
pub use shard::{Outcome, Record, Shard};
pub use window::Window;
