//! What each of a network's indices means, in words that a front end can be written from.

/// One coordinate of a [`Block`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Axis {
    /// Distinct within its block.
    pub name: &'static str,
    /// It runs from 0 to one less than this.
    pub size: usize,
    /// What each value stands for.
    pub meaning: &'static str,
}

impl Axis {
    /// An axis of `size` values.
    pub const fn new(name: &'static str, size: usize, meaning: &'static str) -> Axis {
        Axis { name, size, meaning }
    }
}

/// A run of indices: `offset`, plus the place of the coordinates in row-major order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// Distinct within its index space.
    pub name: &'static str,
    /// The first index.
    pub offset: usize,
    /// Slowest first. A block without any has one index.
    pub axes: Vec<Axis>,
    /// When an index of the block is used.
    pub meaning: &'static str,
}

impl Block {
    /// A block that starts at `offset`.
    pub fn new(name: &'static str, offset: impl Into<usize>, axes: &[Axis], meaning: &'static str) -> Block {
        Block { name, offset: offset.into(), axes: axes.to_vec(), meaning }
    }

    /// The number of indices.
    pub fn size(&self) -> usize {
        self.axes.iter().map(|axis| axis.size).product()
    }
}

/// The indices of one policy head.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeadLegend {
    /// The values of [`ActionCode::from`](crate::ActionCode::from) and `to`.
    pub rows: Vec<Block>,
    /// The values of [`ActionCode::kind`](crate::ActionCode::kind). Each says which rows go with it.
    pub kinds: Vec<Block>,
}

/// The meaning of every index of a [`Layout`](crate::Layout). Each list of blocks tiles its space, in order.
///
/// The texts go into an exported model's manifest, so they must be exact, and must not rely on kwet's source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Legend {
    /// How squares are numbered, and how the board is turned for the second player.
    pub orientation: &'static str,
    /// The words that the blocks use, each with its definition.
    pub terms: Vec<(&'static str, &'static str)>,
    /// The features.
    pub features: Vec<Block>,
    /// The head for [`Phase::Play`](crate::Phase::Play).
    pub play: HeadLegend,
    /// The head for [`Phase::Setup`](crate::Phase::Setup), which is empty in a game without a set-up.
    pub setup: HeadLegend,
}
