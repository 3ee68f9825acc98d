//! The squares that one side attacks with its present powers, for the network's inputs.

use kwet_game::Player;

use crate::attacks;
use crate::board::Role;
use crate::powers::{Army, Powers};
use crate::square::{Square, only_if, squares};

pub(crate) struct Threats {
    pub(crate) all: u64,
    /// Attacked by two pieces or more.
    pub(crate) twice: u64,
    /// Attacked by an officer.
    pub(crate) by_officers: u64,
    /// For each role, the squares attacked by a piece that is worth less.
    cheaper: [u64; 6],
}

impl Threats {
    #[inline(always)]
    pub(crate) fn new(army: &Army<'_>, powers: &Powers) -> Threats {
        let [left, right] = attacks::pawn_sides(army.side, army.role(Role::Pawn));
        let (mut all, mut twice) = (left | right, left & right);
        let (mut by_officers, mut minors, mut rooks) = (0, 0, 0);
        for from in squares(army.officers()) {
            let attacked = powers.attacks(from, army.occupied);
            twice |= all & attacked;
            all |= attacked;
            by_officers |= attacked;
            minors |= only_if(from.is_in(army.role(Role::Knight) | army.role(Role::Bishop)), attacked);
            rooks |= only_if(from.is_in(army.role(Role::Rook)), attacked);
        }
        let pawns = left | right;
        let king = attacks::king(army.board.king(army.side));
        Threats {
            all: all | king,
            twice: twice | all & king,
            by_officers,
            cheaper: [0, pawns, pawns, pawns | minors, pawns | minors | rooks, all],
        }
    }

    /// Where a piece of `role` is attacked by one that is worth less. A king outranks all.
    #[inline]
    pub(crate) fn by_cheaper_than(&self, role: Role) -> u64 {
        self.cheaper[role.index()]
    }
}

/// For each role, the squares from which its powers would check `king` for `side`.
#[inline]
pub(crate) fn checking_squares(side: Player, king: Square, occupied: u64) -> [u64; 6] {
    let (bishop, rook) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    let pawn = attacks::pawns(side.other(), king.bit());
    [pawn, attacks::knight(king), bishop, rook, bishop | rook, attacks::king(king)]
}
