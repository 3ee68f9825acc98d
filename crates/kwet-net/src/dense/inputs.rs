//! Ragged lists of features and actions, as rectangles of indices. Only these cross to the GPU, which expands them.

use std::ops::Range;

use burn::tensor::backend::Backend;
use burn::tensor::{BasicOps, Element, Int, Tensor, TensorData};
use kwet_game::{Batch, Entry};

use super::arrangement::Arrangement;

/// Lists are padded to a multiple of this.
const LIST_STEP: usize = 32;

/// Some positions of a batch, followed by empty ones.
pub(super) struct Padded<'a> {
    pub entries: Vec<Entry<'a>>,
    pub positions: usize,
    /// The room for each position's actions.
    pub actions: usize,
}

impl<'a> Padded<'a> {
    pub fn new(batch: &'a Batch, range: Range<usize>, positions: usize) -> Self {
        let entries: Vec<_> = range.map(|index| batch.entry(index)).collect();
        Padded { actions: room(&entries, |entry| entry.codes.len()), entries, positions }
    }

    /// A row for each position. `fill` is given the position's number, and changes the start of its row.
    pub fn rectangle<T: Copy>(
        &self,
        columns: usize,
        padding: T,
        fill: impl Fn(usize, &Entry<'_>, &mut [T]),
    ) -> Vec<T> {
        let mut numbers = vec![padding; self.positions * columns];
        let rows = self.entries.iter().zip(numbers.chunks_mut(columns)).enumerate();
        rows.for_each(|(position, (entry, row))| fill(position, entry, row));
        numbers
    }

    /// A rectangle as a tensor. It travels flat, since burn would otherwise copy it row by row to pad each.
    pub fn send<B: Backend, K: BasicOps<B>, T: Element>(
        &self,
        numbers: Vec<T>,
        device: &B::Device,
    ) -> Tensor<B, 2, K> {
        let length = numbers.len();
        Tensor::<B, 1, K>::from_data(TensorData::new(numbers, [length]), (device, T::dtype()))
            .reshape([self.positions, length / self.positions])
    }

    /// The places of the active features. Padding names the place after the last.
    pub fn features<B: Backend>(&self, arrangement: &Arrangement, device: &B::Device) -> Tensor<B, 2, Int> {
        let columns = room(&self.entries, |entry| entry.features.len());
        let numbers = self.rectangle(columns, arrangement.features() as i32, |_, entry, row| {
            for (place, &feature) in row.iter_mut().zip(entry.features) {
                *place = arrangement.place_of_feature(feature.into()) as i32;
            }
        });
        self.send(numbers, device)
    }

    /// The places of the scores of each action's `from`, then those of each action's `to`.
    pub fn ends<B: Backend>(&self, arrangement: &Arrangement, device: &B::Device) -> Tensor<B, 2, Int> {
        let numbers = self.rectangle(2 * self.actions, 0, |_, entry, row| {
            for (action, code) in entry.codes.iter().enumerate() {
                row[action] = arrangement.place_of_score(entry.phase, code.from.into()) as i32;
                row[self.actions + action] = arrangement.place_of_score(entry.phase, code.to.into()) as i32;
            }
        });
        self.send(numbers, device)
    }

    pub fn kinds<B: Backend>(&self, arrangement: &Arrangement, device: &B::Device) -> Tensor<B, 2, Int> {
        let numbers = self.rectangle(self.actions, 0, |_, entry, row| {
            for (place, code) in row.iter_mut().zip(entry.codes) {
                *place = arrangement.place_of_kind(entry.phase, code.kind.into()) as i32;
            }
        });
        self.send(numbers, device)
    }
}

fn room(entries: &[Entry<'_>], length: fn(&Entry<'_>) -> usize) -> usize {
    entries.iter().map(length).fold(1, usize::max).next_multiple_of(LIST_STEP)
}
