//! What one thread keeps while it searches: the present line, and the means to ask the network about it.

use kwet_game::{Action, Batch, Evaluator, Game, Player, Predictions, log_softmax};

use super::history::History;
use super::score::Score;
use super::settings::Settings;
use super::task::{Report, Task};

/// No line has more actions than this.
pub(super) const MAX_HEIGHT: usize = 200;
/// Stands in the line for a pass.
pub(super) const PASS: Action = Action(u32::MAX);

/// An action that a node has yet to try.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub action: Action,
    /// Among `search_actions`.
    pub place: usize,
    /// The highest goes first. It is the logarithm of a probability, but for captures below the horizon.
    pub merit: f32,
}

/// What is kept for each action of the present line.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The action that led here.
    pub previous: Action,
    /// The state as the network sees it, once it has been asked about.
    pub batch: Batch,
    pub actions: Vec<Action>,
    pub candidates: Vec<Candidate>,
    /// The best actions from here on.
    pub line: Vec<Action>,
}

/// One thread's search.
pub(super) struct Walk<'a, G: Game, E> {
    pub task: &'a Task<'a, G>,
    pub game: &'a G,
    pub settings: Settings,
    pub evaluator: &'a mut E,
    pub history: &'a mut History,
    pub should_stop: &'a mut dyn FnMut(&Report) -> bool,
    pub report: Report,
    /// The keys of the game so far, then those of the present line.
    pub keys: Vec<u64>,
    pub frames: Vec<Frame>,
    pub height: usize,
    /// Who is arranging out of the other's sight. Search ends with their set-up.
    pub hidden_mover: Option<Player>,
    pub predictions: Predictions,
}

impl<'a, G: Game, E: Evaluator> Walk<'a, G, E> {
    pub fn new(
        task: &'a Task<'a, G>,
        evaluator: &'a mut E,
        history: &'a mut History,
        should_stop: &'a mut dyn FnMut(&Report) -> bool,
    ) -> Self {
        let (position, game) = (task.position, task.position.game());
        Walk {
            task,
            game,
            settings: *task.settings,
            evaluator,
            history,
            should_stop,
            report: Report::default(),
            keys: position.keys().to_vec(),
            frames: vec![Frame::default(); MAX_HEIGHT + 1],
            height: 0,
            hidden_mover: game.is_secret(position.state()).then(|| position.to_act()),
            predictions: Predictions::default(),
        }
    }

    pub fn log_priors(&mut self, state: &G::State, actions: &[Action]) -> &[f32] {
        self.ask(state, actions);
        let logits = &mut self.predictions.logits;
        logits.iter_mut().for_each(|logit| *logit *= self.settings.policy_sharpness);
        log_softmax(logits);
        logits
    }

    #[inline]
    fn ask(&mut self, state: &G::State, actions: &[Action]) {
        let batch = &mut self.frames[self.height].batch;
        if batch.is_empty() {
            batch.push(self.game, state, actions);
        } else if !actions.is_empty() {
            batch.add_actions(self.game, state, actions);
        }
        self.evaluator.evaluate(batch, &mut self.predictions);
    }

    pub fn evaluate(&mut self, state: &G::State) -> i32 {
        self.ask(state, &[]);
        Score::of_lead(self.predictions.values[0].lead).0
    }

    /// The turns since the root.
    pub fn ply(&self) -> i32 {
        (self.keys.len() - self.task.position.keys().len()) as i32
    }

    /// Lists the present frame's actions, but for the one at `skipped`.
    pub fn list_candidates(&mut self, state: &G::State, skipped: Option<usize>) {
        let actions = std::mem::take(&mut self.frames[self.height].actions);
        self.log_priors(state, &actions);
        let (mover, frame, weight) =
            (self.game.to_act(state), &mut self.frames[self.height], self.settings.history_weight);
        let previous = frame.previous;
        frame.candidates.clear();
        for (place, (&action, &log_prior)) in actions.iter().zip(&self.predictions.logits).enumerate() {
            if Some(place) != skipped {
                let merit = log_prior + weight * self.history.get(mover, previous, action);
                frame.candidates.push(Candidate { action, place, merit });
            }
        }
        frame.actions = actions;
    }

    /// The best candidate after the first `tried`, which it joins.
    #[inline]
    pub fn next_candidate(&mut self, tried: usize) -> Option<Candidate> {
        let rest = self.frames[self.height].candidates.get_mut(tried..).filter(|rest| !rest.is_empty())?;
        // Positive floats order as their bits do, so one integer maximum finds the merit and its place.
        let rank = |(candidate, index): (&Candidate, u32)| {
            u64::from((candidate.merit + 256.0).max(0.0).to_bits()) << 32 | u64::from(!index)
        };
        let best = rest.iter().zip(0..).map(rank).max()?;
        rest.swap(0, !(best as u32) as usize);
        Some(rest[0])
    }

    /// Notes that `action` refuted the opponent's play, where the first `failed` candidates did not.
    pub fn learn(&mut self, state: &G::State, action: Action, failed: usize, depth: f32) {
        let (mover, frame) = (self.game.to_act(state), &self.frames[self.height]);
        let (previous, share) = (frame.previous, (0.026 * (depth + 2.0)).clamp(0.0, 0.26));
        self.history.reward(mover, previous, action, share);
        for candidate in &frame.candidates[..failed] {
            self.history.reward(mover, previous, candidate.action, -share);
        }
    }

    /// Makes `action`, with the line that was just searched after it, the best line from here.
    pub fn extend_line(&mut self, action: Action) {
        let [own, next, ..] = &mut self.frames[self.height..] else {
            unreachable!("a line stops short of the last frame")
        };
        own.line.clear();
        own.line.push(action);
        own.line.extend_from_slice(&next.line);
    }
}
