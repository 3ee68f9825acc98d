//! How a game numbers its features and actions for a network.

use serde::{Deserialize, Serialize};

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
