//! What can be wrong with a file.

use std::io;
use std::path::{Path, PathBuf};

use crate::Kind;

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
