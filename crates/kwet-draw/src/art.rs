//! Each game's board and pieces, as SVG definitions.

use std::fmt::Write;

/// Uncoloured shapes, with ids that begin `kwet-`.
const SHAPES: &str = include_str!("../art/shapes.xml");

/// How one side's pieces are painted.
struct Paint {
    fill: &'static str,
    outline: &'static str,
    trim: &'static str,
}

/// The look of one game.
struct Set {
    game: &'static str,
    /// Each kind's FEN letter, with the id of its shape.
    kinds: &'static [(char, &'static str)],
    paints: [Paint; 2],
    ground: &'static str,
    /// The colour of a1 and its like, where the board is chequered.
    chequer: Option<&'static str>,
    /// Whether the squares in play have numbers, as in draughts.
    is_numbered: bool,
}

static SETS: [Set; 3] = [
    Set {
        game: "sittuyin",
        kinds: &[('K', "mingyi"), ('F', "sitke"), ('S', "sin"), ('N', "myin"), ('R', "yattah"), ('P', "ne")],
        paints: [
            Paint { fill: "#c9302c", outline: "#4d0f0c", trim: "#ffe2a0" },
            Paint { fill: "#2e2c33", outline: "#0b0a0d", trim: "#e3c77f" },
        ],
        ground: "#edd5a3",
        chequer: None,
        is_numbered: false,
    },
    Set {
        game: "maya",
        kinds: &[
            ('K', "king"),
            ('Q', "queen"),
            ('R', "rook"),
            ('B', "bishop"),
            ('N', "horse"),
            ('P', "pawn"),
        ],
        paints: [
            Paint { fill: "#fffdf6", outline: "#23252b", trim: "#23252b" },
            Paint { fill: "#34363e", outline: "#0f1013", trim: "#d9dbe0" },
        ],
        ground: "#e9edf0",
        chequer: Some("#8fa9bd"),
        is_numbered: false,
    },
    Set {
        game: "kyarkwet",
        kinds: &[('M', "tiger"), ('K', "two-tigers")],
        paints: [
            Paint { fill: "#1f8a4c", outline: "#0b3a1f", trim: "#d9f5df" },
            Paint { fill: "#38363d", outline: "#0b0a0d", trim: "#e6dfe3" },
        ],
        ground: "#f2a3bd",
        chequer: Some("#fffafb"),
        is_numbered: true,
    },
];

impl Set {
    /// Numbers in the squares, or else files and ranks in a margin to the left and below.
    fn define_coordinates(&self, viewer: usize, out: &mut String) -> std::fmt::Result {
        let size = if self.is_numbered { 30 } else { 38 };
        write!(
            out,
            r##"<g id="kwet-{}-coordinates-{viewer}" font-size="{size}" font-family="sans-serif" fill="#333">"##,
            self.game
        )?;
        let mut label = |x: i32, y: i32, text: String| write!(out, r#"<text x="{x}" y="{y}">{text}</text>"#);
        let seen = |line: i32| if viewer == 0 { line } else { 7 - line };
        for (file, rank) in (0..64).map(|square| (square % 8, square / 8)) {
            let (x, y) = (100 * seen(file), 700 - 100 * seen(rank));
            if !self.is_numbered && file == rank {
                label(x + 39, 838, char::from(b'a' + file as u8).into())?;
                label(-34, y + 63, (rank + 1).to_string())?;
            } else if self.is_numbered && (file + rank) % 2 == 1 {
                label(x + 2, y + 26, (4 * rank + 4 - file / 2).to_string())?;
            }
        }
        writeln!(out, "</g>")
    }

    fn define(&self, out: &mut String) -> std::fmt::Result {
        let game = self.game;
        write!(out, r#"<g id="kwet-{game}"><path d="M0 0h800v800H0z" fill="{}"/>"#, self.ground)?;
        match self.chequer {
            Some(colour) => {
                let squares = (0..64).filter(|square| (square / 8 + square % 8) % 2 == 1);
                let path: String = squares
                    .map(|square| format!("M{} {}h100v100h-100z", square % 8 * 100, square / 8 * 100))
                    .collect();
                write!(out, r#"<path d="{path}" fill="{colour}"/>"#)?;
            }
            None => {
                let grid: String = (0..=8).map(|line| format!("M{0} 0v800M0 {0}h800", line * 100)).collect();
                write!(
                    out,
                    r##"<path d="{grid}M0 0l800 800M800 0L0 800" stroke="#94693a" stroke-width="2.5"/>"##
                )?;
            }
        }
        writeln!(out, "</g>")?;
        [0, 1].into_iter().try_for_each(|viewer| self.define_coordinates(viewer, out))?;
        for &(letter, shape) in self.kinds {
            for (letter, paint) in [letter, letter.to_ascii_lowercase()].into_iter().zip(&self.paints) {
                let Paint { fill, outline, trim } = paint;
                writeln!(
                    out,
                    r##"<use id="kwet-{game}-{letter}" href="#kwet-{shape}" fill="{fill}" stroke="{outline}" color="{trim}" stroke-width="3" stroke-linejoin="round" stroke-linecap="round"/>"##
                )?;
            }
        }
        Ok(())
    }
}

/// Whether [`symbols`] has the board and the pieces of the game of this name.
pub fn has_art(game: &str) -> bool {
    SETS.iter().any(|set| set.game == game)
}

/// An invisible `<svg>` element that defines every board and piece. Put it once in a page, or inside an
/// SVG file.
///
/// `#kwet-GAME` is a board, 800 units square. `#kwet-GAME-LETTER` is a piece, 100 units square, by
/// [its letter](kwet_game::Piece::letter).
pub fn symbols() -> String {
    let mut definitions = SHAPES.to_owned();
    SETS.iter().try_for_each(|set| set.define(&mut definitions)).expect("a string takes any text");
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="kwet-symbols" width="0" height="0" display="block" aria-hidden="true"><defs>{definitions}</defs></svg>"#
    )
}
