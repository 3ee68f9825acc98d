//! `kwet endgame`

mod ending;
mod position;

use std::time::Instant;

use kwet_core::AnyGame;
use kwet_endgame::Clocks;
use kwet_game::MOST_MEN;
use kwet_study::counted;
use serde_json::json;

use crate::context::Context;
use crate::failure::Outcome;
use crate::{interrupt, tables};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("question").required(true), after_help = super::flags::PLAYERS_HELP)]
pub struct Args {
    #[arg(help = super::flags::RULES_HELP)]
    rules: String,

    /// Count the wins, draws and losses of an ending such as KRvKN, with the first-named side to move
    #[arg(group = "question")]
    material: Option<String>,

    /// Give the value of this position, and of each move
    #[arg(long, group = "question")]
    fen: Option<String>,

    /// Build the tables of every ending of up to N men, kings included
    #[arg(long, value_name = "N", group = "question", value_parser = clap::value_parser!(u8).range(2..=MOST_MEN as i64))]
    men: Option<u8>,

    /// With --men, leave out the endings that have a pawn
    #[arg(long, conflicts_with_all = ["material", "fen"])]
    pawnless: bool,

    /// Measure how well this player judges the ending, and wins it against perfect defence
    #[arg(long, value_name = "P", conflicts_with_all = ["fen", "men"])]
    player: Option<String>,

    /// The positions for it to judge, and the won ones for it to play
    #[arg(long, value_name = "N", default_value_t = 100, requires = "player", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    positions: u32,

    /// Play only the wins that take at least this many plies
    #[arg(long, value_name = "N", default_value_t = 0, requires = "player")]
    min_plies: u16,

    /// Play only the wins that take at most this many plies
    #[arg(long, value_name = "N", requires = "player")]
    max_plies: Option<u16>,

    #[command(flatten)]
    play: super::flags::Play,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    let mut cache = tables::cache(context.tables.clone(), interrupt::flag(context)?);
    cache.must_save = args.men.is_some();
    args.play.in_pool(|| match (&args.material, &args.fen) {
        (Some(material), _) => ending::describe(&game, material, args, &cache, context),
        (_, Some(fen)) => position::describe(&game, fen, &cache, context),
        _ => build(&game, args, &cache, context),
    })
}

fn build(game: &AnyGame, args: &Args, cache: &kwet_arena::TableCache, context: &Context<'_>) -> Outcome {
    let (started, mut tables) = (Instant::now(), game.empty_tables(Clocks::Obeyed)?);
    let mut endings = tables.up_to(args.men.unwrap_or_default().into());
    endings.retain(|ending| !(args.pawnless && ending.has_pawns()));
    tables.fetch(&endings, cache)?;
    let ((count, bytes), seconds, folder) = (tables.size(), started.elapsed().as_secs_f64(), cache.folder());
    let data = json!({
        "rules": game.rules().resolved(),
        "tables": count,
        "bytes": bytes.0,
        "seconds": seconds,
        "folder": folder.to_string_lossy(),
    });
    let count = counted(count as u64, "table");
    context.output.result(
        &data,
        format!("Ready after {seconds:.1} seconds: {count} of {bytes} in {}", folder.display()),
    )
}
