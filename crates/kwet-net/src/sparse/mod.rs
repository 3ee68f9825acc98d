//! Training a sparse network on the CPU.

mod extension;
mod lists;
mod network;
mod operations;
mod update;

use kwet_game::Examples;
use kwet_model::{Part, Shape};

use self::extension::{Matrix, Numbers};
use self::network::{forward, loss};
use self::update::Update;
use crate::engine::{Engine, Parts, State};
use crate::settings::{Step, decays, pace};
use crate::{Losses, NotFinite};

pub(crate) struct SparseEngine {
    shape: Shape,
    weights: Vec<Numbers>,
    averages: Parts,
    means: Parts,
    squares: Parts,
}

impl SparseEngine {
    pub fn new(shape: &Shape, State { weights, averages, means, squares }: State) -> SparseEngine {
        let weights =
            Part::ALL.iter().zip(weights).map(|(&part, numbers)| Numbers::new(numbers, shape.of(part)));
        SparseEngine { weights: weights.collect(), shape: shape.clone(), averages, means, squares }
    }
}

impl Engine for SparseEngine {
    fn state(&self) -> State {
        State {
            weights: self.weights.iter().map(|part| part.get().to_vec()).collect(),
            averages: self.averages(),
            means: self.means.clone(),
            squares: self.squares.clone(),
        }
    }

    fn averages(&self) -> Parts {
        self.averages.clone()
    }

    fn losses(&self, examples: &Examples) -> Losses {
        let parts: Vec<_> = self.weights.iter().map(Numbers::matrix).collect();
        loss(forward(&parts, &examples.batch), examples, 1.0).1
    }

    fn step(&mut self, examples: &Examples, step: Step) -> Result<(), NotFinite> {
        let parts: Vec<Matrix> = self.weights.iter().map(|part| part.matrix().require_grad()).collect();
        let (total, _) = loss(forward(&parts, &examples.batch), examples, step.value_weight);
        if !Numbers::of(&total).get()[0].is_finite() {
            return Err(NotFinite { step: step.number });
        }
        let mut found = total.backward();
        let gradients: Vec<_> =
            parts.iter().map(|part| part.grad_remove(&mut found).map(Numbers::of_plain)).collect();
        // With the graph gone, the weights are changed in place and not copied.
        drop((parts, total, found));

        for (index, (&part, gradient)) in Part::ALL.iter().zip(gradients).enumerate() {
            let Some(gradient) = gradient else { continue };
            let decay = if decays(part) { step.decay } else { 0.0 };
            let step = Step { rate: pace(&self.shape, part) * step.rate, decay, ..step };
            let weights = self.weights[index].get_mut();
            let state =
                [weights, &mut self.averages[index], &mut self.means[index], &mut self.squares[index]];
            if !(Update { step, limit: part.limit() }).apply(gradient.get(), state) {
                return Err(NotFinite { step: step.number });
            }
        }
        Ok(())
    }
}
