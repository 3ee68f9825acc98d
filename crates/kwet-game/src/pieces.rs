//! What a page needs to show a game, and to let a person play it.

use serde::Serialize;

use crate::Square;

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Where it stands.
    pub square: Square,
    /// Its FEN letter, in upper case for the first player.
    pub letter: char,
}

/// One kind of piece, in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PieceKind {
    /// The first player's [`Piece::letter`] for it.
    pub letter: char,
    /// What players call it.
    pub name: &'static str,
    /// A sentence or two on how it moves under these rules. Empty for a piece of chess.
    pub moves: String,
}

/// One choice that a person makes at the board. A `piece` is a [`Piece::letter`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Step {
    /// Take a piece from the hand.
    Hand { piece: char },
    /// Take up a piece from the board.
    From { square: Square },
    /// Put it down, perhaps having jumped over another.
    To {
        square: Square,
        #[serde(skip_serializing_if = "Option::is_none")]
        over: Option<Square>,
    },
    /// Put it back in the hand.
    Lift { square: Square },
    /// Exchange a piece. Its own letter declines.
    Become { square: Square, piece: char },
    /// Say where the new piece goes.
    Place { square: Square },
    /// Remove an enemy piece that missed a capture.
    Huff { square: Square },
}

/// One way to make a legal turn. No way begins with the whole of another, so the last step plays the turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Way {
    /// The turn's spelling.
    pub r#move: String,
    /// The choices, in order.
    pub steps: Vec<Step>,
}

/// A game of pieces on eight by eight squares, whose states are `S`.
pub trait Pieces<S> {
    /// The [`Piece::letter`] of whatever stands on `square`.
    fn piece_on(&self, state: &S, square: Square) -> Option<char>;

    /// At least one way to make each legal turn.
    fn ways(&self, state: &S) -> Vec<Way>;

    /// Every kind of piece.
    fn kinds_in_words(&self) -> Vec<PieceKind> {
        Vec::new()
    }

    /// Every piece on the board, in the order of their squares.
    fn on_board(&self, state: &S) -> Vec<Piece> {
        let piece = |square| Some(Piece { square, letter: self.piece_on(state, square)? });
        (0..64).map(Square).filter_map(piece).collect()
    }

    /// The letters of both sides' pieces in hand.
    fn in_hand(&self, _state: &S) -> String {
        String::new()
    }

    /// The pieces that lend their powers to the one on `square`.
    fn supporters(&self, _state: &S, _square: Square) -> Vec<Square> {
        Vec::new()
    }
}
