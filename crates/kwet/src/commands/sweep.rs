//! `kwet sweep`

mod args;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kwet_core::{AnyGame, Limits, PlayerConfig};
use kwet_game::hash_bytes;
use kwet_study::sweep::{Setting, Trained};
use kwet_study::{StudyFolder, counted};
use kwet_train::{Overrides, Parent, RunFiles};
use serde_json::json;

pub use self::args::Args;
use super::flags::set_if_given;
use super::study::{Defaults, Plan, Trainee, Work, new_job, parent, print, provenance, recipe_of, session};
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::note;

const MINUTES: f64 = 1.0;

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    args.play.in_pool(|| sweep(&game, args, context))
}

fn sweep(game: &AnyGame, args: &Args, context: &Context<'_>) -> Outcome {
    let (stop, settings) = (interrupt::flag(context)?, args.settings()?);
    let mut common = Overrides::default();
    // Matches after each generation would only spend the budget.
    common.set("evaluation.games=0")?;
    let common = args::with(common, &args.set)?;
    set_if_given(&mut Overrides::default(), "minutes", args.minutes)?;
    let start = args.init.as_ref().or(args.fork.as_ref());
    let start = start.map(|path| parent(path, game.rules(), context)).transpose()?;
    let pinned = json!({
        "study": "sweep",
        "rules": game.rules().resolved(),
        "seed": args.play.seed(),
        "set": recipe_of(&args.set, args.launcher)?,
        "budget": if args.generations.is_some() { "generations" } else { "minutes" },
        (if args.fork.is_some() { "fork" } else { "init" }): start.as_ref().map(|start| start.model().checksum()),
    });
    let mut inputs = context.inputs();
    args.init.iter().chain(&args.fork).for_each(|model| inputs.add_model(model));
    let name = format!("sweep-{}", game.rules().book().game);
    let folder = Plan::new(args.out.as_deref(), &name, None, pinned, Defaults::UNNAMED).open(&inputs)?;

    // A sweep never shrinks below what it has finished.
    let at_least =
        |key: &str, asked: f64| folder.recall::<f64>(key).map(|before| before.unwrap_or(0.0).max(asked));
    let budget = at_least("budget", args.generations.map(f64::from).or(args.minutes).unwrap_or(MINUTES))?;
    let seeds = at_least("seeds", args.seeds.into())? as usize;
    let games = at_least("games", args.games.next_multiple_of(2).into())? as u32;
    let training = Training { game, args, start, budget, folder: &folder, stop: &stop, context };
    let models = (settings.len() * seeds) as u64;
    let verb = if folder.is_resumed() { "Part of that may be done already, in" } else { "Writing to" };
    note(format!(
        "Cost: training {} models for {} each, and then {}.",
        models + 1,
        training.budget(),
        counted(models * u64::from(games), "game")
    ));
    note(format!("{verb} {}. Ctrl-C saves and stops.", folder.path().display()));

    let mut trained =
        Vec::from_iter(settings.iter().map(|set| Setting { set: set.join(" "), models: Vec::new() }));
    // Settings take turns, so that a machine that slows down does not handicap one of them.
    for seed in 1..=seeds {
        for (place, set) in settings.iter().enumerate() {
            let copy = settings[..place].iter().filter(|earlier| *earlier == set).count();
            let model = training
                .model(&run_name(&trained[place].set, copy, seed), args::with(common.clone(), set)?)?;
            trained[place].models.push(model);
            folder.record("budget", &budget)?;
        }
        folder.record("seeds", &at_least("seeds", seed as f64)?)?;
    }
    let reference = training.model("runs/reference", common)?.player;
    let session = session(
        &folder,
        provenance(args.play.seed(), Vec::new(), context),
        &stop,
        Work::Games(models * u64::from(games)),
    );
    let findings = kwet_study::sweep::run(&trained, &reference, games, &training.origin(seeds), session)?;
    folder.record("games", &f64::from(games))?;
    print(findings, context)
}

/// It does not depend on the other settings, so that more can be added. `copy` counts the same ones before it.
fn run_name(set: &str, copy: usize, seed: usize) -> String {
    let start =
        set.chars().take(60).map(|c| if c.is_ascii_alphanumeric() || c == '.' || c == '_' { c } else { '-' });
    let checksum = hash_bytes(format!("{set} {copy}").as_bytes()) >> 32;
    format!("runs/{}-{checksum:08x}-seed-{seed}", String::from_iter(start))
}

struct Training<'a> {
    game: &'a AnyGame,
    args: &'a Args,
    /// The model of `--init` or `--fork`.
    start: Option<Parent>,
    /// In generations if those were asked for, and otherwise in minutes.
    budget: f64,
    folder: &'a StudyFolder,
    stop: &'a AtomicBool,
    context: &'a Context<'a>,
}

impl Training<'_> {
    fn budget(&self) -> String {
        match self.args.generations {
            Some(_) => counted(self.budget as u64, "generation"),
            None => format!("{:.1} seconds", 60.0 * self.budget),
        }
    }

    fn origin(&self, seeds: usize) -> String {
        let way = if self.args.fork.is_some() { "a fork of" } else { "the weights of" };
        let start = self.start.as_ref().map_or("nothing".into(), |start| format!("{way} {}", start.name()));
        format!(
            "Each setting has {}, trained for {} from {start}.",
            counted(seeds as u64, "model"),
            self.budget()
        )
    }

    fn model(&self, name: &str, mut overrides: Overrides) -> Outcome<Trained> {
        let args = self.args;
        let forked = self.start.as_ref().filter(|_| args.fork.is_some());
        let inherited = forked.map_or(0, |parent| parent.model().experience().generations);
        set_if_given(
            &mut overrides,
            "generations",
            args.generations.map(|_| inherited + self.budget as u64),
        )?;
        overrides
            .set(&format!("seed={}", hash_bytes(format!("{} {name}", args.play.seed()).as_bytes()) >> 1))?;
        let mut job = new_job(self.folder, name, overrides, self.context);
        (job.init, job.fork, job.launcher) =
            (self.start.clone().filter(|_| args.fork.is_none()), args.fork.clone(), args.launcher);
        let trainee = Trainee {
            game: self.game,
            job,
            name,
            minutes: args.generations.is_none().then_some(self.budget),
        };
        let model = trainee.model(
            &format!("model after {} of {name}", self.budget),
            self.folder,
            self.stop,
            self.context,
        )?;
        if model.experience().rounds == forked.map_or(0, |parent| parent.model().experience().rounds) {
            return Err(Failure::bad_input(format!(
                "{name} did not finish one round of training; give more --minutes"
            )));
        }
        let generations = model.experience().generations - inherited;
        if args.generations.is_some() && generations > self.budget as u64 {
            return Err(Failure::bad_input(format!(
                "{name} has trained for {generations} generations already; give at least that"
            )));
        }

        let cpu_seconds = |run| {
            RunFiles::of(run).and_then(|run| run.lineage().ok()).map_or(0.0, |lineage| lineage.cpu_seconds())
        };
        let cpu_seconds = cpu_seconds(&trainee.job.folder) - args.fork.as_deref().map_or(0.0, cpu_seconds);
        let by_time = |ms: u32| Limits { time: Some(Duration::from_millis(ms.into())), ..Limits::default() };
        let player = PlayerConfig::of_model(name, model, args.nodes.into(), self.game)?;
        Ok(Trained {
            player: player.clone().with_limits(args.ms.map_or(player.limits(), by_time)),
            cpu_seconds,
        })
    }
}
