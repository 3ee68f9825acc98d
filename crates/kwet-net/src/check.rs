//! Holding a GPU to the CPU. Drivers and kernels can be wrong without a word, and hours of training would be lost.

use kwet_game::{Evaluator, Examples, Predictions, hash_words};
use kwet_model::{Part, Shape, Weights};

use crate::engine::Parts;
use crate::{DeviceError, Processor, Settings, Snapshot, Trainer};

/// The greatest errors, as shares of the size of the right answers. Half precision comes to a tenth of these or so.
const OUTPUT_TOLERANCE: f32 = 0.02;
const GRADIENT_TOLERANCE: f32 = 0.2;

impl Processor {
    /// Compares outputs and gradients with the CPU's, for a random network like `shape`. The `examples`, of which 32
    /// will do, are repeated to fill each size of [`Self::evaluator`] for `usual`, and a training step of `batch`.
    /// Returns the largest relative errors of the outputs and of the gradients.
    ///
    /// # Errors
    /// If they differ by more than rounding explains, or the device fails.
    pub fn check(
        &self,
        shape: &Shape,
        examples: &Examples,
        usual: usize,
        batch: usize,
    ) -> Result<[f32; 2], DeviceError> {
        let weights = random_weights(shape);
        let compare = || {
            let expected = outputs(&mut weights.clone(), examples);
            let (mut evaluator, mut errors) = (self.evaluator(&weights, usual), [0.0_f32; 2]);
            for size in evaluator.sizes().to_vec() {
                let found = outputs(&mut evaluator, &repeated(examples, size));
                for ((found, expected), what) in found.iter().zip(&expected).zip(["values", "logits"]) {
                    errors[0] = errors[0].max(error(found, expected, OUTPUT_TOLERANCE, what)?);
                }
            }
            let expected = gradients(&Processor::default(), &weights, examples)?;
            let found = gradients(self, &weights, &repeated(examples, batch))?;
            // The gradient of a kind is nothing but rounding if all of a position's actions have it.
            for &part in Part::ALL.iter().filter(|part| !matches!(part, Part::PlayKinds | Part::SetupKinds)) {
                let [found, expected] = [&found, &expected].map(|parts| &parts[part as usize]);
                let what = format!("gradients of {part:?}");
                errors[1] = errors[1].max(error(found, expected, GRADIENT_TOLERANCE, &what)?);
            }
            Ok(errors)
        };
        self.guard(compare)?.map_err(|problem| DeviceError::Faulty { name: self.to_string(), problem })
    }
}

/// No weight is zero, so every kernel matters. Two blocks use all the kernels that more would.
fn random_weights(shape: &Shape) -> Weights {
    let shape =
        Shape::new(shape.layout.clone(), shape.blocks.min(2), shape.width).expect("fewer blocks are valid");
    let part = |&part: &Part| {
        let spread = match part {
            Part::Input | Part::InputBias | Part::Skip => 0.15,
            Part::Filters => (0.5 / shape.width as f32).sqrt(),
            _ => (4.0 / shape.width as f32).sqrt(),
        };
        let weight =
            |index| spread * ((hash_words(&[part as u64, index as u64]) % 2000) as f32 / 1000.0 - 0.9995);
        (0..shape.of(part).iter().product()).map(weight).collect()
    };
    Weights::new(shape.clone(), Part::ALL.iter().map(part).collect()).expect("the parts fit")
}

/// Whole copies, as many as fit in `positions` and at least one.
fn repeated(examples: &Examples, positions: usize) -> Examples {
    let mut all = Examples::default();
    for _ in 0..(positions / examples.batch.len()).max(1) {
        all.batch.append(&examples.batch);
        all.values.extend(&examples.values);
        all.policy.extend(&examples.policy);
    }
    all
}

fn outputs(evaluator: &mut impl Evaluator, examples: &Examples) -> [Vec<f32>; 2] {
    let mut answers = Predictions::default();
    evaluator.evaluate(&examples.batch, &mut answers);
    [answers.values.iter().flat_map(|value| value.wdl()).collect(), answers.logits]
}

/// In proportion: they are Adam's means after one step.
fn gradients(processor: &Processor, weights: &Weights, examples: &Examples) -> Result<Parts, String> {
    let mut trainer = Trainer::new(Snapshot::new(weights), processor);
    let stepped = trainer.step(examples, &Settings::default()).and_then(|()| trainer.settle());
    stepped.map(|()| trainer.snapshot().state.means).map_err(|error| error.to_string())
}

/// The largest relative error among the copies of `expected` in `found`.
fn error(found: &[f32], expected: &[f32], tolerance: f32, what: &str) -> Result<f32, String> {
    let size = expected.iter().map(|number| number * number).sum::<f32>().max(f32::MIN_POSITIVE);
    found.chunks(expected.len().max(1)).try_fold(0.0_f32, |largest, copy| {
        let error = (copy.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum::<f32>() / size).sqrt();
        // Written so that a NaN fails.
        (error <= tolerance)
            .then(|| largest.max(error))
            .ok_or_else(|| format!("its {what} are out by {:.0}%", 100.0 * error))
    })
}
