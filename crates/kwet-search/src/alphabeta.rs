//! Alpha-beta guided by a network. Its value scores the leaves, and its policy orders the actions and says how deep
//! each is searched.
//!
//! This file deepens the search at the root, and `node` searches below it. Several searches of one position may run at
//! once, sharing a [`Table`], and each then profits from what the others have found.

mod history;
mod node;
mod score;
mod settings;
mod table;
mod task;
mod walk;

use kwet_game::{Action, Evaluator, Game};

pub use self::history::History;
use self::node::Stopped;
pub use self::score::Score;
use self::score::{MATE, Window};
pub use self::settings::{Constant, Settings};
pub use self::table::Table;
pub use self::task::{Line, Report, Task};
use self::walk::Walk;

/// No search goes deeper than this.
pub const MAX_DEPTH: u32 = 100;

/// From this depth on, a search begins with a narrow window around the last score.
const ASPIRATION_DEPTH: u32 = 4;

/// Searches ever deeper, until a limit of `task` is reached, the result is certain, or `should_stop` says so. That is
/// called every few hundred nodes.
pub fn search<G: Game>(
    task: &Task<'_, G>,
    evaluator: &mut impl Evaluator,
    history: &mut History,
    should_stop: &mut dyn FnMut(&Report) -> bool,
) -> Report {
    let mut walk = Walk::new(task, evaluator, history, should_stop);
    let firsts = Vec::from_iter(task.roots.iter().map(|root| root[0]));
    let priors = walk.log_priors(task.position.state(), &firsts);
    let line = |(root, &log_prior): (&Vec<Action>, &f32)| Line {
        actions: root.clone(),
        score: None,
        nodes: 0,
        fixed: root.len(),
        log_prior,
    };
    walk.report.lines = task.roots.iter().zip(priors).map(line).collect();
    walk.report.lines.sort_by(|a, b| b.log_prior.total_cmp(&a.log_prior));
    let mut shortening = Shortening { plies: 1, nodes: 0 };
    for depth in 1..=task.depth.min(MAX_DEPTH) {
        if iterate(&mut walk, task, depth).and_then(|()| shortening.go_on(&mut walk)).unwrap_or(true) {
            break;
        }
        // A reduced line may hide a shorter win, so search goes well beyond one that it has found.
        let is_certain = |line: &Line| {
            line.score.and_then(Score::plies_to_end).is_some_and(|plies| depth >= 2 * plies + 10)
        };
        if walk.report.lines.iter().take(task.variations).all(is_certain) {
            break;
        }
    }
    walk.report
}

/// Once a win is known, half the nodes go to a search for a shorter one that reduces nothing.
struct Shortening {
    /// No win is shorter than this.
    plies: u32,
    /// Those spent so far.
    nodes: u64,
}

impl Shortening {
    /// Whether the best line is now known to be the shortest win.
    fn go_on<G: Game, E: Evaluator>(&mut self, walk: &mut Walk<'_, G, E>) -> Result<bool, Stopped> {
        while walk.task.variations == 1 && walk.settings.is_selective && 2 * self.nodes < walk.report.nodes {
            let best = walk.report.lines[0].score;
            if best >= Some(Score::win_in(self.plies)) {
                return Ok(true);
            } else if best < Some(Score(MATE)) {
                break;
            }
            // It is the window that ends each line, where a win could no longer come soon enough.
            let (window, before) =
                (Window { alpha: Score::win_in(self.plies + 1).0, ..Window::FULL }, walk.report.nodes);
            (walk.settings.reduction_slope, walk.settings.reduction_base) = (0.0, 0.0);
            if sweep(walk, MAX_DEPTH, walk.report.depth, window)? <= window.alpha {
                self.plies += 2;
            }
            walk.settings = *walk.task.settings;
            self.nodes += walk.report.nodes - before;
        }
        Ok(false)
    }
}

/// Searches to one depth, widening the window until the best score lies inside it.
fn iterate<G: Game, E: Evaluator>(
    walk: &mut Walk<'_, G, E>,
    task: &Task<'_, G>,
    depth: u32,
) -> Result<(), Stopped> {
    let leader = &walk.report.lines[0];
    let was_best = leader.actions[..leader.fixed].to_vec();
    let mut margin = task.settings.aspiration as i32;
    let mut window = match leader.score.filter(|score| score.plies_to_end().is_none()) {
        Some(Score(last)) if depth >= ASPIRATION_DEPTH && task.variations == 1 && margin > 0 => {
            Window { alpha: last - margin, beta: last + margin }
        }
        _ => Window::FULL,
    };
    loop {
        let best = sweep(walk, depth, depth, window)?;
        margin *= 2;
        if best <= window.alpha {
            walk.report.is_unsettled = true;
            window.alpha = (best - margin).max(Window::FULL.alpha);
        } else if best >= window.beta {
            window.beta = (best + margin).min(Window::FULL.beta);
        } else {
            walk.report.is_unsettled = !walk.report.lines[0].actions.starts_with(&was_best);
            return Ok(());
        }
    }
}

/// Searches each line once, and returns the best score. A line that proves to be among the best moves up at once, so a
/// search can be stopped at any moment.
fn sweep<G: Game, E: Evaluator>(
    walk: &mut Walk<'_, G, E>,
    depth: u32,
    reported_depth: u32,
    window: Window,
) -> Result<i32, Stopped> {
    let variations = walk.task.variations;
    let (mut best, mut scored) = (Window::FULL.alpha, Vec::<i32>::new());
    for index in 0..walk.report.lines.len() {
        let line = &walk.report.lines[index];
        let (root, nodes_before) = (line.actions[..line.fixed].to_vec(), walk.report.nodes);
        let alpha = scored.get(variations - 1).copied().unwrap_or(window.alpha);
        let log_prior = (index >= variations).then_some(line.log_prior);
        let value = walk.root(&root, depth as f32, Window { alpha, ..window }, log_prior);
        walk.report.lines[index].nodes += walk.report.nodes - nodes_before;
        let value = value?;
        best = best.max(value);
        if value > alpha {
            let place = scored.partition_point(|&other| other >= value);
            scored.insert(place, value);
            let actions = [&root[..], walk.continuation()].concat();
            let report = &mut walk.report;
            (report.lines[index].actions, report.lines[index].score) = (actions, Some(Score(value)));
            report.lines[place..=index].rotate_right(1);
            report.is_unsettled |= place == 0 && index > 0;
            report.depth = reported_depth;
        }
        if value >= window.beta {
            break;
        }
    }
    Ok(best)
}
