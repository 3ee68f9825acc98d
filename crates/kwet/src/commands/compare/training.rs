//! Training every variant's models with one recipe and one budget.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use kwet_core::{AnyGame, PlayerConfig, PlayerSpec};
use kwet_game::hash_words;
use kwet_model::Model;
use kwet_study::{StudyFolder, Variant, variant_letter};
use kwet_train::{Event, Job, Overrides, Parent};
use serde_json::{Value, json};

use super::args::Args;
use crate::commands::flags::set_if_given;
use crate::commands::models::load_model;
use crate::commands::study::arranging;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::note;
use crate::progress::Progress;

const MINUTES: f64 = 6.0;
/// The budget of the player who is timed for the cost.
const TIMED_NODES: u64 = 400;

pub struct Training<'a> {
    args: &'a Args,
    context: &'a Context<'a>,
    overrides: Overrides,
    init: Option<Model>,
    models: usize,
    /// For each model, unless the budget is in generations.
    minutes: Option<f64>,
}

impl<'a> Training<'a> {
    /// Every variant starts from the one model that `--init` means under the first's rules.
    pub fn new(args: &'a Args, games: &[AnyGame], context: &'a Context<'a>) -> Outcome<Self> {
        let mut overrides = Overrides::default();
        // Matches after each generation would only spend the budget.
        overrides.set("evaluation.games=0")?;
        args.set.iter().try_for_each(|assignment| overrides.set(assignment))?;
        set_if_given(&mut overrides, "generations", args.generations)?;
        set_if_given(&mut Overrides::default(), "minutes", args.minutes)?;
        let models = games.len() * usize::from(args.seeds);
        Ok(Training {
            args,
            context,
            overrides,
            init: args.init.as_deref().map(|path| load_model(path, games[0].rules(), context)).transpose()?,
            models,
            minutes: args.generations.is_none().then(|| args.minutes.unwrap_or(MINUTES) / models as f64),
        })
    }

    pub fn settings(&self) -> Value {
        let Args { seeds, generations, set, .. } = self.args;
        let init = self.init.as_ref().map(Model::checksum);
        json!({ "seeds": seeds, "minutes_each": self.minutes, "generations": generations, "set": set, "init": init })
    }

    pub fn is_residual(&self) -> bool {
        let inherited = || self.init.as_ref().is_some_and(|model| model.shape().is_residual());
        self.overrides.whole("network.blocks").map_or_else(inherited, |blocks| blocks > 0)
    }

    /// A player who is about as quick as the trained ones will be.
    pub fn stand_in(&self, game: &AnyGame) -> Outcome<Option<PlayerConfig>> {
        let model = self.init.clone().or_else(|| PlayerConfig::builtin_model(game.rules()).ok());
        Ok(model.map(|model| PlayerConfig::of_model("each model", model, TIMED_NODES, game)).transpose()?)
    }

    fn budget(&self) -> String {
        match (self.minutes, self.args.generations.unwrap_or_default()) {
            (Some(minutes), _) => format!("{:.1} seconds", 60.0 * minutes),
            (None, 1) => "one generation".into(),
            (None, generations) => format!("{generations} generations"),
        }
    }

    pub fn cost(&self) -> String {
        format!("training {} models, for {} each", self.models, self.budget())
    }

    /// The model to start from, as a folder for sharing may name it.
    fn init_name(&self) -> Option<String> {
        let (path, model) = self.args.init.as_ref().zip(self.init.as_ref())?;
        Some(kwet_arena::model_file(path).map_or("builtin".into(), |_| PlayerSpec::model_name(path, model)))
    }

    pub fn origin(&self) -> String {
        let start = self.init_name().map_or("nothing".into(), |name| format!("the model {name}"));
        let models = match self.args.seeds {
            1 => "one model, trained".into(),
            seeds => format!("{seeds} models from different seeds, each trained"),
        };
        format!(
            "Each variant is played by {models} under its rules for {}, starting from {start}.",
            self.budget()
        )
    }

    /// The variants with their models, and any warnings for the report.
    pub fn run(
        &self,
        games: &[AnyGame],
        folder: &StudyFolder,
        stop: &AtomicBool,
    ) -> Outcome<(Vec<Variant>, Vec<String>)> {
        let mut variants =
            Vec::from_iter(games.iter().map(|game| Variant { game: game.clone(), players: Vec::new() }));
        let mut warnings = Vec::new();
        // Variants take turns, so that a machine that slows down does not handicap one of them.
        for seed in 1..=u64::from(self.args.seeds) {
            for (place, Variant { game, players }) in variants.iter_mut().enumerate() {
                let name = format!("runs/{}{seed}", variant_letter(place));
                let mut job = Job::new(folder.path().join(&name), self.overrides.clone());
                job.tables = self.context.registry.games().table_source().clone();
                job.init = self
                    .init_name()
                    .zip(self.init.clone())
                    .map(|(name, model)| Parent::new(name.as_ref(), model));
                job.overrides.set(&format!(
                    "seed={}",
                    hash_words(&[self.args.flags.play.seed(), place as u64, seed]) >> 1
                ))?;
                let load = || load_model(&job.folder, game.rules(), self.context);
                let trained: String = folder.recall_or(&format!("model of {name}"), || {
                    self.train(game, job.clone(), &name, folder, stop)?;
                    load().map(|model| model.checksum())
                })?;
                let model = load().or_else(|_| {
                    // Opening a run, with no budget, writes its model again from its checkpoint.
                    let mut job = job.clone();
                    job.overrides.set("generations=0")?;
                    self.context.registry.typed(game.rules())?.train(&job, stop, &mut |event| {
                        if let Event::Warning(warning) = event {
                            note(format!("warning: {name}: {warning}"));
                        }
                    })?;
                    load()
                })?;
                if model.checksum() != trained {
                    let run = job.folder.display();
                    return Err(Failure::BadInput(format!("{run} has changed since this study trained it")));
                }
                if model.experience().rounds == 0 {
                    warnings.push(format!(
                        "{name} did not finish one round of training; give it a larger budget"
                    ));
                }
                players.push(arranging(
                    PlayerConfig::of_model(&name, model, 1, game)?,
                    self.args.setup.as_ref(),
                )?);
            }
        }
        Ok((variants, warnings))
    }

    /// The journal keeps the minutes behind the run's last checkpoint, so a resumed run gets only the rest.
    fn train(
        &self,
        game: &AnyGame,
        mut job: Job,
        name: &str,
        folder: &StudyFolder,
        stop: &AtomicBool,
    ) -> Outcome {
        let (key, began) = (format!("minutes of {name}"), Instant::now());
        let before: f64 = folder.recall(&key)?.unwrap_or_default();
        let spent = || before + began.elapsed().as_secs_f64() / 60.0;
        set_if_given(&mut job.overrides, "minutes", self.minutes.map(|minutes| (minutes - before).max(0.0)))?;

        let (mut progress, mut games_before, mut last_round, mut recorded) =
            (Progress::new("games"), 0, None, Ok(()));
        progress.line(format!("Training {name} under {}", game.rules()));
        let summary =
            self.context.registry.typed(game.rules())?.train(&job, stop, &mut |event| match event {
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
