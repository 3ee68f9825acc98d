//! `kwet perft`

use std::time::Instant;

use serde_json::json;

use crate::context::Context;
use crate::failure::Outcome;
use crate::output::count;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = super::flags::RULES_HELP)]
    rules: String,

    /// In turns
    #[arg(value_parser = clap::value_parser!(u32).range(0..=64))]
    depth: u32,

    /// The position [default: the start]
    #[arg(long)]
    fen: Option<String>,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    let board = args.fen.as_ref().map_or(Ok(game.board()), |fen| game.board_at(fen))?;
    let started = Instant::now();
    let nodes = board.perft(args.depth);
    let seconds = started.elapsed().as_secs_f64();
    let data =
        json!({ "rules": game.rules().resolved(), "depth": args.depth, "nodes": nodes, "seconds": seconds });
    context.output.result(
        &data,
        format!("{nodes} nodes in {seconds:.3} s ({} a second)", count(nodes as f64 / seconds.max(1e-9))),
    )
}
