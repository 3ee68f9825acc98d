//! Playing games against oneself.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_game::{Action, Evaluator, Game, Phase, Player, Position, SeededRng, seeded_rng};
use kwet_search::Search;
use rand::RngExt;

use crate::shard::{Searched, Step};
use crate::{Outcome, Record, Settings, Shard};

/// Sets self-play's random streams apart from a run's others.
const STREAM: u64 = 1;

/// Self-play under one recipe.
#[derive(Clone)]
pub struct SelfPlay<G: Game> {
    game: G,
    settings: Settings,
    search: kwet_search::Settings,
    seed: u64,
}

impl<G: Game> SelfPlay<G> {
    /// Self-play of `game`, searching with `search` below the root.
    pub fn new(game: &G, settings: Settings, search: kwet_search::Settings, seed: u64) -> Self {
        SelfPlay { game: game.clone(), settings, search, seed }
    }

    /// Plays the games numbered `games` on rayon's pool. Each depends only on the recipe, the seed, its
    /// number and the network. Returns `None` soon after `stop` is set.
    pub fn play<E>(&self, network: &E, round: u64, games: Range<u64>, stop: &AtomicBool) -> Option<Shard>
    where
        E: Evaluator + Clone + Sync,
    {
        self.play_beside(network, round, games, stop, || {}).0
    }

    /// Like [`Self::play`], while one of the threads first does `other`. Also returns the time that the
    /// games took, averaged over the threads.
    ///
    /// Threads take games from a counter. Were the games rayon's tasks, a thread that waited for a part of
    /// `other` could take one up and keep the rest of `other` waiting.
    pub fn play_beside<E>(
        &self,
        network: &E,
        round: u64,
        games: Range<u64>,
        stop: &AtomicBool,
        other: impl FnOnce() + Send,
    ) -> (Option<Shard>, Duration)
    where
        E: Evaluator + Clone + Sync,
    {
        let (other, numbers) = (Mutex::new(Some(other)), Mutex::new(games.clone()));
        let shares = rayon::broadcast(|_| {
            let other = other.lock().expect("taking does not panic").take();
            other.into_iter().for_each(|other| other());
            let (started, mut network) = (Instant::now(), network.clone());
            let mut search = Search::new(&self.game, self.search);
            let records: Vec<_> = std::iter::from_fn(|| {
                let number = numbers.lock().expect("counting does not panic").next()?;
                let rng = &mut seeded_rng(self.seed, &[STREAM, number]);
                Some((number, self.play_one(&mut search, &mut network, rng, stop)?))
            })
            .collect();
            (records, started.elapsed())
        });
        let took = shares.iter().map(|(_, took)| *took).sum::<Duration>() / shares.len() as u32;
        let mut records: Vec<_> = shares.into_iter().flat_map(|(records, _)| records).collect();
        records.sort_unstable_by_key(|&(number, _)| number);
        let shard = (records.len() as u64 >= games.end.saturating_sub(games.start)).then(|| Shard {
            rules: self.game.rules().resolved(),
            seed: self.seed,
            round,
            first_game: games.start,
            games: records.into_iter().map(|(_, record)| record).collect(),
        });
        (shard, took)
    }

    fn play_one(
        &self,
        search: &mut Search<G>,
        network: &mut impl Evaluator,
        rng: &mut SeededRng,
        stop: &AtomicBool,
    ) -> Option<Record> {
        let (game, settings) = (&self.game, &self.settings);
        let arranges_randomly = Player::BOTH.map(|_| rng.random::<f32>() < settings.random_setup_share);
        let mut random_actions = rng.random_range(0..=settings.random_opening);
        let cap = if rng.random::<f32>() < settings.uncapped_share { u32::MAX } else { settings.quiet_cap };

        search.clear();
        let mut position = Position::new(game);
        let (mut steps, mut simulations) = (Vec::new(), 0);
        let mut policy: Vec<(Action, f32)> = Vec::new();
        let outcome = loop {
            if let Some(ending) = position.ending() {
                break ending.winner.map_or(Outcome::Drawn, Outcome::Won);
            }
            if game.quiet_plies(position.state()) >= cap && !game.mid_turn(position.state()) {
                break Outcome::Capped;
            }
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            let is_random = match game.phase(position.state()) {
                Phase::Setup => arranges_randomly[position.to_act().index()],
                Phase::Play => random_actions.checked_sub(1).inspect(|&left| random_actions = left).is_some(),
            };
            let (action, searched) = if is_random {
                (position.random_action(rng), None)
            } else {
                search.set_root(&position);
                search.plan_gumbel(settings.budget(), rng);
                search.run(network);
                simulations += search.simulations();
                let (value, weights) = search.targets();
                policy.clear();
                policy.extend(weights);
                (search.best_action(), Some(Searched::new(value, &mut policy)))
            };
            let action = action.expect("a game that has not ended has an action");
            position.apply(action);
            steps.push(Step { action, searched });
        };
        Some(Record { start: None, steps, outcome, plies: position.plies() as u32, simulations })
    }
}
