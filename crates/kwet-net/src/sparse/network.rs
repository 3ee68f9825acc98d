//! The sparse network and its losses, in burn. `kwet_model::Weights` gives the formulae.

use std::sync::Arc;

use burn::tensor::activation::log_softmax;
use kwet_game::{Batch, Examples, Phase};
use kwet_model::Part;

use super::extension::{Matrix, Numbers};
use super::lists::Lists;
use super::operations::{Actions, action_logits, cross_entropy, feature_sums, hidden_layer, indices};
use crate::Losses;

/// A policy head's answers.
pub(crate) struct Head {
    phase: Phase,
    actions: Actions,
    pub logits: Matrix,
}

pub(crate) struct Outputs {
    /// Log-probabilities of a win, a draw and a loss.
    pub wdl: Matrix,
    pub heads: Vec<Head>,
}

/// `parts` are in the order of [`Part::ALL`].
pub(crate) fn forward(parts: &[Matrix], batch: &Batch) -> Outputs {
    let part = |part: Part| &parts[part as usize];
    let mut features = Lists::new();
    batch.entries().for_each(|entry| features.push(entry.features));
    let features = Arc::new(features);

    let hidden = hidden_layer(part(Part::Input), part(Part::InputBias), &features);
    let skip =
        feature_sums(part(Part::Skip), &features) * Numbers::new(vec![1.0, 0.0, -1.0], [1, 3]).matrix();
    let logits =
        hidden.clone().matmul(part(Part::Value).clone().transpose()) + part(Part::ValueBias).clone() + skip;

    let head = |phase| {
        let (mut actions, mut codes) = (Lists::new(), Vec::new());
        for entry in batch.entries() {
            codes.clear();
            codes.extend(entry.codes.iter().filter(|_| entry.phase == phase).map(indices));
            actions.push(&codes);
        }
        let (actions, (rows, kinds)) = (Arc::new(actions), Part::head(phase));
        (!actions.items.is_empty()).then(|| Head {
            phase,
            logits: action_logits(&hidden, part(rows), part(kinds), &actions),
            actions,
        })
    };
    Outputs {
        wdl: log_softmax(logits, 1),
        heads: [Phase::Play, Phase::Setup].into_iter().filter_map(head).collect(),
    }
}

/// The mean over positions of `value_weight` times the value's loss plus the policy's, and its terms.
pub(crate) fn loss(outputs: Outputs, examples: &Examples, value_weight: f32) -> (Matrix, Losses) {
    let (batch, positions) = (&examples.batch, examples.batch.len());
    let scalar = |matrix: &Matrix| Numbers::of(matrix).get()[0];
    let targets =
        Numbers::new(examples.values.iter().flat_map(|value| value.wdl()).collect(), [positions, 3]);
    let value = -(outputs.wdl * targets.matrix()).sum().reshape([1, 1]);
    let mut losses = Losses { value: scalar(&value) / positions as f32, ..Losses::default() };
    let mut total = value * value_weight;
    for head in outputs.heads {
        let (mut targets, mut users) = (Vec::with_capacity(head.actions.items.len()), 0);
        for position in (0..positions).filter(|&position| !head.actions.get(position).is_empty()) {
            targets.extend_from_slice(&examples.policy[batch.action_range(position)]);
            users += 1;
        }
        let policy = cross_entropy(&head.logits, &targets, &head.actions);
        let mean = if head.phase == Phase::Play { &mut losses.policy } else { &mut losses.setup };
        *mean = Some(scalar(&policy) / users as f32);
        total = total + policy;
    }
    (total / positions as f32, losses)
}

#[cfg(test)]
mod tests;
