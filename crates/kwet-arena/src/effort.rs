//! What a player really searched, whatever its limits were.

use std::ops::AddAssign;
use std::time::Duration;

/// A player's search, added up over some turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// The turns that it chose.
    pub turns: u64,
    /// The nodes that it counted. An outside engine may report none.
    pub nodes: u64,
    /// The time that it took.
    pub time: Duration,
}

impl Effort {
    /// The mean nodes a turn; `None` if it had no turn.
    pub fn nodes_per_turn(self) -> Option<f64> {
        (self.turns > 0).then(|| self.nodes as f64 / self.turns as f64)
    }

    /// The mean milliseconds a turn; `None` if it had no turn.
    pub fn ms_per_turn(self) -> Option<f64> {
        (self.turns > 0).then(|| 1e3 * self.time.as_secs_f64() / self.turns as f64)
    }
}

impl AddAssign for Effort {
    fn add_assign(&mut self, other: Effort) {
        self.turns += other.turns;
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.time += other.time;
    }
}
