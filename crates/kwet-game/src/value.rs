//! Win, draw and loss chances.

use serde::{Deserialize, Serialize};

use crate::Player;

/// One player's chances. Whoever stores a `Value` says whose it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Value {
    /// The chance of a win less the chance of a loss, from -1 to 1.
    pub lead: f32,
    /// The chance of a draw.
    pub draw: f32,
}

impl Value {
    /// A certain draw.
    pub const DRAW: Value = Value { lead: 0.0, draw: 1.0 };

    /// The first player's value of a finished game.
    #[inline]
    pub fn of_result(winner: Option<Player>) -> Value {
        winner.map_or(Value::DRAW, |winner| Value { lead: winner.sign(), draw: 0.0 })
    }

    /// Turns the first player's value into `player`'s, or `player`'s into the first player's.
    ///
    /// Values are kept for the first player and never negated per level, because one player may act
    /// many times running.
    #[inline]
    #[must_use]
    pub fn seen_by(self, player: Player) -> Value {
        Value { lead: self.lead * player.sign(), draw: self.draw }
    }

    /// Moves `share` of the way towards `other`.
    #[inline]
    #[must_use]
    pub fn towards(self, other: Value, share: f32) -> Value {
        Value {
            lead: self.lead + share * (other.lead - self.lead),
            draw: self.draw + share * (other.draw - self.draw),
        }
    }

    /// The chances of a win, a draw and a loss.
    pub fn wdl(self) -> [f32; 3] {
        let decisive = 1.0 - self.draw;
        [(decisive + self.lead) / 2.0, self.draw, (decisive - self.lead) / 2.0].map(|p| p.clamp(0.0, 1.0))
    }
}
