//! Speed, measured on the real loop.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use kwet_game::Game;
use kwet_model::{Model, Network};
use serde::Serialize;

use crate::config::Config;
use crate::learner::{Learner, Round};
use crate::{Activity, Edits, TrainError};

/// What [`bench`] measured.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Bench {
    /// The rates.
    #[serde(flatten)]
    pub activity: Activity,
    /// The evaluator's kernel.
    pub kernel: &'static str,
    /// The network's hidden units.
    pub width: usize,
}

/// Runs rounds of the default recipe on the current rayon pool for about `time`, and saves nothing.
/// It starts from `model`.
///
/// # Errors
/// If the model is not of this game.
pub fn bench<G: Game>(
    game: &G,
    model: &Model,
    edits: &Edits,
    time: Duration,
    stop: &AtomicBool,
) -> Result<Bench, TrainError> {
    model.learned::<G>().map_err(TrainError::Refused)?;
    let config = Config::new(game.rules()).edited(edits);
    let weights = model.weights();
    let mut learner = Learner::starting_from(game, config, &weights);
    let started = Instant::now();
    while learner.round(false, stop, |_| Ok(()))? == Round::Done && started.elapsed() < time {}
    let kernel = Network::new(&learner.model()).kernel();
    Ok(Bench { activity: learner.tally.activity(), kernel, width: weights.shape().width })
}
