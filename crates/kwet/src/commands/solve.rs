//! `kwet solve`

use kwet_game::Game;
use serde_json::json;

use crate::failure::Outcome;
use crate::games::{parse_rules, position, with_game};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = super::RULES_HELP)]
    rules: String,

    /// The position, with the attacker to move
    #[arg(long)]
    fen: String,

    /// The most moves that the attacker may take
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    mate: u32,
}

pub fn run(args: &Args, output: Output) -> Outcome {
    with_game!(parse_rules(&args.rules)?, |game| {
        let position = position(&game, Some(&args.fen))?;
        let solution = kwet_solve::solve(&position, args.mate)?;
        let text = match (solution.mate_in, position.ending()) {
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
            "rules": game.rules().resolved(),
            "mate_in": solution.mate_in,
            "keys": solution.keys,
            "line": solution.line,
            "nodes": solution.nodes,
        });
        output.result(&data, text)
    })
}
