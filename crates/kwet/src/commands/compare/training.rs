//! Training every variant's models with one recipe and one budget.

use std::sync::atomic::AtomicBool;

use kwet_core::{AnyGame, PlayerConfig};
use kwet_game::hash_words;
use kwet_study::{StudyFolder, Variant, counted, streams, variant_letter};
use kwet_train::{Overrides, Parent};
use serde_json::{Value, json};

use super::args::Args;
use crate::commands::adaptation::{Builtin, UNANCHORED};
use crate::commands::flags::set_if_given;
use crate::commands::study::{Trainee, arranging, halfway, new_job, parent, recipe_of};
use crate::context::Context;
use crate::failure::Outcome;

/// The seeds, and the minutes in all, of models that start from nothing.
const FROM_NOTHING: (u16, f64) = (3, 6.0);
/// The seeds, and the generations of each, of models that start from another.
const FROM_A_MODEL: (u16, u32) = (8, 4);
/// The rate of every run from a model, in a study that kwet 0.1 began.
const RELEASED_RATE: &str = "optimiser.learning_rate=0.0006";
/// The budget of the player who is timed for the cost.
const TIMED_NODES: u64 = 400;

enum Start {
    Nothing,
    Model(Box<Parent>),
    /// Under each variant's own rules.
    /// With the checksums of the shipped models, which change between releases.
    Builtin(Vec<String>),
}

pub struct Training<'a> {
    args: &'a Args,
    context: &'a Context<'a>,
    is_released: bool,
    start: Start,
    seeds: u16,
    models: usize,
    /// For each model; the budget is in one or the other.
    minutes: Option<f64>,
    generations: Option<u32>,
}

impl<'a> Training<'a> {
    /// In a study that kwet 0.1 began, every variant starts from the model that `--init` means under the first one's rules.
    pub fn new(
        args: &'a Args,
        games: &[AnyGame],
        is_released: bool,
        context: &'a Context<'a>,
    ) -> Outcome<Self> {
        let mut asked = Overrides::default();
        args.set.iter().try_for_each(|assignment| asked.set(assignment))?;
        set_if_given(&mut asked, "minutes", args.minutes)?;
        let has_own_network =
            ["network.width", "network.blocks"].iter().any(|key| asked.whole(key).is_some());
        let shipped = || {
            let models = games.iter().filter_map(|game| PlayerConfig::builtin_model(game.rules()).ok());
            Vec::from_iter(models.map(|model| model.checksum()))
        };
        let start = match &args.init {
            Some(path) if is_released || kwet_arena::model_file(path).is_some() => {
                Start::Model(parent(path, games[0].rules(), context)?.into())
            }
            Some(_) => Start::Builtin(shipped()),
            None if is_released || args.from_nothing || has_own_network => Start::Nothing,
            None => Some(shipped()).filter(|all| !all.is_empty()).map_or(Start::Nothing, Start::Builtin),
        };
        let is_from_a_model = !is_released && !matches!(start, Start::Nothing);
        let seeds = args.seeds.unwrap_or(if is_from_a_model { FROM_A_MODEL.0 } else { FROM_NOTHING.0 });
        let generations =
            args.generations.or((is_from_a_model && args.minutes.is_none()).then_some(FROM_A_MODEL.1));
        let models = games.len() * usize::from(seeds);
        let minutes = generations.is_none().then(|| args.minutes.unwrap_or(FROM_NOTHING.1) / models as f64);
        Ok(Training { args, context, is_released, start, seeds, models, minutes, generations })
    }

    /// Adds what the models depend on to a study's settings.
    pub fn pin(&self, settings: &mut Value) -> Outcome {
        let init = match &self.start {
            Start::Nothing => None,
            Start::Model(init) => Some(init.model().checksum()),
            Start::Builtin(checksums) => Some(format!("builtin {}", checksums.join(" "))),
        };
        settings["training"] = json!({ "set": recipe_of(&self.args.set, self.args.launcher)?, "init": init });
        let size = &mut settings[if self.is_released { "training" } else { "size" }];
        (size["seeds"], size["minutes_each"], size["generations"]) =
            (json!(self.seeds), json!(self.minutes), json!(self.generations));
        Ok(())
    }

    pub fn seeds(&self) -> usize {
        self.seeds.into()
    }

    fn overrides(&self) -> Outcome<Overrides> {
        let mut overrides = Overrides::default();
        // Matches after each generation would only spend the budget.
        overrides.set("evaluation.games=0")?;
        // Seeds stand for the luck of training, so they must be free to leave their common parent.
        overrides.set(UNANCHORED)?;
        if self.is_released && !matches!(self.start, Start::Nothing) {
            overrides.set(RELEASED_RATE)?;
        }
        self.args.set.iter().try_for_each(|assignment| overrides.set(assignment))?;
        set_if_given(&mut overrides, "generations", self.generations)?;
        Ok(overrides)
    }

    pub fn is_residual(&self) -> bool {
        let inherited = matches!(&self.start, Start::Model(init) if init.model().shape().is_residual());
        self.overrides()
            .ok()
            .and_then(|asked| asked.whole("network.blocks"))
            .map_or(inherited, |blocks| blocks > 0)
    }

    /// A player who is about as quick as the trained ones will be.
    pub fn stand_in(&self, game: &AnyGame) -> Outcome<Option<PlayerConfig>> {
        let model = match &self.start {
            Start::Model(init) => Some(init.model().clone()),
            _ => PlayerConfig::builtin_model(game.rules()).ok(),
        };
        let player = |model| {
            arranging(
                PlayerConfig::of_model("each model", model, TIMED_NODES, game)?,
                self.args.setup.as_ref(),
            )
        };
        model.map(player).transpose()
    }

    fn budget(&self) -> String {
        match self.minutes {
            Some(minutes) => format!("{:.1} seconds", 60.0 * minutes),
            None => counted(self.generations.unwrap_or_default().into(), "generation"),
        }
    }

    pub fn cost(&self) -> String {
        format!("training {}, for {} each", counted(self.models as u64, "model"), self.budget())
    }

    pub fn origin(&self) -> String {
        let start = match &self.start {
            Start::Nothing => "nothing".into(),
            Start::Model(init) => format!("the model {}", init.name()),
            Start::Builtin(_) => "kwet's best model for those rules".into(),
        };
        let models = match self.seeds {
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
        let mut variants = Vec::from_iter(games.iter().map(Variant::new));
        let builtin = |game| {
            matches!(self.start, Start::Builtin(_))
                .then(|| Builtin::of_study(game, folder, self.context))
                .transpose()
        };
        let builtins = games.iter().map(builtin).collect::<Outcome<Vec<_>>>()?;
        let (streams, mut warnings) = (streams(&variants, folder), Vec::new());
        // Variants take turns, so that a machine that slows down does not handicap one of them.
        for seed in 1..=u64::from(self.seeds) {
            for (place, (variant, builtin)) in variants.iter_mut().zip(&builtins).enumerate() {
                let (game, name) = (&games[place], format!("runs/{}{seed}", variant_letter(place)));
                let init = match &self.start {
                    Start::Model(init) => Some(Parent::clone(init)),
                    _ => {
                        builtin.as_ref().map(|builtin| Parent::new("builtin".as_ref(), builtin.model.clone()))
                    }
                };
                let mut job = new_job(folder, &name, self.overrides()?, self.context);
                (job.init, job.launcher) = (init, self.args.launcher);
                job.overrides.set(&format!(
                    "seed={}",
                    hash_words(&[self.args.flags.play.seed(), streams[place], seed]) >> 1
                ))?;
                let trainee = Trainee { game, job, name: &name, minutes: self.minutes };
                let key = if self.is_released {
                    format!("model of {name}")
                } else {
                    format!("model of {name} after {}", self.budget())
                };
                let model = trainee.model(&key, folder, stop, self.context)?;
                if model.experience().rounds == 0 {
                    warnings.push(format!(
                        "{name} did not finish one round of training; give it a larger budget"
                    ));
                }
                // The last half of all its practice may reach back into the adaptation.
                let adaptation = builtin.as_ref().filter(|builtin| {
                    builtin.model.checksum() != builtin.earlier.checksum()
                        && builtin.model.experience().games > model.experience().games
                });
                variant.earlier.push(
                    adaptation
                        .map(|builtin| builtin.earlier.clone())
                        .or_else(|| halfway(&trainee.job.folder, &model)),
                );
                variant.best_known = builtin
                    .as_ref()
                    .map(|builtin| builtin.model.clone())
                    .or_else(|| PlayerConfig::builtin_model(game.rules()).ok());
                variant.players.push(arranging(
                    PlayerConfig::of_model(&name, model, 1, game)?,
                    self.args.setup.as_ref(),
                )?);
            }
        }
        Ok((variants, warnings))
    }
}
