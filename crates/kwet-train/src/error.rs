//! Why a run did not start, or stopped.

use kwet_store::{Fault, FileError};

/// A failure of training. After any of them, the run can be resumed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// The config, the folder or a model is not fit to use. No work was done.
    #[error("{0}")]
    Refused(String),
    /// Another process has the run's lock.
    #[error("{} is locked: another process is training in it", .0.display())]
    Locked(std::path::PathBuf),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// An opponent cannot play, or was still starting when the run was interrupted.
    #[error("evaluation.opponents: {0}")]
    Opponent(#[from] kwet_arena::PlayerError),
    /// Training diverged.
    #[error("{0}; the last good model is kept. Try a lower optimiser.learning_rate")]
    Diverged(#[from] kwet_net::NotFinite),
}

impl TrainError {
    /// Whether the fault lies in what the user gave.
    pub fn is_bad_input(&self) -> bool {
        match self {
            TrainError::Refused(_) | TrainError::Locked(_) => true,
            TrainError::File(error) => !matches!(error.fault, Fault::Unwritable(_)),
            TrainError::Opponent(error) => error.is_bad_input(),
            TrainError::Diverged(_) => false,
        }
    }
}
