//! The one way to get a turn from any player.

use std::time::Duration;

use kwet_game::{SeededRng, Turn};

use crate::{Board, Forfeit, Limits, Progress, Request, SearchResult};

/// Whoever asked for a search, while it runs. It is called on the caller's thread, about every millisecond.
pub trait Monitor {
    /// The time that the turn has taken, which is what [`Limits`] of time go by. `None` while no clock runs, as
    /// in pondering.
    fn elapsed(&self) -> Option<Duration>;

    /// Whether to stop now, with the best turn so far.
    fn should_stop(&mut self, progress: Progress<'_>) -> bool;
}

/// A monitor from a caller's clock, and from their answer to whether to stop.
pub struct Timer<C, S> {
    clock: C,
    began: Duration,
    stop: S,
}

impl<C: Fn() -> Duration, S: FnMut() -> bool> Timer<C, S> {
    /// The turn begins now. `clock` gives the time since any fixed moment.
    pub fn start(clock: C, stop: S) -> Self {
        Timer { began: clock(), clock, stop }
    }

    /// The time since then.
    pub fn spent(&self) -> Duration {
        (self.clock)().saturating_sub(self.began)
    }
}

impl<C: Fn() -> Duration, S: FnMut() -> bool> Monitor for Timer<C, S> {
    fn elapsed(&self) -> Option<Duration> {
        Some(self.spent())
    }

    fn should_stop(&mut self, _progress: Progress<'_>) -> bool {
        (self.stop)()
    }
}

/// For a search that only its nodes can end.
struct Unwatched;

impl Monitor for Unwatched {
    fn elapsed(&self) -> Option<Duration> {
        None
    }

    fn should_stop(&mut self, _progress: Progress<'_>) -> bool {
        false
    }
}

/// A player at one board, with whatever it keeps from turn to turn. Only an outside engine can forfeit.
pub trait Searcher: Send {
    /// Forgets earlier games, so that they have no bearing on the next. `stop` cuts short a wait for an engine.
    ///
    /// # Errors
    /// If an outside engine fails.
    fn new_game(&mut self, _stop: &dyn Fn() -> bool) -> Result<(), Forfeit> {
        Ok(())
    }

    /// Searches what the mover may see of `board`, until the request is met, the result is proven or `monitor`
    /// stops it. `rng` decides whatever is left to chance. The board must be under the searcher's rules.
    ///
    /// # Errors
    /// If an outside engine fails.
    fn search(
        &mut self,
        board: &Board,
        request: &Request,
        rng: &mut SeededRng,
        monitor: &mut dyn Monitor,
    ) -> Result<SearchResult, Forfeit>;

    /// The best turn after `nodes` nodes; `None` if there is no legal one.
    ///
    /// # Errors
    /// If an outside engine fails.
    fn best_turn(&mut self, board: &Board, nodes: u64, rng: &mut SeededRng) -> Result<Option<Turn>, Forfeit> {
        Ok(self.search(board, &Request::new(Limits::of_nodes(nodes)), rng, &mut Unwatched)?.turn().cloned())
    }
}
