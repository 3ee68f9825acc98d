//! How self-play games are played, and what is learned from them.

use kwet_game::Phase;
use kwet_search::Gumbel;
use serde::{Deserialize, Serialize};

/// How games are played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Games between one network and the next.
    pub games_per_round: u32,
    /// Games that a [`BatchedSelfPlay`](crate::BatchedSelfPlay) plays at once. 0 asks for no batches.
    pub games_in_flight: u32,
    /// New simulations for each action.
    pub simulations: u32,
    /// Actions that each search begins with.
    pub candidates: u32,
    /// How far values outweigh the policy in its target.
    pub value_scale: f32,
    /// The least range of values that a target is scaled by.
    pub least_range: f32,
    /// How far a drop's value must trail the best for it to be made e times less often.
    pub setup_temperature: f32,
    /// The chance that a side's set-up is uniformly random.
    pub random_setup_share: f32,
    /// Up to this many random actions open the play.
    pub random_opening: u32,
    /// A game is cut short after this many plies without progress.
    pub quiet_cap: u32,
    /// The share of games that are never cut short, so that the network sees what the clocks do.
    pub uncapped_share: f32,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            games_per_round: 64,
            games_in_flight: 0,
            simulations: 48,
            candidates: 16,
            value_scale: 0.25,
            least_range: 0.1,
            setup_temperature: 0.004,
            random_setup_share: 0.4,
            random_opening: 0,
            quiet_cap: 40,
            uncapped_share: 0.1,
        }
    }
}

impl Settings {
    pub(crate) fn budget(&self, phase: Phase) -> Gumbel {
        if phase == Phase::Setup {
            // Improving the policy round after round would leave it one set-up, which an opponent could prepare for.
            return Gumbel::soft(self.simulations, self.setup_temperature);
        }
        let mut budget = Gumbel::new(self.simulations, self.candidates);
        (budget.value_scale, budget.least_range) = (self.value_scale, self.least_range);
        budget
    }
}

/// How self-play uses endgame tables.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Endings {
    /// The most men in a table, or 0 for no tables.
    pub men: u8,
    /// The share of games that start from a random position in them.
    pub start_share: f32,
}

impl Default for Endings {
    fn default() -> Endings {
        Endings { men: 0, start_share: 0.1 }
    }
}

/// How a game's search values and result become value targets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Targets {
    /// TD(λ) over the search values: 0 takes a position's own, and 1 the game's result.
    pub lambda: f32,
    /// The share of the result in every target, besides.
    pub result_share: f32,
    /// Each ply of play keeps this share of a lead and gives the rest to a draw, so nearer wins are better.
    pub discount: f32,
    /// The same in an ending that the tables have. Every win there is sure, so only its length guides a search.
    pub table_discount: f32,
}

impl Default for Targets {
    fn default() -> Targets {
        Targets { lambda: 0.8, result_share: 0.03, discount: 0.998, table_discount: 0.992 }
    }
}
