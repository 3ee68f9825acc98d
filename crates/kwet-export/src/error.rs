//! Why a model cannot be exported.

use std::path::PathBuf;

use kwet_store::FileError;

/// Why a model cannot be exported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum ExportError {
    #[error("cannot export this model: {0}")]
    Unfit(String),
    #[error("{} is not an earlier export, and {}; name a new or empty folder", .0.display(), .1)]
    Foreign(PathBuf, String),
    #[error("{} {}; name another folder, or add --force to replace it", .0.display(), .1)]
    WouldLose(PathBuf, String),
    #[error(transparent)]
    File(#[from] FileError),
}
