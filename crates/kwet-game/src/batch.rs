//! Positions as a network sees them.

use crate::{Action, ActionCode, Game, Phase, Value, softmax};

/// One position of a [`Batch`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry<'a> {
    /// The active features.
    pub features: &'a [u16],
    /// The actions to score; none when only the value is wanted.
    pub codes: &'a [ActionCode],
    /// The head that scores them.
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct End {
    features: u32,
    codes: u32,
    phase: Phase,
}

/// Positions laid end to end. Clearing keeps the buffers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Batch {
    features: Vec<u16>,
    codes: Vec<ActionCode>,
    ends: Vec<End>,
}

impl Batch {
    /// Adds a state, with the actions to score.
    #[inline]
    pub fn push<G: Game>(&mut self, game: &G, state: &G::State, actions: &[Action]) {
        game.features(state, &mut self.features);
        if actions.is_empty() {
            self.close(Phase::Play);
        } else {
            game.action_codes(state, actions, &mut self.codes);
            self.close(game.phase(state));
        }
    }

    /// Gives actions to score to the last position, which is `state` and has none.
    #[inline]
    pub fn add_actions<G: Game>(&mut self, game: &G, state: &G::State, actions: &[Action]) {
        self.ends.pop();
        game.action_codes(state, actions, &mut self.codes);
        self.close(game.phase(state));
    }

    #[inline]
    fn close(&mut self, phase: Phase) {
        self.ends.push(End { features: self.features.len() as u32, codes: self.codes.len() as u32, phase });
    }

    /// Adds the positions of `other`.
    pub fn append(&mut self, other: &Batch) {
        let (features, codes) = (self.features.len() as u32, self.codes.len() as u32);
        let moved = |end: &End| End { features: end.features + features, codes: end.codes + codes, ..*end };
        self.ends.extend(other.ends.iter().map(moved));
        self.features.extend_from_slice(&other.features);
        self.codes.extend_from_slice(&other.codes);
    }

    /// Removes every position.
    #[inline]
    pub fn clear(&mut self) {
        self.features.clear();
        self.codes.clear();
        self.ends.clear();
    }

    /// The number of positions.
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no position.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The position at `index`.
    #[inline]
    pub fn entry(&self, index: usize) -> Entry<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].features);
        let end = self.ends[index];
        Entry {
            features: &self.features[start as usize..end.features as usize],
            codes: &self.codes[self.action_range(index)],
            phase: end.phase,
        }
    }

    /// Every position, in order.
    #[inline]
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        (0..self.len()).map(|index| self.entry(index))
    }

    /// Where a position's actions lie among all the batch's actions, and so among its logits.
    #[inline]
    pub fn action_range(&self, index: usize) -> std::ops::Range<usize> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].codes);
        start as usize..self.ends[index].codes as usize
    }

    /// The number of actions in all positions together.
    pub fn action_count(&self) -> usize {
        self.codes.len()
    }
}

/// A network's answers to a [`Batch`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Predictions {
    /// One for each position, for the player to act.
    pub values: Vec<Value>,
    /// One for each action; see [`Batch::action_range`].
    pub logits: Vec<f32>,
}

/// Positions with the answers that a network should learn to give.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Examples {
    /// The positions. One without actions teaches only its value.
    pub batch: Batch,
    /// One for each position, for the player to act.
    pub values: Vec<Value>,
    /// A probability for each action; see [`Batch::action_range`].
    pub policy: Vec<f32>,
}

/// Anything that scores positions.
pub trait Evaluator {
    /// Replaces the contents of `out` with the answers to `batch`.
    fn evaluate(&mut self, batch: &Batch, out: &mut Predictions);

    /// As [`Self::evaluate`], but a slow evaluator may give up once `stop` says so, with the last positions unanswered.
    fn evaluate_until(&mut self, batch: &Batch, out: &mut Predictions, _stop: &dyn Fn() -> bool) {
        self.evaluate(batch, out);
    }

    /// Whether a position costs far more than listing its actions. Search then asks for the policy along with
    /// the value, so that no position is evaluated twice.
    fn is_costly(&self) -> bool {
        false
    }
}

/// The value of one state for the player to act, and the probability of each of `actions`.
pub fn evaluate_one<G: Game>(
    evaluator: &mut impl Evaluator,
    game: &G,
    state: &G::State,
    actions: &[Action],
) -> (Value, Vec<f32>) {
    let (mut batch, mut predictions) = (Batch::default(), Predictions::default());
    batch.push(game, state, actions);
    evaluator.evaluate(&batch, &mut predictions);
    softmax(&mut predictions.logits);
    (predictions.values[0], predictions.logits)
}
