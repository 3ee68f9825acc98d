//! Running the workers of one search, each on its thread.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::Duration;

use kwet_game::{Game, Position, Turn};

use super::candidates::Findings;
use super::worker::Worker;

/// A helper shows its findings after this many slices of search.
const SLICES_BETWEEN_FINDINGS: u32 = 8;

/// What the threads of one search share.
pub(crate) struct Team<'a, G: Game> {
    position: &'a Position<G>,
    /// The turns that the search is confined to, or none for all.
    only: &'a [Turn],
    budget: u64,
    stop: AtomicBool,
    simulations: AtomicU64,
    /// The last findings of each worker but the first.
    shown: Vec<Mutex<Findings>>,
}

impl<'a, G: Game> Team<'a, G> {
    /// `threads` workers who share `budget` simulations.
    pub fn new(position: &'a Position<G>, only: &'a [Turn], budget: u64, threads: usize) -> Self {
        let shown = (1..threads).map(|_| Mutex::default()).collect();
        Team { position, only, budget, stop: AtomicBool::new(false), simulations: AtomicU64::new(0), shown }
    }

    pub fn simulations(&self) -> u64 {
        self.simulations.load(Relaxed)
    }

    /// Everyone's findings, with at least the best `count` candidates.
    pub fn findings(&self, first: &Worker<G>, count: usize) -> Vec<Findings> {
        let own = first.findings(if self.shown.is_empty() { count } else { usize::MAX });
        let others = self.shown.iter().map(|found| found.lock().expect("no helper panics").clone());
        [own].into_iter().chain(others).collect()
    }

    /// Searches until the budget is spent, the result is proven or `should_stop` says so. That is called on this
    /// thread, which is the first worker's.
    pub fn run(&self, workers: &mut [Worker<G>], mut should_stop: impl FnMut(&Worker<G>) -> bool) {
        let (first, helpers) = workers.split_first_mut().expect("there is a worker");
        thread::scope(|scope| {
            let mut running = Vec::new();
            for (helper, index) in helpers.iter_mut().zip(1..=self.shown.len()) {
                // A game can go on without a thread that the system refuses.
                running.extend(thread::Builder::new().spawn_scoped(scope, move || self.help(helper, index)));
            }
            let (mut left, mut is_busy) = (self.prepare(first, 0), true);
            loop {
                if is_busy {
                    is_busy = self.step(first, &mut left);
                } else {
                    thread::sleep(Duration::from_micros(200));
                }
                let is_done = !is_busy && running.iter().all(|helper| helper.is_finished());
                if is_done || self.stop.load(Relaxed) || should_stop(first) {
                    break;
                }
            }
            self.stop.store(true, Relaxed);
        });
    }

    fn help(&self, worker: &mut Worker<G>, index: usize) {
        let (mut left, mut goes_on) = (self.prepare(worker, index), true);
        while goes_on {
            goes_on = (0..SLICES_BETWEEN_FINDINGS)
                .all(|_| self.step(worker, &mut left) && !self.stop.load(Relaxed));
            *self.shown[index - 1].lock().expect("no helper panics") = worker.findings(usize::MAX);
        }
    }

    /// Gives a worker its task, and returns its share of the budget.
    fn prepare(&self, worker: &mut Worker<G>, index: usize) -> u64 {
        let threads = self.shown.len() + 1;
        if self.only.is_empty() {
            worker.take_whole(self.position);
        } else {
            worker.take_turns(self.position, &Vec::from_iter(self.only.iter().skip(index).step_by(threads)));
        }
        self.budget / threads as u64 + u64::from((index as u64) < self.budget % threads as u64)
    }

    /// Searches one slice, and returns whether there is more to do.
    fn step(&self, worker: &mut Worker<G>, left: &mut u64) -> bool {
        let done = worker.step(*left);
        self.simulations.fetch_add(done, Relaxed);
        *left = left.saturating_sub(done);
        self.stop.fetch_or(worker.is_proven(), Relaxed);
        done > 0 && *left > 0
    }
}
