//! A run's folder: who owns it, what its files are called, and what is cleared away.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kwet_store::{Fault, FileError, Lock, UNFINISHED_SUFFIX, stray_entry, write_atomically};

use crate::TrainError;
use crate::config::HEADING;

const LOCK: &str = "kwet.lock";

/// A kind of numbered file.
#[derive(Clone, Copy)]
pub(crate) struct Series {
    folder: &'static str,
    prefix: &'static str,
    suffix: &'static str,
}

/// Numbered by generation.
pub(crate) const MODELS: Series = Series { folder: "models", prefix: "generation-", suffix: ".kwet" };
/// Numbered by round.
pub(crate) const SHARDS: Series = Series { folder: "shards", prefix: "round-", suffix: ".shard" };
/// Numbered by the rounds done.
pub(crate) const CHECKPOINTS: Series =
    Series { folder: "checkpoints", prefix: "rounds-", suffix: ".checkpoint" };

/// The paths of a run's files.
#[derive(Clone)]
pub(crate) struct Folder(pub PathBuf);

pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub(crate) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> FileError {
    move |error| Fault::Unwritable(error).at(path)
}

impl Folder {
    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    pub fn saved_recipe(&self) -> PathBuf {
        self.0.join("recipe.saved")
    }

    pub fn latest(&self) -> PathBuf {
        self.0.join("latest.kwet")
    }

    pub fn metrics(&self) -> PathBuf {
        self.0.join("metrics.jsonl")
    }

    pub fn book(&self) -> PathBuf {
        self.0.join("book.saved")
    }

    pub fn lineage(&self) -> PathBuf {
        self.0.join("history.json")
    }

    pub fn page(&self) -> PathBuf {
        self.0.join("report.html")
    }

    pub fn tensorboard(&self) -> PathBuf {
        self.0.join("tensorboard")
    }

    pub fn orders(&self) -> PathBuf {
        self.0.join("orders")
    }

    pub fn file(&self, series: Series, number: u64) -> PathBuf {
        self.0.join(series.folder).join(format!("{}{number:06}{}", series.prefix, series.suffix))
    }

    /// Makes the series' folder again, if it was removed in mid-run.
    pub fn write(&self, series: Series, number: u64, bytes: &[u8]) -> Result<(), FileError> {
        let _ = fs::create_dir(self.0.join(series.folder));
        write_atomically(&self.file(series, number), bytes)
    }

    /// Whether it has weights to go on from.
    pub fn has_begun(&self) -> bool {
        self.latest().exists() || [CHECKPOINTS, MODELS].iter().any(|&series| !self.numbers(series).is_empty())
    }

    /// The numbers of the files that there are, lowest first.
    pub fn numbers(&self, series: Series) -> Vec<u64> {
        let number = |path: PathBuf| {
            let digits =
                path.file_name()?.to_str()?.strip_prefix(series.prefix)?.strip_suffix(series.suffix)?;
            digits.parse().ok().filter(|&number| self.file(series, number) == path)
        };
        let mut numbers: Vec<_> = entries(&self.0.join(series.folder)).filter_map(number).collect();
        numbers.sort_unstable();
        numbers
    }

    /// Whether kwet made this folder. Someone else's may have a `config.toml` too.
    pub fn is_run(&self) -> bool {
        let mut heading = [0; HEADING.len()];
        self.0.join(LOCK).is_file()
            || File::open(self.config()).and_then(|mut file| file.read_exact(&mut heading)).is_ok()
                && heading == HEADING.as_bytes()
    }

    /// Refuses a path that is neither new, empty nor a run.
    pub fn check_owner(&self) -> Result<(), TrainError> {
        let problem = match stray_entry(&self.0, |_| false) {
            _ if self.0.is_file() => "it is a file".into(),
            Some(entry) if !self.is_run() => format!("it holds {entry:?}"),
            _ => return Ok(()),
        };
        Err(TrainError::Refused(format!(
            "{} is not a kwet run, and {problem}; name a new or empty folder",
            self.0.display()
        )))
    }

    /// Makes the folder if need be, and locks it.
    pub fn lock(&self) -> Result<Lock, TrainError> {
        fs::create_dir_all(&self.0).map_err(unwritable(&self.0))?;
        let lock = Lock::take(&self.0, LOCK)?;
        let folders = [MODELS, SHARDS, CHECKPOINTS].map(|series| self.0.join(series.folder));
        for folder in folders.iter().chain([&self.tensorboard(), &self.0]) {
            fs::create_dir_all(folder).map_err(unwritable(folder))?;
            for path in entries(folder)
                .filter(|path| path.to_string_lossy().ends_with(UNFINISHED_SUFFIX) && path.is_file())
            {
                remove(&path)?;
            }
        }
        Ok(lock)
    }

    /// Moves a damaged file into `damaged/`, and returns a warning that says so.
    pub fn set_aside(&self, error: &FileError) -> Result<String, FileError> {
        self.keep_damaged(error, |place| fs::rename(&error.path, place))
    }

    /// The same for a file that is about to be mended, and must stay until then.
    pub fn copy_aside(&self, error: &FileError) -> Result<String, FileError> {
        self.keep_damaged(error, |place| fs::copy(&error.path, place).map(drop))
    }

    fn keep_damaged(
        &self,
        error: &FileError,
        put: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<String, FileError> {
        let folder = self.0.join("damaged");
        fs::create_dir_all(&folder).map_err(unwritable(&folder))?;
        let name = error.path.file_name().unwrap_or_default().to_string_lossy();
        let names = (1..)
            .map(|copy| folder.join(if copy == 1 { name.to_string() } else { format!("{name}.{copy}") }));
        let place = names.into_iter().find(|place| !place.exists()).expect("some name is free");
        put(&place).map_err(unwritable(&place))?;
        Ok(format!("{error}; it is set aside as {}", place.display()))
    }

    /// Keeps `newest`, and at most `cap` earlier models, evenly spaced.
    pub fn thin_models(&self, newest: u64, cap: u64) -> Result<(), FileError> {
        let stride = newest.div_ceil(cap).next_power_of_two();
        let dropped =
            self.numbers(MODELS).into_iter().filter(|&number| number < newest && number % stride != 0);
        dropped.into_iter().try_for_each(|number| remove(&self.file(MODELS, number)))
    }

    /// Keeps the newest two, so that one damaged checkpoint costs only a generation.
    pub fn thin_checkpoints(&self) -> Result<(), FileError> {
        self.numbers(CHECKPOINTS)
            .into_iter()
            .rev()
            .skip(2)
            .try_for_each(|number| remove(&self.file(CHECKPOINTS, number)))
    }
}

pub(crate) fn remove(path: &Path) -> Result<(), FileError> {
    fs::remove_file(path).map_err(unwritable(path))
}

/// Damage is set aside with a warning. A newer or unreadable file is not damage, and stops the run.
pub(crate) fn survive<T>(
    loaded: Result<T, FileError>,
    folder: &Folder,
    warn: &mut dyn FnMut(String),
) -> Result<Option<T>, FileError> {
    match loaded {
        Err(error) if error.fault.is_damage() => {
            warn(folder.set_aside(&error)?);
            Ok(None)
        }
        other => other.map(Some),
    }
}

pub(crate) fn append(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let write = || -> std::io::Result<()> {
        let mut file = fs::File::options().append(true).create(true).open(path)?;
        std::io::Write::write_all(&mut file, bytes)?;
        file.sync_data()
    };
    write().map_err(|error| Fault::Unwritable(error).at(path))
}
