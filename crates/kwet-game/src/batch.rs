//! Positions as a network sees them.

use serde::{Deserialize, Serialize};

use crate::{Action, Game, Value};

/// Which of the network's two policy heads scores a position's actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Moves on the board.
    Play,
    /// Arranging pieces before play.
    Setup,
}

/// The sizes of a game's feature and action index spaces.
///
/// An index on the board is `plane * 64 + square`, with squares as the player to act sees them, so that
/// a convolutional network can read the same features as a sparse one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Changes whenever the meaning of any index does.
    pub name: String,
    /// Feature planes of 64 squares.
    pub planes: u16,
    /// Features that belong to no square, numbered after the planes.
    pub globals: u16,
    /// Planes that [`ActionCode::from`] and [`ActionCode::to`] index in play.
    pub play_planes: u16,
    /// Values of [`ActionCode::kind`] in play.
    pub play_kinds: u16,
    /// The same planes for the set-up head; 0 in a game without a set-up.
    pub setup_planes: u16,
    /// The same kinds for the set-up head.
    pub setup_kinds: u16,
}

impl Layout {
    /// The number of features.
    pub fn features(&self) -> usize {
        usize::from(self.planes) * 64 + usize::from(self.globals)
    }

    /// The number of values that `from` and `to` take in `phase`.
    #[inline]
    pub fn rows(&self, phase: Phase) -> usize {
        64 * usize::from(match phase {
            Phase::Play => self.play_planes,
            Phase::Setup => self.setup_planes,
        })
    }

    /// The number of values that `kind` takes in `phase`.
    #[inline]
    pub fn kinds(&self, phase: Phase) -> usize {
        usize::from(match phase {
            Phase::Play => self.play_kinds,
            Phase::Setup => self.setup_kinds,
        })
    }
}

/// An action's policy index. Its logit is `hidden · (row[from] + row[to]) + bias[kind]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActionCode {
    /// What moves, and from where.
    pub from: u16,
    /// What arrives, and where.
    pub to: u16,
    /// The sort of action, such as a safe capture of a pawn by a knight.
    pub kind: u16,
}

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
