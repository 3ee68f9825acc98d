//! The matrices of a network, and their sizes.

use std::fmt;

use kwet_game::{Layout, Phase};
use serde::{Deserialize, Serialize};

/// One matrix of a network. The last three are empty in a sparse one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the formulae of `Weights` name each")]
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
    /// For each convolution, a row for each rank step, file step and input channel, then a row of biases.
    Filters,
    /// For each block that pools, a row for each input channel.
    Pooling,
    /// A row for each input channel, then a row of biases.
    Summary,
}

impl Part {
    /// Every part, in the order of a model file.
    pub const ALL: &[Part] = {
        use Part::*;
        &[
            Input, InputBias, Skip, Value, ValueBias, PlayRows, PlayKinds, SetupRows, SetupKinds, Filters,
            Pooling, Summary,
        ]
    };

    /// The rows and the kinds of the head for `phase`.
    pub const fn head(phase: Phase) -> (Part, Part) {
        match phase {
            Phase::Play => (Part::PlayRows, Part::PlayKinds),
            Phase::Setup => (Part::SetupRows, Part::SetupKinds),
        }
    }

    /// What a weight is multiplied by to become a 16-bit integer.
    pub(crate) const fn scale(self) -> f32 {
        match self {
            Part::Input | Part::InputBias => 512.0,
            Part::Filters | Part::Pooling | Part::Summary => 8000.0,
            _ => 1024.0,
        }
    }

    /// The size that training must keep a weight within, so that sums of them fit their integers.
    pub const fn limit(self) -> f32 {
        match self {
            Part::Input | Part::InputBias => 2.0,
            Part::Skip | Part::ValueBias | Part::PlayKinds | Part::SetupKinds => 31.0,
            _ => 4.0,
        }
    }
}

/// What fixes the size of every [`Part`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// The game's features and actions.
    pub layout: Layout,
    /// The hidden units of a sparse network, or the channels of a residual one.
    pub width: usize,
    /// Residual blocks. A network without any is sparse.
    pub blocks: usize,
}

impl Shape {
    /// A width is a multiple of this.
    pub const WIDTH_STEP: usize = 32;
    /// The greatest width of a sparse network.
    pub const MAX_WIDTH: usize = 4096;
    /// The greatest width of a residual network.
    pub const MAX_CHANNELS: usize = 384;
    /// The most residual blocks.
    pub const MAX_BLOCKS: usize = 40;

    /// `None` if a size is out of range.
    pub fn new(layout: Layout, blocks: usize, width: usize) -> Option<Shape> {
        Some(Shape { layout, width, blocks }).filter(Shape::is_valid)
    }

    /// Whether the kernels can run a sparse network this wide.
    pub fn is_valid_width(width: usize) -> bool {
        (1..=Shape::MAX_WIDTH).contains(&width) && width.is_multiple_of(Shape::WIDTH_STEP)
    }

    fn is_valid(&self) -> bool {
        Shape::is_valid_width(self.width)
            && self.blocks <= Shape::MAX_BLOCKS
            && (!self.is_residual() || self.width <= Shape::MAX_CHANNELS)
    }

    /// Whether it has residual blocks.
    #[inline]
    pub fn is_residual(&self) -> bool {
        self.blocks > 0
    }

    /// Which matrix of [`Part::Pooling`] a block uses. Every third does, from the second on.
    pub fn pool_of(block: usize) -> Option<usize> {
        (block % 3 == 1).then_some(block / 3)
    }

    /// A part's rows and columns.
    pub fn of(&self, part: Part) -> [usize; 2] {
        let &Shape { ref layout, width, blocks } = self;
        // A residual network shares one row among the squares of a plane.
        let shared = if self.is_residual() { 64 } else { 1 };
        match part {
            Part::Input => [64 * usize::from(layout.planes) / shared + usize::from(layout.globals), width],
            Part::InputBias => [shared, width],
            Part::Skip => [layout.features(), 1],
            Part::Value => [3, width],
            Part::ValueBias => [1, 3],
            Part::PlayRows => [layout.rows(Phase::Play) / shared, width],
            Part::PlayKinds => [layout.kinds(Phase::Play), 1],
            Part::SetupRows => [layout.rows(Phase::Setup) / shared, width],
            Part::SetupKinds => [layout.kinds(Phase::Setup), 1],
            Part::Filters => [2 * blocks * (9 * width + 1), width],
            Part::Pooling => [(0..blocks).filter_map(Shape::pool_of).count() * width, width],
            Part::Summary => [usize::from(self.is_residual()) * (width + 1), width],
        }
    }

    /// Adds zeros to `parts` of an earlier layout, for the features that it lacked.
    pub fn pad<T: Clone + Default>(&self, parts: &mut [Vec<T>]) {
        for part in [Part::Input, Part::Skip] {
            parts[part as usize].resize(self.of(part).iter().product(), T::default());
        }
    }

    /// Whether the sizes are in range, and `parts` have them.
    pub fn fits<T>(&self, parts: &[Vec<T>]) -> bool {
        let sizes = Part::ALL.iter().map(|&part| self.of(part).iter().product::<usize>());
        self.is_valid() && sizes.eq(parts.iter().map(Vec::len))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.blocks {
            0 => write!(f, "a sparse network of width {}", self.width),
            blocks => write!(f, "a {blocks}×{} residual network", self.width),
        }
    }
}
