//! The JSON that describes a position and a game. `docs/routes.md` explains each field.

use kwet_core::{AnyGame, Board, Score};
use kwet_game::{Phase, PieceKind, Square, Step, Turn, Way};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct PositionView {
    game: &'static str,
    rules: String,
    title: String,
    kinds: Vec<PieceKind>,
    sides: [&'static str; 2],
    fen: String,
    pieces: Vec<Piece>,
    /// The board as text, for a game whose pieces the page cannot draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    diagram: Option<String>,
    /// Both sides' pieces in hand.
    hands: String,
    pub to_act: usize,
    arranging: bool,
    check: bool,
    pub ways: Vec<Way>,
    outcome: Option<&'static str>,
    reason: Option<&'static str>,
}

impl PositionView {
    pub fn of(game: &AnyGame, board: &Board) -> PositionView {
        let (rules, ending) = (game.rules(), board.ending());
        let piece = |kwet_game::Piece { square, letter }| Piece {
            square,
            piece: letter,
            supporters: board.supporters(square),
        };
        PositionView {
            game: rules.book().game,
            rules: rules.to_string(),
            title: rules.title(),
            kinds: game.piece_kinds(),
            sides: rules.book().sides,
            fen: board.fen(),
            pieces: board.pieces().into_iter().flatten().map(piece).collect(),
            diagram: (!kwet_draw::has_art(rules.book().game)).then(|| board.diagram()),
            hands: board.in_hand(),
            to_act: board.to_act().index(),
            arranging: board.phase() == Phase::Setup,
            check: board.is_check(),
            ways: if ending.is_none() { board.ways() } else { Vec::new() },
            outcome: ending.map(|ending| ending.result()),
            reason: ending.map(|ending| ending.reason),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct View {
    pub id: String,
    pub version: u32,
    pub start: Option<String>,
    #[serde(flatten)]
    pub position: PositionView,
    pub side: usize,
    pub level: u8,
    pub player: String,
    pub warnings: Vec<String>,
    pub hand: String,
    pub curtain: bool,
    pub moves: Vec<Played>,
    pub openings: Vec<&'static str>,
    pub can_undo: bool,
}

#[derive(Serialize)]
struct Piece {
    square: Square,
    piece: char,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    supporters: Vec<Square>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Played {
    pub side: usize,
    /// As the game's record has it.
    number: usize,
    r#move: String,
    san: String,
    pub steps: Vec<Step>,
    /// The names of the arrangement that it completes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    names: Vec<&'static str>,
}

impl Played {
    /// A legal turn, as its player sees it.
    pub fn of(board: &Board, turn: &Turn) -> Played {
        let mover = board.to_act();
        let before = board.seen_by(mover);
        let way = before.ways().into_iter().find(|way| way.r#move == turn.text);
        let names = || {
            let mut after = before.continued();
            after.push(turn);
            after.setup_names(mover)
        };
        Played {
            side: mover.index(),
            number: before.move_number(),
            r#move: turn.text.clone(),
            san: before.san(turn),
            steps: way.expect("a legal turn can be made").steps,
            names: (before.phase() == Phase::Setup).then(names).flatten().unwrap_or_default(),
        }
    }
}

/// In thousandths.
#[derive(Serialize)]
pub(crate) struct Chances {
    pub win: u32,
    pub draw: u32,
    pub loss: u32,
    pub mate: Option<i32>,
}

impl From<Score> for Chances {
    fn from(score: Score) -> Chances {
        let [win, draw, loss] = score.per_mille();
        Chances { win, draw, loss, mate: score.mate }
    }
}
