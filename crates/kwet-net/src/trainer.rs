//! A network in training, with its optimiser.

use kwet_game::Examples;
use kwet_model::{Part, Shape, Weights};
use serde::{Deserialize, Serialize};

use crate::adamw::Update;
use crate::extension::{Matrix, Numbers};
use crate::network::{Losses, forward, loss};

/// An action's kind has one weight with which to move its logit by several units, where a row has many.
const KIND_RATE: f32 = 8.0;

/// How steps are taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// AdamW's rate at the start.
    pub learning_rate: f32,
    /// The rate is divided by `sqrt(1 + step / cooling_steps)`. This needs no budget, so a run can be
    /// stopped or lengthened at any time.
    pub cooling_steps: u64,
    /// AdamW's decay. Biases and the skip weights have none.
    pub weight_decay: f32,
    /// The weight of the value's loss beside the policy's.
    pub value_weight: f32,
    /// The weights that play are an average over about this many steps, or a twentieth of all if fewer.
    pub averaging_steps: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            learning_rate: 0.002,
            cooling_steps: 2000,
            weight_decay: 0.05,
            value_weight: 8.0,
            averaging_steps: 2000,
        }
    }
}

/// Training has diverged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the loss or a weight is not finite at training step {step}")]
#[non_exhaustive]
pub struct NotFinite {
    /// From 1.
    pub step: u64,
}

/// All that a [`Trainer`] is, as plain data to save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    shape: Shape,
    steps: u64,
    weights: Vec<Vec<f32>>,
    averages: Vec<Vec<f32>>,
    means: Vec<Vec<f32>>,
    squares: Vec<Vec<f32>>,
}

/// Trains one network. Its results do not depend on the number of threads in rayon's pool.
pub struct Trainer {
    shape: Shape,
    steps: u64,
    weights: Vec<Numbers>,
    averages: Vec<Vec<f32>>,
    means: Vec<Vec<f32>>,
    squares: Vec<Vec<f32>>,
}

impl Trainer {
    /// Starts from `weights`, with a fresh optimiser.
    pub fn new(weights: &Weights) -> Trainer {
        let parts: Vec<_> = Part::ALL.iter().map(|&part| weights[part].to_vec()).collect();
        let zeros: Vec<_> = parts.iter().map(|part| vec![0.0; part.len()]).collect();
        let (shape, averages, means) = (weights.shape().clone(), parts.clone(), zeros.clone());
        Trainer::restore(Snapshot { shape, steps: 0, weights: parts, averages, means, squares: zeros })
            .expect("weights fit their shape")
    }

    /// Goes on from a snapshot; `None` if its numbers do not fit its shape.
    pub fn restore(
        Snapshot { shape, steps, weights, averages, means, squares }: Snapshot,
    ) -> Option<Trainer> {
        [&weights, &averages, &means, &squares].iter().all(|parts| shape.fits(parts)).then(|| {
            let weights =
                Part::ALL.iter().zip(weights).map(|(&part, numbers)| Numbers::new(numbers, shape.of(part)));
            Trainer { weights: weights.collect(), shape, steps, averages, means, squares }
        })
    }

    /// Its state, to restore later.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            shape: self.shape.clone(),
            steps: self.steps,
            weights: self.weights.iter().map(|part| part.get().to_vec()).collect(),
            averages: self.averages.clone(),
            means: self.means.clone(),
            squares: self.squares.clone(),
        }
    }

    /// The network's layout and width.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The weights to play with.
    pub fn averaged(&self) -> Weights {
        Weights::new(self.shape.clone(), self.averages.clone()).expect("averages fit their shape")
    }

    /// The losses on `examples`, which must not be empty, without learning from them.
    pub fn losses(&self, examples: &Examples) -> Losses {
        let parts: Vec<_> = self.weights.iter().map(Numbers::matrix).collect();
        loss(forward(&parts, &examples.batch), examples, 1.0).1
    }

    /// Learns from `examples`, which must not be empty, and returns their losses before the step.
    ///
    /// # Errors
    /// If the loss or a new weight is not finite. The trainer should then be dropped.
    pub fn step(&mut self, examples: &Examples, settings: &Settings) -> Result<Losses, NotFinite> {
        let step = self.steps + 1;
        let parts: Vec<Matrix> = self.weights.iter().map(|part| part.matrix().require_grad()).collect();
        let (total, losses) = loss(forward(&parts, &examples.batch), examples, settings.value_weight);
        if !Numbers::of(&total).get()[0].is_finite() {
            return Err(NotFinite { step });
        }
        let mut found = total.backward();
        let gradients: Vec<_> =
            parts.iter().map(|part| part.grad_remove(&mut found).map(Numbers::of_plain)).collect();
        // With the graph gone, the weights are changed in place and not copied.
        drop((parts, total, found));

        // A short warm-up keeps Adam's first, full-sized steps from undoing a model that a run starts from.
        let warmth = (step as f32 / 20.0).min(1.0);
        let rate =
            warmth * settings.learning_rate / (1.0 + step as f32 / settings.cooling_steps as f32).sqrt();
        let averaging = 1.0 / (step / 20).clamp(1, settings.averaging_steps.max(1)) as f32;
        for (index, (&part, gradient)) in Part::ALL.iter().zip(gradients).enumerate() {
            let Some(gradient) = gradient else { continue };
            let decays = matches!(part, Part::Input | Part::Value | Part::PlayRows | Part::SetupRows);
            let decay = if decays { settings.weight_decay } else { 0.0 };
            let rate =
                if matches!(part, Part::PlayKinds | Part::SetupKinds) { KIND_RATE * rate } else { rate };
            let weights = self.weights[index].get_mut();
            let state =
                [weights, &mut self.averages[index], &mut self.means[index], &mut self.squares[index]];
            if !(Update { step, rate, decay, limit: part.limit(), averaging }).apply(gradient.get(), state) {
                return Err(NotFinite { step });
            }
        }
        self.steps = step;
        Ok(losses)
    }
}
