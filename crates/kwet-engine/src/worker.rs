//! One thread's share of a search, and how the shares are put together.

use std::cmp::Ordering;

use kwet_game::{Action, Batch, Evaluator, Game, Position, Predictions, SeededRng, Turn, Value, seeded_rng};
use kwet_model::Network;
use kwet_search::{Search, Settings, assured_lead};
use rand::RngExt;

/// Simulations between two looks at the clock: about a third of a millisecond.
const SLICE: u64 = 64;

/// The most that a helper's noise moves a logit.
const NOISE: f32 = 1.0;

/// A way to begin the turn, and what is known about it.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub actions: Vec<Action>,
    /// For the player to act at the root.
    pub value: Value,
    pub visits: u64,
    pub prior: f32,
    pub proven: bool,
}

/// What one worker has found so far.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub candidates: Vec<Candidate>,
    pub is_proven: bool,
    pub tree_bytes: usize,
}

/// The network, with noise on its policy for all threads but the first. Without it they would grow the same tree.
struct Judge {
    network: Network,
    noise: Option<SeededRng>,
}

impl Evaluator for Judge {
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
    index: u64,
    settings: Settings,
    judge: Judge,
    task: Task<G>,
}

impl<G: Game> Worker<G> {
    pub fn new(network: &Network, settings: Settings, index: u64) -> Self {
        let judge = Judge { network: network.clone(), noise: None };
        Worker { index, settings, judge, task: Task::Branches(Vec::new()) }
    }

    pub fn clear(&mut self) {
        if let Task::Whole(search) = &mut self.task {
            search.clear();
        }
    }

    /// Prepares to search every turn, keeping what it can of the last tree.
    pub fn take_whole(&mut self, position: &Position<G>) {
        self.judge.noise = (self.index > 0).then(|| seeded_rng(self.index, position.keys()));
        if let Task::Branches(_) = self.task {
            self.task = Task::Whole(Box::new(Search::new(position.game(), self.settings)));
        }
        if let Task::Whole(search) = &mut self.task {
            search.set_root(position);
        }
    }

    /// Prepares to search only `turns`, each in a tree of its own.
    pub fn take_turns(&mut self, position: &Position<G>, turns: &[&Turn]) {
        self.judge.noise = None;
        let mut settings = self.settings;
        settings.tree_megabytes /= turns.len().max(1) as u32;
        let (game, mover) = (position.game(), position.to_act());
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
            if let Some(ending) = next.ending() {
                (turn.value, turn.proven) = (Value::of_result(ending.winner).seen_by(mover), true);
            } else if game.is_secret(position.state()) && next.to_act() != mover {
                // Searching past one's own secret actions would let the opponent answer them.
                let (mut batch, mut predictions) = (Batch::default(), Predictions::default());
                batch.push(game, next.state(), &[]);
                self.judge.evaluate(&batch, &mut predictions);
                turn.value = predictions.values[0].seen_by(next.to_act()).seen_by(mover);
            } else {
                let mut search = Search::new(game, settings);
                search.set_root(&next);
                rest = Some((search, next.to_act() == mover));
            }
            Branch { turn, rest }
        };
        self.task = Task::Branches(turns.iter().map(branch).collect());
    }

    /// Searches briefly, and returns the simulations done: at most `most`, but one for each tree that can use it.
    pub fn step(&mut self, most: u64) -> u64 {
        let most = most.min(if self.judge.is_costly() { 1 } else { SLICE });
        let mut run = |search: &mut Search<G>, simulations: u64| {
            let before = search.simulations();
            search.plan(simulations.max(1) as u32);
            search.run(&mut self.judge);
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

    pub fn findings(&self) -> Findings {
        let (candidates, tree_bytes) = match &self.task {
            Task::Whole(search) => {
                let lines = search.lines(usize::MAX).into_iter().map(|line| Candidate {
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

/// Puts proven wins first, the shortest leading, and proven losses last, the shortest trailing.
fn rank<M: PartialOrd>(candidates: &mut [Candidate], merit: impl Fn(&Candidate) -> M) {
    let class = |candidate: &Candidate| {
        let sign = if candidate.proven { candidate.value.lead as i64 } else { 0 };
        (sign, -sign * candidate.actions.len() as i64)
    };
    candidates
        .sort_by(|a, b| (class(b), merit(b)).partial_cmp(&(class(a), merit(a))).unwrap_or(Ordering::Equal));
}

/// Joins searches of different turns, best first. They had equal shares, so their values decide.
pub(crate) fn join_branches(findings: Vec<Findings>) -> Vec<Candidate> {
    let mut all: Vec<_> = findings.into_iter().flat_map(|found| found.candidates).collect();
    rank(&mut all, |candidate| candidate.value.lead);
    all
}

/// Joins searches of the same position, best first: visits add up, values are averaged, and any proof stands.
pub(crate) fn join_wholes(mut findings: Vec<Findings>) -> Vec<Candidate> {
    if let Some(decisive) = findings.iter().position(|found| found.is_proven || findings.len() == 1) {
        return findings.swap_remove(decisive).candidates;
    }
    let mut all: Vec<_> = findings.into_iter().flat_map(|found| found.candidates).collect();
    all.sort_by_key(|candidate| (candidate.actions[0], !candidate.proven, u64::MAX - candidate.visits));
    all.dedup_by(|other, kept| {
        let is_same = other.actions[0] == kept.actions[0];
        if is_same && other.visits > 0 {
            kept.visits += other.visits;
            if !kept.proven {
                kept.value = kept.value.towards(other.value, other.visits as f32 / kept.visits as f32);
            }
        }
        is_same
    });
    let all_visits = all.iter().map(|candidate| candidate.visits).sum();
    rank(&mut all, |&Candidate { value, visits, prior, .. }| {
        (assured_lead(value.lead, visits, all_visits), visits, prior)
    });
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(lines: &[(u32, f32, u64, bool)]) -> Findings {
        let candidate = |&(action, lead, visits, proven)| Candidate {
            actions: vec![Action(action)],
            value: Value { lead, draw: 0.0 },
            visits,
            prior: 0.0,
            proven,
        };
        Findings { candidates: lines.iter().map(candidate).collect(), ..Findings::default() }
    }

    #[test]
    fn threads_pool_their_visits_and_one_refutation_is_enough() {
        let first = found(&[(1, 0.5, 90, false), (2, 0.0, 10, false), (3, 0.1, 20, false)]);
        let second = found(&[(2, 0.4, 30, false), (3, 0.1, 5, false), (1, -1.0, 5, true)]);
        let joined = join_wholes(vec![first, second]);
        let summary: Vec<_> = joined.iter().map(|line| (line.actions[0].0, line.visits)).collect();
        assert_eq!(summary, [(2, 40), (3, 25), (1, 95)]);
        assert!((joined[0].value.lead - 0.3).abs() < 1e-6 && joined[2].value.lead == -1.0);
    }
}
