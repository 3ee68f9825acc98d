//! How a command fails, and the exit status for each way. This alone decides which errors are bad input.

use std::fmt::{self, Display};

use kwet_core::PlayerError;
use kwet_endgame::TableError;
use kwet_export::ExportError;
use kwet_store::{Fault, FileError};
use kwet_study::{FolderError, StudyError};
use kwet_train::{DeviceError, TrainError};

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The user can put it right by asking for something else.
    BadInput(String),
    Other(String),
    /// What was finished has been saved or printed.
    Interrupted,
}

impl Failure {
    pub fn bad_input(error: impl Display) -> Failure {
        Failure::BadInput(error.to_string())
    }

    fn other(error: impl Display) -> Failure {
        Failure::Other(error.to_string())
    }

    pub fn status(&self) -> u8 {
        match self {
            Failure::BadInput(_) => 2,
            Failure::Other(_) => 1,
            Failure::Interrupted => 130,
        }
    }

    /// The same failure, with `place` in front of its message.
    pub fn within(self, place: impl Display) -> Failure {
        match self {
            Failure::BadInput(message) => Failure::BadInput(format!("{place}: {message}")),
            Failure::Other(message) => Failure::Other(format!("{place}: {message}")),
            Failure::Interrupted => self,
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::BadInput(message) | Failure::Other(message) => write!(f, "error: {message}"),
            Failure::Interrupted => f.write_str("interrupted"),
        }
    }
}

/// For each error, the variants that are not bad input.
macro_rules! convert {
    ($($type:ty { $($pattern:pat => $failure:expr,)* })*) => {$(
        impl From<$type> for Failure {
            fn from(error: $type) -> Failure {
                match error {
                    $($pattern => $failure,)*
                    error => Failure::bad_input(error),
                }
            }
        }
    )*};
}

convert! {
    kwet_game::RulesError {}
    kwet_game::FenError {}
    kwet_game::MoveError {}
    kwet_search::solve::SolveError {}
    kwet_arena::MatchError {}
    kwet_endgame::MaterialError {}
    FileError {
        error @ FileError { fault: Fault::Unwritable(_), .. } => Failure::other(error),
    }
    TableError {
        TableError::Interrupted => Failure::Interrupted,
        TableError::File(error) => error.into(),
    }
    PlayerError {
        PlayerError::Tables(error) => error.into(),
        PlayerError::Interrupted => Failure::Interrupted,
        error @ PlayerError::System { .. } => Failure::other(error),
    }
    FolderError {
        FolderError::File(error) => error.into(),
    }
    ExportError {
        ExportError::File(error) => error.into(),
    }
    StudyError {
        StudyError::Interrupted => Failure::Interrupted,
        StudyError::Player(error) => error.into(),
        StudyError::Folder(error) => error.into(),
        error @ (StudyError::Forfeit { .. } | StudyError::Journal(_)) => Failure::other(error),
    }
    TrainError {
        TrainError::Interrupted | TrainError::Tables(TableError::Interrupted) => Failure::Interrupted,
        TrainError::File(error) => error.into(),
        error @ (TrainError::Opponent(PlayerError::System { .. })
        | TrainError::Device(DeviceError::Faulty { .. } | DeviceError::Failed { .. })
        | TrainError::Gpu(..)
        | TrainError::Cluster(_)
        | TrainError::Diverged(_)) => Failure::other(error),
    }
}
