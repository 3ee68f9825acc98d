//! Training one model of a study, in a run inside the study's folder.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use kwet_core::{AnyGame, PlayerSpec};
use kwet_game::Rules;
use kwet_model::Model;
use kwet_study::StudyFolder;
use kwet_train::{Event, Job, Launcher, Overrides, Parent, RunFiles};

use crate::command_line;
use crate::commands::flags::set_if_given;
use crate::commands::models::load_model;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::note;
use crate::progress::Progress;

/// The model at `path` to start from, named as a folder for sharing may name it.
pub fn parent(path: &Path, rules: &Rules, context: &Context<'_>) -> Outcome<Parent> {
    let model = load_model(path, rules, context)?;
    let name =
        kwet_arena::model_file(path).map_or("builtin".into(), |_| PlayerSpec::model_name(path, &model));
    Ok(Parent::new(name.as_ref(), model))
}

/// For the run `name` in a study's folder.
pub fn new_job(folder: &StudyFolder, name: &str, overrides: Overrides, context: &Context<'_>) -> Job {
    let mut job = Job::new(folder.path().join(name), overrides);
    job.tables = context.registry.games().table_source().clone();
    (job.program, job.command) =
        (command_line::program(&context.arguments), command_line::for_sharing(&context.arguments));
    job
}

/// Those of `assignments` that bear on the models, as where they are trained does not.
///
/// # Errors
/// For a launcher that cannot serve a study's many runs.
pub fn recipe_of(assignments: &[String], launcher: Launcher) -> Outcome<Vec<&String>> {
    if launcher == Launcher::External {
        return Err(Failure::bad_input(
            "a study has many runs, so it takes only the launchers local and slurm",
        ));
    }
    let is_of_recipe =
        |assignment: &&String| !["slurm.", "cluster."].iter().any(|section| assignment.starts_with(section));
    Ok(assignments.iter().filter(is_of_recipe).collect())
}

/// The newest model that `run` has kept from the first half of the games behind `model`.
pub fn halfway(run: &Path, model: &Model) -> Option<Model> {
    let mut kept = RunFiles::of(run)?.models.into_iter().rev().filter_map(|file| Model::load(&file).ok());
    kept.find(|earlier| 2 * earlier.experience().games <= model.experience().games)
}

pub struct Trainee<'a> {
    pub game: &'a AnyGame,
    pub job: Job,
    /// Of its run.
    pub name: &'a str,
    /// Over all calls, unless the job's budget is in generations.
    pub minutes: Option<f64>,
}

impl Trainee<'_> {
    /// Trains it, unless the journal says under `key` that this is done.
    pub fn model(
        &self,
        key: &str,
        folder: &StudyFolder,
        stop: &AtomicBool,
        context: &Context<'_>,
    ) -> Outcome<Model> {
        let Trainee { game, job, name, .. } = self;
        let load = || load_model(&job.folder, game.rules(), context);
        let trained: String = folder.recall_or(key, || {
            self.train(folder, stop, context)?;
            load().map(|model| model.checksum())
        })?;
        let model = load().or_else(|_| {
            // Opening a run, with no budget, writes its model again from its checkpoint.
            let mut job = job.clone();
            job.overrides.set("generations=0")?;
            context.registry.typed(game.rules())?.train(&job, stop, &mut |event| {
                if let Event::Warning(warning) = event {
                    note(format!("warning: {name}: {warning}"));
                }
            })?;
            load()
        })?;
        if model.checksum() != trained {
            return Err(Failure::BadInput(format!(
                "{} has changed since this study trained it",
                job.folder.display()
            )));
        }
        Ok(model)
    }

    /// The journal keeps the minutes behind the run's last checkpoint, so a resumed run gets only the rest.
    fn train(&self, folder: &StudyFolder, stop: &AtomicBool, context: &Context<'_>) -> Outcome {
        let (game, mut job, name) = (self.game, self.job.clone(), self.name);
        let (key, began) = (format!("minutes of {name}"), Instant::now());
        let before: f64 = folder.recall(&key)?.unwrap_or_default();
        // A round may end a little after its time.
        if self.minutes.is_some_and(|minutes| before > 1.1 * minutes + 0.1) {
            return Err(Failure::BadInput(format!(
                "{name} has trained for {before:.2} minutes already; give at least that"
            )));
        }
        let spent = || before + began.elapsed().as_secs_f64() / 60.0;
        set_if_given(&mut job.overrides, "minutes", self.minutes.map(|minutes| (minutes - before).max(0.0)))?;

        let (mut progress, mut games_before, mut last_round, mut recorded) =
            (Progress::new("games"), 0, None, Ok(()));
        progress.line(format!("Training {name} under {}", game.rules()));
        let summary = context.registry.typed(game.rules())?.train(&job, stop, &mut |event| match event {
            Event::Opened(experience) => games_before = experience.games,
            Event::Round(experience, share) => {
                last_round = Some((experience.rounds, spent()));
                progress.update(experience.games - games_before, share);
            }
            Event::Generation(_) if recorded.is_ok() => recorded = folder.record(&key, &spent()),
            Event::Warning(warning) => progress.line(format!("warning: {name}: {warning}")),
            _ => {}
        })?;
        recorded?;
        if let Some((_, minutes)) = last_round.filter(|&(rounds, _)| rounds == summary.experience.rounds) {
            folder.record(&key, &minutes)?;
        }
        if summary.interrupted { Err(Failure::Interrupted) } else { Ok(()) }
    }
}
