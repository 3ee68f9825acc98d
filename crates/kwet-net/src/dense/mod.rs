//! Both networks as dense tensors, on any of burn's backends.

mod arrangement;
mod batched;
mod convolution;
#[cfg(feature = "cuda")]
pub(crate) mod cuda;
mod engine;
mod inputs;
mod network;
#[cfg(feature = "wgpu")]
pub(crate) mod wgpu;

use burn::tensor::backend::BackendTypes;
use burn::tensor::{DType, Tensor, TensorData};
use kwet_model::{Shape, Weights};

pub use self::batched::Batched;
use self::convolution::Kernels;
use self::engine::DenseEngine;
use crate::trainer::{Engine, State};

/// A batch is padded to a multiple of this. Sums over a batch are split this many ways, since a GPU would
/// otherwise give each to one thread.
pub(crate) const GROUPS: usize = 32;

/// A [`Site`] whose backend is not in its type.
pub(crate) trait AnySite: Send + Sync {
    fn engine(&self, shape: &Shape, state: State) -> Box<dyn Engine>;
    /// `sizes` are those that batches are padded to, smallest first.
    fn evaluator(&self, weights: &Weights, sizes: Vec<usize>) -> Batched;
}

/// Where tensors live.
#[derive(Clone)]
pub(crate) struct Site<B: BackendTypes> {
    pub device: B::Device,
    /// Of a residual network's channels. Weights in training, and the heads, are always single precision.
    pub precision: DType,
}

impl<B: Kernels> Site<B> {
    fn floats<const D: usize>(&self, numbers: Vec<f32>, shape: [usize; D]) -> Tensor<B, D> {
        Tensor::from_data(TensorData::new(numbers, shape), (&self.device, DType::F32))
    }
}

impl<B: Kernels> AnySite for Site<B> {
    fn engine(&self, shape: &Shape, state: State) -> Box<dyn Engine> {
        Box::new(DenseEngine::new(self, shape, &state))
    }

    fn evaluator(&self, weights: &Weights, sizes: Vec<usize>) -> Batched {
        Batched::new(self, weights, sizes)
    }
}

fn numbers(data: TensorData) -> Vec<f32> {
    data.convert::<f32>().to_vec().expect("the data is of floats")
}

#[cfg(test)]
mod tests;
