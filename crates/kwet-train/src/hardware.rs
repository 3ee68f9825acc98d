//! Checks a GPU before any work depends on it.

use std::sync::atomic::{AtomicBool, Ordering};

use kwet_game::{Examples, Game, Position, Value, seeded_rng, softmax};
use kwet_model::Shape;
use kwet_net::Processor;
use rand::RngExt;
use serde::Serialize;

use crate::TrainError;
use crate::alarm::abandonable;

/// How a GPU compared with the CPU on a random network. Errors are shares of the size of the right answers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GpuCheck {
    /// The card, and the device that reaches it.
    pub name: String,
    /// The largest error in the values or logits of a batch.
    pub output_error: f32,
    /// The largest error in the gradient of a matrix.
    pub gradient_error: f32,
}

/// Positions of random games, with random targets.
fn examples<G: Game>(game: &G) -> Examples {
    let (mut examples, mut position, rng) =
        (Examples::default(), Position::new(game), &mut seeded_rng(0, &[]));
    while examples.batch.len() < 32 {
        let Some(action) = position.random_action(rng).filter(|_| position.ending().is_none()) else {
            position = Position::new(game);
            continue;
        };
        if rng.random_ratio(1, 3) {
            let mut actions = Vec::new();
            game.search_actions(position.state(), &mut actions);
            let mut policy: Vec<f32> = actions.iter().map(|_| rng.random_range(0.0..4.0)).collect();
            softmax(&mut policy);
            examples.batch.push(game, position.state(), &actions);
            examples.policy.extend(policy);
            examples.values.push(Value { lead: rng.random_range(-0.7..0.7), draw: 0.2 });
        }
        position.apply(action);
    }
    examples
}

/// `None` for the CPU. The sizes are those of the batches of self-play and of training.
pub(crate) fn check<G: Game>(
    game: &G,
    processor: &Processor,
    shape: &Shape,
    [lane, batch]: [usize; 2],
    stop: &AtomicBool,
) -> Result<Option<GpuCheck>, TrainError> {
    if !processor.is_gpu() {
        return Ok(None);
    }
    // Compiling the kernels can take a minute.
    let (gpu, shape, examples) = (processor.clone(), shape.clone(), examples(game));
    let errors =
        abandonable(move || gpu.check(&shape, &examples, lane, batch), || stop.load(Ordering::Relaxed));
    let [output_error, gradient_error] = errors.ok_or(TrainError::Interrupted)??;
    Ok(Some(GpuCheck { name: processor.to_string(), output_error, gradient_error }))
}
