//! An evaluator for large batches.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use burn::tensor::{StreamId, Transaction};
use kwet_game::{Batch, Evaluator, Predictions, Value, softmax};
use kwet_model::{Part, Weights};

use super::arrangement::{Arrangement, VALUE_COLUMNS};
use super::convolution::Kernels;
use super::inputs::Padded;
use super::network::{Network, split};
use super::site::{Site, numbers};

/// burn gives each thread a stream with memory of its own, and threads come and go. So streams are named here.
pub(super) const TRAINING: StreamId = StreamId { value: 0 };
const EVALUATING_STREAMS: u64 = 4;

type Forward = dyn Fn(&Padded<'_>, &mut Predictions) + Send + Sync;

/// A network on a [`Processor`](crate::Processor). Clones share the weights and can work at the same time.
pub struct Batched {
    forward: Arc<Forward>,
    sizes: Vec<usize>,
    stream: StreamId,
}

fn next_stream() -> StreamId {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    StreamId { value: 1 + COUNT.fetch_add(1, Ordering::Relaxed) % EVALUATING_STREAMS }
}

impl Batched {
    pub(super) fn new<B: Kernels>(site: &Site<B>, weights: &Weights, sizes: Vec<usize>) -> Batched {
        let arrangement = Arrangement::new(weights.shape());
        let flat = arrangement.flatten(|part, index| weights[part][index]);
        let network = TRAINING.executes(|| {
            let length = flat.len();
            Network::new(split(&arrangement, &site.floats(flat, [length]), |matrix| matrix), site.precision)
        });
        let kinds = [&weights[Part::PlayKinds], &weights[Part::SetupKinds]].concat();
        let forward = move |batch: &Padded<'_>, out: &mut Predictions| {
            let outputs = network.forward(&arrangement, batch);
            let read = Transaction::default().register(outputs.wdl).register(outputs.ends).execute();
            let [wdl, ends] = <[_; 2]>::try_from(read).expect("two tensors were read").map(numbers);
            let rows = wdl.chunks(VALUE_COLUMNS).zip(ends.chunks(2 * batch.actions));
            for (entry, (wdl, ends)) in batch.entries.iter().zip(rows) {
                let mut chances = [wdl[0], wdl[1], wdl[2]];
                softmax(&mut chances);
                out.values.push(Value { lead: chances[0] - chances[2], draw: chances[1] });
                out.logits.extend(entry.codes.iter().enumerate().map(|(action, code)| {
                    let kind = arrangement.place_of_kind(entry.phase, code.kind.into());
                    ends[action] + ends[batch.actions + action] + kinds[kind]
                }));
            }
        };
        Batched { forward: Arc::new(forward), sizes, stream: TRAINING }
    }

    pub(crate) fn sizes(&self) -> &[usize] {
        &self.sizes
    }
}

impl Clone for Batched {
    fn clone(&self) -> Batched {
        Batched { forward: self.forward.clone(), sizes: self.sizes.clone(), stream: next_stream() }
    }
}

impl Evaluator for Batched {
    fn evaluate(&mut self, batch: &Batch, out: &mut Predictions) {
        self.evaluate_until(batch, out, &|| false);
    }

    fn evaluate_until(&mut self, batch: &Batch, out: &mut Predictions, stop: &dyn Fn() -> bool) {
        out.values.clear();
        out.logits.clear();
        let largest = self.sizes[self.sizes.len() - 1];
        for first in (0..batch.len()).step_by(largest).take_while(|_| !stop()) {
            let range = first..batch.len().min(first + largest);
            let size = self.sizes.iter().copied().find(|&size| size >= range.len()).unwrap_or(largest);
            self.stream.executes(|| (self.forward)(&Padded::new(batch, range, size), out));
        }
    }

    fn is_costly(&self) -> bool {
        true
    }
}
