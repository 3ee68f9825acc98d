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
        self.draw(&Vec::from_iter(self.shards.iter().map(|samples| &samples.training)), count, rng)
    }

    fn held_out(&self) -> impl Iterator<Item = &Samples<G>> {
        self.shards.iter().flat_map(|samples| &samples.held_out)
    }

    /// The number of games that are never trained on.
    pub fn held_out_games(&self) -> usize {
        self.held_out().count()
    }

    /// Deals those games into at most `groups` groups, and draws `count` positions from each. No game is in two, so
    /// figures from different groups are independent.
    pub fn sample_held_out(&self, groups: usize, count: usize, rng: &mut SeededRng) -> Vec<Examples> {
        let games = |group| Vec::from_iter(self.held_out().skip(group).step_by(groups));
        (0..groups).filter_map(|group| self.draw(&games(group), count, rng)).collect()
    }

    fn draw(&self, parts: &[&Samples<G>], count: usize, rng: &mut SeededRng) -> Option<Examples> {
        let mut starts = vec![0];
        parts.iter().for_each(|part| starts.push(starts[starts.len() - 1] + part.len() as u64));
        let total = starts.pop().filter(|&total| total > 0)?;
        let draws: Vec<_> = (0..count).map(|_| rng.random_range(0..total)).collect();
        let fetch = |&draw: &u64| {
            let part = starts.partition_point(|&start| start <= draw) - 1;
            parts[part].get((draw - starts[part]) as usize)
        };
        Some(encode(&self.game, &draws.iter().map(fetch).collect::<Vec<_>>()))
    }
}
