//! Self-play in this process.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use kwet_game::Game;
use kwet_model::{Model, Network, Shape};
use kwet_net::Processor;
use kwet_selfplay::{BatchedSelfPlay, SelfPlay, Shard};

/// The games that are wanted.
pub(crate) struct Request<'a> {
    pub player: &'a Model,
    pub round: u64,
    pub games: Range<u64>,
}

/// A round's games and the time that they took, unless they were stopped or there are no more.
pub(crate) type Played = Option<(Shard, Duration)>;

pub(crate) struct Local<G: Game> {
    selfplay: SelfPlay<G>,
    processor: Processor,
    lane: usize,
    /// Whether games go on from one round to the next. Were a GPU to finish each round's games, it would spend
    /// most of its time on the last few.
    carries_on: bool,
    batched: Option<BatchedSelfPlay<G>>,
}

/// A sparse network is evaluated sooner than its positions could be sent to a GPU.
pub(crate) fn is_batched(shape: &Shape, settings: &kwet_selfplay::Settings) -> bool {
    shape.is_residual() && settings.games_in_flight > 0
}

/// The positions in a batch of self-play.
pub(crate) fn lane<G: Game>(settings: &kwet_selfplay::Settings) -> usize {
    (settings.games_in_flight as usize).div_ceil(BatchedSelfPlay::<G>::LANES)
}

impl<G: Game> Local<G> {
    pub fn new(selfplay: SelfPlay<G>, processor: &Processor, carries_on: bool) -> Self {
        let lane = lane::<G>(selfplay.settings());
        Local { selfplay, processor: processor.clone(), lane, carries_on, batched: None }
    }

    pub fn play(&mut self, request: Request<'_>, stop: &AtomicBool, other: impl FnOnce() + Send) -> Played {
        let Request { player, round, games } = request;
        if !is_batched(player.shape(), self.selfplay.settings()) {
            let (shard, took) = self.selfplay.play(&Network::new(player), round, games, stop, other);
            return Some((shard?, took));
        }
        let (started, network) = (Instant::now(), self.processor.evaluator(&player.weights(), self.lane));
        let all = games.start..if self.carries_on { u64::MAX } else { games.end };
        let mut batched = self.batched.take().unwrap_or_else(|| BatchedSelfPlay::new(&self.selfplay, all));
        let shard = batched.play(&network, round, games, stop, other);
        self.batched = self.carries_on.then_some(batched);
        Some((shard?, started.elapsed()))
    }
}
