//! Choosing a turn, on any number of threads.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::Duration;

use kwet_game::{Action, Batch, Evaluator, Game, Position, Predictions, Turn, seeded_rng};
use kwet_model::Network;
use kwet_search::Settings;

use crate::worker::{Candidate, Findings, Worker, join_branches, join_wholes};
use crate::{Request, Score, Skill, Thought, Variation};

/// A helper shows its findings after this many slices of search.
const SLICES_BETWEEN_FINDINGS: u32 = 8;

/// A search that is under way.
pub struct Progress<'a> {
    pub(crate) simulations: u64,
    pub(crate) thought: &'a dyn Fn() -> Thought,
}

impl Progress<'_> {
    /// The new simulations so far.
    pub fn simulations(&self) -> u64 {
        self.simulations
    }

    /// What it would answer now. This costs as much as some tens of simulations.
    pub fn thought(&self) -> Thought {
        (self.thought)()
    }
}

/// A model with its search trees, which it keeps from one turn of a game to the next.
///
/// Each thread grows a tree of its own, all but the first with noise on the policy, and their statistics at the
/// root are added up.
pub struct Thinker<G: Game> {
    network: Network,
    workers: Vec<Worker<G>>,
}

impl<G: Game> Thinker<G> {
    /// `network` must be one of this game's. The threads share the memory that `settings` allows, though each
    /// gets at least a megabyte.
    pub fn new(network: &Network, mut settings: Settings, threads: usize) -> Self {
        let threads = threads.max(1) as u32;
        settings.tree_megabytes /= threads;
        let workers = (0..threads).map(|index| Worker::new(network, settings, index.into())).collect();
        Thinker { network: network.clone(), workers }
    }

    /// Forgets all that was searched.
    pub fn clear(&mut self) {
        self.workers.iter_mut().for_each(Worker::clear);
    }

    /// Searches what the mover may see of `position`, until the request is met, the result is proven or `watch`
    /// breaks. `watch` is called on this thread, about every millisecond or sooner.
    pub fn think(
        &mut self,
        position: &Position<G>,
        request: &Request,
        mut watch: impl FnMut(&Progress<'_>) -> ControlFlow<()>,
    ) -> Thought {
        let position = &*position.seen_by_mover();
        let only = legal_among(position, &request.only);
        let budget =
            request.simulations.into_iter().chain(request.skill.simulations()).min().unwrap_or(u64::MAX);
        let useful = match only.len() {
            // A level should be as strong on any machine.
            0 if request.skill < Skill::FULL => 1,
            0 => budget.div_ceil(64),
            turns => turns as u64,
        };
        let threads = useful.clamp(1, self.workers.len() as u64) as usize;
        let quota =
            |index: usize| budget / threads as u64 + u64::from((index as u64) < budget % threads as u64);
        let prepare = |worker: &mut Worker<G>, index: usize| match only.len() {
            0 => worker.take_whole(position),
            _ => worker.take_turns(position, &only.iter().skip(index).step_by(threads).collect::<Vec<_>>()),
        };

        let (stop, simulations) = (AtomicBool::new(false), AtomicU64::new(0));
        let shown: Vec<Mutex<Findings>> = (1..threads).map(|_| Mutex::default()).collect();
        // Returns whether there is more to do.
        let step = |worker: &mut Worker<G>, left: &mut u64| {
            let done = worker.step(*left);
            simulations.fetch_add(done, Relaxed);
            *left = left.saturating_sub(done);
            stop.fetch_or(worker.is_proven(), Relaxed);
            done > 0 && *left > 0
        };
        let avoided = legal_among(position, &request.avoided);
        let reader =
            Reader { position, request, avoided, network: &self.network, is_confined: !only.is_empty() };
        let thought = |first: &Worker<G>| {
            let others = shown.iter().map(|found| found.lock().expect("no helper panics").clone());
            reader.thought([first.findings()].into_iter().chain(others).collect(), simulations.load(Relaxed))
        };

        let (first, helpers) = self.workers.split_first_mut().expect("there is a thread");
        thread::scope(|scope| {
            let (prepare, step, stop) = (&prepare, &step, &stop);
            let mut running = Vec::new();
            for ((worker, shown), index) in helpers.iter_mut().zip(&shown).zip(1..) {
                let mut left = quota(index);
                let help = move || {
                    prepare(worker, index);
                    loop {
                        let goes_on = (0..SLICES_BETWEEN_FINDINGS)
                            .all(|_| step(worker, &mut left) && !stop.load(Relaxed));
                        *shown.lock().expect("no helper panics") = worker.findings();
                        if !goes_on {
                            break;
                        }
                    }
                };
                // A game can go on without a thread that the system refuses.
                running.extend(thread::Builder::new().spawn_scoped(scope, help));
            }

            prepare(first, 0);
            let (mut left, mut is_busy) = (quota(0), true);
            loop {
                if is_busy {
                    is_busy = step(first, &mut left);
                } else {
                    thread::sleep(Duration::from_micros(200));
                }
                let is_done = !is_busy && running.iter().all(|helper| helper.is_finished());
                let progress =
                    Progress { simulations: simulations.load(Relaxed), thought: &|| thought(first) };
                if is_done || stop.load(Relaxed) || watch(&progress).is_break() {
                    break;
                }
            }
            stop.store(true, Relaxed);
        });
        thought(first)
    }
}

fn legal_among<G: Game>(position: &Position<G>, texts: &[String]) -> Vec<Turn> {
    let mut turns = if texts.is_empty() { Vec::new() } else { position.game().turns(position.state()) };
    turns.retain(|turn| texts.iter().any(|text| text.eq_ignore_ascii_case(&turn.text)));
    turns
}

/// Turns the workers' actions into whole turns and scores.
struct Reader<'a, G: Game> {
    position: &'a Position<G>,
    request: &'a Request,
    avoided: Vec<Turn>,
    network: &'a Network,
    is_confined: bool,
}

impl<G: Game> Reader<'_, G> {
    fn thought(&self, findings: Vec<Findings>, simulations: u64) -> Thought {
        let tree_bytes = findings.iter().map(|found| found.tree_bytes).sum();
        let mut candidates = if self.is_confined { join_branches(findings) } else { join_wholes(findings) };
        let is_welcome = |candidate: &Candidate| {
            !self.avoided.iter().any(|turn| candidate.actions.starts_with(&turn.actions))
        };
        if candidates.iter().any(is_welcome) {
            candidates.retain(is_welcome);
        }
        let mut rng = seeded_rng(self.request.seed, self.position.keys());
        let reported = candidates.iter().take(self.request.variations.max(1));
        Thought {
            variations: reported.map(|candidate| self.variation(candidate)).collect(),
            choice: self.request.skill.choose(&candidates, &mut rng).map(|chosen| self.variation(chosen)),
            simulations,
            tree_bytes,
            margin: self.margin(&candidates),
        }
    }

    fn margin(&self, candidates: &[Candidate]) -> Option<u64> {
        let (best, rivals) = candidates.split_first()?;
        let Some(second) = rivals.iter().max_by_key(|rival| rival.visits) else {
            let (game, state) = (self.position.game(), self.position.state());
            let has_more_to_decide = !self.is_confined && game.mid_turn(&game.apply(state, best.actions[0]));
            return Some(if has_more_to_decide { 0 } else { u64::MAX });
        };
        let is_threat =
            |rival: &Candidate| rival.value.lead > best.value.lead && rival.visits > best.visits / 8;
        (!rivals.iter().any(is_threat)).then(|| best.visits.saturating_sub(second.visits))
    }

    fn variation(&self, candidate: &Candidate) -> Variation {
        let (game, mover) = (self.position.game(), self.position.to_act());
        let winner = if candidate.value.lead > 0.0 { mover } else { mover.other() };
        let mut position = self.position.clone();
        let mut actions = candidate.actions.iter().copied().peekable();
        let (mut turns, mut winning_turns) = (Vec::new(), 0);
        while actions.peek().is_some() {
            let (start, mut turn) = (*position.state(), Vec::new());
            while turn.is_empty() || game.mid_turn(position.state()) {
                let action = actions.next().unwrap_or_else(|| self.likeliest(position.state()));
                position.apply(action);
                turn.push(action);
            }
            winning_turns += i32::from(game.to_act(&start) == winner);
            turns.push(game.turn_text(&start, &turn));
        }
        // A full tree may have forgotten the end of a proof, and with it the distance.
        let is_won = candidate.proven && position.ending().is_some_and(|end| end.winner == Some(winner));
        let mate = is_won.then_some(if winner == mover { winning_turns } else { -winning_turns });
        Variation { turns, score: Score { value: candidate.value, mate }, visits: candidate.visits }
    }

    /// The policy's choice, for finishing a turn that search has only begun.
    fn likeliest(&self, state: &G::State) -> Action {
        let (mut actions, mut batch, mut predictions) =
            (Vec::new(), Batch::default(), Predictions::default());
        self.position.game().search_actions(state, &mut actions);
        batch.push(self.position.game(), state, &actions);
        self.network.clone().evaluate(&batch, &mut predictions);
        let scored = actions.into_iter().zip(predictions.logits);
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a begun turn can be finished").0
    }
}
