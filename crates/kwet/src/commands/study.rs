//! What the studies share: players, the folder, the cost, and the result.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use indicatif::HumanDuration;
use kwet_arena::{PlayoutSettings, load_player, parse_player};
use kwet_core::{AnyGame, Method, PlayerConfig, PlayerSpec, Setup};
use kwet_model::Model;
use kwet_study::report::Provenance;
use kwet_study::{DEFAULT_PLAYOUT, Findings, Session, StudyFolder, counted};
use serde_json::{Value, json};

use crate::command_line;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::inputs::Inputs;
use crate::output::note;
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Flags {
    /// The folder for the report and the games; a begun one resumes [default: one under studies/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// For this many plies a model draws among its best moves, so that games differ [default: 20]
    #[arg(long, value_name = "N")]
    varied_plies: Option<u32>,

    /// Cut a game short, as a draw, after this many plies [default: 2000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_plies: Option<u32>,

    #[command(flatten)]
    pub play: super::flags::Play,
}

impl Flags {
    pub fn playout(&self) -> PlayoutSettings {
        PlayoutSettings {
            varied_plies: self.varied_plies.unwrap_or(DEFAULT_PLAYOUT.varied_plies),
            max_plies: self.max_plies.unwrap_or(DEFAULT_PLAYOUT.max_plies),
        }
    }

    /// `settings` is all that the command's games depend on, besides these flags.
    pub fn plan(&self, name: &str, mut settings: Value, search: Method) -> Plan {
        (settings["seed"], settings["conduct"]) = (json!(self.play.seed()), json!(self.playout()));
        Plan::new(self.out.as_deref(), name, settings, search)
    }
}

/// What a report says of how it was made.
pub fn provenance(seed: u64, warnings: Vec<String>, context: &Context<'_>) -> Provenance {
    let mut provenance = Provenance::new(command_line::for_sharing(&context.arguments), seed);
    provenance.warnings = warnings;
    provenance
}

/// A session of a study of `games` games, with a progress bar.
pub fn session<'a>(
    folder: &'a StudyFolder,
    provenance: Provenance,
    stop: &'a AtomicBool,
    games: u64,
) -> Session<'a> {
    let (mut bar, mut stage) = (Progress::new("games"), "");
    Session::new(folder, provenance, stop).with_progress(move |progress| {
        if progress.stage != stage {
            stage = progress.stage;
            bar.line(format!("Now {stage}"));
        }
        if progress.played > 0 {
            bar.update(progress.played, progress.played as f64 / (games - progress.recalled) as f64);
        }
    })
}

pub fn print(findings: Findings, context: &Context<'_>) -> Outcome {
    let Findings { mut data, text, report, .. } = findings;
    data["report"] = report.to_string_lossy().into();
    context.output.result(&data, format!("{text}\nReport: {}", report.display()))
}

/// Of `settings.json`. It rises when the same study would get other settings, or other games.
const SETTINGS_FORMAT: u64 = 2;

/// Alpha-beta visits this many nodes in the time of one simulation.
const NODES_A_SIMULATION: u32 = 3;

/// Where a study goes, and what it depends on.
pub struct Plan {
    path: PathBuf,
    settings: Value,
    /// What its players' `auto` stands for.
    pub search: Method,
}

impl Plan {
    /// In the folder `out`, or else the one under `studies/` for these settings. A new study takes `search`, and one that
    /// was begun with MCTS keeps that.
    pub fn new(out: Option<&Path>, name: &str, mut settings: Value, search: Method) -> Plan {
        settings["format"] = SETTINGS_FORMAT.into();
        let path_for = |settings: &Value| {
            out.map_or_else(|| StudyFolder::default_path(name, settings, upgraded), PathBuf::from)
        };
        let path = path_for(&settings);
        if search == Method::Mcts || StudyFolder::is_begun_with(&path, &settings, upgraded) {
            return Plan { path, settings, search: Method::Mcts };
        }
        settings["search"] = search.to_string().into();
        Plan { path: path_for(&settings), settings, search }
    }

    /// What its players may search in place of a default number of `simulations`.
    pub fn nodes_for(&self, simulations: u32) -> u32 {
        if self.search == Method::AlphaBeta { NODES_A_SIMULATION * simulations } else { simulations }
    }

    /// The player of `spec` with this search.
    pub fn fit(&self, spec: &PlayerSpec, player: PlayerConfig) -> PlayerConfig {
        let mut limits = player.limits();
        if !spec.is_limited() {
            limits.nodes = limits.nodes.map(|simulations| self.nodes_for(simulations as u32).into());
        }
        player.with_limits(limits).settling_on(self.search)
    }

    pub fn open(&self, inputs: &Inputs) -> Outcome<StudyFolder> {
        inputs.check_folder(&self.path, |name| {
            let has_results = name
                .extension()
                .is_some_and(|end| ["csv", "html", "json", "svg"].iter().any(|ours| end == *ours));
            has_results
                || name.file_prefix().is_some_and(|start| start == "games")
                || name.starts_with("runs")
        })?;
        Ok(StudyFolder::open(&self.path, &self.settings, upgraded)?)
    }
}

/// What `auto` stands for in a new study with this player. The default limit of nodes takes almost no time.
pub fn search_for(spec: &PlayerSpec, player: &PlayerConfig) -> Method {
    let is_auto = player.search_options().is_some_and(|options| options.method == Method::Auto);
    let is_sparse = player.model().is_some_and(|model| !model.shape().is_residual());
    if is_auto && is_sparse && !(spec.is_limited() && spec.limits().nodes.is_some()) {
        player.game().stronger_search(spec.limits().time.unwrap_or_default())
    } else {
        Method::Mcts
    }
}

/// Format 1 has no number. It has kwet's version in its place, and names players by their paths.
fn upgraded(mut settings: Value) -> Value {
    if settings.get("format").is_some() {
        return settings;
    }
    let places = settings["players"].as_object().into_iter().flat_map(|players| players.keys());
    let mut names = Vec::from_iter(places.map(|place| format!("/players/{place}/name")));
    names.extend(["/player".into(), "/player/name".into()]);
    for name in names {
        if let Some(Value::String(name)) = settings.pointer_mut(&name)
            && let Ok(player) = parse_player(name)
        {
            *name = player.identity();
        }
    }
    settings["format"] = SETTINGS_FORMAT.into();
    settings.as_object_mut().map(|settings| settings.remove("version"));
    settings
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

/// How closely `games` games measure a score, in words.
pub fn precision(games: u64) -> String {
    // A game's score has a variance of 0.1 between equals who draw three games in five.
    format!("±{:.1} points of score at 60% draws", 196.0 * (0.1 / games as f64).sqrt())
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
    player.warnings().iter().for_each(|warning| note(format!("warning: {warning}")));
    Ok(player.for_sharing())
}

/// A player, as a study's settings pin it.
pub fn identity(player: &PlayerConfig) -> Value {
    json!({ "name": player.identity(), "model": player.model().map(Model::checksum) })
}
