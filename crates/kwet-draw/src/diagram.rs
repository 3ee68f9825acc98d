//! One position as an inline `<svg>` element.

use std::fmt;

use kwet_game::Player;

use crate::pieces::{DrawError, Piece, pieces, set_of};

/// The opacity of a square shaded with 1, which still lets the board's lines show.
const DEEPEST_SHADE: f64 = 0.85;

/// A board with its pieces. Displaying it writes an `<svg class="kwet-diagram">` element, which needs
/// [`symbols`](crate::symbols) in the same document.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagram {
    game: &'static str,
    pieces: Vec<Piece>,
    shades: [f64; 64],
    viewer: Player,
}

impl Diagram {
    /// The board of a FEN, from the first player's side.
    ///
    /// # Errors
    /// As [`pieces`].
    pub fn new(game: &str, fen: &str) -> Result<Diagram, DrawError> {
        let (game, pieces) = (set_of(game)?.game, pieces(game, fen)?);
        Ok(Diagram { game, pieces, shades: [0.0; 64], viewer: Player::First })
    }

    /// Shades each square by a number from 0 (clear) to 1 (deep blue). Numbers beyond those are clamped.
    #[must_use]
    pub fn shaded(self, shade: impl FnMut(usize) -> f64) -> Diagram {
        Diagram { shades: std::array::from_fn(shade), ..self }
    }

    /// Puts `viewer`'s side at the bottom.
    #[must_use]
    pub fn seen_by(self, viewer: Player) -> Diagram {
        Diagram { viewer, ..self }
    }

    /// The top left corner of a square.
    fn corner(&self, square: usize) -> (usize, usize) {
        let square = if self.viewer == Player::First { square } else { 63 - square };
        (square % 8 * 100, 700 - square / 8 * 100)
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = self.game;
        write!(f, r#"<svg class="kwet-diagram" viewBox="0 0 800 800" role="img" aria-label="{game} board"#)?;
        for &Piece { square, letter } in &self.pieces {
            write!(f, ", {letter} {}{}", char::from(b'a' + square as u8 % 8), square / 8 + 1)?;
        }
        write!(f, r##""><use href="#kwet-{game}"/>"##)?;
        for (square, shade) in self.shades.iter().enumerate().filter(|(_, shade)| **shade > 0.0) {
            let ((x, y), opacity) = (self.corner(square), shade.min(1.0) * DEEPEST_SHADE);
            write!(f, r##"<path d="M{x} {y}h100v100h-100z" fill="#1560bd" opacity="{opacity:.2}"/>"##)?;
        }
        for &Piece { square, letter } in &self.pieces {
            let (x, y) = self.corner(square);
            write!(f, r##"<use href="#kwet-{game}-{letter}" x="{x}" y="{y}"/>"##)?;
        }
        f.write_str(r##"<path d="M0 0h800v800H0z" fill="none" stroke="#555" stroke-width="5"/></svg>"##)
    }
}
