//! The folder in which endgame tables are kept, and building them on every thread.

use std::any::Any;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use kwet_endgame::{Bytes, Cost, Host, Room, TableError, TableFile};
use kwet_store::{Fault, FileError, Lock, write_atomically};
use rayon::prelude::*;

use crate::memory_limit;

/// The positions between two reports of progress.
const STEP: u64 = 1 << 18;

/// Where things of one `kind` are kept that can be made again: for `tables`, in `$KWET_TABLES` or else in the user's cache
/// folder.
pub fn cache_folder(kind: &str) -> PathBuf {
    let named = std::env::var_os(format!("KWET_{}", kind.to_uppercase())).filter(|name| !name.is_empty());
    named.map_or_else(|| dirs::cache_dir().unwrap_or_default().join("kwet").join(kind), PathBuf::from)
}

/// News of a [`TableCache`].
#[derive(Debug)]
pub enum TableEvent<'a> {
    /// Tables are about to be built, in this folder.
    Begun(&'a Cost, &'a Path),
    /// This many of their positions are done.
    Advanced(u64),
    /// Another process is building the next table.
    Waiting,
    /// A table's file is unfit, and will be built again.
    Damaged(&'a FileError),
    /// A table could not be saved, and is used all the same.
    Unsaved(&'a FileError),
    /// The building has ended, well or not.
    Ended,
}

type Listener = Arc<dyn Fn(TableEvent<'_>) + Send + Sync>;

/// Keeps tables in a folder that many processes may share, and builds them on the current rayon pool.
pub struct TableCache {
    folder: PathBuf,
    stop: Arc<AtomicBool>,
    listener: Listener,
    /// Whether a table that cannot be saved is an error.
    pub must_save: bool,
    has_failed_to_save: AtomicBool,
    positions: AtomicU64,
}

struct Building(Listener);

impl Drop for Building {
    fn drop(&mut self) {
        (self.0)(TableEvent::Ended);
    }
}

impl TableCache {
    /// In `folder`, or else `$KWET_TABLES`, or else the user's cache folder. It is made when a table is first built.
    pub fn new(
        folder: Option<PathBuf>,
        stop: Arc<AtomicBool>,
        listener: impl Fn(TableEvent<'_>) + Send + Sync + 'static,
    ) -> Self {
        TableCache {
            folder: folder.unwrap_or_else(|| cache_folder("tables")),
            stop,
            listener: Arc::new(listener),
            must_save: false,
            has_failed_to_save: false.into(),
            positions: 0.into(),
        }
    }

    /// Where the tables are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.table"))
    }

    fn make_folder(&self) -> Result<(), FileError> {
        fs::create_dir_all(&self.folder).map_err(|error| Fault::Unwritable(error).at(&self.folder))
    }
}

impl Host for TableCache {
    fn load(&self, name: &str) -> Option<TableFile> {
        let error = match kwet_store::load(&self.path(name)) {
            Ok(table) => return Some(table),
            Err(error) => error,
        };
        let is_absent = |kind| [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&kind);
        if !matches!(&error.fault, Fault::Unreadable(cause) if is_absent(cause.kind())) {
            (self.listener)(TableEvent::Damaged(&error));
            let _ = fs::remove_file(&error.path);
        }
        None
    }

    fn room(&self) -> Room {
        let folder = std::path::absolute(&self.folder).unwrap_or_default();
        let disk = folder.ancestors().find_map(|folder| fs4::available_space(folder).ok());
        Room { memory: Bytes(memory_limit()), disk: Bytes(disk.unwrap_or(u64::MAX)) }
    }

    fn begin(&self, cost: &Cost) -> Box<dyn Any> {
        self.positions.store(0, Relaxed);
        (self.listener)(TableEvent::Begun(cost, &self.folder));
        Box::new(Building(self.listener.clone()))
    }

    /// A folder that cannot be locked cannot be written either, which [`Self::save`] reports.
    fn lock(&self, name: &str) -> Box<dyn Any> {
        let mut has_waited = false;
        let goes_on = || {
            if !std::mem::replace(&mut has_waited, true) {
                (self.listener)(TableEvent::Waiting);
            }
            !self.is_stopped()
        };
        Box::new(
            self.make_folder().and_then(|()| Lock::wait_for(&self.folder, &format!("{name}.lock"), goes_on)),
        )
    }

    fn spread(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().for_each(job);
    }

    fn advance(&self, positions: u64) {
        let before = self.positions.fetch_add(positions, Relaxed);
        if before / STEP != (before + positions) / STEP {
            (self.listener)(TableEvent::Advanced(before + positions));
        }
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    fn save(&self, name: &str, table: &TableFile) -> Result<(), TableError> {
        match self.make_folder().and_then(|()| write_atomically(&self.path(name), &kwet_store::encode(table)))
        {
            Err(error) if self.must_save => return Err(error.into()),
            Err(error) if !self.has_failed_to_save.swap(true, Relaxed) => {
                (self.listener)(TableEvent::Unsaved(&error))
            }
            _ => {}
        }
        Ok(())
    }
}
