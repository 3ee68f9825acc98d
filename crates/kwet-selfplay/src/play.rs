//! Playing games against oneself.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use kwet_game::{Action, Evaluator, Game, Phase, Player, Position, SeededRng, seeded_rng};
use kwet_search::Search;
use rand::RngExt;
use rayon::prelude::*;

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
        let numbers: Vec<_> = games.clone().collect();
        // Games differ in length tenfold, so each is a task that an idle thread can take.
        let records = numbers.par_iter().with_max_len(1).map(|&number| {
            self.play_one(&mut network.clone(), &mut seeded_rng(self.seed, &[STREAM, number]), stop)
        });
        let rules = self.game.rules().resolved();
        Some(Shard {
            rules,
            seed: self.seed,
            round,
            first_game: games.start,
            games: records.collect::<Option<_>>()?,
        })
    }

    fn play_one(
        &self,
        network: &mut impl Evaluator,
        rng: &mut SeededRng,
        stop: &AtomicBool,
    ) -> Option<Record> {
        let (game, settings) = (&self.game, &self.settings);
        let arranges_randomly = Player::BOTH.map(|_| rng.random::<f32>() < settings.random_setup_share);
        let mut random_actions = rng.random_range(0..=settings.random_opening);
        let cap = if rng.random::<f32>() < settings.uncapped_share { u32::MAX } else { settings.quiet_cap };

        let (mut position, mut search) = (Position::new(game), Search::new(game, self.search));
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
