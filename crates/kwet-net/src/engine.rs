//! What every way of computing a network has to offer, and the state that they share.

use kwet_game::Examples;
use serde::{Deserialize, Serialize};

use crate::settings::Step;

/// Mean cross-entropies, in nats. A head that no position used has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Losses {
    /// Of win, draw and loss.
    pub value: f32,
    /// Of moves.
    pub policy: Option<f32>,
    /// Of drops.
    pub setup: Option<f32>,
}

/// Training has diverged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the loss or a weight is not finite at training step {step}")]
#[non_exhaustive]
pub struct NotFinite {
    /// From 1.
    pub step: u64,
}

/// A number for each weight, in the order of [`kwet_model::Part::ALL`].
pub(crate) type Parts = Vec<Vec<f32>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    pub weights: Parts,
    pub averages: Parts,
    /// Adam's running means of the gradients, and of their squares.
    pub means: Parts,
    pub squares: Parts,
}

/// Holds a [`State`] in the form that one way of computing wants.
pub(crate) trait Engine: Send {
    fn state(&self) -> State;
    fn averages(&self) -> Parts;
    fn losses(&self, examples: &Examples) -> Losses;
    fn step(&mut self, examples: &Examples, step: Step) -> Result<(), NotFinite>;
    fn settle(&mut self) -> Result<(), NotFinite> {
        Ok(())
    }
}
