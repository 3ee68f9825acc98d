//! Self-play on other machines, which share the run's folder and nothing else.
//!
//! Each round becomes an [`order`], whose games are split among tasks. A task may run twice, die or never start, so
//! only a verified shard counts as news of it. The shards are joined in the order of their games, which gives the very
//! shard that this machine would have played.

mod order;
mod slurm;
mod waiting;
mod worker;

use std::collections::BTreeMap;
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_game::Game;
use kwet_selfplay::Shard;
use kwet_store::{Fault, FileError};

use self::order::{Order, Terms};
use self::slurm::Slurm;
use self::waiting::nap;
pub use self::worker::{Worker, work};
use crate::config::{self, Config};
use crate::folder::{Folder, entries, survive};
use crate::local::{Played, Request};
use crate::teacher::verified;
use crate::{Launcher, TrainError};

/// With fewer games than this, a task spends more time starting than playing.
const FEW_GAMES: u64 = 200;

pub(crate) struct Cluster<G: Game> {
    game: G,
    run: Folder,
    settings: config::Cluster,
    terms: Terms,
    /// `None` if the user starts the workers.
    slurm: Option<Slurm>,
}

impl<G: Game> Cluster<G> {
    pub fn new(game: &G, run: &Folder, config: &Config, launcher: Launcher) -> Result<Self, TrainError> {
        let slurm = (launcher == Launcher::Slurm).then(|| Slurm::new(run, config)).transpose()?;
        let tasks = match config.cluster.tasks {
            0 => slurm.as_ref().map_or(0, Slurm::nodes).max(2),
            tasks => tasks,
        };
        let terms = Terms {
            kwet: env!("CARGO_PKG_VERSION").into(),
            rules: game.rules().resolved(),
            seed: config.seed,
            selfplay: config.selfplay,
            search: config.search,
            tables: config.tables,
            book: config.book.clone(),
            round: 0,
            games: 0..0,
            tasks: tasks.min(config.selfplay.games_per_round.into()),
        };
        slurm.iter().try_for_each(|slurm| slurm.check_jobs(terms.tasks))?;
        Ok(Cluster { game: game.clone(), run: run.clone(), settings: config.cluster.clone(), terms, slurm })
    }

    /// What the user must start, unless Slurm does it.
    pub fn workers_wanted(&self, program: &str) -> Option<String> {
        let run = std::path::absolute(&self.run.0).unwrap_or(self.run.0.clone());
        let (run, last) = (shell_words::quote(&run.to_string_lossy()).into_owned(), self.terms.tasks - 1);
        self.slurm.is_none().then(|| {
            format!(
                "No game is played until `{program} worker {run} --task N` runs for each N from 0 to {last}."
            )
        })
    }

    /// A warning, if starting the tasks would take longer than their games.
    pub fn advice(&self) -> Option<String> {
        let (games, tasks) = (u64::from(self.terms.selfplay.games_per_round), self.terms.tasks);
        (self.slurm.is_some() && games < FEW_GAMES * tasks).then(|| {
            format!("{tasks} tasks share only {games} games a round, and will mostly wait. Raise selfplay.games_per_round")
        })
    }

    /// Calls `meanwhile` each time that it has started tasks.
    pub fn play(
        &mut self,
        Request { player, round, games }: Request<'_>,
        stop: &AtomicBool,
        warn: &mut dyn FnMut(String),
        meanwhile: &mut dyn FnMut(),
    ) -> Result<Played, TrainError> {
        let started = Instant::now();
        let order = Order::write(&self.run, Terms { round, games, ..self.terms.clone() }, player)?;
        self.clear_stale(&order, warn)?;
        let mut shards = BTreeMap::new();
        let mut missing = self.take_in(&order, &mut shards, warn)?;
        for attempt in 0.. {
            if missing.is_empty() || stop.load(Ordering::Relaxed) {
                break;
            }
            if attempt > 0 {
                let list = missing.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
                let problem = format!("round {round} has no shard from task {list}");
                if attempt > self.settings.retries {
                    let logs = order.folder.display();
                    return Err(TrainError::Cluster(format!(
                        "{problem} after {attempt} tries; any logs are in {logs}"
                    )));
                }
                warn(format!("{problem}; trying again"));
            }
            // Dropping the job cancels what is left of it.
            let mut job = self.slurm.as_ref().map(|slurm| slurm.start(&order, &missing)).transpose()?;
            meanwhile();
            let (waiting, patience) =
                (Instant::now(), Duration::from_secs_f64(60.0 * self.settings.wait_minutes));
            loop {
                let is_over = job.as_mut().is_some_and(|job| job.has_ended()) || waiting.elapsed() > patience;
                missing = self.take_in(&order, &mut shards, warn)?;
                if is_over || missing.is_empty() || stop.load(Ordering::Relaxed) {
                    break;
                }
                nap(waiting);
            }
            job.filter(|_| missing.is_empty()).into_iter().for_each(slurm::Job::let_finish);
        }
        if !missing.is_empty() {
            return Ok(None);
        }
        // A task that is running twice may be writing here still. Whatever is left goes with the next round.
        let _ = fs::remove_dir_all(&order.folder);
        let joined = shards.into_values().reduce(|mut all, shard| {
            all.games.extend(shard.games);
            all
        });
        Ok(joined.map(|shard| (shard, started.elapsed())))
    }

    /// Adds the sound shards that have come, sets aside the others, and gives the tasks that still owe one.
    fn take_in(
        &self,
        order: &Order,
        shards: &mut BTreeMap<u64, Shard>,
        warn: &mut dyn FnMut(String),
    ) -> Result<Vec<u64>, FileError> {
        // Listing the folder makes a network file system look again, where asking for a name may not.
        let present: std::collections::BTreeSet<_> = entries(&order.folder).collect();
        let mut missing: Vec<_> = (0..order.terms.tasks).filter(|task| !shards.contains_key(task)).collect();
        for (task, path) in missing.iter().map(|&task| (task, order.shard_of(task))) {
            if present.contains(&path) {
                let shard =
                    verified(&self.game, &path).and_then(|shard| match order.mismatch(task, &shard) {
                        Some(problem) => Err(Fault::Stale(problem).at(&path)),
                        None => Ok(shard),
                    });
                shards.extend(survive(shard, &self.run, warn)?.map(|shard| (task, shard)));
            }
        }
        missing.retain(|task| !shards.contains_key(task));
        Ok(missing)
    }

    /// Orders of later rounds are left, since a run that has gone back to its checkpoint gives them again.
    fn clear_stale(&self, order: &Order, warn: &mut dyn FnMut(String)) -> Result<(), FileError> {
        let stale = order::list(&self.run).into_iter();
        for (_, folder) in
            stale.filter(|(round, folder)| *round <= order.terms.round && *folder != order.folder)
        {
            for path in entries(&folder).filter(|path| path.extension().is_some_and(|end| end == "shard")) {
                warn(self.run.set_aside(&Fault::Stale("its order no longer stands".into()).at(&path))?);
            }
            let _ = fs::remove_dir_all(&folder);
        }
        Ok(())
    }
}
