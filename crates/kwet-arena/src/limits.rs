//! How long a player may think.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use kwet_game::Player;

use crate::PlayerError;
use crate::stopwatch::Stopwatch;

/// What kwet's own players keep on the clock against a busy machine.
const RESERVE: Duration = Duration::from_millis(50);

/// One side's clock. It is written as seconds, with an optional increment: `2+0.02`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time that remains.
    pub left: Duration,
    /// What each turn adds.
    pub increment: Duration,
}

impl Clock {
    /// The time to spend on one turn. Only half the increment is spent outright, so in a long game the clock
    /// settles at a dozen increments and not at zero.
    fn allowance(self) -> Duration {
        let usable = self.left.saturating_sub(RESERVE);
        (usable / 25 + self.increment / 2).min(usable / 2)
    }
}

pub(crate) fn seconds(text: &str, least: f64) -> Option<Duration> {
    let seconds = text.trim().parse().ok().filter(|seconds| (least..=1e6).contains(seconds))?;
    Some(Duration::from_secs_f64(seconds))
}

impl FromStr for Clock {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<Clock, PlayerError> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (seconds(base, 0.001), seconds(increment, 0.0)) {
            (Some(left), Some(increment)) => Ok(Clock { left, increment }),
            _ => Err(PlayerError::BadValue {
                key: "clock".into(),
                value: text.into(),
                allowed: "seconds for the game plus seconds a turn, such as 2+0.02".into(),
            }),
        }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.left.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// The limits on one turn; the first to be reached ends it. The default has none, so it runs until stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Positions for `minimax`, and new simulations for a model.
    pub nodes: Option<u32>,
    /// The time for this turn.
    pub time: Option<Duration>,
    /// The clocks of the first and second sides.
    pub clocks: Option<[Clock; 2]>,
}

/// The limits of a turn that has begun.
pub(crate) struct Budget<'a> {
    pub nodes: u64,
    /// The time for the turn, and its start by the wall clock and by the slower stopwatch.
    time: Option<(Duration, Instant, Stopwatch)>,
    stop: &'a dyn Fn() -> bool,
}

impl<'a> Budget<'a> {
    pub fn begin(limits: &Limits, mover: Player, stop: &'a dyn Fn() -> bool) -> Budget<'a> {
        let allowance = limits.clocks.map(|clocks| clocks[mover.index()].allowance());
        let time = allowance.into_iter().chain(limits.time).min();
        Budget {
            nodes: limits.nodes.map_or(u64::MAX, u64::from),
            time: time.map(|time| (time, Instant::now(), Stopwatch::start())),
            stop,
        }
    }

    /// Whether the time is up or the caller wants an answer now.
    pub fn is_interrupted(&self) -> bool {
        // The wall clock is asked first, because threads share the stopwatch's lock.
        (self.stop)()
            || self
                .time
                .is_some_and(|(time, wall, running)| wall.elapsed() >= time && running.elapsed() >= time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spending_the_allowance_never_runs_the_clock_down() {
        for text in ["2+0.02", "1", "0.1+5", "60+0.001"] {
            let mut clock: Clock = text.parse().unwrap();
            for _ in 0..2000 {
                clock.left -= clock.allowance();
                assert!(clock.left >= RESERVE, "{text}");
                clock.left += clock.increment;
            }
        }
    }
}
