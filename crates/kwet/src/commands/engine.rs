//! `kwet engine`

use std::io::{self, ErrorKind};

use kwet_arena::{load_own_player, parse_player};
use kwet_engine::{Startup, serve};

use super::models::first_game;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::note;
use crate::rules_file;

#[derive(clap::Args)]
pub struct Args {
    /// The rules until the GUI sets a variant [default: those that the player's model learned, or sittuyin]
    rules: Option<String>,

    /// builtin, a model, a run folder, minimax or random; `,nodes=N` and `,ms=N` cap each search
    #[arg(long, value_name = "P", default_value = "builtin")]
    player: String,

    /// Search threads until the GUI sets them
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,

    /// Decides random set-ups, and where a skill level errs [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let spec = parse_player(&args.player)?;
    let player = load_own_player(
        &spec.clone().with_tables(None),
        &first_game(args.rules.as_deref(), &spec, context)?,
    )?;
    player.warnings().iter().for_each(|warning| note(format!("warning: {warning}")));

    let mut startup = Startup::new(context.registry.games(), spec);
    (startup.parse, startup.load) = (parse_player, load_own_player);
    startup.game = |registry, text| match rules_file::game(registry, text) {
        Ok(game) => Ok(game),
        Err(failure) => Err(failure.to_string().trim_start_matches("error: ").into()),
    };
    (startup.threads, startup.seed) = (args.threads.into(), args.seed.unwrap_or_else(rand::random));
    match serve(player, startup, io::stdin(), &mut io::stdout().lock()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("cannot answer: {error}")))
        }
        _ => Ok(()),
    }
}
