//! Time that stands still while kwet does, as after Ctrl-Z or under a laptop's closed lid.

use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use kwet_core::Timer;

/// A thread looks at the clock this often.
const BEAT: Duration = Duration::from_millis(50);
/// A longer gap between two looks means that the process was not running.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// The last look at the clock, and the running time until then.
static RUNNING: LazyLock<Mutex<(Instant, Duration)>> = LazyLock::new(|| {
    // Without the thread, only those who wait for an engine look often, and other long turns are not counted.
    let _ = thread::Builder::new().spawn(|| {
        loop {
            thread::sleep(BEAT);
            running_time();
        }
    });
    Mutex::new((Instant::now(), Duration::ZERO))
});

fn running_time() -> Duration {
    let (last_look, total) = &mut *RUNNING.lock().expect("nothing panics with this lock");
    let now = Instant::now();
    let gap = now - std::mem::replace(last_look, now);
    if gap <= LONGEST_GAP {
        *total += gap;
    }
    *total
}

#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Duration);

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch(running_time())
    }

    pub fn elapsed(self) -> Duration {
        running_time() - self.0
    }
}

/// The monitor of one search that nobody watches. It times the search from now on, and passes on a call to stop.
pub fn timer(stop: &dyn Fn() -> bool) -> Timer<fn() -> Duration, &dyn Fn() -> bool> {
    Timer::start(running_time, stop)
}
