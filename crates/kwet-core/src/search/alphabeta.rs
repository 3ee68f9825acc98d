//! A model that chooses whole turns by alpha-beta, on any number of threads.
//!
//! Every thread runs the same search, and they share one table (Lazy SMP). The first thread's result is the answer.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

use kwet_endgame::Tables;
use kwet_game::{Action, Game, Position, Value, evaluate_one};
use kwet_model::Network;
use kwet_search::alphabeta::{self, History, Line, MAX_DEPTH, Report, Settings, Table, Task};

use super::line::WholeTurns;
use super::time::TimeManager;
use crate::{Monitor, Progress, Request, Score, SearchResult, Variation};

/// A table is made only as large as a search can use, since new memory costs time. This allows for a fast machine, and
/// for keeping what a few earlier turns found.
const BYTES_A_NODE: u64 = 32;
const NODES_A_MILLISECOND: u64 = 2000;

/// A network with its table and histories, which it keeps from one turn of a game to the next.
pub(crate) struct AlphaBeta<G> {
    /// In the feature layout of the network.
    game: G,
    network: Network,
    settings: Settings,
    most_bytes: usize,
    table: Table,
    /// One for each thread.
    histories: Vec<History>,
}

impl<G: Game> AlphaBeta<G> {
    pub fn new(game: &G, network: &Network, settings: Settings, megabytes: u32, threads: usize) -> Self {
        AlphaBeta {
            game: game.clone(),
            network: network.clone(),
            settings,
            most_bytes: (megabytes as usize).saturating_mul(1 << 20),
            table: Table::new(0),
            histories: (0..threads.max(1)).map(|_| History::default()).collect(),
        }
    }

    fn prepare_table(&mut self, request: &Request, time: &TimeManager) {
        let threads = self.histories.len() as u64;
        let by_time =
            time.most.map(|most| (most.as_millis() as u64 + 1).saturating_mul(NODES_A_MILLISECOND * threads));
        let by_depth = request.limits.depth.map(|depth| 1 << depth.saturating_add(8).min(60));
        let nodes = [by_time, by_depth, request.nodes()].into_iter().flatten().min().unwrap_or(u64::MAX);
        let bytes = nodes.saturating_mul(BYTES_A_NODE).min(self.most_bytes as u64) as usize;
        if bytes > 2 * self.table.bytes() || (bytes == self.most_bytes && bytes > self.table.bytes()) {
            self.table = Table::new(0);
            self.table = Table::new(bytes);
        }
        self.table.grow_older();
    }

    /// `position` is as the mover sees it.
    pub fn search(
        &mut self,
        position: &Position<G>,
        request: &Request,
        endgames: Option<&Tables<G>>,
        monitor: &mut dyn Monitor,
    ) -> SearchResult {
        let position = &position.under(&self.game);
        let roots = roots(position, request);
        if roots.is_empty() {
            return SearchResult::default();
        }
        let mut time = TimeManager::new(&request.limits, position.to_act());
        self.prepare_table(request, &time);
        let budget = request.nodes().unwrap_or(u64::MAX);
        let threads =
            self.histories.len().min(budget.div_ceil(10_000).try_into().unwrap_or(usize::MAX)).max(1);
        let task = Task {
            position,
            roots: &roots,
            variations: request.variations.clamp(1, roots.len()),
            depth: request.limits.depth.unwrap_or(MAX_DEPTH),
            nodes: budget / threads as u64,
            settings: &self.settings,
            table: &self.table,
            endgames,
        };
        let (network, stop, helpers_nodes) = (&self.network, AtomicBool::new(false), AtomicU64::new(0));
        let result = |report: &Report| SearchResult {
            variations: report.lines[..task.variations]
                .iter()
                .map(|line| variation(position, network, endgames, line))
                .collect(),
            choice: None,
            nodes: report.nodes + helpers_nodes.load(Relaxed),
            depth: Some(report.depth.max(1)),
            memory_bytes: task.table.used_bytes(),
        };
        let help = |history: &mut History| {
            let mut counted = 0;
            let mut count =
                |nodes| helpers_nodes.fetch_add(nodes - std::mem::replace(&mut counted, nodes), Relaxed);
            let should_stop = &mut |report: &Report| {
                count(report.nodes);
                stop.load(Relaxed)
            };
            let report = alphabeta::search(&task, &mut network.clone(), history, should_stop);
            count(report.nodes);
        };

        let (own, helpers) = self.histories[..threads].split_first_mut().expect("there is a thread");
        let report = thread::scope(|scope| {
            // A game can go on without a thread that the system refuses.
            helpers
                .iter_mut()
                .for_each(|history| drop(thread::Builder::new().spawn_scoped(scope, || help(history))));
            let report = alphabeta::search(&task, &mut network.clone(), own, &mut |report| {
                let nodes = report.nodes + helpers_nodes.load(Relaxed);
                monitor.should_stop(Progress { nodes, result: Some(&|| result(report)) })
                    || time.is_up(|| monitor.elapsed(), report.nodes, || margin(position, report))
            });
            stop.store(true, Relaxed);
            report
        });
        let result = result(&report);
        SearchResult { choice: result.variations.first().cloned(), ..result }
    }
}

/// The ways to begin a turn that the request permits. Each is one action, unless it takes more to tell it from a turn
/// that is not permitted.
fn roots<G: Game>(position: &Position<G>, request: &Request) -> Vec<Vec<Action>> {
    let game = position.game();
    let mut all = Vec::from_iter(request.only.iter().map(|turn| turn.actions.clone()));
    let mut begun = Vec::from_iter(all.is_empty().then(|| (*position.state(), Vec::new())));
    while let Some((state, so_far)) = begun.pop() {
        let mut actions = Vec::new();
        game.search_actions(&state, &mut actions);
        for action in actions {
            let root = [&so_far[..], &[action]].concat();
            if request
                .avoided
                .iter()
                .any(|turn| turn.actions.len() > root.len() && turn.actions.starts_with(&root))
            {
                begun.push((game.apply(&state, action), root));
            } else {
                all.push(root);
            }
        }
    }
    if all.iter().any(|root| request.permits(root)) {
        all.retain(|root| request.permits(root));
    }
    all
}

/// The nodes that would be needed to change the best turn. Rivals that were soon refuted are unlikely to recover.
fn margin<G: Game>(position: &Position<G>, report: &Report) -> Option<u64> {
    let (best, rivals) = report.lines.split_first()?;
    let game = position.game();
    if rivals.is_empty() && !game.mid_turn(&game.apply(position.state(), best.actions[0])) {
        return Some(u64::MAX);
    }
    let spent_on_rivals = rivals.iter().map(|rival| rival.nodes).sum();
    (!report.is_unsettled).then(|| best.nodes.saturating_sub(spent_on_rivals))
}

fn variation<G: Game>(
    position: &Position<G>,
    network: &Network,
    endgames: Option<&Tables<G>>,
    line: &Line,
) -> Variation {
    let whole = WholeTurns::of(position, &line.actions, position.game(), network);
    let (end, mover) = (&whole.end, position.to_act());
    // Search backs up only the lead, so the chance of a draw is that at the end of the line.
    let by_tables = || Some(endgames?.probe(end.state())?.winner(end.to_act()));
    let at_end = match end.ending().map(|ending| ending.winner).or_else(by_tables) {
        Some(winner) => Value::of_result(winner).seen_by(mover),
        None => evaluate_one(&mut network.clone(), end.game(), end.state(), &[])
            .0
            .seen_by(end.to_act())
            .seen_by(mover),
    };
    let lead = line.score.map_or(at_end.lead, alphabeta::Score::lead);
    let score = match line.score.and_then(alphabeta::Score::plies_to_end) {
        Some(plies) => Score::of_mate(whole.mate.unwrap_or(lead.signum() as i32 * plies.div_ceil(2) as i32)),
        None if lead == 0.0 && whole.repeats => Score::of(Value::DRAW),
        None => Score::of(Value { lead, draw: at_end.draw.min(1.0 - lead.abs()) }),
    };
    Variation { turns: whole.turns, score: Some(score), nodes: line.nodes }
}
