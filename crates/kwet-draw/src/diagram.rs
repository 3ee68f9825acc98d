//! One position as an inline `<svg>` element.

use std::fmt;

use kwet_game::{Piece, Player};
use maud::{Markup, Render, html};

use crate::has_art;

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
    /// From the first player's side. `None` unless the game [`has_art`].
    pub fn new(game: &'static str, pieces: Vec<Piece>) -> Option<Diagram> {
        has_art(game).then_some(Diagram { game, pieces, shades: [0.0; 64], viewer: Player::First })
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

impl Render for Diagram {
    fn render(&self) -> Markup {
        let game = self.game;
        let spoken =
            String::from_iter(self.pieces.iter().map(|piece| format!(", {} {}", piece.letter, piece.square)));
        html! {
            svg class="kwet-diagram" viewBox="-44 -4 848 852" role="img" aria-label={ (game) " board" (spoken) } {
                use href={ "#kwet-" (game) } {}
                @for (square, shade) in self.shades.iter().enumerate().filter(|(_, shade)| **shade > 0.0) {
                    @let (x, y) = self.corner(square);
                    @let opacity = format!("{:.2}", shade.min(1.0) * DEEPEST_SHADE);
                    path d={ "M" (x) " " (y) "h100v100h-100z" } fill="#1560bd" opacity=(opacity) {}
                }
                @for piece in &self.pieces {
                    @let (x, y) = self.corner(piece.square.0.into());
                    use href={ "#kwet-" (game) "-" (piece.letter) } x=(x) y=(y) {}
                }
                use href={ "#kwet-" (game) "-coordinates-" (self.viewer.index()) } {}
                path d="M0 0h800v800H0z" fill="none" stroke="#555" stroke-width="5" {}
            }
        }
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render().0)
    }
}
