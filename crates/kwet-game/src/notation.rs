//! How people write a game's moves in records.

use crate::{Action, Square};

/// The notation of a game's records, whose states are `S`.
pub enum Notation<'a, S> {
    /// Each turn as the game spells it, in PGN.
    Coordinate,
    /// Standard algebraic notation, in PGN.
    Algebraic(&'a dyn Algebraic<S>),
    /// Each turn as the game spells it, in PDN.
    Draughts {
        /// The value of PDN's `GameType` tag.
        game_type: &'static str,
    },
}

/// Where a piece comes from, and where it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    /// From square to square.
    Move,
    /// From the hand to the board.
    Drop,
    /// From the board to the hand.
    Lift,
}

/// The first action of a turn, taken apart. Pieces are upper-case FEN letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecodedMove {
    /// Whether a hand is involved.
    pub kind: MoveKind,
    /// What moves.
    pub piece: char,
    /// For a drop, the same as `to`.
    pub from: Square,
    /// For a lift, the same as `from`.
    pub to: Square,
    /// The piece's new kind, if that changes.
    pub becomes: Option<char>,
    /// Where a promoted piece is put, if not on `to`.
    pub place: Option<Square>,
    /// Whether it is a pawn that promotes with a diagonal step, and takes nothing.
    pub sidesteps: bool,
}

impl DecodedMove {
    /// A move from square to square, with no promotion.
    pub const fn plain(piece: char, from: Square, to: Square) -> DecodedMove {
        DecodedMove { kind: MoveKind::Move, piece, from, to, becomes: None, place: None, sidesteps: false }
    }
}

/// A game that is written as chess is. It must also have [`Pieces`](crate::Pieces).
pub trait Algebraic<S> {
    /// The name of the kind of piece with this upper-case letter, if there is one.
    fn piece_name(&self, letter: char) -> Option<&'static str>;

    /// Takes apart an action that legally begins a turn.
    fn decode(&self, state: &S, action: Action) -> DecodedMove;

    /// Whether the player to act is in check.
    fn is_check(&self, state: &S) -> bool;

    /// Rewrites the parts of another program's FEN as this game writes them. `fields` start at the side to move.
    fn translate_fen(&self, _board: &mut String, _fields: &mut Vec<String>) {}
}
