//! The values of one family of endings.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use crate::Exact;
use crate::index::Index;
use crate::packed::Packed;

/// What a slot holds. Other numbers are wins and losses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(pub u16);

impl Cell {
    /// A draw, unless solving goes on.
    pub const OPEN: Cell = Cell(0);
    /// The same, but it cannot turn out a loss.
    pub const SAFE: Cell = Cell(1);
    /// An open slot with a child that has just been found won.
    pub const SUSPECT: Cell = Cell(2);
    /// No legal position uses the slot.
    pub const UNUSED: Cell = Cell(3);

    #[inline]
    pub fn of(value: Exact) -> Cell {
        match value {
            Exact::Draw => Cell::SAFE,
            Exact::Loss(plies) => Cell(4 + 2 * plies),
            Exact::Win(plies) => Cell(5 + 2 * plies),
        }
    }

    #[inline]
    pub fn value(self) -> Exact {
        match self.0 {
            0..4 => Exact::Draw,
            even if even % 2 == 0 => Exact::Loss(even / 2 - 2),
            odd => Exact::Win(odd / 2 - 2),
        }
    }
}

pub(crate) enum Cells {
    /// While the table is being solved.
    Open(Vec<AtomicU16>),
    Packed(Packed),
}

pub(crate) struct Table {
    pub index: Index,
    pub cells: Cells,
    /// Whether its plies run on through captures, to the end of the game.
    pub is_to_mate: bool,
    /// Whether the clocks can change a value in it, or in a table that it leads to.
    pub meets_clocks: bool,
}

impl Table {
    #[inline]
    pub fn get(&self, slot: usize) -> Exact {
        match &self.cells {
            Cells::Open(cells) => Cell(cells[slot].load(Relaxed)).value(),
            Cells::Packed(packed) => packed.get(slot).value(),
        }
    }
}
