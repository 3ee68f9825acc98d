//! `kwet moves`

use kwet_core::{AnyGame, Board};
use kwet_game::Ending;
use kwet_record::Reader;
use serde_json::json;

use crate::context::Context;
use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = super::flags::RULES_HELP)]
    rules: String,

    /// The position [default: the start]
    #[arg(long)]
    fen: Option<String>,

    /// Moves to play first, written as in any record
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    play: String,
}

fn board(game: &AnyGame, args: &Args, context: &Context<'_>) -> Outcome<Board> {
    let start = args.fen.as_ref().map(|fen| game.board_at(fen)).transpose()?;
    if args.play.trim().is_empty() {
        return Ok(start.unwrap_or_else(|| game.board()));
    }
    let reader = Reader::new(args.play.as_bytes(), context.registry.games()).with_rules(game);
    let mut games = start.iter().fold(reader, Reader::with_start);
    let problem = match (games.next().expect("a reader gives a game or an error"), games.next()) {
        (Err(error), _) | (_, Some(Err(error))) => error.problem.to_string(),
        (_, Some(_)) => "it holds more than one game".into(),
        (Ok(record), _) if start.is_some() && record.tag("FEN").is_some() => {
            "it has a position of its own, besides --fen".into()
        }
        (Ok(record), _) => return Ok(record.board),
    };
    Err(Failure::bad_input(problem).within("--play"))
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    let board = board(&game, args, context)?;
    let moves: Vec<_> = board.legal_turns().into_iter().map(|turn| turn.text).collect();
    let (fen, ending) = (board.fen(), board.ending());
    let verdict = ending
        .map_or(String::new(), |ending| format!("Game over: {} ({})\n", ending.result(), ending.reason));
    let lines: Vec<_> = moves.chunks(10).map(|moves| moves.join(" ")).collect();
    let diagram = board.diagram();
    let text = format!(
        "{}\n\n{fen}\n{verdict}Legal moves: {}\n{}",
        diagram.trim_end(),
        moves.len(),
        lines.join("\n")
    );
    let data = json!({
        "rules": game.rules().resolved(),
        "fen": fen,
        "moves": moves,
        "outcome": ending.map(Ending::result),
        "reason": ending.map(|ending| ending.reason),
    });
    context.output.result(&data, text)
}
