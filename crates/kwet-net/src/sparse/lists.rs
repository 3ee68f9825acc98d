//! Ragged lists of row numbers, and the arithmetic over rows that the sparse operations share.
//!
//! Every sum has a fixed order, so results do not depend on the number of threads.

use kwet_game::vectorised;
use rayon::prelude::*;

/// Columns are summed in one or two blocks at a time, which stay in registers. Every width is a multiple.
const BLOCK: usize = kwet_model::Shape::WIDTH_STEP;
/// The fewest rows that are worth a task of their own.
pub(crate) const ROWS_PER_TASK: usize = 64;

#[derive(Debug)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    pub fn new() -> Self {
        Lists { starts: vec![0], items: Vec::new() }
    }

    pub fn push(&mut self, list: &[T]) {
        self.items.extend_from_slice(list);
        self.starts.push(self.items.len() as u32);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn range(&self, list: usize) -> std::ops::Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.range(list)]
    }

    /// Sorts items into `lists` by counting, keeping their order. `each` must give the same both times
    /// that it is called.
    pub fn grouped(lists: usize, each: impl Fn(&mut dyn FnMut(usize, T))) -> Self {
        let mut starts = vec![0_u32; lists + 2];
        each(&mut |list, _| starts[list + 2] += 1);
        (2..lists + 2).for_each(|list| starts[list] += starts[list - 1]);
        let mut items = vec![T::default(); starts[lists + 1] as usize];
        each(&mut |list, item| {
            items[starts[list + 1] as usize] = item;
            starts[list + 1] += 1;
        });
        starts.pop();
        Lists { starts, items }
    }
}

/// A matrix whose row `i` is the sum of `weight * table[row]` over the `(row, weight)` of `terms(i)`.
#[inline]
pub(crate) fn combine_rows<I: Iterator<Item = (usize, f32)>>(
    table: &[f32],
    [rows, width]: [usize; 2],
    terms: impl Fn(usize) -> I + Sync,
) -> Vec<f32> {
    let mut out = vec![0.0; rows * width];
    out.par_chunks_mut(width).with_min_len(ROWS_PER_TASK).enumerate().for_each(|(index, out)| {
        vectorised(
            #[inline(always)]
            || {
                let (wide, narrow) = out.as_chunks_mut::<{ 2 * BLOCK }>();
                for (block, out) in wide.iter_mut().enumerate() {
                    *out = combine_block(&table[block * 2 * BLOCK..], width, terms(index));
                }
                if let Some(out) = narrow.first_chunk_mut::<BLOCK>() {
                    *out = combine_block(&table[width - BLOCK..], width, terms(index));
                }
            },
        );
    });
    out
}

#[inline(always)]
fn combine_block<const COLUMNS: usize>(
    table: &[f32],
    width: usize,
    terms: impl Iterator<Item = (usize, f32)>,
) -> [f32; COLUMNS] {
    let mut sums = [0.0; COLUMNS];
    for (row, weight) in terms {
        let row = &table[row * width..][..COLUMNS];
        for column in 0..COLUMNS {
            sums[column] += weight * row[column];
        }
    }
    sums
}

/// `units · (a + b)`.
#[inline(always)]
pub(crate) fn dot(units: &[f32], a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 16];
    for ((units, a), b) in
        units.as_chunks::<16>().0.iter().zip(a.as_chunks::<16>().0).zip(b.as_chunks::<16>().0)
    {
        for lane in 0..16 {
            sums[lane] += units[lane] * (a[lane] + b[lane]);
        }
    }
    let four: [f32; 4] =
        std::array::from_fn(|lane| (sums[lane] + sums[lane + 4]) + (sums[lane + 8] + sums[lane + 12]));
    (four[0] + four[1]) + (four[2] + four[3])
}
