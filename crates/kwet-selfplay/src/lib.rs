//! Self-play, and the way from its games to training examples.
//!
//! [`SelfPlay`] plays a [`Shard`] of games, and a [`BatchedSelfPlay`] plays many at once for a network that wants batches.
//! [`ShardSamples`] replays a shard and works out the targets, and a [`Window`] keeps the most recent of those and
//! draws batches from them.

mod batched;
mod book;
mod episode;
mod play;
mod replay;
mod samples;
mod settings;
mod shard;
mod window;

pub use batched::{BatchedSelfPlay, Work};
pub use book::Book;
pub use play::SelfPlay;
pub use replay::{Decision, Digest};
pub use samples::ShardSamples;
pub use settings::{Endings, Settings, Targets};
pub use shard::{Outcome, Record, Shard};
pub use window::Window;
