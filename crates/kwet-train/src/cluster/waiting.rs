//! How often to look for news.

use std::time::{Duration, Instant};

/// A tenth of the wait so far, so that short rounds end promptly and long ones leave shared servers in peace.
pub(super) fn pause(since: Instant, least: Duration, most: Duration) -> Duration {
    (since.elapsed() / 10).clamp(least, most)
}

pub(super) fn nap(since: Instant) {
    std::thread::sleep(pause(since, Duration::from_millis(20), Duration::from_millis(500)));
}
