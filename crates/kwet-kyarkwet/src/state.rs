//! A position, and the rules that lead from one to the next.

use kwet_game::{Action, Player};

use crate::board::{Board, Movement, PLAY, each};
use crate::moves::{Move, huff, is_huff};
use crate::rules::Options;

/// A Kyar Kwet position. Make one with [`Game::start`](kwet_game::Game::start) or
/// [`Game::parse_fen`](kwet_game::Game::parse_fen).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    /// As the mover sees it, so that neither the move generator nor the features ask whose turn it is.
    pub(crate) board: Board,
    /// The enemy pieces that may be huffed.
    pub(crate) marked: u64,
    pub(crate) quiet: u16,
    pub(crate) mover: Player,
    /// A piece has been huffed, and the move is still to come.
    pub(crate) huffed: bool,
}

impl State {
    pub(crate) const START: State = State {
        board: Board { own: PLAY & 0xff_ffff, enemy: PLAY & 0xff_ffff << 40, kings: 0 },
        marked: 0,
        quiet: 0,
        mover: Player::First,
        huffed: false,
    };

    /// The marked pieces whose removal wins, or leaves a move to make.
    #[inline]
    pub(crate) fn huffable(&self, movement: Movement) -> impl Iterator<Item = u64> {
        let board = self.board;
        each(self.marked).filter(move |&piece| {
            (piece == board.enemy && board.own != 0) || board.without(piece).can_move(movement)
        })
    }

    #[inline]
    fn handed_over(&self, board: Board, marked: u64, quiet: u16) -> State {
        let marked = if marked == 0 { 0 } else { marked.reverse_bits() };
        State { board: board.turned(), marked, quiet, mover: self.mover.other(), huffed: false }
    }
}

impl Options {
    /// Only the moves with the greatest weight meet the duty to capture.
    #[inline]
    fn weight(self, board: &Board, taken: u64) -> u32 {
        let kings = if self.most_kings { (taken & board.kings).count_ones() } else { 0 };
        taken.count_ones() << 5 | kings
    }

    #[inline]
    pub fn actions(self, state: &State, out: &mut Vec<Action>) {
        let can_capture = state.board.capturable(self.movement) != 0;
        if can_capture {
            self.captures(&state.board, out);
        }
        if !can_capture || self.may_decline {
            state.board.quiet_moves(self.movement, out);
            out.extend(state.huffable(self.movement).map(huff));
        }
    }

    fn captures(self, board: &Board, out: &mut Vec<Action>) {
        let (base, mut greatest) = (out.len(), 0);
        board.chains(self.movement, |chain| {
            let weight = if self.must_take_most { self.weight(board, chain.taken) } else { 0 };
            if weight > greatest {
                greatest = weight;
                out.truncate(base);
            }
            if weight == greatest && !out[base..].contains(&chain.action()) {
                out.push(chain.action());
            }
        });
    }

    #[inline]
    pub fn apply(self, state: &State, action: Action) -> State {
        let (board, played) = (&state.board, Move::of(action));
        if is_huff(action) {
            let board = board.without(played.from);
            return match board.enemy {
                0 => state.handed_over(board, 0, 0),
                _ => State { board, marked: 0, quiet: 0, mover: state.mover, huffed: true },
            };
        }
        let marked =
            if self.huffing && board.capturable(self.movement) != 0 { self.marks(board, played) } else { 0 };
        let is_quiet = board.kings & played.from != 0 && played.taken == 0 && !state.huffed;
        state.handed_over(
            board.after(played),
            marked,
            if is_quiet { state.quiet.saturating_add(1) } else { 0 },
        )
    }

    /// Where the pieces that owed a greater capture than `played` stand after it.
    fn marks(self, board: &Board, played: Move) -> u64 {
        let (mut greatest, mut owing) = (0, 0);
        board.chains(self.movement, |chain| {
            let weight = self.weight(board, chain.taken);
            if weight > greatest {
                (greatest, owing) = (weight, 0);
            }
            if weight == greatest {
                owing |= chain.from;
            }
        });
        if self.weight(board, played.taken) == greatest {
            0
        } else if owing & played.from != 0 {
            owing ^ played.from | played.to
        } else {
            owing
        }
    }
}
