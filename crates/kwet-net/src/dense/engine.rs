//! Losses, and the optimiser's step. All the weights lie in one tensor, so that a step takes a few kernels and not a few for each layer.

use std::ops::Range;

use burn::backend::Autodiff;
use burn::tensor::activation::log_softmax;
use burn::tensor::{Float, Tensor};
use kwet_game::{Examples, Phase};
use kwet_model::Shape;

use super::arrangement::Arrangement;
use super::batched::TRAINING;
use super::convolution::{GROUPS, Kernels, Layer};
use super::inputs::Padded;
use super::network::{Network, split};
use super::site::{Site, numbers};
use crate::adamw::{Parameter, Rates};
use crate::engine::{Engine, Parts, State};
use crate::settings::{Step, decays, pace};
use crate::{Losses, NotFinite};

/// The mean loss is multiplied by this, to keep gradients within the range of half precision.
const LOSS_SCALE: f32 = 1024.0;
/// The steps that a GPU may fall behind by. Reading a loss waits for it, and so would leave it idle.
const STEPS_UNREAD: usize = 32;
/// The positions whose losses are found together.
const LOSS_BATCH: usize = 512;

pub(super) struct DenseEngine<B: Kernels> {
    site: Site<B>,
    arrangement: Arrangement,
    all: Parameter<Tensor<B, 1>>,
    paces: Tensor<B, 1>,
    /// The pace of each weight that decays, and otherwise 0.
    decays: Tensor<B, 1>,
    limits: [Tensor<B, 1>; 2],
    /// Steps, each with its losses.
    unread: Vec<(u64, Tensor<B, 2>)>,
}

/// The cross-entropies of each position's value and policy, as two columns. Padding has none.
fn cross_entropies<B: Layer>(
    network: &Network<B>,
    arrangement: &Arrangement,
    examples: &Examples,
    range: Range<usize>,
) -> [Tensor<B, 2>; 2] {
    let (first, positions) = (range.start, range.len().next_multiple_of(GROUPS));
    let batch = Padded::new(&examples.batch, range, positions);
    let outputs = network.forward(arrangement, &batch);
    let device = outputs.wdl.device();
    let matrix = |numbers: Vec<f32>| batch.send::<B, Float, _>(numbers, &device);
    let values = batch
        .rectangle(3, 0.0, |position, _, row| row.copy_from_slice(&examples.values[first + position].wdl()));
    let policies = batch.rectangle(batch.actions, 0.0, |position, entry, row| {
        row[..entry.codes.len()]
            .copy_from_slice(&examples.policy[examples.batch.action_range(first + position)]);
    });
    let padding = batch.rectangle(batch.actions, -1e4, |_, entry, row| row[..entry.codes.len()].fill(0.0));
    let logits = network.logits(arrangement, &batch, outputs.ends) + matrix(padding);
    [(outputs.wdl.narrow(1, 0, 3), values), (logits, policies)]
        .map(|(logits, targets)| -(log_softmax(logits, 1) * matrix(targets)).sum_dim(1))
}

impl<B: Kernels> DenseEngine<B> {
    pub fn new(site: &Site<B>, shape: &Shape, state: &State) -> Self {
        let arrangement = Arrangement::new(shape);
        let flat = |number: &dyn Fn(_, _) -> f32| {
            let flat = arrangement.flatten(number);
            let length = flat.len();
            TRAINING.executes(|| site.floats(flat, [length]))
        };
        let of = |parts: &Parts| flat(&|part, index| parts[part as usize][index]);
        DenseEngine {
            all: Parameter {
                weight: of(&state.weights),
                average: of(&state.averages),
                mean: of(&state.means),
                square: of(&state.squares),
            },
            paces: flat(&|part, _| pace(shape, part)),
            decays: flat(&|part, _| f32::from(decays(part)) * pace(shape, part)),
            limits: [-1.0, 1.0].map(|sign| flat(&|part, _| sign * part.limit())),
            unread: Vec::new(),
            site: site.clone(),
            arrangement,
        }
    }

    fn parts(&self, flat: &Tensor<B, 1>) -> Parts {
        self.arrangement.unflatten(&numbers(TRAINING.executes(|| flat.to_data())))
    }

    /// Of the mean loss, times [`LOSS_SCALE`].
    fn gradient(&mut self, examples: &Examples, step: Step) -> Tensor<B, 1> {
        let mut leaves = Vec::new();
        let parameters = split(&self.arrangement, &self.all.weight, |matrix| {
            leaves.push(Tensor::<Autodiff<B>, 2>::from_inner(matrix).require_grad());
            leaves[leaves.len() - 1].clone()
        });
        let (network, positions) = (Network::new(parameters, self.site.precision), examples.batch.len());
        let [value, policy] = cross_entropies(&network, &self.arrangement, examples, 0..positions);
        let losses = (value * step.value_weight + policy) * (LOSS_SCALE / positions as f32);
        // The backward pass of a column is that of its sum.
        let mut gradients = losses.backward();
        self.unread.push((step.number, losses.inner()));
        let gradient =
            |leaf: &Tensor<Autodiff<B>, 2>| leaf.grad_remove(&mut gradients).expect("every tensor is used");
        Tensor::cat(leaves.iter().map(gradient).map(|matrix| matrix.flatten(0, 1)).collect(), 0)
    }

    fn update(&mut self, gradient: Tensor<B, 1>, step: Step) {
        let rates = Rates {
            rate: self.paces.clone() * step.unbiased_rate(),
            kept: self.decays.clone() * (-step.rate * step.decay) + 1.0,
            limits: self.limits.clone(),
            averaging: step.averaging,
        };
        (self.all, _) = self.all.clone().step(gradient / LOSS_SCALE, rates);
    }
}

impl<B: Kernels> Engine for DenseEngine<B> {
    fn state(&self) -> State {
        let [weights, averages, means, squares] =
            [&self.all.weight, &self.all.average, &self.all.mean, &self.all.square]
                .map(|flat| self.parts(flat));
        State { weights, averages, means, squares }
    }

    fn averages(&self) -> Parts {
        self.parts(&self.all.average)
    }

    fn losses(&self, examples: &Examples) -> Losses {
        let (positions, mut values, mut policies) = (examples.batch.len(), Vec::new(), Vec::new());
        TRAINING.executes(|| {
            let network = Network::new(
                split(&self.arrangement, &self.all.weight, |matrix| matrix),
                self.site.precision,
            );
            for first in (0..positions).step_by(LOSS_BATCH) {
                let range = first..positions.min(first + LOSS_BATCH);
                let [value, policy] = cross_entropies(&network, &self.arrangement, examples, range);
                values.extend(numbers(value.into_data()));
                policies.extend(numbers(policy.into_data()));
            }
        });
        let mean = |phase| {
            let all = examples.batch.entries().zip(&policies);
            let users = all.filter(|(entry, _)| entry.phase == phase && !entry.codes.is_empty());
            let (count, sum) = users.fold((0, 0.0), |(count, sum), (_, loss)| (count + 1, sum + loss));
            (count > 0).then(|| sum / count as f32)
        };
        let value = values.iter().sum::<f32>() / positions as f32;
        Losses { value, policy: mean(Phase::Play), setup: mean(Phase::Setup) }
    }

    fn step(&mut self, examples: &Examples, step: Step) -> Result<(), NotFinite> {
        TRAINING.executes(|| {
            let gradient = self.gradient(examples, step);
            self.update(gradient, step);
        });
        if self.unread.len() < STEPS_UNREAD { Ok(()) } else { self.settle() }
    }

    fn settle(&mut self) -> Result<(), NotFinite> {
        let Some(&(last, _)) = self.unread.last() else { return Ok(()) };
        TRAINING.executes(|| {
            // A gradient that overflows stays in the means for good. Every length is a multiple of 16.
            let means = self.all.mean.clone().reshape([16, -1]).sum_dim(0);
            self.unread.drain(..).chain([(last, means)]).try_for_each(|(step, losses)| {
                let is_finite = numbers(losses.into_data()).iter().all(|number| number.is_finite());
                if is_finite { Ok(()) } else { Err(NotFinite { step }) }
            })
        })
    }
}
