//! One round: self-play, then training on the replay window. No files.
//!
//! Training makes poor use of many threads, so the next round's games are played meanwhile. A round is
//! therefore played by the network as it was before the previous round's training.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use kwet_game::{Examples, Game, seeded_rng};
use kwet_model::{Experience, Model, Weights};
use kwet_net::{Losses, NotFinite, Processor, Snapshot, Trainer};
use kwet_selfplay::{Shard, ShardSamples, Window};
use rayon::prelude::*;

use crate::alarm::abandonable;
use crate::config::Config;
use crate::local::{Played, Request, is_batched};
use crate::report::Tally;
use crate::resources::Resources;
use crate::source::Source;
use crate::{TrainError, recipe};

/// The purposes that a run draws random numbers for. Self-play has number 1.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Weights = 2,
    Batches = 3,
    HeldOut = 4,
    Matches = 5,
    Figures = 6,
}

/// Batches that are encoded together, in parallel.
const BATCHES_AT_A_TIME: u64 = 16;
/// How long a round's training may go on after a stop, so that the round need not be thrown away.
const GRACE: Duration = Duration::from_millis(1500);

pub(crate) struct Learner<G: Game> {
    pub game: G,
    pub config: Config,
    /// None until they are set.
    pub resources: Resources<G>,
    /// Work that was abandoned at a stop keeps it locked.
    trainer: Arc<Mutex<Trainer>>,
    /// Whether one step may take longer than a stop can wait.
    has_long_steps: bool,
    /// The model that plays the next round.
    pub player: Model,
    pub window: Window<G>,
    pub experience: Experience,
    pub tally: Tally,
    /// Whether rounds train for so long that a stop is likely to break one off.
    pub is_slow: bool,
    /// The next round's games if they have been played, or why they could not be.
    ahead: Result<Played, TrainError>,
}

/// How a round ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Round {
    Done,
    /// By a stop that came before anything had changed, or for want of shards.
    NotBegun,
    /// By a stop in the middle of training, which leaves the learner unfit to save.
    BrokenOff,
}

/// The weights that a new run starts from.
pub(crate) fn first_weights<G: Game>(config: &Config, init: Option<&Model>) -> Result<Weights, TrainError> {
    let (shape, rng) = (config.shape::<G>()?, &mut seeded_rng(config.seed, &[Stream::Weights as u64]));
    match init {
        Some(model) => Ok(recipe::starting_model::<G>(model, &shape)?.weights().widened(shape.width, rng)),
        None => Ok(Weights::shaped::<G>(shape, config.network.material_prior, rng)),
    }
}

impl<G: Game> Learner<G> {
    /// With an empty window.
    pub fn new(
        game: &G,
        config: Config,
        snapshot: Snapshot,
        processor: &Processor,
        player: Model,
        experience: Experience,
    ) -> Self {
        let (window, tally) = (Window::new(game, config.replay.window), Tally::default());
        Learner {
            game: game.clone(),
            config,
            resources: Resources::NONE,
            trainer: Arc::new(Mutex::new(Trainer::new(snapshot, processor))),
            has_long_steps: player.shape().is_residual() && !processor.is_gpu(),
            player,
            window,
            experience,
            tally,
            is_slow: false,
            ahead: Ok(None),
        }
    }

    /// With no experience.
    pub fn starting_from(game: &G, config: Config, weights: &Weights, processor: &Processor) -> Self {
        let player = Model::new(game.rules(), weights, Experience::default());
        Learner::new(game, config, Snapshot::new(weights), processor, player, Experience::default())
    }

    pub fn trainer(&self) -> MutexGuard<'_, Trainer> {
        self.trainer.lock().expect("training does not go on after a panic")
    }

    /// `None` if the work is long and `gives_up` says so. The trainer must not be used after that.
    fn with_trainer<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Trainer) -> T + Send + 'static,
        gives_up: impl FnMut() -> bool,
    ) -> Option<T> {
        if !self.has_long_steps {
            return Some(work(&mut self.trainer()));
        }
        let trainer = self.trainer.clone();
        abandonable(
            move || work(&mut trainer.lock().expect("training does not go on after a panic")),
            gives_up,
        )
    }

    pub fn model(&self) -> Model {
        Model::new(self.game.rules(), &self.trainer().averaged(), self.experience)
    }

    /// Gets a round's games, unless that has been done ahead, gives them to `keep`, and learns from them.
    /// A [`TrainError::Cluster`] comes before anything has changed.
    pub fn round(
        &mut self,
        source: &mut Source<G>,
        is_last: bool,
        stop: &AtomicBool,
        warn: &mut dyn FnMut(String),
        keep: impl FnOnce(&Shard) -> Result<(), TrainError> + Send,
    ) -> Result<Round, TrainError> {
        let (Experience { rounds, games, .. }, count) =
            (self.experience, self.config.selfplay.games_per_round.into());
        if matches!(self.ahead, Ok(None)) && !stop.load(Ordering::Relaxed) {
            let request = Request { player: &self.player, round: rounds, games: games..games + count };
            self.ahead = source.play(request, stop, warn, || {});
        }
        let (shard, took) = match std::mem::replace(&mut self.ahead, Ok(None)) {
            _ if stop.load(Ordering::Relaxed) => return Ok(Round::NotBegun),
            Ok(None) => return Ok(Round::NotBegun),
            Ok(Some(played)) => played,
            Err(error) => return Err(error),
        };
        self.tally.add_games(&self.game, &shard.games, took);

        let (started, player) = (Instant::now(), self.model());
        self.player = player.clone();
        let (mut outcome, mut learning) = (Ok(Round::BrokenOff), Duration::ZERO);
        let wanted = if is_last || source.teacher().is_some() { 0 } else { count };
        let request =
            Request { player: &player, round: rounds + 1, games: games + count..games + count + wanted };
        self.ahead = source.play(request, stop, warn, || {
            outcome = keep(&shard).and_then(|()| Ok(self.learn(&shard, stop)?));
            learning = started.elapsed();
        });
        self.is_slow = learning > GRACE / 2;
        let shares_threads =
            matches!(source, Source::Local(_)) && !is_batched(player.shape(), &self.config.selfplay);
        self.tally.training += match &self.ahead {
            Ok(Some((_, took))) if shares_threads => started.elapsed().saturating_sub(*took),
            _ => learning,
        };
        outcome
    }

    fn learn(&mut self, shard: &Shard, stop: &AtomicBool) -> Result<Round, NotFinite> {
        let config = &self.config;
        self.window.push(
            ShardSamples::of(&self.game, shard, &config.targets, self.resources.tables.as_deref())
                .expect("every source gives legal games"),
        );
        let positions: u64 = shard.games.iter().map(|game| game.positions()).sum();
        let share = f64::from(config.replay.window_share);
        self.window.trim(((self.experience.positions + positions) as f64 * share) as usize);
        let steps =
            (positions as f64 * f64::from(config.replay.reuse) / config.replay.batch as f64).ceil() as u64;
        let round = self.take_steps(shard.round, steps, stop)?;
        self.experience.rounds += 1;
        self.experience.games += shard.games.len() as u64;
        self.experience.positions += positions;
        Ok(round)
    }

    /// Trains on the window. `round` names the batches that are drawn.
    pub fn take_steps(&mut self, round: u64, steps: u64, stop: &AtomicBool) -> Result<Round, NotFinite> {
        let (config, mut stopped) = (&self.config, None);
        let mut is_overdue =
            || stop.load(Ordering::Relaxed) && stopped.get_or_insert_with(Instant::now).elapsed() > GRACE;
        for first in (0..steps).step_by(BATCHES_AT_A_TIME as usize) {
            let draw = |step| {
                let rng = &mut seeded_rng(config.seed, &[Stream::Batches as u64, round, step]);
                self.window.sample(config.replay.batch, rng)
            };
            let batches: Vec<_> =
                (first..steps.min(first + BATCHES_AT_A_TIME)).into_par_iter().filter_map(draw).collect();
            for examples in batches {
                let (samples, settings) = (examples.batch.len() as u64, config.optimiser);
                let step = move |trainer: &mut Trainer| trainer.step(&examples, &settings);
                if is_overdue() || self.with_trainer(step, &mut is_overdue).transpose()?.is_none() {
                    return Ok(Round::BrokenOff);
                }
                self.tally.samples += samples;
            }
        }
        self.trainer().settle().map(|()| Round::Done)
    }

    /// The losses on each of `samples`. `None` if they had to be abandoned at a stop.
    pub fn losses(&self, samples: Vec<Examples>, stop: &AtomicBool) -> Option<Vec<Losses>> {
        let measure =
            move |trainer: &mut Trainer| samples.iter().map(|examples| trainer.losses(examples)).collect();
        self.with_trainer(measure, || stop.load(Ordering::Relaxed))
    }
}
