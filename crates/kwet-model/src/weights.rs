//! The sparse network in floating point: what training changes, and the plain twin of the fast evaluator.
//!
//! ```text
//! hidden = clamp(input_bias + Σ input[feature], 0, 1)²
//! win, draw, loss = softmax(value · hidden + value_bias + (1, 0, -1) Σ skip[feature])
//! logit = hidden · (rows[from] + rows[to]) + kinds[kind], from the head for play or for the set-up
//! ```

use std::ops::{Index, IndexMut};

use kwet_game::{Batch, Evaluator, Game, Layout, Phase, Predictions, SeededRng, Value, softmax};
use rand::RngExt;
use serde::{Deserialize, Serialize};

/// One matrix of the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the module's formulae name each")]
pub enum Part {
    Input,
    InputBias,
    Skip,
    Value,
    ValueBias,
    PlayRows,
    PlayKinds,
    SetupRows,
    SetupKinds,
}

impl Part {
    /// Every part, in the order of a model file.
    pub const ALL: &[Part] = {
        use Part::*;
        &[Input, InputBias, Skip, Value, ValueBias, PlayRows, PlayKinds, SetupRows, SetupKinds]
    };

    /// The rows and the kinds of the head for `phase`.
    pub const fn head(phase: Phase) -> (Part, Part) {
        match phase {
            Phase::Play => (Part::PlayRows, Part::PlayKinds),
            Phase::Setup => (Part::SetupRows, Part::SetupKinds),
        }
    }

    /// The weight of a new hidden unit, which has no effect yet.
    fn fresh_weight(self, rng: &mut SeededRng) -> f32 {
        match self {
            Part::Input => rng.random_range(-0.05..0.05),
            // In the middle of the activation's live range.
            Part::InputBias => 0.3,
            _ => 0.0,
        }
    }

    /// What a weight is multiplied by to become a 16-bit integer.
    pub(crate) const fn scale(self) -> f32 {
        match self {
            Part::Input | Part::InputBias => 512.0,
            _ => 1024.0,
        }
    }

    /// The size that training must keep a weight within, so that sums of them fit their integers.
    pub const fn limit(self) -> f32 {
        match self {
            Part::Input | Part::InputBias => 2.0,
            Part::Value | Part::PlayRows | Part::SetupRows => 4.0,
            _ => 31.0,
        }
    }
}

/// What fixes the size of every [`Part`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// The game's features and actions.
    pub layout: Layout,
    /// The number of hidden units.
    pub width: usize,
}

impl Shape {
    /// A width is a multiple of this.
    pub const WIDTH_STEP: usize = 32;
    /// The greatest width.
    pub const MAX_WIDTH: usize = 4096;

    /// Whether the kernels can run a network this wide.
    pub fn is_valid_width(width: usize) -> bool {
        (1..=Shape::MAX_WIDTH).contains(&width) && width.is_multiple_of(Shape::WIDTH_STEP)
    }

    /// A part's rows and columns.
    pub fn of(&self, part: Part) -> [usize; 2] {
        let Shape { layout, width } = self;
        match part {
            Part::Input => [layout.features(), *width],
            Part::InputBias => [1, *width],
            Part::Skip => [layout.features(), 1],
            Part::Value => [3, *width],
            Part::ValueBias => [1, 3],
            Part::PlayRows => [layout.rows(Phase::Play), *width],
            Part::PlayKinds => [layout.kinds(Phase::Play), 1],
            Part::SetupRows => [layout.rows(Phase::Setup), *width],
            Part::SetupKinds => [layout.kinds(Phase::Setup), 1],
        }
    }

    /// Whether the width is valid and `parts` have the right sizes.
    pub fn fits<T>(&self, parts: &[Vec<T>]) -> bool {
        let sizes = Part::ALL.iter().map(|&part| self.of(part).iter().product::<usize>());
        Shape::is_valid_width(self.width) && sizes.eq(parts.iter().map(Vec::len))
    }
}

/// A network's weights, indexed by [`Part`], each in row-major order.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    shape: Shape,
    parts: Vec<Vec<f32>>,
}

impl Weights {
    /// A network that knows nothing but material: a lead of one pawn adds `pawn_logit` to the logit of a
    /// win and takes it from that of a loss.
    ///
    /// # Panics
    /// If `width` is not valid.
    pub fn untrained<G: Game>(width: usize, pawn_logit: f32, rng: &mut SeededRng) -> Weights {
        let shape = Shape { layout: G::layout(), width };
        let parts = Part::ALL.iter().map(|&part| {
            let start = |index| match part {
                Part::Skip => pawn_logit * G::material_prior(index as u16),
                Part::Value => rng.random_range(-0.02..0.02),
                _ => part.fresh_weight(rng),
            };
            (0..shape.of(part).iter().product()).map(start).collect()
        });
        Weights::new(shape.clone(), parts.collect()).expect("a valid width")
    }

    /// With new hidden units, if it has fewer than `width`. It gives the same answers until it learns more.
    ///
    /// # Panics
    /// If `width` is greater and not valid.
    #[must_use]
    pub fn widened(&self, width: usize, rng: &mut SeededRng) -> Weights {
        let shape = Shape { width: width.max(self.shape.width), ..self.shape.clone() };
        let parts = Part::ALL.iter().map(|&part| {
            let ([_, columns], [_, new_columns]) = (self.shape.of(part), shape.of(part));
            let mut weights = Vec::new();
            for row in self[part].chunks(columns) {
                weights.extend(row);
                weights.extend((columns..new_columns).map(|_| part.fresh_weight(rng)));
            }
            weights
        });
        Weights::new(shape.clone(), parts.collect()).expect("a valid width")
    }

    /// `None` unless [`Shape::fits`] the parts.
    pub fn new(shape: Shape, parts: Vec<Vec<f32>>) -> Option<Weights> {
        shape.fits(&parts).then_some(Weights { shape, parts })
    }

    /// The sizes of the parts.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    fn row(&self, part: Part, row: u16) -> &[f32] {
        &self[part][usize::from(row) * self.shape.width..][..self.shape.width]
    }
}

impl Index<Part> for Weights {
    type Output = [f32];

    fn index(&self, part: Part) -> &[f32] {
        &self.parts[part as usize]
    }
}

impl IndexMut<Part> for Weights {
    fn index_mut(&mut self, part: Part) -> &mut [f32] {
        &mut self.parts[part as usize]
    }
}

#[inline]
pub(crate) fn value_of_logits([win, draw, loss]: [f32; 3], skip: f32) -> Value {
    // The fourth lane is padding that lets the compiler use one vector.
    let mut chances = [win + skip, draw, loss - skip, -1e9];
    softmax(&mut chances);
    Value { lead: chances[0] - chances[2], draw: chances[1] }
}

impl Evaluator for Weights {
    fn evaluate(&mut self, batch: &Batch, out: &mut Predictions) {
        out.values.clear();
        out.logits.clear();
        for entry in batch.entries() {
            let mut sums = self[Part::InputBias].to_vec();
            for &feature in entry.features {
                sums.iter_mut().zip(self.row(Part::Input, feature)).for_each(|(sum, weight)| *sum += weight);
            }
            let dot = |part, row| -> f32 {
                sums.iter()
                    .zip(self.row(part, row))
                    .map(|(sum, weight)| sum.clamp(0.0, 1.0).powi(2) * weight)
                    .sum()
            };
            let skip = entry.features.iter().map(|&feature| self[Part::Skip][usize::from(feature)]).sum();
            let logits = [0, 1, 2].map(|row| dot(Part::Value, row) + self[Part::ValueBias][usize::from(row)]);
            out.values.push(value_of_logits(logits, skip));
            let (rows, kinds) = Part::head(entry.phase);
            let logit = |code: &kwet_game::ActionCode| {
                dot(rows, code.from) + dot(rows, code.to) + self[kinds][usize::from(code.kind)]
            };
            out.logits.extend(entry.codes.iter().map(logit));
        }
    }
}
