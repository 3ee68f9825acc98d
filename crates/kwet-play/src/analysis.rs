//! Looking at any position. Each request names it in full, so the server keeps nothing that could be lost.

use kwet_core::{Advice, AnyGame, Board, Line, Variation};
use kwet_game::Step;
use serde::{Deserialize, Serialize};

use crate::opponent::Opponent;
use crate::reply::Refusal;
use crate::view::{Chances, Played, PositionView};

/// A position, with the turns that led to it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Place {
    pub rules: Option<String>,
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

pub(crate) fn start(game: &AnyGame, fen: Option<&str>) -> Result<Board, Refusal> {
    let board = fen.map_or(Ok(game.board()), |fen| game.board_at(fen)).map_err(Refusal::bad_request)?;
    board.curtain_fault().map_or(Ok(board), |fault| Err(Refusal::bad_request(fault)))
}

impl Place {
    pub fn board(&self, game: &AnyGame) -> Result<Board, Refusal> {
        let mut board = start(game, self.fen.as_deref())?;
        for text in &self.moves {
            board.play_written(text).map_err(Refusal::bad_request)?;
        }
        Ok(board)
    }
}

#[derive(Serialize)]
pub(crate) struct Shown {
    #[serde(flatten)]
    position: PositionView,
    /// As in an opening tree.
    key: String,
    last: Option<Played>,
}

pub(crate) fn show(game: &AnyGame, mut board: Board) -> Shown {
    let (position, key) = (PositionView::of(game, &board), format!("{:016x}", board.key()));
    Shown { position, key, last: board.undo().map(|turn| Played::of(&board, &turn)) }
}

#[derive(Serialize)]
struct Arrowed {
    #[serde(flatten)]
    line: Line,
    /// Those of its first turn.
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct ExactResult {
    winner: Option<usize>,
    plies: Option<u16>,
}

#[derive(Serialize)]
pub(crate) struct Thoughts {
    lines: Vec<Arrowed>,
    nodes: u64,
    depth: Option<u32>,
    exact: Option<ExactResult>,
    warnings: Vec<String>,
}

/// One short search. The next of the same position goes on from it.
pub(crate) fn search(analyst: &mut Opponent, board: &Board) -> Result<Thoughts, Refusal> {
    if board.ending().is_some() {
        return Err(Refusal::conflict("the game is over"));
    }
    let result = analyst.analyse(board)?;
    let Advice { lines, nodes, depth, .. } = Advice::of(&result, board).expect("the game is not over");
    let arrowed = |(line, variation): (Line, &Variation)| Arrowed {
        line,
        steps: Played::of(board, &variation.turns[0]).steps,
    };
    let exact = analyst.adviser().tables().and_then(|tables| tables.probe(&**board));
    Ok(Thoughts {
        lines: lines.into_iter().zip(&result.variations).map(arrowed).collect(),
        nodes,
        depth,
        exact: exact.map(|exact| ExactResult {
            winner: exact.winner(board.to_act()).map(|side| side.index()),
            plies: exact.plies(),
        }),
        warnings: analyst.adviser().warnings().to_vec(),
    })
}

#[derive(Serialize)]
pub(crate) struct Judgement {
    /// The first player's, after the turn.
    chances: Chances,
    given_away: f32,
    mark: Option<String>,
    better: Option<Played>,
}

/// Judges the last turn on `board`.
pub(crate) fn review(analyst: &Opponent, after: &Board) -> Result<Judgement, Refusal> {
    let mut before = after.clone();
    let turn = before.undo().ok_or_else(|| Refusal::bad_request("there is no move to judge"))?;
    let verdict = analyst.judge(&before, &turn, after)?;
    Ok(Judgement {
        chances: verdict.score.into(),
        given_away: verdict.loss,
        mark: verdict.mark.map(|mark| mark.to_string()),
        better: verdict.better.first().map(|turn| Played::of(&before, turn)),
    })
}
