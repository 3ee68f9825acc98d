//! Which moves leave the mover's king out of check.
//!
//! A move can change the enemy's powers, so orthodox pin masks are unsafe. Here the masks only say which
//! moves need a closer look; each of those is then tested on the board that it would leave.

use crate::attacks;
use crate::board::Role;
use crate::powers::Army;
use crate::square::{Square, is_single, squares};

/// The moves that start on one of `from`, together with those that end on one of `to`.
#[derive(Clone, Copy, Default)]
struct Touching {
    from: u64,
    to: u64,
}

impl Touching {
    const ALL: Touching = Touching { from: !0, to: !0 };

    #[inline]
    fn targets(self, from: Square) -> u64 {
        if from.is_in(self.from) { !0 } else { self.to }
    }
}

/// The moves that may change the powers of the enemy officer on `square`: by capturing a supporter, by
/// cutting a line of support, or by opening one.
#[inline]
fn changing_powers(enemy: &Army<'_>, square: Square) -> Touching {
    let mut moves = Touching { from: 0, to: enemy.supporters(square) };
    let queens = enemy.role(Role::Queen);
    let aligned = attacks::straight_lines(square) & (enemy.role(Role::Rook) | queens)
        | attacks::diagonal_lines(square) & (enemy.role(Role::Bishop) | queens);
    for slider in squares(aligned & enemy.lenders) {
        let line = attacks::between(square, slider);
        match line & enemy.occupied {
            0 => moves.to |= line,
            blockers if is_single(blockers) => moves.from |= blockers,
            _ => {}
        }
    }
    moves
}

pub(crate) struct Safety<'a> {
    pub(crate) enemy: Army<'a>,
    pub(crate) king: Square,
    pub(crate) in_check: bool,
    /// Any other move is illegal.
    possible: Touching,
    /// Any other possible move is legal.
    doubtful: Touching,
}

impl<'a> Safety<'a> {
    #[inline]
    pub(crate) fn new(enemy: Army<'a>) -> Self {
        let king = enemy.board.king(enemy.side.other());
        let checked = |possible| Safety { enemy, king, in_check: true, possible, doubtful: Touching::ALL };
        let pawns = enemy.plain_attackers(king);
        if pawns != 0 {
            return checked(Touching { from: 0, to: pawns });
        }
        let mut doubtful = Touching::default();
        let near = attacks::straight_lines(king) | attacks::diagonal_lines(king) | attacks::knight(king);
        for officer in squares(near & enemy.officers()) {
            let line = attacks::between(king, officer);
            let blockers = line & enemy.occupied;
            if blockers == 0 {
                let changing = changing_powers(&enemy, officer);
                if enemy.officer_hits(officer, king) {
                    return checked(Touching { from: changing.from, to: changing.to | line | officer.bit() });
                }
                doubtful.from |= changing.from;
                doubtful.to |= changing.to;
            } else if is_single(blockers) {
                doubtful.from |= blockers;
            }
        }
        Safety { enemy, king, in_check: false, possible: Touching::ALL, doubtful }
    }

    /// The legal ones among the `targets` of a piece other than the king. Not for en passant.
    #[inline]
    pub(crate) fn legal_targets(&self, from: Square, targets: u64) -> u64 {
        let possible = targets & self.possible.targets(from);
        match possible & self.doubtful.targets(from) {
            0 => possible,
            doubtful => possible & !self.exposing(from, doubtful),
        }
    }

    #[inline(never)]
    fn exposing(&self, from: Square, targets: u64) -> u64 {
        squares(targets)
            .filter(|to| self.enemy.after(from.bit(), to.bit()).attacker(self.king).is_some())
            .fold(0, |all, to| all | to.bit())
    }

    #[inline]
    pub(crate) fn king_may_step(&self, to: Square) -> bool {
        self.enemy.after(self.king.bit(), to.bit()).attacker(to).is_none()
    }
}
