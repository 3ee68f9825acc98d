//! What the studies share: players, the folder, the cost, and the result.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::HumanDuration;
use kwet_arena::{Entrant, PlayerError, PlayerSpec, Setup};
use kwet_game::{Game, Phase};
use kwet_model::Model;
use kwet_report::{Provenance, StudyFolder};
use kwet_study::{Conduct, Contender, Findings, Session, StudyError, counted};
use serde_json::{Value, json};

use crate::command_line;
use crate::failure::{Failure, Outcome};
use crate::inputs::Inputs;
use crate::output::{Output, note};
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
    pub play: super::Play,
}

impl Flags {
    fn conduct(&self) -> Conduct {
        let mut conduct = Conduct::default();
        conduct.varied_plies = self.varied_plies.unwrap_or(conduct.varied_plies);
        conduct.max_plies = self.max_plies.unwrap_or(conduct.max_plies);
        conduct
    }

    /// `settings` is all that the command's games depend on, besides these flags.
    pub fn open(&self, name: &str, mut settings: Value, inputs: &Inputs) -> Outcome<StudyFolder> {
        (settings["seed"], settings["conduct"]) = (json!(self.play.seed()), json!(self.conduct()));
        open_folder(self.out.as_deref(), name, settings, inputs)
    }

    /// Runs `study` with a progress bar, and prints what it found.
    pub fn run(
        &self,
        folder: &StudyFolder,
        stop: &AtomicBool,
        warnings: Vec<String>,
        output: Output,
        study: impl FnOnce(Session<'_>) -> Result<Findings, StudyError>,
    ) -> Outcome {
        let progress = Mutex::new(Progress::new("games"));
        let on_progress = |done: u64, total: u64| {
            progress.lock().unwrap_or_else(PoisonError::into_inner).update(done, done as f64 / total as f64);
        };
        let mut session =
            Session::new(folder, Provenance::new(command_line::for_sharing(), self.play.seed()), stop);
        (session.conduct, session.on_progress) = (self.conduct(), &on_progress);
        session.provenance.warnings = warnings;
        let Findings { mut data, text, report, .. } = study(session)?;
        drop(progress);
        data["report"] = report.to_string_lossy().into();
        output.result(&data, format!("{text}\nReport: {}", report.display()))
    }
}

/// Of `settings.json`. It rises when the same study would get other settings, or other games.
const SETTINGS_FORMAT: u64 = 2;

/// The folder `out`, or else the one under `studies/` for these settings.
pub fn open_folder(
    out: Option<&Path>,
    name: &str,
    mut settings: Value,
    inputs: &Inputs,
) -> Outcome<StudyFolder> {
    settings["format"] = SETTINGS_FORMAT.into();
    let path = out.map_or_else(|| StudyFolder::default_path(name, &settings, upgraded), PathBuf::from);
    inputs.check_folder(&path, |name| {
        let has_results = name
            .extension()
            .is_some_and(|end| ["csv", "html", "json", "svg"].iter().any(|ours| end == *ours));
        has_results || name.file_prefix().is_some_and(|start| start == "games") || name.starts_with("runs")
    })?;
    Ok(StudyFolder::open(&path, &settings, upgraded)?)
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
            && let Ok(player) = name.parse::<PlayerSpec>()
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
pub fn arranging<G: Game>(player: Entrant<G>, game: &G, setup: Option<Setup>) -> Outcome<Entrant<G>> {
    let has_head = player.model().is_some() && game.phase(&game.start()) == Phase::Setup;
    Ok(match setup.or(has_head.then_some(Setup::HEAD)) {
        Some(setup) => player.with_setup(setup)?,
        None => player,
    })
}

/// The player that `spec` names, and its identity for the settings. Its own `setup=` outranks `setup`.
pub fn enter<G: Game>(
    spec: &PlayerSpec,
    game: &G,
    setup: Option<Setup>,
    stop: &AtomicBool,
) -> Outcome<(Contender<G>, Value)> {
    if spec.limits().clocks.is_some() {
        return Err(Failure::bad_input(format!(
            "{spec} plays both sides of a study, so it cannot have a clock"
        )));
    }
    let player = match Entrant::unless_stopped(spec, game, stop) {
        Err(PlayerError::Interrupted) => return Err(Failure::Interrupted),
        player if spec.has_setup() => player?,
        player => arranging(player?, game, setup)?,
    };
    player.warnings().iter().for_each(|warning| note(format!("warning: {warning}")));
    // With a folder in front, no path is taken for `builtin`.
    let name = spec.path().map_or("builtin".into(), |path| Path::new(".").join(path));
    let load = |_| super::load_model(&name, game.rules());
    let model = player.model().map(load).transpose()?;
    let identity = json!({ "name": spec.identity(), "model": model.as_ref().map(Model::checksum) });
    Ok((
        Contender { player: player.for_sharing(), experience: model.map(|model| model.experience()) },
        identity,
    ))
}

impl From<StudyError> for Failure {
    fn from(error: StudyError) -> Failure {
        match error {
            StudyError::Interrupted => Failure::Interrupted,
            error if error.is_bad_input() => Failure::bad_input(error),
            error => Failure::Other(error.to_string()),
        }
    }
}
