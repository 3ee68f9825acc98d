//! Steps, slides and jump chains, and their encoding as actions.

use kwet_game::Action;

use crate::board::{Board, DIAGONALS, FAR_ROW, FORWARD, Movement, PLAY, each, shift, slide};

const HUFF: u32 = 1 << 30;

/// A move, with each square as a set of one. The routes that a chain could take are not told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub from: u64,
    pub to: u64,
    pub taken: u64,
}

impl Move {
    /// Two neighbouring ranks use alternate files, so they fold into one group of six bits.
    #[inline]
    pub fn action(self) -> Action {
        let folded = self.taken >> 9 | self.taken >> 17;
        let taken = (folded & 63 | (folded >> 16 & 63) << 6 | (folded >> 32 & 63) << 12) as u32;
        Action(self.from.trailing_zeros() | self.to.trailing_zeros() << 6 | taken << 12)
    }

    /// A huff reads as a move from its square to the same.
    #[inline]
    pub fn of(action: Action) -> Move {
        let bits = u64::from(action.0);
        let folded = bits >> 12 & 63 | (bits >> 18 & 63) << 16 | (bits >> 24 & 63) << 32;
        Move { from: 1 << (bits & 63), to: 1 << (bits >> 6 & 63), taken: (folded << 9 | folded << 17) & PLAY }
    }
}

#[inline]
pub(crate) fn huff(square: u64) -> Action {
    Action(HUFF | Move { from: square, to: square, taken: 0 }.action().0)
}

#[inline]
pub(crate) fn is_huff(action: Action) -> bool {
    action.0 & HUFF != 0
}

#[inline]
pub(crate) fn same_ends(a: Action, b: Action) -> bool {
    (a.0 ^ b.0) & 0xfff == 0
}

/// What one piece meets during a chain. Jumped pieces stay in the way, and its own first square is empty.
#[derive(Clone, Copy)]
pub(crate) struct Jumper {
    flies: bool,
    jumps_backwards: bool,
    empty: u64,
}

impl Jumper {
    #[inline]
    pub fn new(board: &Board, movement: Movement, from: u64) -> Jumper {
        let is_king = board.kings & from != 0;
        Jumper {
            flies: is_king && movement.kings_fly,
            jumps_backwards: is_king || movement.men_capture_backwards,
            empty: board.empty() | from,
        }
    }

    /// The one of `targets` that can be jumped in `direction` from `at`, and the squares to land on. There is no
    /// such jump if there are none of those.
    #[inline(always)]
    pub fn jump(self, at: u64, direction: i32, targets: u64) -> (u64, u64) {
        if self.flies {
            let victim = shift(slide(at, self.empty, direction), direction) & targets;
            (victim, slide(victim, self.empty, direction) ^ victim)
        } else if direction > 0 || self.jumps_backwards {
            let victim = shift(at, direction) & targets;
            (victim, shift(victim, direction) & self.empty)
        } else {
            (0, 0)
        }
    }

    fn finish(self, so_far: Move, enemy: u64, found: &mut impl FnMut(Move)) {
        let mut stuck = true;
        for direction in DIAGONALS {
            let (victim, landings) = self.jump(so_far.to, direction, enemy & !so_far.taken);
            for to in each(landings) {
                stuck = false;
                self.finish(Move { from: so_far.from, to, taken: so_far.taken | victim }, enemy, found);
            }
        }
        if stuck && so_far.taken != 0 {
            found(so_far);
        }
    }
}

impl Board {
    /// Calls `found` with every complete chain, once for each route.
    pub fn chains(&self, movement: Movement, mut found: impl FnMut(Move)) {
        let empty = self.empty();
        let men = (empty >> 7 & self.enemy) >> 7 | (empty >> 9 & self.enemy) >> 9;
        for from in each(self.own & if movement.men_capture_backwards { !0 } else { men | self.kings }) {
            Jumper::new(self, movement, from).finish(
                Move { from, to: from, taken: 0 },
                self.enemy,
                &mut found,
            );
        }
    }

    /// Appends every move that takes nothing.
    #[inline]
    pub fn quiet_moves(&self, movement: Movement, out: &mut Vec<Action>) {
        let empty = self.empty();
        for direction in FORWARD {
            for to in each(shift(self.own & !self.kings, direction) & empty) {
                out.push(Move { from: shift(to, -direction), to, taken: 0 }.action());
            }
        }
        for from in each(self.own & self.kings) {
            let along = |direction| {
                if movement.kings_fly { slide(from, empty, direction) } else { shift(from, direction) }
            };
            let reach = DIAGONALS.into_iter().fold(0, |reach, direction| reach | along(direction));
            for to in each(reach & empty) {
                out.push(Move { from, to, taken: 0 }.action());
            }
        }
    }

    /// The board after a move, still as the mover sees it.
    #[inline]
    pub fn after(&self, Move { from, to, taken }: Move) -> Board {
        let king = if self.kings & from != 0 { to } else { to & FAR_ROW };
        let rest = self.without(from | taken);
        Board { own: rest.own | to, enemy: rest.enemy, kings: rest.kings | king }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_inner_square_has_its_documented_bit() {
        for taken in each(PLAY & 0x007e_7e7e_7e7e_7e00) {
            let (rank, file) = (taken.trailing_zeros() / 8, taken.trailing_zeros() % 8);
            let jump = Move { from: 1 << 7, to: 1 << 56, taken };
            assert_eq!(jump.action(), Action(7 | 56 << 6 | 1 << (12 + 6 * ((rank - 1) / 2) + file - 1)));
            assert_eq!(Move::of(jump.action()), jump);
        }
    }
}
