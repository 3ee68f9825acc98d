//! The most recent positions, which training draws from.

use std::collections::VecDeque;

use kwet_game::{Examples, Game, SeededRng};
use rand::RngExt;

use crate::samples::{Samples, ShardSamples, encode};

/// A replay window of whole shards.
pub struct Window<G: Game> {
    game: G,
    capacity: usize,
    shards: VecDeque<ShardSamples<G>>,
}

impl<G: Game> Window<G> {
    /// A window of at most `capacity` positions, or of one shard if that has more.
    pub fn new(game: &G, capacity: usize) -> Self {
        Window { game: game.clone(), capacity, shards: VecDeque::new() }
    }

    /// Adds a shard's positions, and drops the oldest shards that no longer fit.
    pub fn push(&mut self, samples: ShardSamples<G>) {
        self.shards.push_back(samples);
        self.trim(self.capacity);
    }

    /// Drops the oldest shards until at most `positions` are left, or one shard.
    pub fn trim(&mut self, positions: usize) {
        while self.shards.len() > 1 && self.positions() > positions {
            self.shards.pop_front();
        }
    }

    /// The number of positions to train on.
    pub fn positions(&self) -> usize {
        self.shards.iter().map(|samples| samples.training.len()).sum()
    }

    /// The round of the oldest shard.
    pub fn first_round(&self) -> Option<u64> {
        self.shards.front().map(|samples| samples.round)
    }

    /// `count` positions to train on, drawn uniformly; `None` if there are none.
    pub fn sample(&self, count: usize, rng: &mut SeededRng) -> Option<Examples> {
        self.draw(|samples| &samples.training, count, rng)
    }

    /// The same, from the games that are never trained on.
    pub fn sample_held_out(&self, count: usize, rng: &mut SeededRng) -> Option<Examples> {
        self.draw(|samples| &samples.held_out, count, rng)
    }

    fn draw(
        &self,
        part: fn(&ShardSamples<G>) -> &Samples<G>,
        count: usize,
        rng: &mut SeededRng,
    ) -> Option<Examples> {
        let mut starts = vec![0];
        self.shards
            .iter()
            .for_each(|samples| starts.push(starts[starts.len() - 1] + part(samples).len() as u64));
        let total = starts.pop().filter(|&total| total > 0)?;
        let draws: Vec<_> = (0..count).map(|_| rng.random_range(0..total)).collect();
        let fetch = |&draw: &u64| {
            let shard = starts.partition_point(|&start| start <= draw) - 1;
            part(&self.shards[shard]).get((draw - starts[shard]) as usize)
        };
        Some(encode(&self.game, &draws.iter().map(fetch).collect::<Vec<_>>()))
    }
}
