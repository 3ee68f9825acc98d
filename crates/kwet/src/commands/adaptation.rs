//! Teaching `builtin` rules that no shipped model has learned. The result is kept for next time.

use std::fs;
use std::path::Path;
use std::time::Duration;

use indicatif::HumanDuration;
use kwet_arena::{MatchSettings, cache_folder, play_match};
use kwet_core::{AnyGame, PlayerConfig};
use kwet_game::hash_bytes;
use kwet_model::Model;
use kwet_store::{Fault, Lock, write_atomically};
use kwet_study::{PRACTICE, StudyFolder, seconds_per_game};
use kwet_train::{Event, Job, Overrides, Parent};

use super::study::halfway;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::note;
use crate::progress::Progress;

/// The generations after which it stops if it has learned the rules. Each doubles the games.
const STAGES: [u64; 3] = [6, 7, 9];
/// About the games of the first stage and of all.
const GAMES: [u32; 2] = [4000, 16_000];
/// The time of a training game, beside that of a game in the test of practice.
const TRAINING_COST: f64 = 1.5;

/// Lets a run's model leave its parent at once. An adaptation is held to its parent by a match instead.
pub const UNANCHORED: &str = "optimiser.least_averaging_steps=1";

/// The best model that kwet has for some rules.
#[derive(Clone)]
pub struct Builtin {
    pub model: Model,
    /// After half of its adaptation. For a shipped model, that is the model itself.
    pub earlier: Model,
}

impl Builtin {
    /// The shipped model, adapted if it has not learned the rules of `game`. That takes minutes the first time.
    pub fn of(game: &AnyGame, context: &Context<'_>) -> Outcome<Builtin> {
        let shipped = PlayerConfig::builtin_model(game.rules())?;
        if game.is_learned_by(&shipped) {
            return Ok(Builtin { earlier: shipped.clone(), model: shipped });
        }
        let (game, folder) = (&without_own_clocks(game, &shipped, context)?, cache_folder("models"));
        let name = format!(
            "{}-{:016x}",
            game.rules().book().game,
            hash_bytes(format!("{} {}", game.rules(), shipped.checksum()).as_bytes())
        );
        let files = ["", "-earlier"].map(|end| folder.join(format!("{name}{end}.kwet")));
        let kept = || {
            let [model, earlier] = files.each_ref().map(|file| Model::load(file).ok());
            Some(Builtin { model: model.filter(|model| game.is_learned_by(model))?, earlier: earlier? })
        };
        if let Some(kept) = kept() {
            return Ok(kept);
        }
        let (stop, mut has_waited) = (interrupt::flag(context)?, false);
        let goes_on = || {
            if !std::mem::replace(&mut has_waited, true) {
                note("Waiting for another kwet, which is teaching builtin the same rules.");
            }
            interrupt::outcome(&stop).is_ok()
        };
        let made = fs::create_dir_all(&folder).map_err(|error| Fault::Unwritable(error).at(&folder));
        let lock = made.and_then(|()| Lock::wait_for(&folder, &format!("{name}.lock"), goes_on));
        interrupt::outcome(&stop)?;
        let _lock = lock.map_err(|error| {
            Failure::Other(format!("{error}; set KWET_MODELS to a folder for adapted models"))
        })?;
        if let Some(kept) = kept() {
            return Ok(kept);
        }
        let run = folder.join(&name);
        let adapted = adapt(game, shipped, &run, &files[0], context)?;
        write_atomically(&files[1], &adapted.earlier.to_bytes())?;
        write_atomically(&files[0], &adapted.model.to_bytes())?;
        let _ = fs::remove_dir_all(run);
        Ok(adapted)
    }

    /// The same, but a study keeps its own copy of an adapted model, so that it resumes whatever becomes of the cache.
    pub fn of_study(game: &AnyGame, folder: &StudyFolder, context: &Context<'_>) -> Outcome<Builtin> {
        if game.is_learned_by(&PlayerConfig::builtin_model(game.rules())?) {
            return Builtin::of(game, context);
        }
        let make = || {
            Builtin::of(game, context).map(|made| [made.model, made.earlier].map(|model| model.to_bytes()))
        };
        let kept = folder.recall_or(&format!("builtin for {}", game.rules().canonical()), make)?;
        let [model, earlier] =
            kept.map(|bytes| Model::from_bytes(&bytes).map_err(|fault| fault.at(folder.path())));
        Ok(Builtin { model: model?, earlier: earlier? })
    }
}

/// With the draw clocks that `shipped` learned, so that rules which differ only in those share a model.
fn without_own_clocks(game: &AnyGame, shipped: &Model, context: &Context<'_>) -> Outcome<AnyGame> {
    let learned = context.registry.games().rules(shipped.rules())?;
    let clocks = learned.options().filter(|(option, _)| game.draw_clocks().contains(option));
    let clocks = Vec::from_iter(clocks.map(|(option, value)| format!("{option}={value}")));
    Ok(context.registry.games().game_under(&game.rules().canonical().with(&clocks.join(","))?)?)
}

/// Trains in the folder `run`, where a stopped call's work may lie.
fn adapt(game: &AnyGame, shipped: Model, run: &Path, file: &Path, context: &Context<'_>) -> Outcome<Builtin> {
    let stop = interrupt::flag(context)?;
    let player = |model: &Model| {
        PlayerConfig::of_model("builtin", model.clone(), PRACTICE.nodes, game)
            .map(PlayerConfig::preferring_head)
    };
    let seconds =
        TRAINING_COST * seconds_per_game(&player(&shipped)?, &stop)? / rayon::current_num_threads() as f64;
    let [least, most] =
        GAMES.map(|games| HumanDuration(Duration::from_secs_f64((f64::from(games) * seconds).max(1.0))));
    note(format!(
        "Cost: builtin first learns {}, from {} to {} games, in about {least} to {most}. It is kept as {}.",
        game.rules(),
        GAMES[0],
        GAMES[1],
        file.display()
    ));
    let lead = |model: &Model, rival: &Model| -> Outcome<f64> {
        let result = play_match(
            [&player(model)?, &player(rival)?],
            &MatchSettings::new(PRACTICE.games, 1),
            &stop,
            |_| {},
        )?;
        interrupt::outcome(&stop)?;
        Ok(result
            .estimate()
            .map_or(0.0, |estimate| estimate.elo.unwrap_or(f64::INFINITY.copysign(estimate.score - 0.5))))
    };
    let mut job = Job::new(run, Overrides::default());
    (job.init, job.tables) =
        (Some(Parent::new("builtin".as_ref(), shipped)), context.registry.games().table_source().clone());
    job.overrides.set("evaluation.games=0")?;
    job.overrides.set(UNANCHORED)?;
    let kept =
        |generation: u64| Ok::<_, Failure>(Model::load(&kwet_arena::generation_file(run, generation))?);
    let (mut progress, mut adapted) = (Progress::new("games"), None);
    for generations in STAGES {
        job.overrides.set(&format!("generations={generations}"))?;
        let summary = context.registry.typed(game.rules())?.train(&job, &stop, &mut |event| {
            if let Event::Round(done, _) = event {
                progress.update(done.games, (done.games as f64 / f64::from(GAMES[1])).min(1.0));
            }
        })?;
        if summary.interrupted {
            return Err(Failure::Interrupted);
        }
        let model = kept(generations)?;
        let stage = adapted.insert(Builtin { earlier: halfway(run, &model).unwrap_or(model.clone()), model });
        // With room to spare, since a study measures the gain again.
        if lead(&stage.model, &stage.earlier)? <= PRACTICE.most_gain / 2.0 {
            break;
        }
    }
    let (adapted, start) = (adapted.expect("there is a stage"), kept(0)?);
    // Where the rules hardly differ, a short run only blurs what the shipped weights know.
    Ok(if lead(&adapted.model, &start)? > 0.0 {
        adapted
    } else {
        Builtin { earlier: start.clone(), model: start }
    })
}
