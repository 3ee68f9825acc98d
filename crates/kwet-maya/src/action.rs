//! Actions as numbers. The crate's documentation gives the encoding.

use kwet_game::Action;

use crate::board::Role;
use crate::square::Square;

/// Ends the turn, declining every exchange still on offer.
pub(crate) const DECLINE: Action = Action(0);

/// A move, or an exchange when `from` and `to` are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub(crate) from: Square,
    pub(crate) to: Square,
    /// The piece's new role, if that changes.
    pub(crate) becomes: Option<Role>,
}

impl Move {
    #[inline]
    pub(crate) fn encode(self) -> Action {
        let role = self.becomes.map_or(0, Role::index);
        Action((self.from.index() | self.to.index() << 6 | role << 12) as u32)
    }

    #[inline]
    pub(crate) fn decode(Action(code): Action) -> Move {
        let role = (code >> 12) as usize;
        Move {
            from: Square::new(code),
            to: Square::new(code >> 6),
            becomes: Role::OFFICERS.get(role.wrapping_sub(1)).copied(),
        }
    }

    /// Whether this is castling, given that a real king makes it.
    #[inline]
    pub(crate) fn is_castling(self) -> bool {
        self.from.file().abs_diff(self.to.file()) == 2
    }
}
