//! The JSON that describes a game. `docs/play.md` explains each field.

use kwet_game::{PieceKind, Square, Step, Way};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct View {
    pub id: String,
    pub game: &'static str,
    pub rules: String,
    pub title: String,
    pub kinds: Vec<PieceKind>,
    pub sides: [&'static str; 2],
    pub side: usize,
    pub level: u8,
    pub player: String,
    pub warnings: Vec<String>,
    pub fen: String,
    pub pieces: Vec<Piece>,
    /// The board as text, for a game whose pieces the page cannot draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
    pub hand: String,
    pub to_act: usize,
    pub arranging: bool,
    pub curtain: bool,
    pub check: bool,
    pub moves: Vec<Played>,
    pub ways: Vec<Way>,
    pub openings: Vec<&'static str>,
    pub can_undo: bool,
    pub outcome: Option<&'static str>,
    pub reason: Option<&'static str>,
}

#[derive(Serialize)]
pub(crate) struct Piece {
    pub square: Square,
    pub piece: char,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub supporters: Vec<Square>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Played {
    pub side: usize,
    pub r#move: String,
    pub san: String,
    pub steps: Vec<Step>,
    /// The names of the arrangement that it completes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<&'static str>,
}

/// In thousandths, for the user.
#[derive(Serialize)]
pub(crate) struct Chances {
    pub win: u32,
    pub draw: u32,
    pub loss: u32,
    pub mate: Option<i32>,
}
