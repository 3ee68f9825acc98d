//! The envelope around kwet's binary files, writing that survives a crash, and locks on folders.
//!
//! A file is 8 bytes of magic, the format version (4 bytes), the payload's length (8 bytes) and its CRC-32
//! (4 bytes), all little-endian, then the payload in bincode's standard encoding.

mod folder;
mod lock;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::folder::stray_entry;
pub use self::lock::Lock;

const HEADER_BYTES: usize = 24;
const MAX_BYTES: usize = 2_000_000_000;

/// What a file being written is called until it is whole.
pub const UNFINISHED_SUFFIX: &str = ".unfinished";

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A network, ready to play.
    Model,
    /// Self-play games.
    Shard,
    /// The state that a run resumes from.
    Checkpoint,
    /// A piece of a study's finished work.
    Journal,
    /// A run's own copy of its config.
    Recipe,
}

impl Kind {
    /// A lower-case word.
    pub const fn name(self) -> &'static str {
        ["model", "shard", "checkpoint", "journal entry", "recipe"][self as usize]
    }

    /// The format version that is written. Every earlier one is read.
    pub const fn version(self) -> u32 {
        1
    }

    const fn magic(self) -> &'static [u8; 8] {
        [b"KWETMODL", b"KWETSHRD", b"KWETCHKP", b"KWETJRNL", b"KWETRCPE"][self as usize]
    }
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Fault {
    #[error("cannot read it: {0}")]
    Unreadable(io::Error),
    #[error("cannot write it: {0}")]
    Unwritable(io::Error),
    #[error("it is not a file of kwet's")]
    Foreign,
    #[error("it is a {}, not a {}", found.name(), wanted.name())]
    WrongKind { found: Kind, wanted: Kind },
    #[error("it has format version {found}, and this kwet reads up to {known}; it needs a newer kwet")]
    Newer { found: u32, known: u32 },
    #[error("it is over the size limit of 2 GB")]
    TooLarge,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Refused(String),
    #[error("it is stale: {0}")]
    Stale(String),
    #[error("it is locked, and in use by {0}")]
    Locked(String),
}

impl Fault {
    /// Whether the file's contents are at fault for good. A newer kwet, or another try, would not read it either.
    pub fn is_damage(&self) -> bool {
        !matches!(self, Fault::Newer { .. } | Fault::Unreadable(_))
    }

    /// This fault in the file at `path`.
    pub fn at(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), fault: self }
    }
}

/// A file that cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
#[non_exhaustive]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// The cause.
    pub fault: Fault,
}

/// The first bytes of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// What the file holds.
    pub kind: Kind,
    /// Its format version.
    pub version: u32,
    length: u64,
    checksum: u32,
}

impl Header {
    /// Reads only the header of the file at `path`.
    ///
    /// # Errors
    /// If it cannot be read, is not kwet's, or is of a newer format.
    pub fn read(path: &Path) -> Result<Header, FileError> {
        read_up_to(path, HEADER_BYTES).and_then(|bytes| Header::parse(&bytes)).map_err(|fault| fault.at(path))
    }

    fn parse(bytes: &[u8]) -> Result<Header, Fault> {
        let kinds = [Kind::Model, Kind::Shard, Kind::Checkpoint, Kind::Journal, Kind::Recipe];
        let kind = kinds.into_iter().find(|kind| bytes.starts_with(kind.magic())).ok_or(Fault::Foreign)?;
        let header =
            bytes.get(..HEADER_BYTES).ok_or_else(|| Fault::Damaged("its header is cut short".into()))?;
        let field =
            |from: usize, to| header[from..to].iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let (version, length, checksum) = (field(8, 12) as u32, field(12, 20), field(20, 24) as u32);
        match version {
            0 => Err(Fault::Damaged("there is no format version 0".into())),
            _ if version > kind.version() => Err(Fault::Newer { found: version, known: kind.version() }),
            _ => Ok(Header { kind, version, length, checksum }),
        }
    }
}

fn read_up_to(path: &Path, limit: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64).read_to_end(&mut bytes))
        .map_err(Fault::Unreadable)?;
    Ok(bytes)
}

/// `payload` in its envelope.
pub fn encode(kind: Kind, payload: &impl Serialize) -> Vec<u8> {
    let payload =
        bincode::serde::encode_to_vec(payload, bincode::config::standard()).expect("plain data encodes");
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(&payload));
    [
        &kind.magic()[..],
        &kind.version().to_le_bytes(),
        &length.to_le_bytes(),
        &checksum.to_le_bytes(),
        &payload,
    ]
    .concat()
}

/// The payload of a file's bytes.
///
/// # Errors
/// If they are not a whole, undamaged file of this `kind`.
pub fn decode<T: DeserializeOwned>(kind: Kind, bytes: &[u8]) -> Result<T, Fault> {
    let header = Header::parse(bytes)?;
    let payload = &bytes[HEADER_BYTES..];
    if header.kind != kind {
        return Err(Fault::WrongKind { found: header.kind, wanted: kind });
    }
    if header.length != payload.len() as u64 {
        let problem =
            format!("its header gives a length of {} bytes, and {} follow", header.length, payload.len());
        return Err(Fault::Damaged(problem));
    }
    if header.checksum != crc32fast::hash(payload) {
        return Err(Fault::Damaged("its checksum does not match".into()));
    }
    use bincode::error::DecodeError::{LimitExceeded, UnexpectedEnd};
    match bincode::serde::decode_from_slice(payload, bincode::config::standard().with_limit::<MAX_BYTES>()) {
        Ok((value, used)) if used == payload.len() => Ok(value),
        Ok(_) => Err(Fault::Damaged("bytes follow its contents".into())),
        Err(LimitExceeded | UnexpectedEnd { .. }) => {
            Err(Fault::Damaged("a length inside it exceeds the file".into()))
        }
        Err(error) => Err(Fault::Damaged(error.to_string())),
    }
}

/// Reads and verifies the file at `path`.
///
/// # Errors
/// Names the file and the cause.
pub fn load<T: DeserializeOwned>(kind: Kind, path: &Path) -> Result<T, FileError> {
    if fs::metadata(path).is_ok_and(|file| file.len() > MAX_BYTES as u64) {
        return Err(Fault::TooLarge.at(path));
    }
    Header::read(path)?;
    read_up_to(path, MAX_BYTES).and_then(|bytes| decode(kind, &bytes)).map_err(|fault| fault.at(path))
}

/// Replaces the file at `path`. Whenever the process or the power fails, it is either the old file or the new.
///
/// # Errors
/// If the disk is full, for one. The old file is then as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let mut unfinished = path.as_os_str().to_owned();
    unfinished.push(UNFINISHED_SUFFIX);
    let write = || {
        // A leftover may be a link, and writing through that would change another file.
        if Path::new(&unfinished).is_file() {
            fs::remove_file(&unfinished)?;
        }
        let mut file = File::create(&unfinished)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&unfinished, path)
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&unfinished);
        Fault::Unwritable(error).at(path)
    })?;
    // This makes the new name last too. Not every system can sync a folder.
    let _ = path.parent().map(|folder| File::open(folder).and_then(|folder| folder.sync_all()));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    type Payload = (String, Vec<i16>);

    fn refusal(bytes: &[u8]) -> String {
        decode::<Payload>(Kind::Model, bytes).unwrap_err().to_string()
    }

    #[test]
    fn every_cut_and_every_flipped_bit_is_caught() {
        let payload = ("kwet".to_owned(), vec![1, -300]);
        let bytes = encode(Kind::Model, &payload);
        assert_eq!(decode::<Payload>(Kind::Model, &bytes).unwrap(), payload);
        for bit in 0..bytes.len() * 8 {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(!refusal(&flipped).is_empty() && !refusal(&bytes[..bit / 8]).is_empty());
        }
    }

    #[test]
    fn a_refusal_names_the_cause() {
        assert!(refusal(b"PK\x03\x04").contains("not a file of kwet's"));
        assert!(refusal(&encode(Kind::Shard, &0)).contains("a shard, not a model"));
        let mut newer = encode(Kind::Model, &0);
        newer[8] = 9;
        assert!(refusal(&newer).contains("format version 9"));
        assert!(refusal(&encode(Kind::Model, &u64::MAX)).contains("exceeds the file"));
        assert!(refusal(&encode(Kind::Model, &("", 1_u64 << 40))).contains("exceeds the file"));
    }

    #[test]
    fn a_file_over_the_limit_is_refused_unread() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MAX_BYTES as u64 + 1).unwrap();
        assert!(matches!(load::<Payload>(Kind::Model, file.path()).unwrap_err().fault, Fault::TooLarge));
    }

    #[test]
    fn a_leftover_that_is_a_link_is_not_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let [theirs, ours, leftover] =
            ["theirs", "ours", "ours.unfinished"].map(|name| folder.path().join(name));
        fs::write(&theirs, "theirs").unwrap();
        fs::hard_link(&theirs, leftover).unwrap();
        write_atomically(&ours, b"ours").unwrap();
        assert_eq!(
            [fs::read_to_string(theirs).unwrap(), fs::read_to_string(ours).unwrap()],
            ["theirs", "ours"]
        );
    }

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_atomically(&path, b"old").unwrap();
        fs::create_dir(folder.path().join("file.unfinished")).unwrap();
        assert!(write_atomically(&path, b"new").unwrap_err().to_string().contains("file: cannot write it"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}
