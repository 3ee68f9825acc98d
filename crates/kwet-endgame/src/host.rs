//! What building tables borrows from the program around it: threads, files and a user to tell.

use std::any::Any;
use std::fmt;

use crate::{TableError, TableFile};

/// An amount of memory or disk. It displays as `12 MB` or `3.4 GB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 as f64 {
            bytes @ ..1e6 => write!(f, "{:.0} KB", (bytes / 1e3).ceil()),
            bytes @ ..1e9 => write!(f, "{:.0} MB", bytes / 1e6),
            bytes => write!(f, "{:.1} GB", bytes / 1e9),
        }
    }
}

/// Space for tables.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// At the peak.
    pub memory: Bytes,
    /// For their files.
    pub disk: Bytes,
}

/// What the tables that are missing will take, roughly.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// How many they are.
    pub tables: usize,
    /// Their positions, with those left out that symmetry makes the same.
    pub positions: u64,
    /// Their space.
    pub room: Room,
    /// On one thread.
    pub seconds: f64,
}

/// The world outside this crate. The defaults keep nothing, and work on the caller's thread.
pub trait Host: Send + Sync {
    /// The table that was saved under `name`, unless there is none or it is damaged.
    fn load(&self, _name: &str) -> Option<TableFile> {
        None
    }

    /// The space that there is.
    fn room(&self) -> Room {
        Room { memory: Bytes(1 << 30), disk: Bytes(u64::MAX) }
    }

    /// Tables are about to be built, and are done with once the result is dropped.
    fn begin(&self, _cost: &Cost) -> Box<dyn Any> {
        Box::new(())
    }

    /// Waits until nobody else is building the table `name`, and keeps them from it until the result is dropped.
    fn lock(&self, _name: &str) -> Box<dyn Any> {
        Box::new(())
    }

    /// Calls `job` once with each number below `count`, on any threads, and returns when all are done. Jobs call this too.
    fn spread(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }

    /// The work on this many of the cost's positions is done. It is called often.
    fn advance(&self, _positions: u64) {}

    /// Whether to give up. Only the table in hand is lost.
    fn is_stopped(&self) -> bool {
        false
    }

    /// Keeps a table for a later [`Self::load`].
    ///
    /// # Errors
    /// If it cannot be kept, and the work is not to go on without that.
    fn save(&self, _name: &str, _table: &TableFile) -> Result<(), TableError> {
        Ok(())
    }
}

/// The [`Host`] with every default.
pub struct InMemory;

impl Host for InMemory {}
