//! Finds where a run left off, or starts a new one.

use kwet_game::Game;
use kwet_model::Model;
use kwet_net::{Processor, Snapshot};
use kwet_selfplay::{Shard, ShardSamples};
use kwet_store::{Fault, FileError};

use crate::checkpoint::{Checkpoint, Place};
use crate::config::saved::Recipe;
use crate::config::{Config, Init};
use crate::folder::{CHECKPOINTS, Folder, MODELS, SHARDS, survive};
use crate::learner::{Learner, first_weights};
use crate::{Job, Launcher, Parent, TrainError, parent, recipe};

/// How a call is to train.
pub(crate) struct Plan {
    /// The run's config, with the job's overrides.
    pub config: Config,
    pub processor: Processor,
    /// The model to start from, if the run has yet to begin.
    pub parent: Option<Model>,
    /// What it changes in the recipe unasked, in words.
    pub parent_note: Option<String>,
}

/// Changes nothing on disk.
pub(crate) fn plan<G: Game>(
    game: &G,
    folder: &Folder,
    saved: &Recipe,
    job: &Job,
) -> Result<Plan, TrainError> {
    let (rules, mut overrides) = (game.rules(), saved.overrides.clone().then(&job.overrides));
    let defaults = Config::new(rules);
    check_rules(game, folder, saved.overrides.rules().unwrap_or(&defaults.rules))?;
    if folder.has_begun() {
        let init = parent::confirm(folder, saved.init.clone(), &overrides, job.init.as_ref(), rules)?;
        let config = Config { init, ..defaults.edited(&overrides) };
        let processor = recipe::open(job.device, Some(config.network.blocks as u64))?;
        return Ok(Plan { config, processor, parent: None, parent_note: None });
    }
    let of_recipe = Parent::of_recipe(&overrides, rules);
    // What a recipe lists as the defaults of a start from nothing would undo much of a model.
    if job.init.is_some() && matches!(of_recipe, Ok(None)) {
        overrides = defaults.chosen(&overrides);
    }
    let parent = if job.init.is_some() { job.init.clone() } else { of_recipe? };
    let (init, parent) = parent.map_or((Init::default(), None), |parent| (parent.init, Some(parent.model)));
    let plays_here = job.launcher == Launcher::Local && job.shards.is_empty();
    let (config, processor) = recipe::new_run(game, &overrides, parent.as_ref(), job.device, plays_here)?;
    let unasked =
        config.changes_from(&defaults).into_iter().filter(|(key, _)| parent.is_some() && !overrides.has(key));
    let unasked = Vec::from_iter(unasked.map(|(key, [from, to])| format!("{key} from {from} to {to}")));
    let parent_note = (!unasked.is_empty())
        .then(|| format!("Starting from {} changes {}.", init.model, unasked.join(", ")));
    Ok(Plan { config: Config { init, ..config }, processor, parent, parent_note })
}

fn mismatch(folder: &Folder, difference: String) -> TrainError {
    TrainError::Refused(format!(
        "cannot resume {}: {difference}. Name another folder with --run",
        folder.0.display()
    ))
}

fn check_rules<G: Game>(game: &G, folder: &Folder, saved: &str) -> Result<(), TrainError> {
    let asked = game.rules();
    let Ok(saved_game) = G::named(saved) else {
        let preset = saved.split(':').next().unwrap_or_default();
        return Err(mismatch(folder, format!("it has the rules {preset}, not {asked}")));
    };
    let pairs = saved_game.rules().differences(asked).into_iter().zip(asked.differences(saved_game.rules()));
    let differences: Vec<_> =
        pairs.map(|((option, was), (_, now))| format!("{option}={was}, not {now}")).collect();
    if differences.is_empty() {
        Ok(())
    } else {
        Err(mismatch(folder, format!("it has {}", differences.join("; "))))
    }
}

/// The newest sound checkpoint, or failing that the newest sound model.
fn last_good(folder: &Folder, warn: &mut dyn FnMut(String)) -> Result<Option<Checkpoint>, FileError> {
    let latest = folder.latest();
    let latest = if latest.exists() { survive(Model::load(&latest), folder, warn)? } else { None };
    for rounds in folder.numbers(CHECKPOINTS).into_iter().rev() {
        if let Some(checkpoint) = survive(Checkpoint::load(&folder.file(CHECKPOINTS, rounds)), folder, warn)?
        {
            return Ok(Some(checkpoint));
        }
    }
    let (mut model, mut generations) = (latest, folder.numbers(MODELS));
    while let (None, Some(generation)) = (&model, generations.pop()) {
        model = survive(Model::load(&folder.file(MODELS, generation)), folder, warn)?;
    }
    Ok(model.map(|model| {
        let experience = model.experience();
        if experience.rounds > 0 {
            warn(format!(
                "no checkpoint is left, so training goes on from the model of generation {}",
                experience.generations
            ));
        }
        let place = Place { experience, ..Place::default() };
        Checkpoint { place, trainer: Snapshot::new(&model.weights()), player: model }
    }))
}

/// A learner that is where the run left off, and that place. `init` matters only if there is none.
pub(crate) fn learner<G: Game>(
    game: &G,
    folder: &Folder,
    config: Config,
    processor: &Processor,
    init: Option<&Model>,
    warn: &mut dyn FnMut(String),
) -> Result<(Learner<G>, Place), TrainError> {
    let Some(Checkpoint { place, trainer, player }) = last_good(folder, warn)? else {
        if init.is_none() && config.init != Init::default() {
            let lost = format!("none of its models is left, and it began from {}", config.init.model);
            return Err(mismatch(folder, lost));
        }
        let weights = first_weights::<G>(&config, init)?;
        return Ok((Learner::starting_from(game, config, &weights, processor), Place::default()));
    };
    check_rules(game, folder, player.rules())?;
    let player = player.upgraded::<G>().map_err(|problem| mismatch(folder, problem))?;
    let (shape, asked) = (player.shape(), &config.network);
    for (key, was, now) in [("blocks", shape.blocks, asked.blocks), ("width", shape.width, asked.width)] {
        if was != now {
            return Err(mismatch(folder, format!("it has network.{key}={was}, not {now}")));
        }
    }
    Ok((Learner::new(game, config, trainer.padded(shape), processor, player, place.experience), place))
}

/// Replays the shards that were in the window at `place`, until `is_stopped`.
pub(crate) fn refill_window<G: Game>(
    learner: &mut Learner<G>,
    folder: &Folder,
    place: Place,
    is_stopped: impl Fn() -> bool,
    warn: &mut dyn FnMut(String),
) -> Result<(), FileError> {
    let rounds = place.first_round..place.experience.rounds;
    for round in folder
        .numbers(SHARDS)
        .into_iter()
        .filter(|round| rounds.contains(round))
        .take_while(|_| !is_stopped())
    {
        let path = folder.file(SHARDS, round);
        let samples = Shard::load(&path).and_then(|shard| {
            let samples = match shard.round {
                found if found == round => ShardSamples::of(
                    &learner.game,
                    &shard,
                    &learner.config.targets,
                    learner.resources.tables.as_deref(),
                ),
                found => Err(format!("it holds round {found}")),
            };
            samples.map_err(|problem| Fault::Damaged(problem).at(&path))
        });
        survive(samples, folder, warn)?.into_iter().for_each(|samples| learner.window.push(samples));
    }
    Ok(())
}
