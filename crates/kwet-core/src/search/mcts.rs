//! A model that chooses whole turns by Monte Carlo tree search, on any number of threads.
//!
//! Each thread grows a tree of its own, all but the first with noise on the policy, and their statistics at the
//! root are added up.

mod candidates;
mod reader;
mod team;
mod worker;

use std::sync::Arc;

use kwet_endgame::Tables;
use kwet_game::{Game, Position, SeededRng, Turn};
use kwet_model::Network;
use kwet_search::Settings;

use self::reader::Reader;
use self::team::Team;
use self::worker::Worker;
use super::time::TimeManager;
use crate::{Monitor, Progress, Request, SearchResult, Skill};

/// A thread is worth starting for this many simulations.
const LEAST_SHARE: u64 = 64;

/// A network with its search trees, which it keeps from one turn of a game to the next.
pub(crate) struct Mcts<G: Game> {
    /// In the feature layout of the network.
    game: G,
    network: Network,
    workers: Vec<Worker<G>>,
    tree_bytes: usize,
}

impl<G: Game> Mcts<G> {
    /// The threads share the memory that `settings` allows, though each gets at least a megabyte.
    pub fn new(
        game: &G,
        network: &Network,
        mut settings: Settings,
        tables: &Option<Arc<Tables<G>>>,
        threads: usize,
    ) -> Self {
        let threads = threads.max(1) as u32;
        settings.tree_megabytes /= threads;
        let workers = (0..threads)
            .map(|index| Worker::new(game, network, settings, tables.clone(), index.into()))
            .collect();
        Mcts { game: game.clone(), network: network.clone(), workers, tree_bytes: 0 }
    }

    fn clear(&mut self) {
        self.workers.iter_mut().for_each(Worker::clear);
        self.tree_bytes = 0;
    }

    fn threads(&self, request: &Request, budget: u64) -> usize {
        let useful = match request.only.len() {
            // A level should be as strong on any machine.
            0 if request.skill < Skill::FULL => 1,
            0 => budget.div_ceil(LEAST_SHARE),
            turns => turns as u64,
        };
        useful.clamp(1, self.workers.len() as u64) as usize
    }

    /// A tree is kept over only a few actions, so it moves along a compound turn at once.
    fn follow(&mut self, position: &Position<G>, turn: &Turn) {
        if let [begun @ .., _] = turn.actions.as_slice()
            && !begun.is_empty()
        {
            let mut position = position.clone();
            for &action in begun {
                position.apply(action);
                self.workers.iter_mut().for_each(|worker| worker.follow(&position));
            }
        }
    }

    /// `position` is as the mover sees it.
    pub fn search(
        &mut self,
        position: &Position<G>,
        request: &Request,
        rng: &mut SeededRng,
        monitor: &mut dyn Monitor,
    ) -> SearchResult {
        let mut time = TimeManager::new(&request.limits, position.to_act());
        // Keeping part of a tree means copying it, at about a megabyte a millisecond.
        if time.most.is_some_and(|most| self.tree_bytes >> 20 > most.as_millis() as usize) {
            self.clear();
        }
        let budget = request.simulations().unwrap_or(u64::MAX);
        let team = Team::new(position, &request.only, budget, self.threads(request, budget));
        let reader = Reader { game: &self.game, network: &self.network, position, request };
        // Following the line of every candidate would slow a short search.
        let takes_the_best = request.skill == Skill::FULL && !request.is_varied && request.avoided.is_empty();
        let wanted = if takes_the_best { request.variations.max(1) } else { usize::MAX };

        team.run(&mut self.workers, |first| {
            let nodes = team.simulations();
            let result = || reader.result(team.findings(first, wanted), nodes, None);
            let margin = || reader.margin(&reader.candidates(team.findings(first, usize::MAX)));
            monitor.should_stop(Progress { nodes, result: Some(&result) })
                || time.is_up(|| monitor.elapsed(), nodes, margin)
        });
        let result = reader.result(team.findings(&self.workers[0], wanted), team.simulations(), Some(rng));
        self.tree_bytes = result.memory_bytes;
        result.turn().into_iter().for_each(|turn| self.follow(position, turn));
        result
    }
}
