//! A network in training, with its optimiser.

use kwet_game::Examples;
use kwet_model::{Part, Shape, Weights};
use serde::{Deserialize, Serialize};

use crate::engine::{Engine, Parts, State};
use crate::settings::Step;
use crate::{Losses, NotFinite, Processor, Settings};

/// All that a [`Trainer`] is, as plain data to save. It is the same for every device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    shape: Shape,
    steps: u64,
    pub(crate) state: State,
}

impl Snapshot {
    /// `weights`, with a fresh optimiser.
    pub fn new(weights: &Weights) -> Snapshot {
        let parts: Parts = Part::ALL.iter().map(|&part| weights[part].to_vec()).collect();
        let zeros: Parts = parts.iter().map(|part| vec![0.0; part.len()]).collect();
        let state = State { averages: parts.clone(), weights: parts, means: zeros.clone(), squares: zeros };
        Snapshot { shape: weights.shape().clone(), steps: 0, state }
    }

    /// For the same network in the later layout of `shape`.
    #[must_use]
    pub fn padded(mut self, shape: &Shape) -> Snapshot {
        let State { weights, averages, means, squares } = &mut self.state;
        [weights, averages, means, squares].into_iter().for_each(|parts| shape.pad(parts));
        Snapshot { shape: shape.clone(), ..self }
    }

    /// Whether it is whole, and of a network of this shape.
    pub fn fits(&self, shape: &Shape) -> bool {
        let State { weights, averages, means, squares } = &self.state;
        self.shape == *shape && [weights, averages, means, squares].iter().all(|parts| shape.fits(parts))
    }
}

/// Trains one network. On the CPU, its results do not depend on the number of threads in rayon's pool.
pub struct Trainer {
    shape: Shape,
    steps: u64,
    engine: Box<dyn Engine>,
}

impl Trainer {
    /// Goes on from `snapshot`.
    ///
    /// # Panics
    /// If the snapshot is not whole; see [`Snapshot::fits`].
    pub fn new(snapshot: Snapshot, processor: &Processor) -> Trainer {
        assert!(snapshot.fits(&snapshot.shape), "the snapshot is not whole");
        let Snapshot { shape, steps, state } = snapshot;
        Trainer { engine: processor.engine(&shape, state), shape, steps }
    }

    /// Its state, to go on from later.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { shape: self.shape.clone(), steps: self.steps, state: self.engine.state() }
    }

    /// The weights to play with.
    pub fn averaged(&self) -> Weights {
        Weights::new(self.shape.clone(), self.engine.averages()).expect("averages fit their shape")
    }

    /// The losses on `examples`, which must not be empty, without learning from them.
    pub fn losses(&self, examples: &Examples) -> Losses {
        self.engine.losses(examples)
    }

    /// The learning rate of the last step.
    pub fn rate(&self, settings: &Settings) -> f32 {
        Step::new(self.steps, &self.shape, settings).rate
    }

    /// Learns from `examples`, which must not be empty. A GPU may still be at it when this returns.
    ///
    /// # Errors
    /// If a loss or a weight is not finite, at this step or a recent one. The trainer should then be dropped.
    pub fn step(&mut self, examples: &Examples, settings: &Settings) -> Result<(), NotFinite> {
        self.steps += 1;
        self.engine.step(examples, Step::new(self.steps, &self.shape, settings))
    }

    /// Waits for the steps so far.
    ///
    /// # Errors
    /// As [`Self::step`], for any of them.
    pub fn settle(&mut self) -> Result<(), NotFinite> {
        self.engine.settle()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::fixture;

    fn trainer(weights: &Weights) -> Trainer {
        Trainer::new(Snapshot::new(weights), &Processor::default())
    }

    #[test]
    fn training_lowers_every_loss_and_gives_the_same_bits_on_any_threads_or_after_a_snapshot() {
        for (blocks, steps) in [(0, 60), (1, 30)] {
            let (model, examples) = fixture(blocks);
            let train = |threads, pause_at| {
                rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                    let mut trainer = trainer(&model.weights());
                    for step in 0..steps {
                        if step == pause_at {
                            trainer = Trainer::new(trainer.snapshot(), &Processor::default());
                        }
                        trainer.step(&examples, &Settings::default()).unwrap();
                    }
                    trainer
                })
            };
            let (before, trainer) = (trainer(&model.weights()).losses(&examples), train(1, 99));
            let after = trainer.losses(&examples);
            assert!(after.value < before.value && after.policy < before.policy && after.setup < before.setup);
            assert!(trainer.averaged() == train(3, 25).averaged());
        }
    }

    #[test]
    fn a_loss_that_is_not_finite_names_its_step_and_changes_nothing() {
        let (model, mut examples) = fixture(0);
        let mut trainer = trainer(&model.weights());
        trainer.step(&examples, &Settings::default()).unwrap();
        let before = trainer.averaged();
        examples.policy[0] = f32::NAN;
        assert_eq!(trainer.step(&examples, &Settings::default()), Err(NotFinite { step: 2 }));
        assert!(trainer.averaged() == before);
    }

    #[test]
    fn a_residual_network_names_the_first_bad_step_when_it_settles() {
        let (model, good) = fixture(1);
        let (mut trainer, mut bad) = (trainer(&model.weights()), good.clone());
        bad.policy[0] = f32::NAN;
        [&good, &bad, &good]
            .iter()
            .for_each(|examples| trainer.step(examples, &Settings::default()).unwrap());
        assert_eq!(trainer.settle(), Err(NotFinite { step: 2 }));
    }
}
