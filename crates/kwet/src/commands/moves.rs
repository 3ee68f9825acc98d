//! `kwet moves`

use kwet_game::Ending;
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

    /// Moves to play first, with spaces between them
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    play: String,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    let mut board = args.fen.as_ref().map_or(Ok(game.board()), |fen| game.board_at(fen))?;
    for (number, turn) in (1..).zip(args.play.split_whitespace()) {
        board.play(turn).map_err(|error| Failure::bad_input(format!("move {number} of --play: {error}")))?;
    }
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
