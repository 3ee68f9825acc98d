//! The loop: self-play, train, evaluate, save.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_game::Game;
use kwet_model::{Experience, Model};
use kwet_selfplay::Shard;
use kwet_store::write_atomically;

use crate::alarm::with_alarm;
use crate::checkpoint::{Checkpoint, Place};
use crate::folder::{CHECKPOINTS, Folder, MODELS, SHARDS};
use crate::learner::{Learner, Round};
use crate::observer::Observer;
use crate::opening::{self, Opened};
use crate::shelf::Shelf;
use crate::source::Source;
use crate::teacher::Teacher;
use crate::{Event, Generation, Job, Strength, Summary, TrainError, health};

const DEFAULT_MINUTES: f64 = 5.0;
/// The longest closing match, in games and as a share of the call's time.
const CLOSING_GAMES: u32 = 200;
const CLOSING_SHARE: f64 = 0.05;
const CLOSING_TIME: Duration = Duration::from_secs(5);
/// A GPU that fails takes the weights with it, so they are saved this often.
const GPU_SAVE_PERIOD: Duration = Duration::from_secs(10);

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
    let generations = job.overrides.generations();
    let minutes = job
        .overrides
        .minutes()
        .or((generations.is_none() && job.shards.is_empty()).then_some(DEFAULT_MINUTES));
    let time = minutes.map(|minutes| Duration::from_secs_f64(60.0 * minutes));

    let Opened { folder, learner, source, place, processor, observer, note, waited, lock: _lock } =
        opening::open(game, job, interrupt, &mut tell)?;
    let started = started + waited;
    let mut run = Run {
        shelf: Shelf::of(&folder, place.experience.rounds),
        folder,
        learner,
        source,
        place,
        saved: place,
        saved_at: Instant::now(),
        is_on_gpu: processor.is_gpu(),
        observer,
        strength: None,
        tell: &mut tell,
    };
    let training_time = time.map(|time| time - time.mul_f64(CLOSING_SHARE).min(CLOSING_TIME));
    let budget = Budget { started, time, generations };
    let work = |stop: &AtomicBool| {
        processor.guard(|| run.open(note.as_deref(), stop).and_then(|()| run.go(&budget, stop)))
    };
    with_alarm(training_time.map(|time| started + time), interrupt, work)
        .map_err(|error| TrainError::Gpu(error, run.saved.experience.games))??;
    let model = run.folder.latest();
    let interrupted = interrupt.load(Ordering::Relaxed) && !budget.is_reached(run.saved.experience);
    if time.is_some() && !interrupted && run.learner.config.evaluation.games > 0 {
        let closing_ends = time.zip(training_time).map(|(all, training)| Instant::now() + (all - training));
        with_alarm(closing_ends, interrupt, |stop| run.close(stop))?;
    }
    run.observer.close(&run.learner, interrupt)?;
    let (newest, report) = (run.observer.metrics.history.pop(), run.folder.page());
    Ok(Summary {
        model,
        experience: run.saved.experience,
        strength: run.strength,
        newest,
        report,
        interrupted,
    })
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
    shelf: Shelf,
    learner: Learner<G>,
    source: Source<G>,
    place: Place,
    /// The place of the newest checkpoint.
    saved: Place,
    saved_at: Instant,
    is_on_gpu: bool,
    observer: Observer,
    /// Of the saved model.
    strength: Option<Strength>,
    tell: &'a mut dyn FnMut(Event<'_>),
}

impl<G: Game> Run<'_, G> {
    /// A new run gets a checkpoint at once, since a model lacks the low bits of its weights. A crash may have
    /// come between a checkpoint and the models that go with it, so those are written again.
    fn open(&mut self, note: Option<&str>, stop: &AtomicBool) -> Result<(), TrainError> {
        let model = self.learner.model();
        if self.folder.numbers(CHECKPOINTS).is_empty() {
            self.save(&model, &self.checkpoint())?;
        }
        let first = (self.place.experience.rounds == 0).then(|| self.folder.file(MODELS, 0));
        for path in first.into_iter().chain([self.folder.latest()]) {
            write_atomically(&path, &model.to_bytes())?;
        }
        (self.tell)(Event::Opened(self.place.experience));
        note.into_iter().for_each(|note| (self.tell)(Event::Note(note)));
        let is_newest = |report: &Generation| report.games == self.place.experience.games;
        if let Some(report) = self.observer.metrics.unfinished().filter(is_newest) {
            self.record(report, &model, stop)?;
            self.announce(stop)?;
        }
        Ok(self.observer.refresh_page(&self.learner, stop)?)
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
            let keep = |shard: &Shard| Ok(self.folder.write(SHARDS, shard.round, &shard.to_bytes())?);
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
            } else if self.learner.is_slow || self.is_on_gpu && self.saved_at.elapsed() > GPU_SAVE_PERIOD {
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
            self.save(&self.learner.model(), &self.checkpoint())?;
        }
        Ok(())
    }

    fn finish_generation(&mut self, stop: &AtomicBool) -> Result<(), TrainError> {
        self.learner.experience.generations += 1;
        self.place = Place { experience: self.learner.experience, rounds_in_generation: 0, ..self.place };
        let (model, experience) = (self.learner.model(), self.learner.experience);
        self.folder.write(MODELS, experience.generations, &model.to_bytes())?;
        // Taken now, since a stop may leave the trainer behind while it finds the losses.
        let checkpoint = self.checkpoint();
        let report = std::mem::take(&mut self.learner.tally).report(experience);
        self.record(report, &model, stop)?;
        self.save(&model, &checkpoint)?;
        self.announce(stop)
    }

    fn record(&mut self, report: Generation, model: &Model, stop: &AtomicBool) -> Result<(), TrainError> {
        let warn = &mut |warning: String| (self.tell)(Event::Warning(&warning));
        Ok(self.observer.record(report, &self.learner, model, stop, warn)?)
    }

    /// Tells of the newest generation, which is saved.
    fn announce(&mut self, stop: &AtomicBool) -> Result<(), TrainError> {
        let history = &self.observer.metrics.history;
        let report = history.last().expect("a generation has been recorded");
        self.strength = report.matches.iter().find(|result| result.opponent_generation.is_none()).cloned();
        (self.tell)(Event::Generation(report));
        if report.unfinished {
            // Its matches will need the earlier models as they are.
            return Ok(());
        }
        health::new_problems(history).iter().for_each(|warning| (self.tell)(Event::Warning(warning)));
        self.folder.thin_models(report.generation, self.learner.config.storage.models)?;
        Ok(self.observer.refresh_page(&self.learner, stop)?)
    }

    fn checkpoint(&self) -> Vec<u8> {
        Checkpoint::bytes(self.place, &self.learner.trainer(), &self.learner.player)
    }

    fn save(&mut self, model: &Model, checkpoint: &[u8]) -> Result<(), TrainError> {
        self.folder.write(CHECKPOINTS, self.place.experience.rounds, checkpoint)?;
        write_atomically(&self.folder.latest(), &model.to_bytes())?;
        self.folder.thin_checkpoints()?;
        (self.saved.experience.rounds..self.place.experience.rounds)
            .for_each(|round| self.shelf.add(&self.folder, round));
        // The checkpoint before this one is kept too, and needs its window.
        self.shelf.thin(&self.folder, self.saved.first_round, self.learner.config.storage.shard_megabytes)?;
        (self.saved, self.saved_at, self.strength) = (self.place, Instant::now(), None);
        Ok(())
    }

    /// Measures the saved model with more games than a generation can spare.
    fn close(&mut self, stop: &AtomicBool) -> Result<(), TrainError> {
        let (model, warn) = (Model::load(&self.folder.latest())?, &mut |warning: String| {
            (self.tell)(Event::Warning(&warning))
        });
        let closing = self.observer.baselines.meet_fixed(&model, &self.folder, CLOSING_GAMES, stop, warn);
        let games = |result: &Strength| result.wins + result.draws + result.losses;
        self.strength = self.strength.take().into_iter().chain(closing).max_by_key(games);
        Ok(())
    }
}
