//! The dense networks against burn's own convolution, and against the code that plays and trains on the CPU.

use burn::backend::{Autodiff, Flex};
use burn::tensor::activation::relu;
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;
use burn::tensor::{DType, Tensor};
use kwet_game::{Batch, Evaluator, Predictions, seeded_rng};
use kwet_model::{Network, Part};
use rand::RngExt;

use super::convolution::{Filter, Layer};
use super::site::numbers;
use super::*;
use crate::fixtures::{assert_close, fixture};
use crate::{Device, Processor, Settings, Snapshot, Trainer};

/// The CPU, treated as a GPU is.
fn pretend_gpu(site: impl AnySite + 'static) -> Processor {
    Device::Wgpu.processor(Ok((site, "a pretence".into()))).unwrap()
}

fn flex(precision: DType) -> Site<Flex> {
    Site { device: Default::default(), precision }
}

fn answers(evaluator: &mut impl Evaluator, batch: &Batch) -> [Vec<f32>; 2] {
    let mut answers = Predictions::default();
    evaluator.evaluate(batch, &mut answers);
    [answers.values.iter().flat_map(|value| value.wdl()).collect(), answers.logits]
}

#[test]
fn a_layer_and_its_gradients_are_those_of_burns_convolution() {
    const WIDTH: usize = 4;
    for extra_rows in [1, 64] {
        let [ours, theirs] = [true, false].map(|is_ours| {
            let rng = &mut seeded_rng(1, &[]);
            let mut random = |shape: [usize; 3]| {
                let numbers = (0..shape.iter().product()).map(|_| rng.random_range(-1.0..1.0)).collect();
                Tensor::<Autodiff<Flex>, 3>::from_inner(flex(DType::F32).floats(numbers, shape))
                    .require_grad()
            };
            let leaves = [[GROUPS, 64, WIDTH], [1, 9 * WIDTH + 1, WIDTH], [GROUPS, extra_rows, WIDTH]]
                .map(&mut random);
            let [boards, weights, extra] = leaves.clone();
            let output = if is_ours {
                Layer::layer(boards, &Filter::new(weights.squeeze_dim(0), DType::F32), Some(extra))
            } else {
                let sums = conv2d(
                    boards.reshape([GROUPS, 8, 8, WIDTH]).permute([0, 3, 1, 2]),
                    weights
                        .clone()
                        .narrow(1, 0, 9 * WIDTH)
                        .reshape([3, 3, WIDTH, WIDTH])
                        .permute([3, 2, 0, 1]),
                    Some(weights.narrow(1, 9 * WIDTH, 1).reshape([WIDTH])),
                    ConvOptions::new([1, 1], [1, 1], [1, 1], 1),
                );
                relu(sums.permute([0, 2, 3, 1]).reshape([GROUPS, 64, WIDTH]) + extra)
            };
            let gradients = (output.clone() * random([GROUPS, 64, WIDTH])).sum().backward();
            let gradients = leaves.map(|leaf| leaf.grad(&gradients).unwrap());
            gradients
                .into_iter()
                .chain([output.inner()])
                .map(|tensor| numbers(tensor.into_data()))
                .collect::<Vec<_>>()
        });
        for (index, what) in
            ["the boards", "the filter", "the extra term", "the output"].into_iter().enumerate()
        {
            assert_close(&ours[index], &theirs[index], 1e-3, what);
        }
    }
}

#[test]
fn batches_of_every_size_get_the_answers_of_the_network_that_plays() {
    for blocks in [0, 5] {
        let (model, examples) = fixture(blocks);
        let mut batch = examples.batch.clone();
        (0..4).for_each(|_| batch.append(&examples.batch));
        let expected = answers(&mut model.weights(), &batch);
        for processor in [Processor::default(), pretend_gpu(flex(DType::F32))] {
            let found = answers(&mut processor.evaluator(&model.weights(), 128), &batch);
            assert_close(&found[0], &expected[0], 1e-4, "the values");
            assert_close(&found[1], &expected[1], 1e-4, "the logits");
        }
        assert!(blocks == 0 || answers(&mut Network::new(&model), &batch) == expected);
    }
}

#[test]
fn on_the_cpu_an_answer_does_not_depend_on_its_place_in_a_batch() {
    let (model, examples) = fixture(2);
    let mut twice = examples.batch.clone();
    twice.append(&examples.batch);
    for numbers in answers(&mut Processor::default().evaluator(&model.weights(), 64), &twice) {
        let (first, second) = numbers.split_at(numbers.len() / 2);
        assert_eq!(first, second);
    }
}

#[test]
fn a_sparse_network_takes_the_same_steps_in_dense_tensors() {
    let (model, examples) = fixture(0);
    let mut weights = model.weights();
    // This keeps quantised sums off the kink at exactly 1, where either slope is right.
    weights[Part::InputBias].iter_mut().for_each(|bias| *bias += 1e-4);
    let [sparse, dense] = [Processor::default(), pretend_gpu(flex(DType::F32))].map(|processor| {
        let mut trainer = Trainer::new(Snapshot::new(&weights), &processor);
        (0..10).for_each(|_| trainer.step(&examples, &Settings::default()).unwrap());
        let (trained, losses) = (trainer.averaged(), trainer.losses(&examples));
        let change =
            |part| trained[part].iter().zip(&weights[part]).map(|(new, old)| new - old).collect::<Vec<_>>();
        let losses = vec![losses.value, losses.policy.unwrap(), losses.setup.unwrap()];
        [change(Part::InputBias), change(Part::Skip), change(Part::Value), losses]
    });
    dense
        .iter()
        .zip(&sparse)
        .enumerate()
        .for_each(|(what, (dense, sparse))| assert_close(dense, sparse, 1e-4, what));
}

#[test]
fn half_precision_passes_the_check_and_a_faulty_device_does_not() {
    struct Faulty(bool);
    impl AnySite for Faulty {
        fn engine(&self, shape: &Shape, mut state: State) -> Box<dyn Engine> {
            state.weights[Part::Filters as usize].reverse();
            flex(DType::F32).engine(shape, state)
        }

        fn evaluator(&self, weights: &Weights, sizes: Vec<usize>) -> Batched {
            let mut weights = weights.clone();
            weights[Part::PlayRows][0] += if self.0 { f32::NAN } else { 0.0 };
            flex(DType::F32).evaluator(&weights, sizes)
        }
    }
    let (model, examples) = fixture(2);
    let check = |processor: Processor| processor.check(model.shape(), &examples, 64, 64);
    assert!(check(pretend_gpu(flex(DType::F16))).unwrap().iter().all(|&error| error > 1e-5));
    let problems = [true, false].map(|in_play| check(pretend_gpu(Faulty(in_play))).unwrap_err().to_string());
    assert!(
        problems[0].contains("a pretence (wgpu) failed") && problems[0].contains("logits are out"),
        "{problems:?}"
    );
    assert!(problems[1].contains("its gradients of Input are out"), "{problems:?}");
}
