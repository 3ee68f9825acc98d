//! `kwet openings`

use std::path::PathBuf;

use kwet_arena::parse_player;
use kwet_core::{AnyGame, Opening, PlayerConfig};
use kwet_study::{Openings, counted, seconds_per_game};
use serde_json::json;

use super::flags::PLAYERS_HELP;
use super::study::{
    Defaults, Flags, Work, announce, announce_power, enter, identity, practised, print, provenance, session,
};
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::note;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Members {
    /// By the player's set-up head
    Head,
    /// All alike
    Uniform,
}

#[derive(clap::Args)]
#[command(after_help = PLAYERS_HELP)]
pub struct Args {
    #[arg(help = super::flags::RULES_HELP)]
    rules: String,

    /// Who plays both sides
    #[arg(long, value_name = "P", default_value = "builtin")]
    player: String,

    /// Score the openings of an EPD, FEN, PGN or PDN file
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,

    /// Use only the first N plies of each game in the book
    #[arg(long, value_name = "N", requires = "book")]
    book_plies: Option<usize>,

    /// Score every line of this many plies, in a game without a set-up [default: 1]
    #[arg(long, value_name = "N", conflicts_with = "book", value_parser = clap::value_parser!(u32).range(1..=20))]
    depth: Option<u32>,

    /// How a member of a named Sittuyin opening is drawn [default: head for a model, or else uniform]
    #[arg(long, conflicts_with_all = ["book", "depth"])]
    members: Option<Members>,

    /// Games for each line or cell [default: enough to find 10 points of score, up to 10000 in all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,

    #[command(flatten)]
    flags: Flags,
}

enum Starts {
    Book(Vec<Opening>),
    Named { by_head: bool },
    FirstMoves { depth: u32 },
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    args.flags.play.in_pool(|| study(&game, args, context))
}

fn study(game: &AnyGame, args: &Args, context: &Context<'_>) -> Outcome {
    let (stop, spec) = (interrupt::flag(context)?, parse_player(&args.player)?);
    let player = enter(&spec, game, None, &stop)?;
    let mut settings =
        json!({ "study": "openings", "rules": game.rules().resolved(), "player": identity(&player) });
    let mut unread = None;
    let starts = if let Some(path) = &args.book {
        let mut book = Vec::new();
        unread =
            super::book::read(game, context.registry.games(), path, args.book_plies, &stop, |opening| {
                book.push(opening);
                Ok(Openings::check_lines(book.len())?)
            })?;
        let lines = book.iter().zip(1..).map(|(Opening { board, .. }, place)| {
            (place.to_string(), json!([board.start().fen(), board.moves().join(" ")]))
        });
        settings["book"] = lines.collect();
        Starts::Book(book)
    } else if args.members.is_some() || game.has_setup() && args.depth.is_none() {
        if spec.has_setup() {
            return Err(Failure::bad_input(
                "the matrix chooses every set-up, so the player cannot have setup=",
            ));
        }
        let by_head = args.members.map_or(player.model().is_some(), |members| members == Members::Head);
        settings["members_by_head"] = by_head.into();
        Starts::Named { by_head }
    } else {
        let depth = args.depth.unwrap_or(1);
        settings["depth"] = depth.into();
        Starts::FirstMoves { depth }
    };
    let plan =
        args.flags.plan("openings", game, Some(settings.clone()), settings, Defaults::of(&spec, &player));
    let openings_of = |player: &PlayerConfig| match &starts {
        Starts::Book(book) => Openings::book(player, book.clone()),
        Starts::Named { by_head } => Openings::named(player, *by_head),
        Starts::FirstMoves { depth } => Openings::first_moves(player, *depth),
    };
    // Whatever can be refused is refused before the folder is made, and before any training.
    let openings = openings_of(&player)?;
    let starts = openings.starts();
    let usual = if plan.is_released { (2000 / starts).clamp(20, 200) as u32 } else { openings.usual_games() };
    let games = args.games.unwrap_or(usual);
    openings.total_games(games)?;
    let player = plan.fit(&spec, player)?;

    let mut inputs = context.inputs();
    inputs.add_player(&spec);
    args.book.iter().for_each(|book| inputs.add(book));
    let folder = plan.open(&inputs)?;
    let games = openings.games_each(games, &folder);
    let (total, each) = (openings.total_games(games)?, if starts > 1 { " each" } else { "" });
    let what = format!("{} of {}{each}", counted(starts as u64, "start"), counted(games.into(), "game"));
    announce(&folder, &what, total, seconds_per_game(&player, &stop)?);
    announce_power("score", openings.least_difference(games, &folder)?);
    note("Checking what it finds, with a longer search, can take four times as long again.");
    let openings = openings_of(&practised(&spec, player, &plan, &folder, context)?)?;
    let provenance = provenance(args.flags.play.seed(), Vec::from_iter(unread.clone()), context);
    print(
        openings.run(
            games,
            args.flags.playout(game, plan.is_released),
            session(&folder, provenance, &stop, Work::Games(total)),
        )?,
        context,
    )?;
    unread.map_or(Ok(()), |problem| Err(Failure::BadInput(problem)))
}
