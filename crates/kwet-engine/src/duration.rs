//! Times as front ends write them.

use std::time::Duration;

/// Reads a number of `unit`s, which may have a fraction. An overdrawn clock counts as empty.
pub(crate) fn duration(text: &str, unit: Duration) -> Option<Duration> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let count: f64 = text.parse().ok().filter(|count: &f64| count.is_finite())?;
    Some(Duration::from_secs_f64((count * unit.as_secs_f64()).clamp(0.0, YEAR)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_times_are_tamed() {
        assert_eq!(duration("-50", Duration::from_millis(1)), Some(Duration::ZERO));
        assert_eq!(duration("0.5", Duration::from_millis(1000)), Some(Duration::from_millis(500)));
        assert!(
            duration("1e300", Duration::from_millis(1)).is_some()
                && duration("nan", Duration::from_millis(1)).is_none()
        );
    }
}
