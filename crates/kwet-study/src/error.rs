//! Why a study cannot be run or finished.

use kwet_arena::{Forfeit, MatchError, PlayerError};
use kwet_report::FolderError;

/// A study that cannot be run or finished. Whatever it had finished is in its folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum StudyError {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error(transparent)]
    Opening(#[from] MatchError),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error("{player} failed, and leaving its game out would bias the study ({forfeit})")]
    Forfeit { player: String, forfeit: Forfeit },
    #[error("cannot write a game: {0}")]
    Record(kwet_record::Problem),
    #[error("interrupted")]
    Interrupted,
}

impl StudyError {
    /// Whether the user can put it right by asking for something else.
    pub fn is_bad_input(&self) -> bool {
        match self {
            StudyError::Refused(_) => true,
            StudyError::Player(error) => error.is_bad_input(),
            StudyError::Opening(error) => error.is_bad_input(),
            StudyError::Folder(error) => error.is_bad_input(),
            StudyError::Forfeit { .. } | StudyError::Record(_) | StudyError::Interrupted => false,
        }
    }
}
