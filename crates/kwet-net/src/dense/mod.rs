//! Both networks as dense tensors, on any of burn's backends.

mod arrangement;
mod batched;
mod convolution;
#[cfg(feature = "cuda")]
pub(crate) mod cuda;
mod embedding;
mod engine;
mod inputs;
mod network;
mod site;
#[cfg(feature = "wgpu")]
pub(crate) mod wgpu;

use kwet_model::{Shape, Weights};

pub use self::batched::Batched;
pub(crate) use self::convolution::GROUPS;
use self::convolution::Kernels;
use self::engine::DenseEngine;
pub(crate) use self::site::Site;
use crate::engine::{Engine, State};

/// A [`Site`] whose backend is not in its type.
pub(crate) trait AnySite: Send + Sync {
    fn engine(&self, shape: &Shape, state: State) -> Box<dyn Engine>;
    /// `sizes` are those that batches are padded to, smallest first.
    fn evaluator(&self, weights: &Weights, sizes: Vec<usize>) -> Batched;
}

impl<B: Kernels> AnySite for Site<B> {
    fn engine(&self, shape: &Shape, state: State) -> Box<dyn Engine> {
        Box::new(DenseEngine::new(self, shape, &state))
    }

    fn evaluator(&self, weights: &Weights, sizes: Vec<usize>) -> Batched {
        Batched::new(self, weights, sizes)
    }
}

#[cfg(test)]
mod tests;
