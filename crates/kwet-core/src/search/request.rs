//! What a search is asked for.

use kwet_game::{Action, Turn};

use crate::{Limits, Skill};

/// One search's task. The default is one line at full strength, until the monitor stops it.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// When to stop.
    pub limits: Limits,
    /// How many variations to report; always at least one.
    pub variations: usize,
    /// The legal turns to choose among, or none for all.
    pub only: Vec<Turn>,
    /// Turns that are neither reported nor chosen while there is any other.
    pub avoided: Vec<Turn>,
    /// How well to play.
    pub skill: Skill,
    /// Whether a model draws among the turns that it thinks nearly best, so that games from one start differ.
    pub is_varied: bool,
}

impl Request {
    /// One line at full strength, within `limits`.
    pub fn new(limits: Limits) -> Request {
        Request { limits, ..Request::default() }
    }

    /// The most nodes, by the limits and the skill together.
    pub fn nodes(&self) -> Option<u64> {
        self.limits.nodes.into_iter().chain(self.skill.nodes()).min()
    }

    /// The same for a search that has no depth. To it, each step of depth stands for twice the nodes.
    pub fn simulations(&self) -> Option<u64> {
        self.nodes().into_iter().chain(self.limits.depth.map(|depth| 1 << (depth.clamp(1, 63) - 1))).min()
    }

    /// Whether a line that starts with `actions` may be chosen.
    pub(crate) fn permits(&self, actions: &[Action]) -> bool {
        let is_among = |turns: &[Turn]| turns.iter().any(|turn| actions.starts_with(&turn.actions));
        (self.only.is_empty() || is_among(&self.only)) && !is_among(&self.avoided)
    }
}
