//! `kwet perft`

use std::time::Instant;

use kwet_game::Game;
use serde_json::json;

use crate::failure::Outcome;
use crate::games::{parse_rules, position, with_game};
use crate::output::{Output, count};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = super::RULES_HELP)]
    rules: String,

    /// In turns
    #[arg(value_parser = clap::value_parser!(u32).range(0..=64))]
    depth: u32,

    /// The position [default: the start]
    #[arg(long)]
    fen: Option<String>,
}

pub fn run(args: &Args, output: Output) -> Outcome {
    with_game!(parse_rules(&args.rules)?, |game| {
        let (position, started) = (position(&game, args.fen.as_deref())?, Instant::now());
        let nodes = game.perft(position.state(), args.depth);
        let seconds = started.elapsed().as_secs_f64();
        let data = json!({ "rules": game.rules().resolved(), "depth": args.depth, "nodes": nodes, "seconds": seconds });
        output.result(
            &data,
            format!("{nodes} nodes in {seconds:.3} s ({} a second)", count(nodes as f64 / seconds.max(1e-9))),
        )
    })
}
