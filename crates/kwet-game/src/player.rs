//! The two sides, and how a game between them ends.

use serde::{Deserialize, Serialize};

/// One of the two sides. `First` is Red, White or Green.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Player {
    /// The side that starts the game.
    First,
    /// The other side.
    Second,
}

impl Player {
    /// Both players, in order.
    pub const BOTH: [Player; 2] = [Player::First, Player::Second];

    /// The opponent.
    #[inline]
    #[must_use]
    pub const fn other(self) -> Player {
        match self {
            Player::First => Player::Second,
            Player::Second => Player::First,
        }
    }

    /// 0 for `First` and 1 for `Second`.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// A FEN letter in this side's case, which is upper for `First`.
    pub const fn letter(self, letter: char) -> char {
        match self {
            Player::First => letter.to_ascii_uppercase(),
            Player::Second => letter.to_ascii_lowercase(),
        }
    }

    /// 1 for `First` and -1 for `Second`.
    #[inline]
    pub const fn sign(self) -> f32 {
        match self {
            Player::First => 1.0,
            Player::Second => -1.0,
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// `None` for a draw.
    pub winner: Option<Player>,
    /// A short lower-case phrase, such as `checkmate`.
    pub reason: &'static str,
}

impl Ending {
    /// A win for `winner`.
    pub const fn win(winner: Player, reason: &'static str) -> Ending {
        Ending { winner: Some(winner), reason }
    }

    /// A draw.
    pub const fn draw(reason: &'static str) -> Ending {
        Ending { winner: None, reason }
    }

    /// What `player` scores: 0, 1 or 2.
    pub fn half_points(self, player: Player) -> usize {
        self.winner.map_or(1, |winner| if winner == player { 2 } else { 0 })
    }

    /// `1-0`, `0-1` or `1/2-1/2`.
    pub const fn result(self) -> &'static str {
        match self.winner {
            Some(Player::First) => "1-0",
            Some(Player::Second) => "0-1",
            None => "1/2-1/2",
        }
    }
}
