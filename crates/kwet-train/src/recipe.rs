//! The default recipes, and which of them a new run gets.

use kwet_core::AnyGame;
use kwet_game::Game;
use kwet_model::{Model, Shape};
use kwet_net::{Device, Processor};

use crate::config::Config;
use crate::{Overrides, TrainError};

/// The blocks of a new run on a GPU.
const GPU_BLOCKS: u64 = 6;

/// How the recipe differs for a run that starts from a model. A beginner's rate and window would undo much of it.
const CARRIED_ON: &str = "
    replay = { window = 1_500_000, window_share = 0.5 }
    optimiser = { learning_rate = 0.0006, cooling_steps = 20_000 }";

/// The first steps mostly add noise, which an average that begins as the parent keeps out of play.
const ANCHORED: &str = "optimiser.least_averaging_steps = 1000";

/// For a parent that has learned the rules already, which a higher rate would weaken.
const REFINED: &str = "optimiser.learning_rate = 0.0002";

/// How a residual network's recipe differs from its game's. Its matches are short, since the CPU plays them.
const RESIDUAL: &str = "
    network.width = 64
    selfplay = { games_per_round = 32, simulations = 32 }
    replay = { window_share = 0.1, reuse = 2, batch = 64 }
    generation.rounds = 32
    evaluation = { games = 20, nodes = 4 }";

/// How that differs again on a GPU. Far more games are kept, to teach a sparse network with.
const GPU: &str = "
    selfplay.games_per_round = 512
    replay = { window = 2_000_000, batch = 2048 }
    storage.shard_megabytes = 4096";

/// And if the GPU plays too.
const IN_FLIGHT: &str = "selfplay.games_in_flight = 8192";

pub(crate) fn carried_on() -> Overrides {
    Overrides::from_toml(CARRIED_ON).expect("a built-in recipe is valid")
}

/// `auto` leaves a sparse network on the CPU, where its runs can be repeated to the bit.
pub(crate) fn open(device: Device, blocks: Option<u64>) -> Result<Processor, TrainError> {
    Ok(if device == Device::Auto && blocks == Some(0) { Processor::default() } else { device.open()? })
}

/// The network is that of `overrides`, or else of `init`, or else residual if there is a GPU and it `plays_here`.
pub(crate) fn new_run<G: Game>(
    game: &G,
    overrides: &Overrides,
    init: Option<&Model>,
    device: Device,
    plays_here: bool,
) -> Result<(Config, Processor), TrainError> {
    let start = init.map(Model::shape);
    let blocks = overrides.whole("network.blocks").or(start.map(|shape| shape.blocks as u64));
    let blocks = blocks.or((!plays_here).then_some(0));
    let processor = open(device, blocks)?;
    let blocks = blocks.unwrap_or(if processor.is_gpu() { GPU_BLOCKS } else { 0 });

    let mut config = Config::new(game.rules());
    let is_residual = blocks > 0;
    let on_gpu = is_residual && processor.is_gpu();
    let layers = [
        (CARRIED_ON, init.is_some()),
        (ANCHORED, init.is_some()),
        (REFINED, init.is_some_and(|model| AnyGame::of(game.clone()).is_learned_by(model))),
        (RESIDUAL, is_residual),
        (GPU, on_gpu),
        (IN_FLIGHT, on_gpu && plays_here),
    ];
    for (changes, _) in layers.iter().filter(|(_, fits)| *fits) {
        config = config.edited(&Overrides::from_toml(changes).expect("a built-in recipe is valid"));
    }
    config.network.blocks = blocks as usize;
    config.network.width = start.map_or(config.network.width, |shape| shape.width);
    let config = config.edited(overrides);
    let shape = config.shape::<G>()?;
    init.map_or(Ok(()), |model| starting_model::<G>(model, &shape).map(drop))?;
    Ok((config, processor))
}

/// `model` in the newest layout, unless a network of `shape` cannot start from it.
pub(crate) fn starting_model<G: Game>(model: &Model, shape: &Shape) -> Result<Model, TrainError> {
    let model = model
        .upgraded::<G>()
        .map_err(|problem| TrainError::Refused(format!("the model to start from: {problem}")))?;
    let start = model.shape();
    let problem = if start.is_residual() || shape.is_residual() {
        (start != shape).then(|| {
            format!("the model to start from is {start}, and cannot become {shape}. Its games can teach one, with --shards")
        })
    } else {
        let (asked, width) = (shape.width, start.width);
        (asked < width).then(|| {
            format!(
                "network.width is {asked}, but the model to start from has {width}, and can only be widened"
            )
        })
    };
    problem.map_or(Ok(model), |problem| Err(TrainError::Refused(problem)))
}
