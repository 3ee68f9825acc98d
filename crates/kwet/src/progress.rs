//! Progress on standard error: a bar on a terminal, and otherwise a plain line now and then.

use std::fmt::Display;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::output::{count, note};

const STEPS: u64 = 1000;
const SILENCE: Duration = Duration::from_secs(30);

pub struct Progress {
    bar: ProgressBar,
    /// What is being counted, in the plural.
    unit: &'static str,
    started: Instant,
    last_line: Instant,
}

impl Progress {
    pub fn new(unit: &'static str) -> Progress {
        let style = ProgressStyle::with_template("{bar:30} {wide_msg}").expect("a valid template");
        let bar = ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        Progress { bar, unit, started: Instant::now(), last_line: Instant::now() }
    }

    /// `done` units have been finished in this call, which is `share` of its work.
    pub fn update(&mut self, done: u64, share: f64) {
        let elapsed = self.started.elapsed().as_secs_f64();
        let left = Duration::try_from_secs_f64(elapsed * (1.0 - share) / share);
        let left = left.map_or(String::new(), |left| {
            format!(", {} left", HumanDuration(left.min(Duration::from_secs(1 << 32))))
        });
        let (unit, rate) = (self.unit, done as f64 / elapsed);
        let rate = if rate < 1e3 { format!("{rate:.1}") } else { count(rate) };
        let message = format!("{:.0}%, {} {unit}, {rate} {unit}/s{left}", 100.0 * share, count(done as f64));
        if self.bar.is_hidden() && self.last_line.elapsed() > SILENCE {
            self.line(&message);
        }
        self.bar.set_position((share * STEPS as f64) as u64);
        self.bar.set_message(message);
    }

    /// Prints a line above the bar.
    pub fn line(&mut self, line: impl Display) {
        self.last_line = Instant::now();
        self.bar.suspend(|| note(line));
    }
}
