//! One step of AdamW (Loshchilov and Hutter, 2019), with clipping and weight averaging. The sparse network takes it
//! number by number, and the dense ones on whole tensors.

use std::ops::{Add, Div, Mul, Sub};

use burn::tensor::Tensor;
use burn::tensor::backend::Backend;

use crate::settings::{BETA_1, BETA_2, EPSILON};

/// Keeps unused weights' moments from decaying into slow subnormal numbers.
const TINY: f32 = 1e-25;

/// One number, or one for each weight.
pub(crate) trait Operand:
    Clone
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    fn root(self) -> Self;
    fn within(self, limits: [Self; 2]) -> Self;
}

impl Operand for f32 {
    #[inline(always)]
    fn root(self) -> f32 {
        self.sqrt()
    }

    #[inline(always)]
    fn within(self, [least, most]: [f32; 2]) -> f32 {
        self.clamp(least, most)
    }
}

impl<B: Backend> Operand for Tensor<B, 1> {
    fn root(self) -> Self {
        self.sqrt()
    }

    fn within(self, [least, most]: [Self; 2]) -> Self {
        self.max_pair(least).min_pair(most)
    }
}

/// A weight, with what the optimiser keeps for it.
#[derive(Clone)]
pub(crate) struct Parameter<N> {
    pub weight: N,
    pub average: N,
    /// The running means of the gradient, and of its square.
    pub mean: N,
    pub square: N,
}

/// How far one step moves a weight.
#[derive(Clone, Copy)]
pub(crate) struct Rates<N> {
    /// The learning rate, corrected for moments that began at zero.
    pub rate: N,
    /// The share of the weight that decay leaves.
    pub kept: N,
    pub limits: [N; 2],
    /// How far the average moves towards the new weight.
    pub averaging: f32,
}

impl<N: Operand> Parameter<N> {
    /// The parameter after the step, and its weight before clipping.
    #[inline(always)]
    pub fn step(self, gradient: N, rates: Rates<N>) -> (Self, N) {
        let mean = self.mean * BETA_1 + gradient.clone() * (1.0 - BETA_1) + TINY;
        let square = self.square * BETA_2 + gradient.clone() * (1.0 - BETA_2) * gradient + TINY;
        let moved = rates.kept * self.weight - rates.rate * mean.clone() / (square.clone().root() + EPSILON);
        let weight = moved.clone().within(rates.limits);
        let average = self.average.clone() + (weight.clone() - self.average) * rates.averaging;
        (Parameter { weight, average, mean, square }, moved)
    }
}
