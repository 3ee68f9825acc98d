//! The sparse operations against burn's own dense ones, and burn against the evaluators that play.

use kwet_game::{Evaluator, Predictions};
use kwet_model::{Network, Weights};

use super::*;
use crate::fixtures::{assert_close, fixture};

fn matrices(weights: &Weights) -> Vec<Matrix> {
    let matrix =
        |&part| Numbers::new(weights[part].to_vec(), weights.shape().of(part)).matrix().require_grad();
    Part::ALL[..Part::Filters as usize].iter().map(matrix).collect()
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

#[test]
fn sparse_losses_and_gradients_are_those_of_dense_products() {
    let (model, examples) = fixture(0);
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
    for &part in &Part::ALL[..Part::SetupKinds as usize] {
        assert_close(sparse.1[part as usize].get(), dense.1[part as usize].get(), 1e-5, part);
    }
}

#[test]
fn burn_agrees_with_the_simd_portable_and_float_evaluators() {
    let (model, examples) = fixture(0);
    let outputs = forward(&matrices(&model.weights()), &examples.batch);
    let chances = Numbers::of(&outputs.wdl.exp());
    // The set-up comes first in a game.
    let logits: Vec<_> =
        outputs.heads.iter().rev().flat_map(|head| Numbers::of(&head.logits).get().to_vec()).collect();
    let evaluators: [(Box<dyn Evaluator>, _); 2] =
        [(Box::new(Network::new(&model)), 2e-3), (Box::new(model.weights()), 2e-5)];
    for (mut evaluator, tolerance) in evaluators {
        let mut predictions = Predictions::default();
        evaluator.evaluate(&examples.batch, &mut predictions);
        let wdl: Vec<_> = predictions.values.iter().flat_map(|value| value.wdl()).collect();
        assert_close(&wdl, chances.get(), tolerance, "the value");
        assert_close(&predictions.logits, &logits, tolerance, "the policy");
    }
}
