//! A turn as the choices that a person makes at the board.

use kwet_game::Game;
use serde::{Serialize, Serializer};

/// `8 * rank + file`, from a1. JSON gives it by name in every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Square(pub u8);

impl Square {
    pub fn at(file: u8, rank: u8) -> Square {
        Square(8 * rank + file)
    }

    /// The square whose name starts at byte `at` of a legal turn's spelling.
    pub fn named(text: &str, at: usize) -> Square {
        Square::at(text.as_bytes()[at] - b'a', text.as_bytes()[at + 1] - b'1')
    }

    pub fn file(self) -> u8 {
        self.0 % 8
    }

    pub fn rank(self) -> u8 {
        self.0 / 8
    }
}

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}{}", char::from(b'a' + self.file()), self.rank() + 1))
    }
}

/// One choice. A `piece` is a FEN letter, in upper case for the first player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Step {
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
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Way {
    pub r#move: String,
    pub steps: Vec<Step>,
}

/// The FEN letter on each square.
pub(crate) struct Board([Option<char>; 64]);

impl Board {
    pub fn of<G: Game>(game: &G, state: &G::State) -> Board {
        let mut letters = [None; 64];
        for piece in
            kwet_draw::pieces(G::RULEBOOK.game, &game.fen(state)).expect("a game's own FEN can be drawn")
        {
            letters[piece.square] = Some(piece.letter);
        }
        Board(letters)
    }

    pub fn on(&self, square: Square) -> Option<char> {
        self.0[usize::from(square.0)]
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Square, char)> {
        (0..64).map(Square).filter_map(|square| Some((square, self.on(square)?)))
    }
}
