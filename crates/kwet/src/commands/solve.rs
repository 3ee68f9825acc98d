//! `kwet solve`

use serde_json::json;

use crate::context::Context;
use crate::failure::Outcome;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = super::flags::RULES_HELP)]
    rules: String,

    /// The position, with the attacker to move
    #[arg(long)]
    fen: String,

    /// The most moves that the attacker may take
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    mate: u32,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let board = context.game(&args.rules)?.board_at(&args.fen)?;
    let solution = board.solve(args.mate)?;
    let text = match (solution.mate_in, board.ending()) {
        (Some(moves), _) => format!(
            "Win in {moves}\nKeys: {}\nMain line: {}",
            solution.keys.join(" "),
            solution.line.join(" ")
        ),
        (None, Some(ending)) => {
            format!("The game is already over: {} ({})", ending.result(), ending.reason)
        }
        (None, None) => format!("There is no forced win in {} or fewer moves", args.mate),
    };
    let data = json!({
        "rules": board.rules().resolved(),
        "mate_in": solution.mate_in,
        "keys": solution.keys,
        "line": solution.line,
        "nodes": solution.nodes,
    });
    context.output.result(&data, text)
}
