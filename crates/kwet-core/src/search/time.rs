//! How long to think.

use std::fmt;
use std::time::Duration;

use kwet_game::Player;

/// The turns that the time left is spread over, unless a time control comes sooner. Spending a fixed share of
/// what is left never empties the clock, however long the game.
const HORIZON: u32 = 30;

/// One side's clock. It is written as seconds, with an optional increment: `2+0.02`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time that remains.
    pub remaining: Duration,
    /// What each turn adds.
    pub increment: Duration,
    /// The turns until more time is given, if it ever is.
    pub turns_to_go: Option<u32>,
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.remaining.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// The limits on one turn; the first to be reached ends it. The default has none, so it runs until stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// New simulations for MCTS, and positions for any other search.
    pub nodes: Option<u64>,
    /// The plies to look ahead.
    pub depth: Option<u32>,
    /// The time for this turn.
    pub time: Option<Duration>,
    /// The clocks of the first and second sides.
    pub clocks: Option<[Clock; 2]>,
    /// What each turn costs on the clock, outside the search.
    pub overhead: Duration,
}

impl Limits {
    /// Only a limit of nodes, so that the result is the same on any machine.
    pub fn of_nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    /// The time that `mover`'s turn will take as a rule, if time limits it.
    pub(crate) fn usual_time(&self, mover: Player) -> Option<Duration> {
        let aim = self.clocks.map(|clocks| clocks[mover.index()].allowance(self.overhead).aim);
        aim.into_iter().chain(self.time).min()
    }

    /// Whether there is a limit of time.
    pub fn is_timed(&self) -> bool {
        self.time.is_some() || self.clocks.is_some()
    }
}

/// The time for one turn.
#[derive(Clone, Copy, Debug)]
struct Allowance {
    /// Search ends here, unless the best turn is in doubt.
    aim: Duration,
    /// Search ends here in any case.
    most: Duration,
}

impl Clock {
    fn allowance(self, overhead: Duration) -> Allowance {
        let turns = self.turns_to_go.filter(|&turns| turns > 0).unwrap_or(HORIZON).min(HORIZON);
        // Setting aside the overhead of every turn in sight leaves a reserve for the odd long stall.
        let pool = (self.remaining + self.increment * (turns - 1)).saturating_sub(overhead * (turns + 2));
        let safe = self.remaining.saturating_sub(overhead).mul_f32(if turns == 1 { 0.75 } else { 0.3 });
        let aim = pool / turns;
        Allowance { aim: aim.min(safe), most: (aim * 3).min(safe) }
    }
}

impl Allowance {
    /// Whether to stop, given the nodes done and the number that could still change the best turn.
    fn is_enough(self, elapsed: Duration, nodes: u64, margin: Option<u64>) -> bool {
        let to_come = nodes as f64 * self.aim.saturating_sub(elapsed).div_duration_f64(elapsed);
        elapsed >= self.most || margin.is_some_and(|margin| margin as f64 >= to_come)
    }
}

/// Says when one search has had its time.
pub(crate) struct TimeManager {
    allowance: Option<Allowance>,
    /// The longest that the search may take.
    pub most: Option<Duration>,
    next_check: Duration,
    /// Pondering comes before the clock, so its nodes say nothing about the rate.
    pondered: u64,
}

impl TimeManager {
    pub fn new(limits: &Limits, mover: Player) -> TimeManager {
        let allowance = limits.clocks.map(|clocks| clocks[mover.index()].allowance(limits.overhead));
        let most = allowance.map(|allowance| allowance.most).into_iter().chain(limits.time).min();
        TimeManager { allowance, most, next_check: Duration::ZERO, pondered: 0 }
    }

    /// `margin` gives the nodes that would be needed to change the best turn, or `None` while a rival looks better.
    pub fn is_up(
        &mut self,
        elapsed: impl FnOnce() -> Option<Duration>,
        nodes: u64,
        margin: impl FnOnce() -> Option<u64>,
    ) -> bool {
        let Some(most) = self.most else { return false };
        let Some(elapsed) = elapsed() else {
            self.pondered = nodes;
            return false;
        };
        match self.allowance {
            _ if elapsed >= most => true,
            Some(allowance) if elapsed >= self.next_check => {
                self.next_check = elapsed + allowance.aim / 16;
                allowance.is_enough(elapsed, nodes - self.pondered, margin())
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    /// The least time left in a game where every turn takes all that it may, and `lag` more.
    fn least_left(base: u64, increment: u64, period: Option<u32>, lag: u64, turns: u32) -> Option<Duration> {
        let (mut remaining, mut least) = (ms(base), ms(base));
        for turn in 0..turns {
            let turns_to_go = period.map(|period| period - turn % period);
            let allowance = Clock { remaining, increment: ms(increment), turns_to_go }.allowance(ms(20));
            assert!(allowance.aim <= allowance.most);
            remaining = remaining.checked_sub(allowance.most + ms(lag))?;
            least = least.min(remaining);
            remaining += ms(increment + if turns_to_go == Some(1) { base } else { 0 });
        }
        Some(least)
    }

    #[test]
    fn the_flag_never_falls_while_the_lag_is_within_the_overhead() {
        assert!(least_left(2000, 20, None, 1, 1000).unwrap() > ms(200));
        assert!(least_left(2000, 20, None, 20, 1000).is_some());
        assert!(least_left(2000, 0, None, 1, 400).is_some());
        assert!(least_left(100, 5000, None, 20, 100).is_some());
        assert!(least_left(2000, 0, Some(40), 20, 400).is_some());
        assert!(least_left(500, 0, Some(1), 20, 50).is_some());
    }

    #[test]
    fn a_clear_choice_saves_time_and_a_doubtful_one_gets_more() {
        let allowance = Clock { remaining: ms(30_000), ..Clock::default() }.allowance(Duration::ZERO);
        assert_eq!((allowance.aim, allowance.most), (ms(1000), ms(3000)));
        assert!(
            allowance.is_enough(ms(600), 600, Some(500)) && !allowance.is_enough(ms(600), 600, Some(300))
        );
        assert!(allowance.is_enough(ms(1000), 1000, Some(0)) && !allowance.is_enough(ms(2000), 2000, None));
        assert!(allowance.is_enough(ms(3000), 3000, None));
    }
}
