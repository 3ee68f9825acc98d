//! What `openings` and `compare` share: players, the folder, the cost, and the result.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::HumanDuration;
use kwet_arena::{Entrant, PlayerError, PlayerSpec, Setup};
use kwet_game::{Game, Phase, hash_bytes};
use kwet_model::Model;
use kwet_report::{Provenance, StudyFolder};
use kwet_study::{Conduct, Contender, Findings, Session, StudyError};
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};
use crate::output::{Output, command_line, note};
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
    pub fn open(&self, name: &str, mut settings: Value) -> Outcome<StudyFolder> {
        (settings["seed"], settings["conduct"]) = (json!(self.play.seed()), json!(self.conduct()));
        settings["version"] = env!("CARGO_PKG_VERSION").into();
        let path = self.out.clone().unwrap_or_else(|| StudyFolder::default_path(name, &settings));
        Ok(StudyFolder::open(&path, &settings)?)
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
        let mut session = Session::new(folder, Provenance::new(command_line(), self.play.seed()), stop);
        (session.conduct, session.on_progress) = (self.conduct(), &on_progress);
        session.provenance.warnings = warnings;
        let Findings { mut data, text, report, .. } = study(session)?;
        drop(progress);
        data["report"] = report.to_string_lossy().into();
        output.result(&data, format!("{text}\nReport: {}", report.display()))
    }
}

/// Prints what `games` games will take, if one thread plays each in `seconds`.
pub fn announce(folder: &StudyFolder, what: &str, games: u64, seconds: f64) {
    let time = (games as f64 * seconds / rayon::current_num_threads() as f64).clamp(1.0, 1e12);
    let verb = if folder.is_resumed() { "Part of that is done already, in" } else { "Writing to" };
    note(format!("Cost: {what}: {games} games, in about {}.", HumanDuration(Duration::from_secs_f64(time))));
    note(format!("{verb} {}. Ctrl-C saves and stops.", folder.path().display()));
}

/// How closely `games` games measure a score, in words.
pub fn precision(games: u64) -> String {
    // A game's score has a variance of 0.1 between equals who draw three games in five.
    format!("±{:.1} points of score at 60% draws", 196.0 * (0.1 / games as f64).sqrt())
}

/// Tells one model from another, so that a study is not resumed with a model that has trained on.
pub fn checksum(model: &Model) -> String {
    format!("{:016x}", hash_bytes(&model.to_bytes()))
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
    let load = |_| super::load_model(spec.path().unwrap_or(Path::new("builtin")), game.rules());
    let model = player.model().map(load).transpose()?;
    let identity = json!({ "name": spec.to_string(), "model": model.as_ref().map(checksum) });
    Ok((Contender { player, experience: model.map(|model| model.experience()) }, identity))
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
