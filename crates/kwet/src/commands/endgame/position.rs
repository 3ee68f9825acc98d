//! The exact value of one position, and of each move.

use std::cmp::Reverse;
use std::fmt::Write;

use kwet_core::{AnyGame, Board};
use kwet_endgame::{Clocks, Exact, Host};
use kwet_game::Turn;
use kwet_study::counted;
use serde_json::{Value, json};

use crate::context::Context;
use crate::failure::{Failure, Outcome};

/// What one set of tables says.
struct Answer {
    value: Exact,
    turns: Vec<(Turn, Exact)>,
    line: Vec<Turn>,
}

fn answer(game: &AnyGame, board: &Board, clocks: Clocks, host: &dyn Host) -> Outcome<Answer> {
    const LONGEST_LINE: usize = 10_000;
    let mut tables = game.empty_tables(clocks)?;
    tables.fetch(&[tables.material_of(&**board)?], host)?;
    let found = tables.probe(&**board).zip(tables.turns(&**board));
    let (value, turns) = found.ok_or_else(|| Failure::bad_input("no table holds a pawn on that square"))?;
    Ok(Answer { value, turns, line: tables.line(&**board, LONGEST_LINE) })
}

/// A value with the clocks, and without.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Verdict(Exact, Exact);

fn word(value: Exact) -> &'static str {
    match value {
        Exact::Win(_) => "win",
        Exact::Draw => "draw",
        Exact::Loss(_) => "loss",
    }
}

impl Verdict {
    fn json(self) -> Value {
        json!({ "result": word(self.0), "result_without_clocks": word(self.1), "plies": self.1.plies() })
    }

    fn words(self) -> String {
        let Some(plies) = self.1.plies() else { return "draw".into() };
        let plies = if plies == 1 { "1 ply".into() } else { format!("{plies} plies") };
        let unhurried = format!("{} in {plies}", word(self.1));
        if self.0 == Exact::Draw {
            format!("draw by the clocks; without them, a {unhurried}")
        } else {
            unhurried
        }
    }
}

pub fn describe(game: &AnyGame, fen: &str, host: &dyn Host, context: &Context<'_>) -> Outcome {
    let board = game.board_at(fen)?;
    let (obeyed, ignored) =
        (answer(game, &board, Clocks::Obeyed, host)?, answer(game, &board, Clocks::Ignored, host)?);
    let verdict = Verdict(obeyed.value, ignored.value);
    let mut moves = Vec::from_iter(obeyed.turns.iter().filter(|_| board.ending().is_none()).filter_map(
        |(turn, value)| {
            Some((turn, Verdict(*value, ignored.turns.iter().find(|(other, _)| other == turn)?.1)))
        },
    ));
    // The order of the tables stands, but for the draws that only the clocks make.
    moves.sort_by_key(|(_, Verdict(value, other))| {
        Reverse((*value, (*value == Exact::Draw).then_some(*other)))
    });
    let line = if obeyed.value == Exact::Draw { &ignored.line } else { &obeyed.line };

    let mut data = verdict.json();
    (data["rules"], data["fen"]) = (game.rules().resolved().into(), board.fen().into());
    data["line"] = line.iter().map(|turn| turn.text.as_str()).collect();
    data["moves"] = Value::from_iter(moves.iter().map(|(turn, verdict)| {
        let mut entry = verdict.json();
        (entry["move"], entry["san"]) = (turn.text.as_str().into(), board.san(turn).into());
        entry
    }));

    let mut text = match board.ending() {
        Some(ending) => format!("The game is already over: {} ({})\n", ending.result(), ending.reason),
        None => {
            format!("{} to move: {}\n\n", game.rules().book().sides[board.to_act().index()], verdict.words())
        }
    };
    for (turn, verdict) in &moves {
        let _ = writeln!(text, "{:<10} {}", board.san(turn), verdict.words());
    }
    if !line.is_empty() {
        let mut replay = board.clone();
        let written = Vec::from_iter(line.iter().map(|turn| {
            let san = replay.san(turn);
            replay.push(turn);
            san
        }));
        let _ = writeln!(
            text,
            "\nBest play, {}: {}",
            counted(line.len().div_ceil(2) as u64, "move"),
            written.join(" ")
        );
        text +=
            "A ply is one side's move. Plies are counted to the next capture, pawn move, promotion or mate.";
    }
    context.output.result(&data, text)
}
