//! Decisions, and the turns that they make up.

use serde::{Deserialize, Serialize};

/// One decision, in its game's own encoding. Shards store these numbers, so an encoding never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Action(pub u32);

/// A legal turn: its spelling, and the actions that make it up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The turn in the game's coordinate notation.
    pub text: String,
    /// At least one action.
    pub actions: Vec<Action>,
}
