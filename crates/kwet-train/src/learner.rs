//! One round: self-play with the present network, then training on the replay window. No files.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_game::{Game, seeded_rng};
use kwet_model::{Experience, Model, Network, Weights};
use kwet_net::{Losses, NotFinite, Trainer};
use kwet_selfplay::{Lessons, SelfPlay, Shard, Window};
use rayon::prelude::*;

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
    pub window: Window<G>,
    pub experience: Experience,
    pub tally: Tally,
}

pub(crate) fn untrained<G: Game>(config: &Config) -> Weights {
    let rng = &mut seeded_rng(config.seed, &[Stream::Weights as u64]);
    Weights::untrained::<G>(config.network.width, config.network.material_prior, rng)
}

impl<G: Game> Learner<G> {
    /// With an empty window.
    pub fn new(game: &G, config: Config, trainer: Trainer, experience: Experience) -> Self {
        let window = Window::new(game, config.replay.window);
        Learner { game: game.clone(), config, trainer, window, experience, tally: Tally::default() }
    }

    pub fn model(&self) -> Model {
        Model::new(self.game.rules(), &self.trainer.averaged(), self.experience)
    }

    /// The next round's games; `None` if it was stopped.
    pub fn play(&mut self, stop: &AtomicBool) -> Option<Shard> {
        let (config, first, started) = (&self.config, self.experience.games, Instant::now());
        let games = first..first + u64::from(config.selfplay.games_per_round);
        let selfplay = SelfPlay::new(&self.game, config.selfplay, config.search, config.seed);
        let shard = selfplay.play(&Network::new(&self.model()), self.experience.rounds, games, stop)?;
        self.tally.add_games(&shard.games, started.elapsed());
        Some(shard)
    }

    /// Finishes the round. Returns `false` if a stop broke it off, which leaves the learner unfit to save.
    pub fn learn(&mut self, shard: &Shard, stop: &AtomicBool) -> Result<bool, NotFinite> {
        let (config, started) = (&self.config, Instant::now());
        self.window.push(Lessons::of(&self.game, shard, &config.targets).expect("self-play games are legal"));
        let positions: u64 = shard.games.iter().map(|game| game.positions()).sum();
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
                    return Ok(false);
                }
                self.trainer.step(&examples, &config.optimiser)?;
                self.tally.samples += examples.batch.len() as u64;
            }
        }
        self.tally.training += started.elapsed();
        self.experience.rounds += 1;
        self.experience.games += shard.games.len() as u64;
        self.experience.positions += positions;
        Ok(true)
    }

    /// The losses on positions that were trained on, and on those of games that never are.
    pub fn losses(&self) -> [Option<Losses>; 2] {
        let rng = &mut seeded_rng(self.config.seed, &[Stream::HeldOut as u64, self.experience.rounds]);
        [self.window.sample(8192, rng), self.window.sample_held_out(8192, rng)]
            .map(|examples| examples.map(|examples| self.trainer.losses(&examples)))
    }
}
