//! How a command fails, and the exit status for each way.

use std::fmt::Display;
use std::process::ExitCode;

use crate::output::note;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// Status 2.
    BadInput(String),
    /// Status 1.
    Other(String),
    /// Status 130. What was finished has been saved or printed.
    Interrupted,
}

impl Failure {
    pub fn bad_input(error: impl Display) -> Failure {
        Failure::BadInput(error.to_string())
    }

    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Failure::BadInput(message) => (2, format!("error: {message}")),
            Failure::Other(message) => (1, format!("error: {message}")),
            Failure::Interrupted => (130, "interrupted".into()),
        };
        note(message);
        ExitCode::from(status)
    }
}

macro_rules! convert {
    ($($error:ty => $is_bad_input:expr,)*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Failure {
                let is_bad_input: fn(&$error) -> bool = $is_bad_input;
                (if is_bad_input(&error) { Failure::BadInput } else { Failure::Other })(error.to_string())
            }
        }
    )*};
}

convert! {
    kwet_game::RulesError => |_| true,
    kwet_game::FenError => |_| true,
    kwet_game::MoveError => |_| true,
    kwet_solve::SolveError => |_| true,
    kwet_store::FileError => |error| !matches!(error.fault, kwet_store::Fault::Unwritable(_)),
    kwet_arena::PlayerError => kwet_arena::PlayerError::is_bad_input,
    kwet_arena::MatchError => kwet_arena::MatchError::is_bad_input,
    kwet_report::FolderError => kwet_report::FolderError::is_bad_input,
    kwet_export::ExportError => kwet_export::ExportError::is_bad_input,
    kwet_play::PlayError => kwet_play::PlayError::is_bad_input,
}

impl From<kwet_train::TrainError> for Failure {
    fn from(error: kwet_train::TrainError) -> Failure {
        match error {
            kwet_train::TrainError::Interrupted => Failure::Interrupted,
            error if error.is_bad_input() => Failure::bad_input(error),
            error => Failure::Other(error.to_string()),
        }
    }
}
