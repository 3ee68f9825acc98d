//! Refusing a recipe that would not fit in memory, since running out would end the process without a word.

use kwet_model::{Part, Shape};

use crate::TrainError;

/// The float weights with their average and moments, and the copies that a checkpoint and a model need.
const BYTES_A_WEIGHT: u64 = 72;
const BYTES_BESIDES: u64 = 64 << 20;

/// The peak, fitted to runs of both networks on the CPU. The replay window is left out, since it grows slowly.
fn needed(shape: &Shape, batch: usize, is_on_gpu: bool) -> u64 {
    let weights: usize = Part::ALL.iter().map(|&part| shape.of(part).iter().product::<usize>()).sum();
    let numbers_a_position = match shape.blocks {
        _ if is_on_gpu => 0,
        0 => shape.width,
        blocks => 64 * shape.width * (11 + 2 * blocks),
    };
    BYTES_BESIDES + BYTES_A_WEIGHT * weights as u64 + 4 * batch as u64 * numbers_a_position as u64
}

pub(crate) fn check(shape: &Shape, batch: usize, is_on_gpu: bool) -> Result<(), TrainError> {
    let (all, limit) = (needed(shape, batch, is_on_gpu), kwet_arena::memory_limit());
    if all <= limit {
        return Ok(());
    }
    let keys =
        if needed(shape, 1, is_on_gpu) > limit { "network.width or network.blocks" } else { "replay.batch" };
    let [all, limit] = [all, limit].map(|bytes| bytes as f64 / 1e9);
    Err(TrainError::Refused(format!(
        "training {shape} with replay.batch={batch} needs about {all:.1} GB of memory, and this process can have \
         {limit:.1} GB; lower {keys}"
    )))
}
