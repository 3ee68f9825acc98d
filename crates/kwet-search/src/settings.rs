//! The constants that shape a search.

use serde::{Deserialize, Serialize};

/// How a search explores. The defaults are for play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// PUCT's constant, for values from -1 to 1.
    pub exploration: f32,
    /// The share by which `exploration` grows each time that a node's visits double, from 64 on.
    pub exploration_growth: f32,
    /// How much worse than its parent an untried action is taken to be.
    pub first_play_penalty: f32,
    /// Added to an action's lead while exploring, over the square root of its visits. Unlike PUCT's term, it
    /// gives a second look to actions that the policy overlooks.
    pub optimism: f32,
    /// Logits are divided by this.
    pub policy_temperature: f32,
    /// How fast a child's say in its parent's value grows with its lead. 0 gives the plain mean.
    pub sharpness: f32,
    /// The most memory that the tree may take. A full tree forgets its least visited branches.
    pub tree_megabytes: u32,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            exploration: 0.5,
            exploration_growth: 0.0,
            first_play_penalty: 0.15,
            optimism: 0.08,
            policy_temperature: 1.5,
            sharpness: 6.0,
            tree_megabytes: 256,
        }
    }
}
