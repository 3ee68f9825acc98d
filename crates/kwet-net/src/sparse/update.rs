//! The optimiser's step on a sparse network, in one pass over memory.
//!
//! burn's optimiser makes a dozen passes and a new tensor for each, which costs more than this network's
//! forward and backward passes together.

use kwet_game::vectorised;
use rayon::prelude::*;

use crate::adamw::{Parameter, Rates};
use crate::settings::Step;

const WEIGHTS_PER_TASK: usize = 1 << 14;

/// The same for every weight of one matrix.
#[derive(Clone, Copy)]
pub(crate) struct Update {
    pub step: Step,
    pub limit: f32,
}

impl Update {
    /// Returns whether all the weights are still finite.
    pub fn apply(self, gradient: &[f32], [weights, averages, means, squares]: [&mut [f32]; 4]) -> bool {
        let rate = self.step.unbiased_rate();
        let [weights, averages, means, squares] =
            [weights, averages, means, squares].map(|numbers| numbers.par_chunks_mut(WEIGHTS_PER_TASK));
        let tasks =
            (gradient.par_chunks(WEIGHTS_PER_TASK), weights, averages, means, squares).into_par_iter();
        let all_finite = tasks.map(|(gradient, weights, averages, means, squares)| {
            vectorised(
                #[inline(always)]
                || self.apply_to_chunk(rate, gradient, weights, averages, means, squares),
            )
        });
        all_finite.reduce(|| true, |a, b| a && b)
    }

    #[inline(always)]
    fn apply_to_chunk(
        self,
        rate: f32,
        gradient: &[f32],
        weights: &mut [f32],
        averages: &mut [f32],
        means: &mut [f32],
        squares: &mut [f32],
    ) -> bool {
        let (kept, count) = (1.0 - self.step.rate * self.step.decay, gradient.len());
        let rates = Rates { rate, kept, limits: [-self.limit, self.limit], averaging: self.step.averaging };
        let (weights, averages, means, squares) =
            (&mut weights[..count], &mut averages[..count], &mut means[..count], &mut squares[..count]);
        let mut is_finite = true;
        for (index, &gradient) in gradient.iter().enumerate() {
            let before = Parameter {
                weight: weights[index],
                average: averages[index],
                mean: means[index],
                square: squares[index],
            };
            let (Parameter { weight, average, mean, square }, moved) = before.step(gradient, rates);
            (weights[index], averages[index], means[index], squares[index]) = (weight, average, mean, square);
            is_finite &= moved.abs() < f32::INFINITY;
        }
        is_finite
    }
}

#[cfg(test)]
mod tests {
    use burn::backend::Flex;
    use burn::optim::{AdamWConfig, SimpleOptimizer};
    use burn::tensor::Tensor;

    use super::*;
    use crate::settings::{BETA_1, BETA_2, EPSILON};

    #[test]
    fn it_takes_the_same_steps_as_burns_adamw() {
        let config = AdamWConfig::new().with_beta_1(BETA_1).with_beta_2(BETA_2).with_epsilon(EPSILON);
        let theirs = config.with_weight_decay(0.05).build();
        let tensor = |numbers: [f32; 3]| Tensor::<Flex, 1>::from_floats(numbers, &Default::default());
        let mut ours = [[0.5, -1.0, 0.0], [0.0; 3], [0.0; 3], [0.0; 3]];
        let (mut weights, mut state) = (tensor(ours[0]), None);
        for step in 1..40 {
            let gradient = [(step as f32).sin(), 0.01, -(step as f32)];
            (weights, state) = theirs.step(0.01, weights, tensor(gradient), state);
            let step = Step { number: step, rate: 0.01, decay: 0.05, averaging: 1.0, value_weight: 1.0 };
            let update = Update { step, limit: 9.0 };
            assert!(update.apply(&gradient, ours.each_mut().map(|numbers| &mut numbers[..])));
        }
        let weights = weights.into_data().to_vec::<f32>().unwrap();
        assert!(weights.iter().zip(ours[1]).all(|(a, b)| (a - b).abs() < 1e-4), "{weights:?} {ours:?}");
    }
}
