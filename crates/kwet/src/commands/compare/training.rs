//! Training every variant's models with one recipe and one budget.

use std::sync::atomic::AtomicBool;

use kwet_core::{AnyGame, PlayerConfig};
use kwet_game::hash_words;
use kwet_study::{StudyFolder, Variant, variant_letter};
use kwet_train::{Overrides, Parent};
use serde_json::{Value, json};

use super::args::Args;
use crate::commands::flags::set_if_given;
use crate::commands::study::{Trainee, arranging, new_job, parent};
use crate::context::Context;
use crate::failure::Outcome;

const MINUTES: f64 = 6.0;
/// The budget of the player who is timed for the cost.
const TIMED_NODES: u64 = 400;

pub struct Training<'a> {
    args: &'a Args,
    context: &'a Context<'a>,
    overrides: Overrides,
    init: Option<Parent>,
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
            init: args.init.as_deref().map(|path| parent(path, games[0].rules(), context)).transpose()?,
            models,
            minutes: args.generations.is_none().then(|| args.minutes.unwrap_or(MINUTES) / models as f64),
        })
    }

    pub fn settings(&self) -> Value {
        let Args { seeds, generations, set, .. } = self.args;
        let init = self.init.as_ref().map(|init| init.model().checksum());
        json!({ "seeds": seeds, "minutes_each": self.minutes, "generations": generations, "set": set, "init": init })
    }

    pub fn is_residual(&self) -> bool {
        let inherited = || self.init.as_ref().is_some_and(|init| init.model().shape().is_residual());
        self.overrides.whole("network.blocks").map_or_else(inherited, |blocks| blocks > 0)
    }

    /// A player who is about as quick as the trained ones will be.
    pub fn stand_in(&self, game: &AnyGame) -> Outcome<Option<PlayerConfig>> {
        let model = self
            .init
            .as_ref()
            .map(|init| init.model().clone())
            .or_else(|| PlayerConfig::builtin_model(game.rules()).ok());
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

    pub fn origin(&self) -> String {
        let start = self.init.as_ref().map_or("nothing".into(), |init| format!("the model {}", init.name()));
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
                let mut job = new_job(folder, &name, self.overrides.clone(), self.context);
                job.init = self.init.clone();
                job.overrides.set(&format!(
                    "seed={}",
                    hash_words(&[self.args.flags.play.seed(), place as u64, seed]) >> 1
                ))?;
                let trainee = Trainee { game, job, name: &name, minutes: self.minutes };
                let model = trainee.model(&format!("model of {name}"), folder, stop, self.context)?;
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
}
