//! One thread's share of a search.

use std::sync::Arc;

use kwet_endgame::Tables;
use kwet_game::{
    Batch, Evaluator, Game, Position, Predictions, SeededRng, Turn, Value, evaluate_one, seeded_rng,
};
use kwet_model::Network;
use kwet_search::{Search, Settings};
use rand::RngExt;

use super::candidates::{Candidate, Findings};

/// Simulations between two looks at the clock: about a third of a millisecond.
const SLICE: u64 = 64;

/// The most that a helper's noise moves a logit.
const NOISE: f32 = 1.0;

/// The network, with noise on its policy for all threads but the first. Without it they would grow the same tree.
struct NoisyNetwork {
    network: Network,
    noise: Option<SeededRng>,
}

impl Evaluator for NoisyNetwork {
    fn evaluate(&mut self, batch: &Batch, out: &mut Predictions) {
        self.network.evaluate(batch, out);
        if let Some(rng) = &mut self.noise {
            out.logits.iter_mut().for_each(|logit| *logit += NOISE * (2.0 * rng.random::<f32>() - 1.0));
        }
    }

    fn is_costly(&self) -> bool {
        self.network.is_costly()
    }
}

/// One of the turns that a search is confined to.
struct Branch<G: Game> {
    /// The turn's actions, and their value if there is nothing to search.
    turn: Candidate,
    /// The search that starts after it, and whether the same player acts there.
    rest: Option<(Search<G>, bool)>,
}

enum Task<G: Game> {
    Whole(Box<Search<G>>),
    Branches(Vec<Branch<G>>),
}

pub(crate) struct Worker<G: Game> {
    /// In the feature layout of the network.
    game: G,
    index: u64,
    settings: Settings,
    tables: Option<Arc<Tables<G>>>,
    evaluator: NoisyNetwork,
    task: Task<G>,
}

impl<G: Game> Worker<G> {
    pub fn new(
        game: &G,
        network: &Network,
        settings: Settings,
        tables: Option<Arc<Tables<G>>>,
        index: u64,
    ) -> Self {
        let evaluator = NoisyNetwork { network: network.clone(), noise: None };
        Worker { game: game.clone(), index, settings, tables, evaluator, task: Task::Branches(Vec::new()) }
    }

    pub fn clear(&mut self) {
        if let Task::Whole(search) = &mut self.task {
            search.clear();
        }
    }

    /// Prepares to search every turn, keeping what it can of the last tree.
    pub fn take_whole(&mut self, position: &Position<G>) {
        self.evaluator.noise = (self.index > 0).then(|| seeded_rng(self.index, position.keys()));
        if let Task::Branches(_) = self.task {
            self.task = Task::Whole(Box::new(
                Search::new(&self.game, self.settings).with_tables(self.tables.clone()),
            ));
        }
        if let Task::Whole(search) = &mut self.task {
            search.set_root(position);
        }
    }

    /// Prepares to search only `turns`, each in a tree of its own.
    pub fn take_turns(&mut self, position: &Position<G>, turns: &[&Turn]) {
        self.evaluator.noise = None;
        let mut settings = self.settings;
        settings.tree_megabytes /= turns.len().max(1) as u32;
        let (game, mover) = (&self.game, position.to_act());
        let branch = |turn: &&Turn| {
            let mut next = position.clone();
            turn.actions.iter().for_each(|&action| next.apply(action));
            let mut turn = Candidate {
                actions: turn.actions.clone(),
                value: Value::DRAW,
                visits: 1,
                prior: 0.0,
                proven: false,
            };
            let mut rest = None;
            let by_tables = || Some(self.tables.as_ref()?.probe(next.state())?.winner(next.to_act()));
            if let Some(winner) = next.ending().map(|ending| ending.winner).or_else(by_tables) {
                (turn.value, turn.proven) = (Value::of_result(winner).seen_by(mover), true);
            } else if game.is_secret(position.state()) && next.to_act() != mover {
                // Searching past one's own secret actions would let the opponent answer them.
                let (value, _) = evaluate_one(&mut self.evaluator, game, next.state(), &[]);
                turn.value = value.seen_by(next.to_act()).seen_by(mover);
            } else {
                let mut search = Search::new(game, settings).with_tables(self.tables.clone());
                search.set_root(&next);
                rest = Some((search, next.to_act() == mover));
            }
            Branch { turn, rest }
        };
        self.task = Task::Branches(turns.iter().map(branch).collect());
    }

    /// Searches briefly, and returns the simulations done: at most `most`, but one for each tree that can use it.
    pub fn step(&mut self, most: u64) -> u64 {
        let most = most.min(if self.evaluator.is_costly() { 1 } else { SLICE });
        let mut run = |search: &mut Search<G>, simulations: u64| {
            let before = search.simulations();
            search.plan(simulations.max(1) as u32);
            search.run(&mut self.evaluator);
            search.simulations() - before
        };
        match &mut self.task {
            Task::Whole(search) => run(search, most),
            Task::Branches(branches) => {
                let share = most / branches.len().max(1) as u64;
                let searches = branches.iter_mut().filter_map(|branch| branch.rest.as_mut());
                searches.map(|(search, _)| run(search, share)).sum()
            }
        }
    }

    /// Whether it has settled the choice of turn, for the other workers too.
    pub fn is_proven(&self) -> bool {
        matches!(&self.task, Task::Whole(search) if search.is_proven())
    }

    /// Keeps only the part of the tree below `position`.
    pub fn follow(&mut self, position: &Position<G>) {
        if let Task::Whole(search) = &mut self.task {
            search.set_root(position);
        }
    }

    /// With at least the best `count` of its candidates.
    pub fn findings(&self, count: usize) -> Findings {
        let (candidates, tree_bytes) = match &self.task {
            Task::Whole(search) => {
                let lines = search.lines(count).into_iter().map(|line| Candidate {
                    actions: line.actions,
                    value: line.value,
                    visits: line.visits.into(),
                    prior: line.prior,
                    proven: line.proven,
                });
                (lines.collect(), search.tree_bytes())
            }
            Task::Branches(branches) => {
                let searches = branches.iter().filter_map(|branch| branch.rest.as_ref());
                (
                    branches.iter().map(Branch::candidate).collect(),
                    searches.map(|(s, _)| s.tree_bytes()).sum(),
                )
            }
        };
        Findings { candidates, is_proven: self.is_proven(), tree_bytes }
    }
}

impl<G: Game> Branch<G> {
    fn candidate(&self) -> Candidate {
        let mut candidate = self.turn.clone();
        if let Some((search, same_player)) = &self.rest {
            let value = search.value();
            candidate.actions.extend(search.lines(1).into_iter().flat_map(|line| line.actions));
            candidate.value = Value { lead: if *same_player { value.lead } else { -value.lead }, ..value };
            (candidate.visits, candidate.proven) = (search.simulations(), search.is_proven());
        }
        candidate
    }
}
