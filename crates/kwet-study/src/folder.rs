//! A study's output folder: who owns it, what it was begun with, and the work that it has finished.

mod looks;
mod settings;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use kwet_store::{Fault, FileError, Format, Kind, Lock, stray_entry, write_atomically};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::settings::{SIZE, changes, in_brief, saved};

/// Made before anything else and never removed, so it also marks the folder as a study's.
const LOCK: &str = "kwet-study.lock";
const SETTINGS: &str = "settings.json";
const JOURNAL: &str = "journal";

/// A folder that cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum FolderError {
    #[error("{} is not a kwet study, and {}; name a new or empty folder", .0.display(), .1)]
    Foreign(PathBuf, String),
    #[error("{} was begun with other settings ({}); repeat them, or name another folder", .0.display(), in_brief(.1))]
    OtherSettings(PathBuf, Vec<String>),
    #[error(transparent)]
    File(#[from] FileError),
}

/// A piece of finished work, after its key.
#[derive(Serialize, Deserialize)]
struct Entry<T>(String, T);

impl<T> Format for Entry<T> {
    const KIND: Kind = Kind::Journal;
    const VERSION: u32 = 1;
}

/// Turns the settings that any release saved into those that this one would give for the same study.
pub type Upgrade = fn(Value) -> Value;

/// A folder of results, locked until this is dropped or the process ends.
///
/// Its journal keeps each piece of finished work under a key. If every piece depends only on the settings
/// and its key, a study that was killed and resumed ends exactly as an unbroken one does.
#[derive(Debug)]
pub struct StudyFolder {
    path: PathBuf,
    settings: Value,
    is_resumed: bool,
    warnings: Mutex<Vec<String>>,
    _lock: Lock,
}

impl StudyFolder {
    /// Where a study goes unless the user says: `studies/NAME-CHECKSUM`. The checksum is of the settings, so
    /// the same command resumes and another starts afresh. A folder whose settings [`Upgrade`] to the same is
    /// taken whatever its checksum, and failing that one that could grow to them.
    pub fn default_path(name: &str, settings: &Value, upgrade: Upgrade) -> PathBuf {
        let (studies, prefix) =
            (Path::new("studies"), name.replace(|c: char| !c.is_ascii_alphanumeric(), "-") + "-");
        let usual = studies.join(format!("{prefix}{:08x}", crc32fast::hash(settings.to_string().as_bytes())));
        let entries = fs::read_dir(studies).into_iter().flatten().flatten();
        let others = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
        let others = BTreeSet::from_iter(others.map(|entry| entry.path()));
        let fitting =
            [&usual].into_iter().chain(&others).filter(|path| Self::is_begun_with(path, settings, upgrade));
        let is_smaller =
            |path: &&PathBuf| saved(path, upgrade).is_ok_and(|saved| saved[SIZE] != settings[SIZE]);
        fitting.min_by_key(is_smaller).unwrap_or(&usual).clone()
    }

    /// Whether `path` holds a study of these settings, or a smaller one.
    pub fn is_begun_with(path: &Path, settings: &Value, upgrade: Upgrade) -> bool {
        changes(path, settings, upgrade).is_ok_and(|changes| changes.is_empty())
    }

    /// Makes or resumes the folder at `path`. `settings` is an object of all that the results depend on. What it has
    /// under `size` may grow: a number may rise, and a list or an object may gain entries.
    ///
    /// # Errors
    /// If the folder holds someone else's files, is in use, or was begun with other settings.
    pub fn open(path: &Path, settings: &Value, upgrade: Upgrade) -> Result<StudyFolder, FolderError> {
        let foreign = |problem| Err(FolderError::Foreign(path.to_owned(), problem));
        match stray_entry(path, |_| false) {
            _ if path.is_file() => return foreign("it is a file".into()),
            Some(entry) if !path.join(LOCK).is_file() => return foreign(format!("it holds {entry:?}")),
            _ => {}
        }
        let unwritable = |error| Fault::Unwritable(error).at(path);
        fs::create_dir_all(path).map_err(unwritable)?;
        let lock = Lock::take(path, LOCK)?;

        // The journal is made after the settings, so work without them cannot be vouched for.
        let is_resumed = path.join(SETTINGS).exists() || path.join(JOURNAL).exists();
        let changes = if is_resumed { changes(path, settings, upgrade)? } else { Vec::new() };
        if !changes.is_empty() {
            return Err(FolderError::OtherSettings(path.to_owned(), changes));
        }
        // A study takes on a larger size only when it has reached it, so that asking for too much is no trap.
        let kept = if is_resumed { &saved(path, upgrade)? } else { settings };
        write_atomically(&path.join(SETTINGS), format!("{kept:#}\n").as_bytes())?;
        fs::create_dir_all(path.join(JOURNAL)).map_err(unwritable)?;
        Ok(StudyFolder {
            path: path.to_owned(),
            settings: settings.clone(),
            is_resumed,
            warnings: Mutex::default(),
            _lock: lock,
        })
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether an earlier call began it.
    pub fn is_resumed(&self) -> bool {
        self.is_resumed
    }

    /// Whether its settings have a `size`. Those that kwet 0.1 began have none, and grow only by games.
    pub fn has_size(&self) -> bool {
        !self.settings[SIZE].is_null()
    }

    /// Writes or replaces a file of results, all or nothing, and returns its path.
    ///
    /// # Errors
    /// If the disk is full, for one.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf, FolderError> {
        let path = self.path.join(name);
        write_atomically(&path, contents.as_ref())?;
        Ok(path)
    }

    /// Keeps a piece of finished work. Each is a synced file, so a piece should take a second or so to make.
    /// The encoding is bincode's: floats come back exactly, and types that need a self-describing format,
    /// such as JSON values, do not come back at all.
    ///
    /// # Errors
    /// If the disk is full, for one.
    pub fn record(&self, key: &str, work: &impl Serialize) -> Result<(), FolderError> {
        Ok(write_atomically(&self.entry(key), &kwet_store::encode(&Entry(key.into(), work)))?)
    }

    /// Whether any work is recorded under `key`.
    pub fn has(&self, key: &str) -> bool {
        self.entry(key).exists()
    }

    /// The work recorded under `key`, if any. A damaged entry is set aside with a warning, and counts as none.
    ///
    /// # Errors
    /// If the entry cannot be read at all, or needs a newer kwet.
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, FolderError> {
        let path = self.entry(key);
        if !path.exists() {
            return Ok(None);
        }
        let error = match kwet_store::load(&path) {
            Ok(Entry(found, work)) => return Ok((found == key).then_some(work)),
            Err(error) if error.fault.is_damage() => error,
            Err(error) => return Err(error.into()),
        };
        let mut places = (1..).map(|copy| path.with_extension(format!("damaged-{copy}")));
        let place = places.find(|place| !place.exists()).expect("some name is free");
        fs::rename(&path, &place).map_err(|error| Fault::Unwritable(error).at(&place))?;
        // The warning goes into the report, which should not show where the folder is.
        let [path, place] =
            [&path, &place].map(|path| path.strip_prefix(&self.path).unwrap_or(path).display());
        let warning =
            format!("{path}: {}; it is set aside as {place}, and that work is done again", error.fault);
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
        Ok(None)
    }

    /// The work recorded under `key`; or else does it and records it.
    ///
    /// # Errors
    /// Those of `work`, which is then not recorded, and of [`Self::recall`] and [`Self::record`].
    pub fn recall_or<T: Serialize + DeserializeOwned, E: From<FolderError>>(
        &self,
        key: &str,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if let Some(done) = self.recall(key)? {
            return Ok(done);
        }
        let done = work()?;
        self.record(key, &done)?;
        Ok(done)
    }

    /// What has been set aside since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut warnings = std::mem::take(&mut *self.warnings.lock().unwrap_or_else(PoisonError::into_inner));
        // Threads come upon the entries in any order.
        warnings.sort();
        warnings
    }

    /// The start of the key is for people, and the checksum tells apart keys that start alike.
    fn entry(&self, key: &str) -> PathBuf {
        let start = key.chars().take(80).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
        let checksum = crc32fast::hash(key.as_bytes());
        self.path.join(JOURNAL).join(format!("{}-{checksum:08x}.entry", String::from_iter(start)))
    }
}
