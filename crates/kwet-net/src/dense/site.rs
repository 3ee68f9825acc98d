//! A backend's device, and numbers on their way to it and back.

use burn::tensor::backend::BackendTypes;
use burn::tensor::{DType, Tensor, TensorData};

use super::convolution::Kernels;

/// Where tensors live.
#[derive(Clone)]
pub(crate) struct Site<B: BackendTypes> {
    pub device: B::Device,
    /// Of a residual network's channels. Weights in training, and the heads, are always single precision.
    pub precision: DType,
}

impl<B: Kernels> Site<B> {
    pub fn floats<const D: usize>(&self, numbers: Vec<f32>, shape: [usize; D]) -> Tensor<B, D> {
        Tensor::from_data(TensorData::new(numbers, shape), (&self.device, DType::F32))
    }
}

pub(super) fn numbers(data: TensorData) -> Vec<f32> {
    data.convert::<f32>().to_vec().expect("the data is of floats")
}
