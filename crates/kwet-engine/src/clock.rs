//! How long to think.

use std::time::Duration;

/// The turns that the time left is spread over, unless a time control comes sooner. Spending a fixed share of
/// what is left never empties the clock, however long the game.
const HORIZON: u32 = 30;

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    pub turns_to_go: Option<u32>,
}

/// The time for one turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// Search ends here, unless the best turn is in doubt.
    pub aim: Duration,
    /// Search ends here in any case.
    pub most: Duration,
}

/// Reads a number of `unit`s, which may have a fraction. An overdrawn clock counts as empty.
pub(crate) fn duration(text: &str, unit: Duration) -> Option<Duration> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let count: f64 = text.parse().ok().filter(|count: &f64| count.is_finite())?;
    Some(Duration::from_secs_f64((count * unit.as_secs_f64()).clamp(0.0, YEAR)))
}

impl Clock {
    /// `overhead` is what each turn costs outside the engine.
    pub fn allowance(self, overhead: Duration) -> Allowance {
        let turns = self.turns_to_go.filter(|&turns| turns > 0).unwrap_or(HORIZON).min(HORIZON);
        // Setting aside the overhead of every turn in sight leaves a reserve for the odd long stall.
        let pool = (self.remaining + self.increment * (turns - 1)).saturating_sub(overhead * (turns + 2));
        let safe = self.remaining.saturating_sub(overhead).mul_f32(if turns == 1 { 0.75 } else { 0.3 });
        let aim = pool / turns;
        Allowance { aim: aim.min(safe), most: (aim * 3).min(safe) }
    }
}

impl Allowance {
    /// Whether to stop, given the simulations done and the number that could still change the best turn.
    pub fn is_enough(self, elapsed: Duration, simulations: u64, margin: Option<u64>) -> bool {
        let to_come = simulations as f64 * self.aim.saturating_sub(elapsed).div_duration_f64(elapsed);
        elapsed >= self.most || margin.is_some_and(|margin| margin as f64 >= to_come)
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

    #[test]
    fn odd_times_are_tamed() {
        assert_eq!(duration("-50", ms(1)), Some(Duration::ZERO));
        assert_eq!(duration("0.5", ms(1000)), Some(ms(500)));
        assert!(duration("1e300", ms(1)).is_some() && duration("nan", ms(1)).is_none());
    }
}
