//! Keeping a run's shards within their cap.

use std::collections::VecDeque;
use std::fs;

use kwet_store::FileError;

use crate::folder::{Folder, SHARDS, remove};

/// The rounds of the shards on disk, oldest first, with their sizes. Each file is looked at once, so a save costs the same
/// however long the run is.
pub(crate) struct Shelf {
    shards: VecDeque<(u64, u64)>,
    bytes: u64,
}

impl Shelf {
    /// Of a run that has done `rounds`. Any later shards will be written again.
    pub fn of(folder: &Folder, rounds: u64) -> Shelf {
        let mut shelf = Shelf { shards: VecDeque::new(), bytes: 0 };
        folder
            .numbers(SHARDS)
            .into_iter()
            .filter(|&round| round < rounds)
            .for_each(|round| shelf.add(folder, round));
        shelf
    }

    pub fn add(&mut self, folder: &Folder, round: u64) {
        let bytes = fs::metadata(folder.file(SHARDS, round)).map_or(0, |file| file.len());
        self.shards.push_back((round, bytes));
        self.bytes += bytes;
    }

    /// Removes the oldest shards beyond the cap, but none from `first_needed` on.
    pub fn thin(&mut self, folder: &Folder, first_needed: u64, megabytes: u64) -> Result<(), FileError> {
        while let Some((round, bytes)) =
            self.shards.pop_front_if(|(round, _)| self.bytes > megabytes << 20 && *round < first_needed)
        {
            self.bytes -= bytes;
            Some(folder.file(SHARDS, round))
                .filter(|path| path.exists())
                .map_or(Ok(()), |path| remove(&path))?;
        }
        Ok(())
    }
}
