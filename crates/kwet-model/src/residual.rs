//! The residual network on a CPU, one position at a time. [`Weights`] gives the formulae.

use kwet_game::{Entry, Predictions, vectorised};

use crate::{Part, Shape, Weights};

/// A board has a border of zeros, so that every square has nine neighbours.
const SIDE: usize = 10;
/// The squares and channels whose sums stay in registers together.
const TILE: (usize, usize) = (4, 16);

type Tile = [[f32; TILE.1]; TILE.0];

struct Board {
    width: usize,
    numbers: Vec<f32>,
}

impl Board {
    fn new(width: usize) -> Board {
        Board { width, numbers: vec![0.0; SIDE * SIDE * width] }
    }

    #[inline(always)]
    fn start(&self, square: usize) -> usize {
        ((square / 8 + 1) * SIDE + square % 8 + 1) * self.width
    }

    #[inline(always)]
    fn get(&self, square: usize) -> &[f32] {
        &self.numbers[self.start(square)..][..self.width]
    }

    #[inline(always)]
    fn get_mut(&mut self, square: usize) -> &mut [f32] {
        let start = self.start(square);
        &mut self.numbers[start..][..self.width]
    }

    fn mean(&self) -> Vec<f32> {
        let mut sums = vec![0.0; self.width];
        (0..64).for_each(|square| add(&mut sums, self.get(square), 1.0 / 64.0));
        sums
    }

    /// `self = relu(self + filter * input + bias)`
    #[inline(always)]
    fn add_convolution(&mut self, filter: &[f32], input: &Board) {
        let width = self.width;
        let (taps, bias) = filter.split_at(9 * width * width);
        for channel in (0..width).step_by(TILE.1) {
            for first in (0..64).step_by(TILE.0) {
                let mut sums = [[0.0; TILE.1]; TILE.0];
                for step in usize::from(first < 8)..3 - usize::from(first >= 56) {
                    // A square's three neighbours on one rank lie side by side, as do their rows of the filter.
                    let start = ((first / 8 + step) * SIDE + first % 8) * width;
                    let run = |file: usize| &input.numbers[start + file * width..][..3 * width];
                    let rows = &taps[3 * step * width * width + channel..];
                    sums = add_products(sums, [run(0), run(1), run(2), run(3)], rows, width);
                }
                for (file, sums) in sums.into_iter().enumerate() {
                    let out = &mut self.get_mut(first + file)[channel..][..TILE.1];
                    for (column, out) in out.iter_mut().enumerate() {
                        *out = (*out + sums[column] + bias[channel + column]).max(0.0);
                    }
                }
            }
        }
    }
}

/// Adds `run[index] * row` to each run's sums, for rows that start `stride` apart.
#[inline(always)]
fn add_products(mut sums: Tile, [a, b, c, d]: [&[f32]; TILE.0], rows: &[f32], stride: usize) -> Tile {
    for (index, (((a, b), c), d)) in a.iter().zip(b).zip(c).zip(d).enumerate() {
        let row: [f32; TILE.1] =
            *rows[index * stride..].first_chunk().expect("the filter has a row for each input");
        // Written out, since the compiler keeps the sums in memory if they are looped over.
        let add = |sums: [f32; TILE.1], times: f32| {
            std::array::from_fn(|column| sums[column] + times * row[column])
        };
        sums = [add(sums[0], *a), add(sums[1], *b), add(sums[2], *c), add(sums[3], *d)];
    }
    sums
}

fn add(sums: &mut [f32], row: &[f32], times: f32) {
    sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += times * weight);
}

/// `start + vector · matrix`, taking as many rows as `vector` has entries.
fn transform(start: &[f32], vector: &[f32], matrix: &[f32]) -> Vec<f32> {
    let mut sums = start.to_vec();
    vector.iter().zip(matrix.chunks(start.len())).for_each(|(&times, row)| add(&mut sums, row, times));
    sums
}

fn relu(numbers: &mut [f32]) {
    numbers.iter_mut().for_each(|number| *number = number.max(0.0));
}

fn embed(weights: &Weights, features: &[u16]) -> Board {
    let Shape { layout, width, .. } = weights.shape();
    let (planes, mut board, mut globals) =
        (usize::from(layout.planes), Board::new(*width), vec![0.0; *width]);
    for feature in features.iter().map(|&feature| usize::from(feature)) {
        match feature.checked_sub(64 * planes) {
            Some(global) => add(&mut globals, weights.row(Part::Input, planes + global), 1.0),
            None => add(board.get_mut(feature % 64), weights.row(Part::Input, feature / 64), 1.0),
        }
    }
    for square in 0..64 {
        let channels = board.get_mut(square);
        add(channels, &globals, 1.0);
        add(channels, weights.row(Part::InputBias, square), 1.0);
        relu(channels);
    }
    board
}

pub(crate) fn evaluate(weights: &Weights, entry: Entry<'_>, out: &mut Predictions) {
    let &Shape { width, blocks, .. } = weights.shape();
    let (mut board, mut inner, zeros) = (embed(weights, entry.features), Board::new(width), vec![0.0; width]);
    for (block, filters) in (0..blocks).zip(weights[Part::Filters].chunks(2 * (9 * width + 1) * width)) {
        let pooled = match Shape::pool_of(block) {
            Some(pool) => transform(&zeros, &board.mean(), &weights[Part::Pooling][pool * width * width..]),
            None => zeros.clone(),
        };
        (0..64).for_each(|square| inner.get_mut(square).copy_from_slice(&pooled));
        let (first, second) = filters.split_at(filters.len() / 2);
        vectorised(
            #[inline(always)]
            || {
                inner.add_convolution(first, &board);
                board.add_convolution(second, &inner);
            },
        );
    }
    let mut summary = transform(weights.row(Part::Summary, width), &board.mean(), &weights[Part::Summary]);
    relu(&mut summary);
    weights.answer(entry, &summary, |index| (index / 64, board.get(index % 64)), out);
}
