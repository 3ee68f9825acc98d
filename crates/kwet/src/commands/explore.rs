//! `kwet explore`

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kwet_arena::parse_player;
use kwet_core::{AnyGame, Board, PlayerConfig};
use kwet_record::Reader;
use kwet_study::{Exploration, Growth, StudyFolder, seconds_per_game};
use serde_json::json;

use super::flags::{PLAYERS_HELP, RULES_HELP, SETUP_HELP};
use super::named_setup::arranged;
use super::study::{Defaults, Flags, Work, announce, enter, identity, practised, print, provenance, session};
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::note;

const USUAL_GAMES: u32 = 1000;

#[derive(clap::Args)]
#[command(after_help = format!("{SETUP_HELP}\n\n{PLAYERS_HELP}"))]
pub struct Args {
    #[arg(help = RULES_HELP)]
    rules: String,

    /// Begin at this position
    #[arg(long)]
    fen: Option<String>,

    /// Begin after this set-up of Red's; give it again for Black's
    #[arg(long, value_name = "SETUP", conflicts_with = "fen")]
    setup: Vec<String>,

    /// The plies of play in a line, after any set-up
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=40))]
    depth: u32,

    /// Games in all [default: 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=500_000))]
    games: Option<u32>,

    /// Add games for this long
    #[arg(long, value_name = "M", conflicts_with = "games")]
    minutes: Option<f64>,

    /// Play no games, but count those of a PGN or PDN file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["games", "minutes", "varied_plies", "max_plies"])]
    from: Option<PathBuf>,

    /// The model that plays both sides, and judges each position
    #[arg(long, value_name = "P", default_value = "builtin")]
    player: String,

    #[command(flatten)]
    flags: Flags,
}

impl Args {
    fn root(&self, player: &PlayerConfig) -> Outcome<Board> {
        match (&self.fen, self.setup.len()) {
            (Some(fen), _) => Ok(player.game().board_at(fen)?),
            (None, 0) => Ok(player.game().board()),
            (None, 1 | 2) => arranged(&self.setup, player),
            _ => Err(Failure::bad_input("--setup takes one set-up for each side")),
        }
    }

    fn growth(&self) -> Outcome<Growth> {
        let Some(minutes) = self.minutes else { return Ok(Growth::Games(self.games.unwrap_or(USUAL_GAMES))) };
        let time = Duration::try_from_secs_f64(60.0 * minutes).ok().filter(|time| !time.is_zero());
        time.map(Growth::Time).ok_or_else(|| {
            Failure::bad_input(format!("the time must be a number of minutes above 0, not {minutes}"))
        })
    }
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    args.flags.play.in_pool(|| explore(&game, args, context))
}

fn explore(game: &AnyGame, args: &Args, context: &Context<'_>) -> Outcome {
    let (stop, spec, growth) = (interrupt::flag(context)?, parse_player(&args.player)?, args.growth()?);
    let player = enter(&spec, game, None, &stop)?;
    let mut study = Exploration { root: args.root(&player)?, player, depth: args.depth };
    study.check()?;
    let open = |path: &PathBuf| {
        let file = File::open(path)
            .map_err(|error| Failure::bad_input(format!("{}: cannot read it: {error}", path.display())));
        file.map(|file| (path.clone(), file))
    };
    let records = args.from.as_ref().map(open).transpose()?;
    let settings = json!({
        "study": "explore", "rules": game.rules().resolved(), "player": identity(&study.player), "root": study.root.fen(),
        "from": args.from.as_deref().map(name_of),
    });
    let plan = args.flags.plan("explore", game, None, settings, Defaults::of(&spec, &study.player));
    let mut inputs = context.inputs();
    inputs.add_player(&spec);
    args.from.iter().for_each(|file| inputs.add(file));
    let player = plan.fit(&spec, study.player)?;
    let folder = plan.open(&inputs)?;
    study.player = practised(&spec, player, &plan, &folder, context)?;
    match records {
        Some((path, file)) => count(&study, &path, file, &folder, args, &stop, context),
        None => {
            let seconds = seconds_per_game(&study.player, &stop)?;
            let games = match growth {
                Growth::Games(games) => u64::from(games).max(Exploration::games_kept(&folder)),
                Growth::Time(time) => {
                    (time.as_secs_f64() * rayon::current_num_threads() as f64 / seconds).ceil() as u64
                }
            };
            announce(&folder, "an opening tree", games, seconds);
            let session = session(
                &folder,
                provenance(args.flags.play.seed(), Vec::new(), context),
                &stop,
                Work::Games(games),
            );
            print(study.by_play(growth, args.flags.playout(game, false), session)?, context)
        }
    }
}

/// A report may be shared, so it shows no folder.
fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// A game that cannot be read is named, and the others are counted.
fn count(
    study: &Exploration,
    path: &Path,
    file: File,
    folder: &StudyFolder,
    args: &Args,
    stop: &AtomicBool,
    context: &Context<'_>,
) -> Outcome {
    note(format!("Counting the games of {}. Writing to {}.", path.display(), folder.path().display()));
    let mut unread = 0;
    let reader = Reader::new(file, context.registry.games()).with_rules(study.player.game());
    let records = reader.inspect(|record| {
        unread += record
            .as_ref()
            .map_err(|error| note(kwet_draw::plain(&format!("{}: {error}", path.display()))))
            .is_err() as u64;
    });
    let session =
        session(folder, provenance(args.flags.play.seed(), Vec::new(), context), stop, Work::Games(0));
    print(study.of_records(records, &name_of(path), session)?, context)?;
    match unread {
        0 => Ok(()),
        _ => {
            Err(Failure::bad_input(format!("{unread} of the games in {} could not be read", path.display())))
        }
    }
}
