//! `kwet play`

use kwet_arena::PlayerSpec;
use kwet_play::{Options, Server};
use serde_json::json;

use super::engine::first_rules;
use crate::failure::Outcome;
use crate::output::{Output, note};

#[derive(clap::Args)]
pub struct Args {
    /// The rules of the first game [default: those that the player's model learned, or sittuyin]
    rules: Option<String>,

    /// builtin, a model, a run folder, minimax or random; `,ms=N` replaces the second that a move may take
    #[arg(long, value_name = "P", default_value = "builtin")]
    player: String,

    /// 0 takes any free port
    #[arg(long, value_name = "N", default_value_t = 8064)]
    port: u16,

    /// Search threads. They share a level's nodes among separate trees, so more than one makes it weaker
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,

    /// Decides the opponent's set-ups, and where a level errs [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(args: &Args, output: Output) -> Outcome {
    let player: PlayerSpec = args.player.parse()?;
    let mut options = Options::new(first_rules(args.rules.clone(), &player)?, player);
    options.threads = args.threads.into();
    options.seed = args.seed.unwrap_or(options.seed);

    let server = Server::bind(args.port, options)?;
    server.warnings().iter().for_each(|warning| note(format!("warning: {warning}")));
    let url = server.url();
    output.result(
        &json!({ "url": url, "port": server.port() }),
        format!("Open {url} in a browser. Ctrl-C stops."),
    )?;
    server.run()
}
