//! The values of one family of endings.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use crate::Exact;
use crate::index::Index;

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

pub(crate) struct Table {
    pub index: Index,
    pub cells: Vec<AtomicU16>,
    /// Whether its plies run on through captures, to the end of the game.
    pub is_to_mate: bool,
}

impl Table {
    #[inline]
    pub fn get(&self, slot: usize) -> Cell {
        Cell(self.cells[slot].load(Relaxed))
    }

    #[inline]
    pub fn set(&self, slot: usize, cell: Cell) {
        self.cells[slot].store(cell.0, Relaxed);
    }
}

/// The legal positions of an ending, with the first-named side to move. Like men are not told apart, and each
/// reflection counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Those that the mover wins.
    pub wins: u64,
    /// Those that are drawn.
    pub draws: u64,
    /// Those that the mover loses.
    pub losses: u64,
    /// The plies of the longest win.
    pub longest: u16,
}

impl Counts {
    /// All of them.
    pub fn positions(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(crate) fn add(&mut self, value: Exact, positions: u64) {
        match value {
            Exact::Win(plies) => (self.wins, self.longest) = (self.wins + positions, self.longest.max(plies)),
            Exact::Draw => self.draws += positions,
            Exact::Loss(_) => self.losses += positions,
        }
    }
}
