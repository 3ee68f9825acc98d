//! Why a run did not start, or stopped.

use kwet_store::FileError;

/// A failure of training. After any of them, the run can be resumed.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// The config, the folder or a model is not fit to use. No work was done.
    #[error("{0}")]
    Refused(String),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The endgame tables cannot be had.
    #[error("tables.men: {0}")]
    Tables(#[from] kwet_endgame::TableError),
    /// An opponent cannot play.
    #[error("evaluation.opponents: {0}")]
    Opponent(kwet_core::PlayerError),
    /// The device cannot be used.
    #[error(transparent)]
    Device(#[from] kwet_net::DeviceError),
    /// The GPU failed in the middle of the work.
    #[error("{0}; the run is saved as far as {1} games, and the same command resumes")]
    Gpu(kwet_net::DeviceError, u64),
    /// A cluster did not deliver a round's games.
    #[error("{0}; the same command resumes")]
    Cluster(String),
    /// The caller stopped it while it was starting.
    #[error("interrupted")]
    Interrupted,
    /// Training diverged.
    #[error("{0}; the last good model is kept. Try a lower optimiser.learning_rate")]
    Diverged(#[from] kwet_net::NotFinite),
}

impl From<kwet_core::PlayerError> for TrainError {
    fn from(error: kwet_core::PlayerError) -> TrainError {
        match error {
            kwet_core::PlayerError::Interrupted => TrainError::Interrupted,
            kwet_core::PlayerError::Tables(kwet_endgame::TableError::Interrupted) => TrainError::Interrupted,
            error => TrainError::Opponent(error),
        }
    }
}
