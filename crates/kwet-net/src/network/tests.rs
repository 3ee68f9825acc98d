//! The sparse operations against burn's own dense ones, and burn against the evaluators that play.

use kwet_game::{Evaluator, Game, Predictions, Value, seeded_rng, softmax};
use kwet_model::{Experience, Model, Network, Weights};
use kwet_sittuyin::Sittuyin;
use rand::RngExt;

use super::*;
use crate::{NotFinite, Settings, Trainer};

/// Drops and moves of a random game, with random targets, and a network with no zero in it.
fn fixture() -> (Model, Examples) {
    let (game, rng) = (Sittuyin::named("sittuyin").unwrap(), &mut seeded_rng(5, &[]));
    let mut examples = Examples::default();
    for (index, state) in kwet_conformance::random_game(&game, rng).iter().step_by(3).take(70).enumerate() {
        let mut actions = Vec::new();
        if index % 7 != 3 {
            game.search_actions(state, &mut actions);
        }
        let mut policy: Vec<f32> = actions.iter().map(|_| rng.random_range(0.0..4.0)).collect();
        softmax(&mut policy);
        examples.batch.push(&game, state, &actions);
        examples.policy.extend(policy);
        examples.values.push(Value { lead: rng.random_range(-0.6..0.6), draw: 0.3 });
    }
    let mut weights = Weights::untrained::<Sittuyin>(64, 0.2, rng);
    for &part in Part::ALL {
        weights[part].iter_mut().for_each(|weight| *weight += rng.random_range(-0.15..0.15));
    }
    (Model::new(game.rules(), &weights, Experience::default()), examples)
}

fn matrices(weights: &Weights) -> Vec<Matrix> {
    let matrix =
        |&part| Numbers::new(weights[part].to_vec(), weights.shape().of(part)).matrix().require_grad();
    Part::ALL.iter().map(matrix).collect()
}

fn indicator(rows: &[Vec<u16>], columns: usize) -> Matrix {
    let mut numbers = vec![0.0; rows.len() * columns];
    for (row, ones) in rows.iter().enumerate() {
        ones.iter().for_each(|&column| numbers[row * columns + usize::from(column)] += 1.0);
    }
    Numbers::new(numbers, [rows.len(), columns]).matrix()
}

fn dense_loss(parts: &[Matrix], examples: &Examples, value_weight: f32) -> Matrix {
    let part = |part: Part| parts[part as usize].clone();
    let select =
        |rows: Vec<Vec<u16>>, table: Part| indicator(&rows, part(table).dims()[0]).matmul(part(table));
    let row = |numbers: &[f32]| Numbers::new(numbers.to_vec(), [1, numbers.len()]).matrix();
    let mut total = row(&[0.0]);
    for (index, entry) in examples.batch.entries().enumerate() {
        // The shift keeps quantised sums off the kink at exactly 1, where either slope is right.
        let sums = select(vec![entry.features.to_vec()], Part::Input) + part(Part::InputBias) + 1e-6;
        let hidden = sums.clamp(0.0, 1.0).powi_scalar(2);
        let skip = select(vec![entry.features.to_vec()], Part::Skip) * row(&[1.0, 0.0, -1.0]);
        let wdl = hidden.clone().matmul(part(Part::Value).transpose()) + part(Part::ValueBias) + skip;
        total = total - (log_softmax(wdl, 1) * row(&examples.values[index].wdl())).sum_dim(1) * value_weight;
        if !entry.codes.is_empty() {
            let (rows, kinds) = Part::head(entry.phase);
            let rows = select(entry.codes.iter().map(|code| vec![code.from, code.to]).collect(), rows);
            let kinds = select(entry.codes.iter().map(|code| vec![code.kind]).collect(), kinds);
            let logits = hidden.matmul(rows.transpose()) + kinds.transpose();
            total = total
                - (log_softmax(logits, 1) * row(&examples.policy[examples.batch.action_range(index)]))
                    .sum_dim(1);
        }
    }
    total / examples.batch.len() as f32
}

fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, what: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len(), "{what:?}");
    assert!(expected.iter().any(|number| number.abs() > 20.0 * tolerance), "{what:?} is all but zero");
    let error = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    assert!(error < tolerance, "{what:?} is out by {error}");
}

#[test]
fn sparse_losses_and_gradients_are_those_of_dense_products() {
    let (model, examples) = fixture();
    let [sparse, dense] = [true, false].map(|is_sparse| {
        let parts = matrices(&model.weights());
        let total = match is_sparse {
            true => loss(forward(&parts, &examples.batch), &examples, 2.0).0,
            false => dense_loss(&parts, &examples, 2.0),
        };
        let gradients = total.backward();
        let gradient = |part: &Matrix| Numbers::of_plain(part.grad(&gradients).unwrap());
        (Numbers::of(&total), parts.iter().map(gradient).collect::<Vec<_>>())
    });
    assert_close(sparse.0.get(), dense.0.get(), 1e-4, "the loss");
    // A set-up's actions are all of one kind, so that bias has no gradient to compare.
    for &part in Part::ALL.iter().filter(|&&part| part != Part::SetupKinds) {
        assert_close(sparse.1[part as usize].get(), dense.1[part as usize].get(), 1e-5, part);
    }
}

#[test]
fn burn_agrees_with_the_simd_portable_and_float_evaluators() {
    let (model, examples) = fixture();
    let outputs = forward(&matrices(&model.weights()), &examples.batch);
    let chances = Numbers::of(&outputs.wdl.exp());
    // The set-up comes first in a game.
    let logits: Vec<_> =
        outputs.heads.iter().rev().flat_map(|head| Numbers::of(&head.logits).get().to_vec()).collect();
    let evaluators: [(Box<dyn Evaluator>, _); 3] = [
        (Box::new(Network::new(&model)), 2e-3),
        (Box::new(Network::portable(&model)), 2e-3),
        (Box::new(model.weights()), 2e-5),
    ];
    for (mut evaluator, tolerance) in evaluators {
        let mut predictions = Predictions::default();
        evaluator.evaluate(&examples.batch, &mut predictions);
        let wdl: Vec<_> = predictions.values.iter().flat_map(|value| value.wdl()).collect();
        assert_close(&wdl, chances.get(), tolerance, "the value");
        assert_close(&predictions.logits, &logits, tolerance, "the policy");
    }
}

#[test]
fn training_lowers_every_loss_and_gives_the_same_bits_on_any_threads_or_after_a_snapshot() {
    let (model, examples) = fixture();
    let train = |threads, pause_at| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut trainer = Trainer::new(&model.weights());
            for step in 0..60 {
                if step == pause_at {
                    trainer = Trainer::restore(trainer.snapshot()).unwrap();
                }
                trainer.step(&examples, &Settings::default()).unwrap();
            }
            trainer
        })
    };
    let (before, trainer) = (Trainer::new(&model.weights()).losses(&examples), train(1, 99));
    let after = trainer.losses(&examples);
    assert!(after.value < before.value && after.policy < before.policy && after.setup < before.setup);
    assert!(trainer.averaged() == train(3, 25).averaged());
}

#[test]
fn a_loss_that_is_not_finite_names_its_step_and_changes_nothing() {
    let (model, mut examples) = fixture();
    let mut trainer = Trainer::new(&model.weights());
    trainer.step(&examples, &Settings::default()).unwrap();
    let before = trainer.averaged();
    examples.policy[0] = f32::NAN;
    assert_eq!(trainer.step(&examples, &Settings::default()), Err(NotFinite { step: 2 }));
    assert!(trainer.averaged() == before);
}
