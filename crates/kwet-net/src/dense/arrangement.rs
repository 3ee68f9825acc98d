//! Where each weight, feature and policy index goes among the tensors.
//!
//! A GPU wants sizes that are round numbers and channels that lie side by side, and a model file has neither.

use kwet_game::Phase;
use kwet_model::{Part, Shape};

use crate::engine::Parts;

/// Win, draw and loss are the first three of this many columns.
pub(super) const VALUE_COLUMNS: usize = 16;

/// The weight that an element holds, unless it is padding and so stays zero.
type Source = Option<(Part, usize)>;

/// A network's tensors. Each matrix has a row for each input.
pub(super) struct Parameters<T> {
    pub globals: T,
    pub bias: T,
    pub skip: T,
    pub value: T,
    pub value_bias: T,
    /// Of both heads.
    pub rows: T,
    pub kinds: T,
    pub tower: Option<Tower<T>>,
}

/// What only a residual network has.
pub(super) struct Tower<T> {
    pub planes: T,
    pub filters: Vec<T>,
    pub pools: Vec<T>,
    pub summary: T,
    pub summary_bias: T,
}

/// Sizes are padded ones. To a sparse network every feature is global, and the board is one square.
pub(super) struct Arrangement {
    pub shape: Shape,
    pub planes: usize,
    pub globals: usize,
    rows: usize,
}

impl Arrangement {
    pub fn new(shape: &Shape) -> Arrangement {
        let rows = shape.of(Part::PlayRows)[0] + shape.of(Part::SetupRows)[0];
        let round = |count: usize| count.max(16).next_power_of_two();
        let (planes, globals, rows) = match shape.is_residual() {
            true => (round(shape.layout.planes.into()), shape.layout.globals.into(), round(rows)),
            false => (0, shape.layout.features(), rows.next_multiple_of(128)),
        };
        Arrangement { shape: shape.clone(), planes, globals: globals.max(1).next_multiple_of(128), rows }
    }

    /// The planes of each square in turn, then the globals.
    pub fn features(&self) -> usize {
        64 * self.planes + self.globals
    }

    /// The layout's features that belong to a square.
    #[inline]
    fn local_features(&self) -> usize {
        if self.shape.is_residual() { 64 * usize::from(self.shape.layout.planes) } else { 0 }
    }

    #[inline]
    pub fn place_of_feature(&self, feature: usize) -> usize {
        match feature.checked_sub(self.local_features()) {
            Some(global) => 64 * self.planes + global,
            None => feature % 64 * self.planes + feature / 64,
        }
    }

    #[inline]
    pub fn place_of_score(&self, phase: Phase, index: usize) -> usize {
        let index = index + usize::from(phase == Phase::Setup) * self.shape.layout.rows(Phase::Play);
        if self.shape.is_residual() { index % 64 * self.rows + index / 64 } else { index }
    }

    #[inline]
    pub fn place_of_kind(&self, phase: Phase, kind: usize) -> usize {
        kind + usize::from(phase == Phase::Setup) * self.shape.layout.kinds(Phase::Play)
    }

    /// Calls `make` for each tensor, always in the same order, with its size and the source of each element.
    pub fn parameters<T>(
        &self,
        mut make: impl FnMut([usize; 2], &dyn Fn(usize, usize) -> Source) -> T,
    ) -> Parameters<T> {
        let (shape, width) = (&self.shape, self.shape.width);
        let at = |part, row, column| {
            let [rows, columns] = shape.of(part);
            (row < rows && column < columns).then_some((part, row * columns + column))
        };
        let in_heads = |play, setup, row: usize, column| {
            at(play, row, column).or_else(|| at(setup, row - shape.of(play)[0], column))
        };
        let (planes, squares) = (self.local_features() / 64, shape.of(Part::InputBias)[0]);
        let feature_at = |place: usize| match place.checked_sub(64 * self.planes) {
            Some(global) => Some(64 * planes + global),
            None => (place % self.planes < planes).then(|| place % self.planes * 64 + place / self.planes),
        };
        let kinds = self.place_of_kind(Phase::Setup, shape.layout.kinds(Phase::Setup)).next_multiple_of(128);
        Parameters {
            globals: make([self.globals, width], &|row, column| at(Part::Input, planes + row, column)),
            bias: make([1, squares * width], &|_, index| Some((Part::InputBias, index))),
            skip: make([self.features(), 1], &|place, _| at(Part::Skip, feature_at(place)?, 0)),
            value: make([width, VALUE_COLUMNS], &|unit, result| at(Part::Value, result, unit)),
            value_bias: make([1, VALUE_COLUMNS], &|_, result| at(Part::ValueBias, 0, result)),
            rows: make([width, self.rows], &|unit, row| in_heads(Part::PlayRows, Part::SetupRows, row, unit)),
            kinds: make([1, kinds], &|_, kind| in_heads(Part::PlayKinds, Part::SetupKinds, kind, 0)),
            tower: shape.is_residual().then(|| {
                let mut stack = |part, rows: usize| -> Vec<T> {
                    let firsts = (0..shape.of(part)[0]).step_by(rows);
                    firsts
                        .map(|first| make([rows, width], &|row, column| at(part, first + row, column)))
                        .collect()
                };
                Tower {
                    filters: stack(Part::Filters, 9 * width + 1),
                    pools: stack(Part::Pooling, width),
                    planes: make([self.planes, width], &|row, column| {
                        at(Part::Input, row, column).filter(|_| row < planes)
                    }),
                    summary: make([width, width], &|row, column| at(Part::Summary, row, column)),
                    summary_bias: make([1, width], &|_, column| at(Part::Summary, width, column)),
                }
            }),
        }
    }

    fn for_each_source(&self, mut visit: impl FnMut(Source)) {
        self.parameters(|[rows, columns], source| {
            (0..rows).for_each(|row| (0..columns).for_each(|column| visit(source(row, column))));
        });
    }

    /// The elements of all the tensors, end to end.
    pub fn flatten(&self, number: impl Fn(Part, usize) -> f32) -> Vec<f32> {
        let mut flat = Vec::new();
        self.for_each_source(|source| flat.push(source.map_or(0.0, |(part, index)| number(part, index))));
        flat
    }

    pub fn unflatten(&self, flat: &[f32]) -> Parts {
        let zeros = |&part| vec![0.0; self.shape.of(part).iter().product()];
        let (mut parts, mut numbers): (Parts, _) = (Part::ALL.iter().map(zeros).collect(), flat.iter());
        self.for_each_source(|source| {
            if let Some(((part, index), &number)) = source.zip(numbers.next()) {
                parts[part as usize][index] = number;
            }
        });
        parts
    }
}
