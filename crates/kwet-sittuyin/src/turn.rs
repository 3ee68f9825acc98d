//! A turn, and its number. Every Sittuyin turn is a single action.

use kwet_game::Action;

use crate::board::{Role, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    /// A move or capture.
    Step {
        role: Role,
        from: Square,
        to: Square,
    },
    /// The Ne goes from `from` to `to`, which are equal if it stands, and the new piece is put on `place`.
    Promote {
        from: Square,
        to: Square,
        place: Square,
    },
    Drop {
        role: Role,
        to: Square,
    },
    Lift {
        role: Role,
        from: Square,
    },
}

// Shards store these numbers, so the fields never move: `from` in bits 0 to 5, `to` in 6 to 11, `place`
// in 12 to 17, the role in 18 to 20 and the variant above. Fields that a variant lacks are zero.
pub(crate) const FROM: u32 = 1;
pub(crate) const TO: u32 = 1 << 6;
pub(crate) const PLACE: u32 = 1 << 12;
const ROLE: u32 = 1 << 18;
const VARIANT: u32 = 1 << 21;

impl Move {
    #[inline]
    pub const fn action(self) -> Action {
        const fn at(square: Square, field: u32) -> u32 {
            square.index() as u32 * field
        }
        Action(match self {
            Move::Step { role, from, to } => at(from, FROM) | at(to, TO) | (role as u32 * ROLE),
            Move::Promote { from, to, place } => at(from, FROM) | at(to, TO) | at(place, PLACE) | VARIANT,
            Move::Drop { role, to } => at(to, TO) | (role as u32 * ROLE) | (2 * VARIANT),
            Move::Lift { role, from } => at(from, FROM) | (role as u32 * ROLE) | (3 * VARIANT),
        })
    }

    #[inline]
    pub fn of(Action(bits): Action) -> Move {
        let (from, to) = (Square::new(bits / FROM), Square::new(bits / TO));
        let role = Role::ALL[((bits / ROLE % 8) as usize).min(5)];
        match bits / VARIANT {
            0 => Move::Step { role, from, to },
            1 => Move::Promote { from, to, place: Square::new(bits / PLACE) },
            2 => Move::Drop { role, to },
            _ => Move::Lift { role, from },
        }
    }
}
