//! A network in floating point: what training changes, and the plain twin of the fast evaluators.

use std::ops::{Index, IndexMut};

use kwet_game::{Entry, Game, Predictions, SeededRng, Value, softmax};
use rand::RngExt;

use crate::{Part, Shape};

/// The weight of a sparse network's new hidden unit, which has no effect yet.
fn fresh_weight(part: Part, rng: &mut SeededRng) -> f32 {
    match part {
        Part::Input => rng.random_range(-0.05..0.05),
        // In the middle of the activation's live range.
        Part::InputBias => 0.3,
        _ => 0.0,
    }
}

/// The range of a residual network's first weights. Each block starts by passing its input on, which lets a deep
/// network train without normalisation (Zhang, Dauphin and Ma, 2019).
fn residual_spread(shape: &Shape, part: Part, row: usize) -> f32 {
    let (width, filter_rows) = (shape.width, 9 * shape.width + 1);
    match part {
        // A square has a feature or two, and the whole board has dozens.
        Part::Input if row < usize::from(shape.layout.planes) => 1.0,
        Part::Input => 0.05,
        Part::InputBias => 0.2,
        Part::Filters if (row / filter_rows).is_multiple_of(2) => {
            (6.0 / (9 * width * shape.blocks) as f32).sqrt()
        }
        Part::Summary => (6.0 / width as f32).sqrt(),
        _ => 0.0,
    }
}

/// A network's weights, indexed by [`Part`], each in row-major order.
///
/// A sparse network has one hidden layer:
///
/// ```text
/// hidden = clamp(input_bias + Σ input[feature], 0, 1)²
/// score(index) = hidden · rows[index]
/// ```
///
/// A residual network has channels on every square. A feature of a plane adds its plane's row to its own square, and
/// any other feature adds its row to all. `*` is a 3×3 convolution with a bias.
///
/// ```text
/// board = relu(input_bias[square] + Σ input[feature])
/// board = relu(board + second * relu(first * board + mean(board) · pooling)), for each block
/// hidden = relu(mean(board) · summary + its bias)
/// score(index) = board[index % 64] · rows[index / 64]
/// ```
///
/// Both have the same heads:
///
/// ```text
/// win, draw, loss = softmax(value · hidden + value_bias + (1, 0, -1) Σ skip[feature])
/// logit = score(from) + score(to) + kinds[kind], from the head for play or for the set-up
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    shape: Shape,
    parts: Vec<Vec<f32>>,
}

impl Weights {
    /// A sparse network that knows nothing but material: a lead of one pawn adds `pawn_logit` to the logit of a
    /// win and takes it from that of a loss.
    ///
    /// # Panics
    /// If `width` is not valid.
    pub fn untrained<G: Game>(width: usize, pawn_logit: f32, rng: &mut SeededRng) -> Weights {
        Weights::shaped::<G>(Shape::new(G::layout(), 0, width).expect("a valid width"), pawn_logit, rng)
    }

    /// The same for any shape with the layout of `G`.
    pub fn shaped<G: Game>(shape: Shape, pawn_logit: f32, rng: &mut SeededRng) -> Weights {
        let parts = Part::ALL.iter().map(|&part| {
            let start = |index| match part {
                Part::Skip => pawn_logit * G::material_prior(index as u16),
                Part::Value => rng.random_range(-0.02..0.02),
                _ if shape.is_residual() => {
                    residual_spread(&shape, part, index / shape.width) * rng.random_range(-1.0..1.0)
                }
                _ => fresh_weight(part, rng),
            };
            (0..shape.of(part).iter().product()).map(start).collect()
        });
        Weights::new(shape.clone(), parts.collect()).expect("a valid shape")
    }

    /// With new hidden units, if it has fewer than `width`. It gives the same answers until it learns more.
    ///
    /// # Panics
    /// If `width` is greater, and either is not valid or this is a residual network.
    #[must_use]
    pub fn widened(&self, width: usize, rng: &mut SeededRng) -> Weights {
        let shape = Shape { width: width.max(self.shape.width), ..self.shape.clone() };
        assert!(!shape.is_residual() || shape == self.shape, "a residual network cannot be widened");
        let parts = Part::ALL.iter().map(|&part| {
            let ([_, columns], [_, new_columns]) = (self.shape.of(part), shape.of(part));
            let mut weights = Vec::new();
            for row in self[part].chunks(columns) {
                weights.extend(row);
                weights.extend((columns..new_columns).map(|_| fresh_weight(part, rng)));
            }
            weights
        });
        Weights::new(shape.clone(), parts.collect()).expect("a valid width")
    }

    /// Whether it has learned anything of moves. A new network's policy is flat.
    pub fn is_trained(&self) -> bool {
        [Part::PlayRows, Part::PlayKinds].iter().flat_map(|&part| &self[part]).any(|&weight| weight != 0.0)
    }

    /// Undoes [`Self::widened`], so long as the new units have learned nothing: leaves out the last hidden units
    /// that no head reads.
    #[must_use]
    pub fn narrowed(&self) -> Weights {
        let mut shape = self.shape.clone();
        if !shape.is_residual() {
            let rows =
                [Part::Value, Part::PlayRows, Part::SetupRows].map(|part| self[part].chunks(shape.width));
            let last_read =
                rows.into_iter().flatten().filter_map(|row| row.iter().rposition(|&weight| weight != 0.0));
            shape.width = (last_read.max().unwrap_or(0) + 1).next_multiple_of(Shape::WIDTH_STEP);
        }
        let parts = Part::ALL.iter().map(|&part| {
            let ([_, columns], [_, kept]) = (self.shape.of(part), shape.of(part));
            self[part].chunks(columns).flat_map(|row| &row[..kept]).copied().collect()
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

    pub(crate) fn row(&self, part: Part, row: usize) -> &[f32] {
        &self[part][row * self.shape.width..][..self.shape.width]
    }

    /// Appends the heads' answers. `scored` gives the row of a policy index, and the units that it weighs.
    pub(crate) fn answer<'a>(
        &self,
        entry: Entry<'_>,
        hidden: &[f32],
        scored: impl Fn(usize) -> (usize, &'a [f32]),
        out: &mut Predictions,
    ) {
        let dot = |part, (row, units): (usize, &[f32])| -> f32 {
            units.iter().zip(self.row(part, row)).map(|(unit, weight)| unit * weight).sum()
        };
        let skip = entry.features.iter().map(|&feature| self[Part::Skip][usize::from(feature)]).sum();
        let logits = [0, 1, 2].map(|row| dot(Part::Value, (row, hidden)) + self[Part::ValueBias][row]);
        out.values.push(value_of_logits(logits, skip));
        let (rows, kinds) = Part::head(entry.phase);
        let score = |index: u16| dot(rows, scored(index.into()));
        let codes = entry.codes.iter();
        out.logits.extend(
            codes.map(|code| score(code.from) + score(code.to) + self[kinds][usize::from(code.kind)]),
        );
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
