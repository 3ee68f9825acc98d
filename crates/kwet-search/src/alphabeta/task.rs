//! What a search is given, and what it gives back.

use kwet_endgame::Tables;
use kwet_game::{Action, Game, Position};

use super::score::Score;
use super::settings::Settings;
use super::table::Table;

/// What to search.
pub struct Task<'a, G: Game> {
    /// As its mover may see it.
    pub position: &'a Position<G>,
    /// The legal ways to begin the turn that are to be chosen among. There is at least one.
    pub roots: &'a [Vec<Action>],
    /// How many of them get an exact score.
    pub variations: usize,
    /// The last depth to search.
    pub depth: u32,
    /// The most nodes to visit.
    pub nodes: u64,
    /// How to search.
    pub settings: &'a Settings,
    /// What earlier and other searches have found.
    pub table: &'a Table,
    /// The endings whose values are known.
    pub endgames: Option<&'a Tables<G>>,
}

/// A way to begin the turn, with the play that is expected after it.
#[derive(Clone, Debug)]
pub struct Line {
    /// They may end in mid-turn.
    pub actions: Vec<Action>,
    /// For the mover. `None` until it has been among the best.
    pub score: Option<Score>,
    /// The nodes spent on it.
    pub nodes: u64,
    /// How many of `actions` are the root's.
    pub(super) fixed: usize,
    pub(super) log_prior: f32,
}

/// What a search has found so far.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// One for each root. The first [`Task::variations`] are the best, in order.
    pub lines: Vec<Line>,
    /// The depth that the best line was searched to.
    pub depth: u32,
    /// The nodes visited.
    pub nodes: u64,
    /// Whether the best line has just changed, or looks worse than it did.
    pub is_unsettled: bool,
}
