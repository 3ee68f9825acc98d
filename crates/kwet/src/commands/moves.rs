//! `kwet moves`

use kwet_game::{Ending, Game};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::games::{parse_rules, position, with_game};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = super::RULES_HELP)]
    rules: String,

    /// The position [default: the start]
    #[arg(long)]
    fen: Option<String>,

    /// Moves to play first, with spaces between them
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    play: String,
}

pub fn run(args: &Args, output: Output) -> Outcome {
    with_game!(parse_rules(&args.rules)?, |game| show(&game, args, output))
}

fn show<G: Game>(game: &G, args: &Args, output: Output) -> Outcome {
    let mut position = position(game, args.fen.as_deref())?;
    for (number, turn) in (1..).zip(args.play.split_whitespace()) {
        position
            .play(turn)
            .map_err(|error| Failure::bad_input(format!("move {number} of --play: {error}")))?;
    }
    let moves: Vec<_> = game.turns(position.state()).into_iter().map(|turn| turn.text).collect();
    let (fen, ending) = (position.fen(), position.ending());
    let verdict = ending
        .map_or(String::new(), |ending| format!("Game over: {} ({})\n", ending.result(), ending.reason));
    let lines: Vec<_> = moves.chunks(10).map(|moves| moves.join(" ")).collect();
    let diagram = game.diagram(position.state());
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
    output.result(&data, text)
}
