//! Why a study cannot be run or finished.

use kwet_core::{Forfeit, PlayerError};
use kwet_game::MoveError;

use crate::FolderError;

/// A study that cannot be run or finished. Whatever it had finished is in its folder.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum StudyError {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error("{player} failed, and leaving its game out would bias the study ({forfeit})")]
    Forfeit { player: String, forfeit: Forfeit },
    #[error("a game in the journal is not legal: {0}")]
    Journal(MoveError),
    #[error("interrupted; the finished games are kept")]
    Interrupted,
}

pub(crate) type Result<T, E = StudyError> = std::result::Result<T, E>;

pub(crate) fn refuse<T>(reason: impl ToString) -> Result<T> {
    Err(StudyError::Refused(reason.to_string()))
}

impl From<kwet_store::FileError> for StudyError {
    fn from(error: kwet_store::FileError) -> StudyError {
        FolderError::File(error).into()
    }
}
