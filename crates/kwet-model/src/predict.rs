//! Evaluating float weights, of either kind of network.

use kwet_game::{Batch, Evaluator, Predictions};

use crate::{Part, Weights, residual};

impl Weights {
    pub(crate) fn predict(&self, batch: &Batch, out: &mut Predictions) {
        out.values.clear();
        out.logits.clear();
        for entry in batch.entries() {
            if self.shape().is_residual() {
                residual::evaluate(self, entry, out);
                continue;
            }
            let mut hidden = self[Part::InputBias].to_vec();
            for row in entry.features.iter().map(|&feature| self.row(Part::Input, feature.into())) {
                hidden.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
            }
            hidden.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0).powi(2));
            self.answer(entry, &hidden, |index| (index, &hidden), out);
        }
    }
}

impl Evaluator for Weights {
    fn evaluate(&mut self, batch: &Batch, out: &mut Predictions) {
        self.predict(batch, out);
    }

    fn is_costly(&self) -> bool {
        self.shape().is_residual()
    }
}
