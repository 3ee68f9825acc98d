//! One round: self-play, then training on the replay window. No files.
//!
//! Training makes poor use of many threads, so the next round's games are played meanwhile. A round is
//! therefore played by the network as it was before the previous round's training.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_game::{Game, seeded_rng};
use kwet_model::{Experience, Model, Network, Weights};
use kwet_net::{Losses, NotFinite, Trainer};
use kwet_selfplay::{Lessons, SelfPlay, Shard, Window};
use rayon::prelude::*;

use crate::TrainError;
use crate::config::Config;
use crate::report::Tally;

/// The purposes that a run draws random numbers for. Self-play has number 1.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Weights = 2,
    Batches = 3,
    HeldOut = 4,
    Matches = 5,
}

/// Batches that are encoded together, in parallel.
const BATCHES_AT_A_TIME: u64 = 16;
/// How long a round's training may go on after a stop, so that the round need not be thrown away.
const GRACE: Duration = Duration::from_millis(1500);

pub(crate) struct Learner<G: Game> {
    pub game: G,
    pub config: Config,
    pub trainer: Trainer,
    /// The model that plays the next round.
    pub player: Model,
    pub window: Window<G>,
    pub experience: Experience,
    pub tally: Tally,
    /// The next round's games and the time that they took, if they have been played.
    ahead: Option<(Shard, Duration)>,
}

/// How a round ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Round {
    Done,
    /// By a stop that came before anything had changed.
    NotBegun,
    /// By a stop in the middle of training, which leaves the learner unfit to save.
    BrokenOff,
}

/// The weights that a new run starts from.
pub(crate) fn first_weights<G: Game>(config: &Config, init: Option<&Model>) -> Weights {
    let rng = &mut seeded_rng(config.seed, &[Stream::Weights as u64]);
    match init {
        Some(model) => model.weights().widened(config.network.width, rng),
        None => Weights::untrained::<G>(config.network.width, config.network.material_prior, rng),
    }
}

impl<G: Game> Learner<G> {
    /// With an empty window.
    pub fn new(game: &G, config: Config, trainer: Trainer, player: Model, experience: Experience) -> Self {
        let (window, tally) = (Window::new(game, config.replay.window), Tally::default());
        Learner { game: game.clone(), config, trainer, player, window, experience, tally, ahead: None }
    }

    /// With no experience.
    pub fn starting_from(game: &G, config: Config, weights: &Weights) -> Self {
        let player = Model::new(game.rules(), weights, Experience::default());
        Learner::new(game, config, Trainer::new(weights), player, Experience::default())
    }

    pub fn model(&self) -> Model {
        Model::new(self.game.rules(), &self.trainer.averaged(), self.experience)
    }

    /// Plays a round, unless that has been done ahead, gives its games to `keep`, and learns from them.
    pub fn round(
        &mut self,
        is_last: bool,
        stop: &AtomicBool,
        keep: impl FnOnce(&Shard) -> Result<(), TrainError> + Send,
    ) -> Result<Round, TrainError> {
        let config = &self.config;
        let selfplay = SelfPlay::new(&self.game, config.selfplay, config.search, config.seed);
        let (Experience { rounds, games, .. }, count) =
            (self.experience, config.selfplay.games_per_round.into());
        let played = self.ahead.take().or_else(|| {
            let network = Network::new(&self.player);
            let (shard, took) = selfplay.play_beside(&network, rounds, games..games + count, stop, || {});
            Some((shard?, took))
        });
        let Some((shard, took)) = played.filter(|_| !stop.load(Ordering::Relaxed)) else {
            return Ok(Round::NotBegun);
        };
        self.tally.add_games(&shard.games, took);

        let started = Instant::now();
        self.player = self.model();
        let (network, mut outcome) = (Network::new(&self.player), Ok(Round::BrokenOff));
        let next = games + count..games + count + if is_last { 0 } else { count };
        let learn = || outcome = keep(&shard).and_then(|()| Ok(self.learn(&shard, stop)?));
        let (ahead, took) = selfplay.play_beside(&network, rounds + 1, next, stop, learn);
        self.ahead = ahead.filter(|_| !is_last).map(|shard| (shard, took));
        self.tally.training += started.elapsed().saturating_sub(took);
        outcome
    }

    fn learn(&mut self, shard: &Shard, stop: &AtomicBool) -> Result<Round, NotFinite> {
        let config = &self.config;
        self.window.push(Lessons::of(&self.game, shard, &config.targets).expect("self-play games are legal"));
        let positions: u64 = shard.games.iter().map(|game| game.positions()).sum();
        let share = f64::from(config.replay.window_share);
        self.window.trim(((self.experience.positions + positions) as f64 * share) as usize);
        let steps =
            (positions as f64 * f64::from(config.replay.reuse) / config.replay.batch as f64).ceil() as u64;
        let mut stopped = None;
        for first in (0..steps).step_by(BATCHES_AT_A_TIME as usize) {
            let draw = |step| {
                let rng = &mut seeded_rng(config.seed, &[Stream::Batches as u64, shard.round, step]);
                self.window.sample(config.replay.batch, rng)
            };
            let batches: Vec<_> =
                (first..steps.min(first + BATCHES_AT_A_TIME)).into_par_iter().filter_map(draw).collect();
            for examples in batches {
                if stop.load(Ordering::Relaxed) && stopped.get_or_insert_with(Instant::now).elapsed() > GRACE
                {
                    return Ok(Round::BrokenOff);
                }
                self.trainer.step(&examples, &config.optimiser)?;
                self.tally.samples += examples.batch.len() as u64;
            }
        }
        self.experience.rounds += 1;
        self.experience.games += shard.games.len() as u64;
        self.experience.positions += positions;
        Ok(Round::Done)
    }

    /// The losses on positions that were trained on, and on those of games that never are.
    pub fn losses(&self) -> [Option<Losses>; 2] {
        let rng = &mut seeded_rng(self.config.seed, &[Stream::HeldOut as u64, self.experience.rounds]);
        [self.window.sample(8192, rng), self.window.sample_held_out(8192, rng)]
            .map(|examples| examples.map(|examples| self.trainer.losses(&examples)))
    }
}
