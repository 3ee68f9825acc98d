//! Stopping in time, for either reason: the user's, or the clock's.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Runs `work` with a flag that is set once `interrupt` is, or `deadline` has passed.
pub(crate) fn with_alarm<T>(
    deadline: Option<Instant>,
    interrupt: &AtomicBool,
    work: impl FnOnce(&AtomicBool) -> T,
) -> T {
    let is_due =
        || interrupt.load(Ordering::Relaxed) || deadline.is_some_and(|deadline| Instant::now() >= deadline);
    let alarm = Arc::new(AtomicBool::new(is_due()));
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let ringer = alarm.clone();
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(20)) == Err(RecvTimeoutError::Timeout) {
                ringer.fetch_or(is_due(), Ordering::Relaxed);
            }
        });
        // Dropped even if `work` panics, which ends the thread.
        let _working = working;
        work(&alarm)
    })
}

/// Does `work`, which cannot be stopped, on a thread of its own. Once `gives_up` says so, that is left behind.
pub(crate) fn abandonable<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
    mut gives_up: impl FnMut() -> bool,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    while !gives_up() {
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Err(RecvTimeoutError::Timeout) => {}
            result => return Some(result.expect("the work does not panic")),
        }
    }
    None
}
