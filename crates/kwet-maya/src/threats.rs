//! The squares that one side attacks with its present powers, for the network's inputs.

use crate::attacks;
use crate::board::Role;
use crate::powers::{Army, Powers};
use crate::square::squares;

pub(crate) struct Threats {
    pub(crate) all: u64,
    /// Attacked by two pieces or more.
    pub(crate) twice: u64,
    /// For each role, the squares attacked by a piece that is worth less.
    cheaper: [u64; 6],
}

impl Threats {
    #[inline]
    pub(crate) fn new(army: &Army<'_>, powers: &Powers) -> Threats {
        let [left, right] = attacks::pawn_sides(army.side, army.role(Role::Pawn));
        let (mut all, mut twice) = (left | right, left & right);
        let mut add = |officers| {
            for from in squares(officers) {
                let attacked = powers.attacks(from, army.occupied);
                twice |= all & attacked;
                all |= attacked;
            }
            all
        };
        let up_to_minors = add(army.role(Role::Knight) | army.role(Role::Bishop));
        let up_to_rooks = add(army.role(Role::Rook));
        let up_to_queens = add(army.role(Role::Queen));
        let king = attacks::king(army.board.king(army.side));
        Threats {
            all: all | king,
            twice: twice | all & king,
            cheaper: [0, left | right, left | right, up_to_minors, up_to_rooks, up_to_queens],
        }
    }

    /// Where a piece of `role` is attacked by one that is worth less. A king outranks all.
    #[inline]
    pub(crate) fn by_cheaper_than(&self, role: Role) -> u64 {
        self.cheaper[role.index()]
    }
}
