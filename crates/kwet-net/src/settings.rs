//! The optimiser's settings, and what they come to for each step and each part of a network.

use kwet_model::{Part, Shape};
use serde::{Deserialize, Serialize};

pub(crate) const BETA_1: f32 = 0.9;
pub(crate) const BETA_2: f32 = 0.99;
pub(crate) const EPSILON: f32 = 1e-8;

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
    /// But they are never over fewer than this. The weights that the run began with fill any that it has not taken.
    pub least_averaging_steps: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            learning_rate: 0.002,
            cooling_steps: 2000,
            weight_decay: 0.05,
            value_weight: 8.0,
            averaging_steps: 2000,
            least_averaging_steps: 1,
        }
    }
}

/// The settings of one step.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// From 1.
    pub number: u64,
    pub rate: f32,
    pub decay: f32,
    /// How far the average moves towards the new weight.
    pub averaging: f32,
    pub value_weight: f32,
}

impl Step {
    pub fn new(number: u64, shape: &Shape, settings: &Settings) -> Step {
        // A warm-up keeps Adam's first, full-sized steps from undoing a model that a run starts from, and from
        // killing the units of a deep one.
        let warmth = (number as f32 / if shape.is_residual() { 100.0 } else { 20.0 }).min(1.0);
        let cooling = (1.0 + number as f32 / settings.cooling_steps as f32).sqrt();
        let averaged = (number / 20).max(settings.least_averaging_steps).min(settings.averaging_steps);
        Step {
            number,
            rate: warmth * settings.learning_rate / cooling,
            decay: settings.weight_decay,
            averaging: 1.0 / averaged.max(1) as f32,
            value_weight: settings.value_weight,
        }
    }

    /// The rate, corrected for moments that began at zero.
    pub fn unbiased_rate(&self) -> f32 {
        let warmed = |beta: f32| 1.0 - beta.powi(self.number.min(10_000) as i32);
        self.rate * warmed(BETA_2).sqrt() / warmed(BETA_1)
    }
}

/// What a part's rate is multiplied by.
pub(crate) fn pace(shape: &Shape, part: Part) -> f32 {
    match part {
        // An action's kind has one weight with which to move its logit by several units, where a row has many.
        Part::PlayKinds | Part::SetupKinds => 8.0,
        // A step moves a channel by the sum over all its inputs, so wider layers take smaller ones.
        Part::Filters | Part::Pooling | Part::Summary => 32.0 / shape.width as f32,
        _ => 1.0,
    }
}

pub(crate) fn decays(part: Part) -> bool {
    !matches!(part, Part::InputBias | Part::Skip | Part::ValueBias | Part::PlayKinds | Part::SetupKinds)
}
