//! `kwet play`

use std::time::{Duration, Instant};

use kwet_arena::{load_own_player, parse_player};
use kwet_core::{AnyGame, PlayerConfig, PlayerError, PlayerSpec};
use kwet_play::{Host, Options, Site};
use serde_json::json;

use super::models::first_game;
use crate::context::Context;
use crate::failure::Outcome;
use crate::output::note;
use crate::server::Server;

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

    /// Search threads at full strength
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,

    /// Decides the opponent's set-ups, and where a level errs [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let player = parse_player(&args.player)?;
    let options = Options {
        registry: context.registry.games().clone(),
        game: first_game(args.rules.as_deref(), &player, context)?,
        player,
        threads: args.threads.into(),
        seed: args.seed.unwrap_or_else(rand::random),
    };
    let site = Site::new(options, ThisMachine(Instant::now()));
    let warnings = site.check()?;
    let server = Server::bind(args.port)?;
    warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    let url = server.url();
    context.output.result(
        &json!({ "url": url, "port": server.port }),
        format!("Open {url} in a browser. Ctrl-C stops."),
    )?;
    server.run(site)
}

/// With the moment at which the server started.
struct ThisMachine(Instant);

impl Host for ThisMachine {
    fn load(&self, spec: &PlayerSpec, game: &AnyGame) -> Result<PlayerConfig, PlayerError> {
        load_own_player(spec, game)
    }

    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn random(&self) -> u128 {
        rand::random()
    }
}
