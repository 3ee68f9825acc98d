//! What the studies share: players, the folder, the cost, and the result.

mod plan;
mod trainee;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use indicatif::HumanDuration;
use kwet_arena::{PlayoutSettings, load_player};
use kwet_core::{AnyGame, PlayerConfig, PlayerSpec, Setup, Source};
use kwet_model::Model;
use kwet_study::report::Provenance;
use kwet_study::{DEFAULT_PLAYOUT, Findings, Session, StudyFolder, counted};
use serde_json::{Value, json};

pub use self::plan::{Defaults, Plan};
pub use self::trainee::{Trainee, halfway, new_job, parent, recipe_of};
use super::adaptation::Builtin;
use crate::command_line;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::note;
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Flags {
    /// The folder for the report and the games; a begun one resumes [default: one under studies/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// For this many plies a model draws among its best moves, so that games differ [default: 20, or 40 in Kyar Kwet]
    #[arg(long, value_name = "N")]
    varied_plies: Option<u32>,

    /// Cut a game short, as a draw, after this many plies [default: 2000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_plies: Option<u32>,

    #[command(flatten)]
    pub play: super::flags::Play,
}

impl Flags {
    pub fn playout(&self, game: &AnyGame, is_released: bool) -> PlayoutSettings {
        let usual = if is_released { DEFAULT_PLAYOUT.varied_plies } else { game.varied_plies() };
        PlayoutSettings {
            varied_plies: self.varied_plies.unwrap_or(usual),
            max_plies: self.max_plies.unwrap_or(DEFAULT_PLAYOUT.max_plies),
        }
    }

    /// `settings` is all that the command's games depend on besides these flags: as kwet 0.1 had them, and as they are now.
    pub fn plan(
        &self,
        name: &str,
        game: &AnyGame,
        released: Option<Value>,
        settings: Value,
        wanted: Defaults,
    ) -> Plan {
        let complete = |mut settings: Value, is_released| {
            (settings["seed"], settings["conduct"]) =
                (json!(self.play.seed()), json!(self.playout(game, is_released)));
            settings
        };
        let name = format!("{name}-{}", game.rules().book().game);
        Plan::new(
            self.out.as_deref(),
            &name,
            released.map(|old| complete(old, true)),
            complete(settings, false),
            wanted,
        )
    }
}

/// What a report says of how it was made.
pub fn provenance(seed: u64, warnings: Vec<String>, context: &Context<'_>) -> Provenance {
    let mut provenance = Provenance::new(command_line::for_sharing(&context.arguments), seed);
    provenance.warnings = warnings;
    provenance
}

/// The size of a study, by which its progress is measured.
#[derive(Clone, Copy)]
pub enum Work {
    /// Games that take about equally long.
    Games(u64),
    /// The sum over its games of the nodes a move.
    Nodes(f64),
}

/// A session with a progress bar.
pub fn session<'a>(
    folder: &'a StudyFolder,
    provenance: Provenance,
    stop: &'a AtomicBool,
    mut work: Work,
) -> Session<'a> {
    let (mut bar, mut stage) = (Progress::new("games"), "");
    // What had been counted when the bar began.
    let mut before = kwet_study::Progress::default();
    Session::new(folder, provenance, stop).with_progress(move |now| {
        if now.check_games != before.check_games {
            // A check's games are slower, so they get a bar and a time of their own.
            let games = now.check_games - before.check_games;
            (bar, stage, before, work) = (Progress::new("games"), now.stage, now, Work::Games(games));
            bar.line(format!("Now {stage}: {}", counted(games, "game")));
        } else if now.stage != stage {
            stage = now.stage;
            bar.line(format!("Now {stage}"));
        }
        let played = now.played - before.played;
        if played > 0 {
            let (done, recalled, all) = match work {
                Work::Games(all) => (played, now.recalled - before.recalled, all as f64),
                Work::Nodes(all) => (now.played_nodes, now.recalled_nodes, all),
            };
            bar.update(played, done as f64 / (all - recalled as f64).max(done as f64));
        }
    })
}

pub fn print(findings: Findings, context: &Context<'_>) -> Outcome {
    let Findings { mut data, text, report, .. } = findings;
    data["report"] = report.to_string_lossy().into();
    context.output.result(&data, format!("{text}\nReport: {}", report.display()))
}

/// Prints what `games` games will take, if one thread plays each in `seconds`.
pub fn announce(folder: &StudyFolder, what: &str, games: u64, seconds: f64) {
    let time = (games as f64 * seconds / rayon::current_num_threads() as f64).clamp(1.0, 1e12);
    let verb = if folder.is_resumed() { "Part of that is done already, in" } else { "Writing to" };
    note(format!(
        "Cost: {what}: {}, in about {}.",
        counted(games, "game"),
        HumanDuration(Duration::from_secs_f64(time))
    ));
    note(format!("{verb} {}. Ctrl-C saves and stops.", folder.path().display()));
}

/// Prints the least `difference` in `what` that a study is likely to find.
pub fn announce_power(what: &str, difference: f64) {
    note(match difference {
        ..1.0 => format!(
            "It would find a difference of {:.1} points in {what}, four times in five.",
            100.0 * difference
        ),
        _ => format!("That is too few to find any difference in {what}."),
    });
}

/// `player` with `setup`, or else with its set-up head if it has one.
pub fn arranging(player: PlayerConfig, setup: Option<&Setup>) -> Outcome<PlayerConfig> {
    Ok(match setup {
        Some(setup) => player.with_setup(setup)?,
        None => player.preferring_head(),
    })
}

/// The player that `spec` names, to play both sides. Its own `setup=` outranks `setup`.
pub fn enter(
    spec: &PlayerSpec,
    game: &AnyGame,
    setup: Option<&Setup>,
    stop: &AtomicBool,
) -> Outcome<PlayerConfig> {
    if spec.limits().clocks.is_some() {
        return Err(Failure::bad_input(format!(
            "{spec} plays both sides of a study, so it cannot have a clock; give it nodes= or ms="
        )));
    }
    let player = load_player(spec, game, stop)?;
    let player = if spec.has_setup() { player } else { arranging(player, setup)? };
    Ok(player.for_sharing())
}

/// The player that `spec` has given. If that is `builtin`, it first learns the rules, unless kwet 0.1 began the study.
pub fn practised(
    spec: &PlayerSpec,
    mut player: PlayerConfig,
    plan: &Plan,
    folder: &StudyFolder,
    context: &Context<'_>,
) -> Outcome<PlayerConfig> {
    if *spec.source() == Source::Builtin && !plan.is_released {
        let builtin = Builtin::of_study(player.game(), folder, context)?;
        player = player.replacing_model(builtin.model)?;
    }
    player.warnings().iter().for_each(|warning| note(format!("warning: {warning}")));
    Ok(player)
}

/// A player, as a study's settings pin it.
pub fn identity(player: &PlayerConfig) -> Value {
    json!({ "name": player.identity(), "model": player.model().map(Model::checksum) })
}
