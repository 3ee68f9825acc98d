//! The loop: self-play, train, evaluate, save.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_game::Game;
use kwet_model::{Experience, Model};
use kwet_net::Device;
use kwet_selfplay::Shard;
use kwet_store::write_atomically;

use crate::alarm::with_alarm;
use crate::checkpoint::{Checkpoint, Place};
use crate::evaluation::{Watch, Yardsticks};
use crate::folder::{CHECKPOINTS, Folder, MODELS, SHARDS};
use crate::learner::{Learner, Round};
use crate::metrics::Metrics;
use crate::source::{Source, lane};
use crate::teacher::Teacher;
use crate::{Edits, Generation, GpuCheck, Launcher, Strength, TrainError, hardware, resume};

const DEFAULT_MINUTES: f64 = 5.0;
/// The longest closing match, in games and as a share of the call's time.
const CLOSING_GAMES: u32 = 200;
const CLOSING_SHARE: f64 = 0.05;
const CLOSING_TIME: Duration = Duration::from_secs(5);

/// One call's worth of training.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The run's folder. One that has a run in it resumes.
    pub folder: PathBuf,
    /// Changes to the recipe, and the budget: `minutes`, `generations`, or five minutes if neither.
    pub edits: Edits,
    /// The model whose weights a new run starts from.
    pub init: Option<Model>,
    /// What computes the network. A new run on a GPU gets a residual one, unless the edits or `init` say otherwise.
    pub device: Device,
    /// What plays the games.
    pub launcher: Launcher,
    /// Runs, folders of shards or shards to learn from, in this order. If there are any, no game is played, and
    /// the call ends when they are used up.
    pub shards: Vec<PathBuf>,
}

impl Job {
    /// Training in `folder` with `edits`, by self-play on this machine's CPU.
    pub fn new(folder: impl Into<PathBuf>, edits: Edits) -> Job {
        Job {
            folder: folder.into(),
            edits,
            init: None,
            device: Device::Cpu,
            launcher: Launcher::Local,
            shards: Vec::new(),
        }
    }
}

/// News from a run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A GPU has given the CPU's answers, and will be used.
    Gpu(&'a GpuCheck),
    /// The run is open, and has this much behind it.
    Opened(Experience),
    /// A round is done, and with it this share of the budget.
    Round(Experience, f64),
    /// A generation is done and saved.
    Generation(&'a Generation),
    /// Something that the user should know.
    Warning(&'a str),
}

/// Where a call left its run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The path of the newest model.
    pub model: PathBuf,
    /// The whole run's training.
    pub experience: Experience,
    /// The newest model against the first fixed opponent, if they met.
    pub strength: Option<Strength>,
    /// Whether the caller stopped it before its budget was spent.
    pub interrupted: bool,
}

/// Trains on the current rayon pool until the budget is spent or `interrupt` is set.
///
/// On the CPU, the models depend on the recipe and the number of rounds alone, so stopping and resuming changes nothing.
///
/// # Errors
/// See [`TrainError`].
pub fn train<G: Game>(
    game: &G,
    job: &Job,
    interrupt: &AtomicBool,
    mut tell: impl FnMut(Event<'_>),
) -> Result<Summary, TrainError> {
    let started = Instant::now();
    let generations = job.edits.whole("generations");
    let minutes =
        job.edits.minutes().or((generations.is_none() && job.shards.is_empty()).then_some(DEFAULT_MINUTES));
    let time = minutes.map(|minutes| Duration::from_secs_f64(60.0 * minutes));

    let folder = Folder(job.folder.clone());
    folder.check_owner()?;
    let (config, processor) = resume::resolve_config(game, &folder, job)?;
    let mut source = Source::new(game, job, &config, &processor)?;
    let yardsticks = Yardsticks::new(game, &config, interrupt)?;
    let sizes = [lane::<G>(&config.selfplay), config.replay.batch];
    let check = hardware::check(game, &processor, &config.shape::<G>()?, sizes, interrupt)?;
    check.iter().for_each(|check| tell(Event::Gpu(check)));
    let _lock = folder.lock()?;
    let mut warn = |warning: String| tell(Event::Warning(&warning));
    let (mut learner, place) =
        resume::learner(game, &folder, config, &processor, job.init.as_ref(), &mut warn)?;
    source.resume(place, &mut warn);
    if learner.player.shape().is_residual() && !processor.is_gpu() {
        warn("a residual network learns hundreds of times more slowly on a CPU than a sparse one".into());
    }
    write_atomically(&folder.config(), learner.config.to_toml().as_bytes())?;
    resume::refill_window(&mut learner, &folder, place, || interrupt.load(Ordering::Relaxed), &mut warn)?;

    let metrics = Metrics::open(&folder, place.experience.generations)?;
    let mut run = Run {
        folder,
        learner,
        source,
        place,
        saved: place,
        yardsticks,
        metrics,
        watch: Watch::default(),
        strength: None,
        tell: &mut tell,
    };
    run.open()?;
    let training_time = time.map(|time| time - time.mul_f64(CLOSING_SHARE).min(CLOSING_TIME));
    let budget = Budget { started, time, generations };
    with_alarm(training_time.map(|time| started + time), interrupt, |stop| run.go(&budget, stop))?;
    let model = run.folder.latest();
    let interrupted = interrupt.load(Ordering::Relaxed) && !budget.is_reached(run.saved.experience);
    if time.is_some() && !interrupted && run.learner.config.evaluation.games > 0 {
        let closing_ends = time.zip(training_time).map(|(all, training)| Instant::now() + (all - training));
        with_alarm(closing_ends, interrupt, |stop| run.close(stop))?;
    }
    Ok(Summary { model, experience: run.saved.experience, strength: run.strength, interrupted })
}

struct Budget {
    started: Instant,
    time: Option<Duration>,
    generations: Option<u64>,
}

impl Budget {
    fn is_reached(&self, experience: Experience) -> bool {
        self.generations.is_some_and(|total| experience.generations >= total)
    }
}

struct Run<'a, G: Game> {
    folder: Folder,
    learner: Learner<G>,
    source: Source<G>,
    place: Place,
    /// The place of the newest checkpoint.
    saved: Place,
    yardsticks: Yardsticks<G>,
    metrics: Metrics,
    watch: Watch,
    /// Of the saved model.
    strength: Option<Strength>,
    tell: &'a mut dyn FnMut(Event<'_>),
}

impl<G: Game> Run<'_, G> {
    /// A new run gets a checkpoint at once, since a model lacks the low bits of its weights. A crash may have
    /// come between a checkpoint and the models that go with it, so those are written again.
    fn open(&mut self) -> Result<(), TrainError> {
        let model = self.learner.model();
        if self.folder.numbers(CHECKPOINTS).is_empty() {
            self.save(&model)?;
        }
        let first = (self.place.experience.rounds == 0).then(|| self.folder.file(MODELS, 0));
        for path in first.into_iter().chain([self.folder.latest()]) {
            write_atomically(&path, &model.to_bytes())?;
        }
        (self.tell)(Event::Opened(self.place.experience));
        Ok(())
    }

    fn go(&mut self, budget: &Budget, stop: &AtomicBool) -> Result<(), TrainError> {
        let rounds_left = |run: &Self| {
            let (done, config) = (run.place.experience.generations, &run.learner.config);
            let total = budget.generations.unwrap_or(u64::MAX).max(done);
            let growing = total.min(done + 32);
            let rounds = (done..growing).map(|finished| config.rounds_after(finished)).sum::<u64>() as f64;
            let rounds = rounds + (total - growing) as f64 * config.generation.rounds as f64;
            let shards = run.source.teacher().map_or(f64::INFINITY, |teacher| teacher.left() as f64);
            shards.min(rounds - run.place.rounds_in_generation as f64)
        };
        let rounds_at_first = rounds_left(self).max(1.0);
        while !budget.is_reached(self.place.experience) {
            let is_last = rounds_left(self) <= 1.0;
            let keep = |shard: &Shard| {
                Ok(write_atomically(&self.folder.file(SHARDS, shard.round), &shard.to_bytes())?)
            };
            let warn = &mut |warning: String| (self.tell)(Event::Warning(&warning));
            match self.learner.round(&mut self.source, is_last, stop, warn, keep) {
                Ok(Round::Done) => {}
                Ok(Round::NotBegun) => break,
                Ok(Round::BrokenOff) => return Ok(()),
                Err(error @ TrainError::Cluster(_)) => return self.save_rounds().and(Err(error)),
                Err(error) => return Err(error),
            }
            self.place = Place {
                experience: self.learner.experience,
                rounds_in_generation: self.place.rounds_in_generation + 1,
                first_round: self.learner.window.first_round().unwrap_or_default(),
                last_taught: self.source.teacher().map_or(self.place.last_taught, Teacher::last_mark),
            };
            if self.place.rounds_in_generation
                >= self.learner.config.rounds_after(self.place.experience.generations)
            {
                self.finish_generation(stop)?;
            } else if self.learner.is_slow {
                self.save_rounds()?;
            }
            let by_time =
                budget.time.map_or(0.0, |time| budget.started.elapsed().as_secs_f64() / time.as_secs_f64());
            let share = by_time.max(1.0 - rounds_left(self) / rounds_at_first).min(1.0);
            (self.tell)(Event::Round(self.place.experience, share));
        }
        self.save_rounds()
    }

    /// Saves any rounds since the last checkpoint.
    fn save_rounds(&mut self) -> Result<(), TrainError> {
        if self.place.experience != self.saved.experience {
            self.save(&self.learner.model())?;
        }
        Ok(())
    }

    fn finish_generation(&mut self, stop: &AtomicBool) -> Result<(), TrainError> {
        self.learner.experience.generations += 1;
        self.place = Place { experience: self.learner.experience, rounds_in_generation: 0, ..self.place };
        let (model, experience) = (self.learner.model(), self.learner.experience);
        write_atomically(&self.folder.file(MODELS, experience.generations), &model.to_bytes())?;

        let (games, warn) = (self.learner.config.evaluation.games, &mut |warning: String| {
            (self.tell)(Event::Warning(&warning))
        });
        let matches = self.yardsticks.meet_all(&model, &self.folder, games, stop, warn);
        let [loss, held_out_loss] = self.learner.losses();
        let report = Generation {
            generation: experience.generations,
            games: experience.games,
            positions: experience.positions,
            activity: std::mem::take(&mut self.learner.tally).activity(),
            loss,
            held_out_loss,
            matches,
        };
        self.metrics.write(&report)?;
        self.save(&model)?;
        self.folder.thin_models(experience.generations, self.learner.config.storage.models)?;
        self.strength = report.matches.iter().find(|result| result.opponent_generation.is_none()).cloned();
        (self.tell)(Event::Generation(&report));
        self.watch.warnings(&report).iter().for_each(|warning| (self.tell)(Event::Warning(warning)));
        Ok(())
    }

    fn save(&mut self, model: &Model) -> Result<(), TrainError> {
        let checkpoint = Checkpoint::bytes(self.place, &self.learner.trainer, &self.learner.player);
        write_atomically(&self.folder.file(CHECKPOINTS, self.place.experience.rounds), &checkpoint)?;
        write_atomically(&self.folder.latest(), &model.to_bytes())?;
        self.folder.thin_checkpoints()?;
        // The checkpoint before this one is kept too, and needs its window.
        self.folder.thin_shards(self.saved.first_round, self.learner.config.storage.shard_megabytes)?;
        (self.saved, self.strength) = (self.place, None);
        Ok(())
    }

    /// Measures the saved model with more games than a generation can spare.
    fn close(&mut self, stop: &AtomicBool) -> Result<(), TrainError> {
        let (model, warn) = (Model::load(&self.folder.latest())?, &mut |warning: String| {
            (self.tell)(Event::Warning(&warning))
        });
        let closing = self.yardsticks.meet_fixed(&model, &self.folder, CLOSING_GAMES, stop, warn);
        let games = |result: &Strength| result.wins + result.draws + result.losses;
        self.strength = self.strength.take().into_iter().chain(closing).max_by_key(games);
        Ok(())
    }
}
