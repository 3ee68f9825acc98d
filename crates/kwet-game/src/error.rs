//! Text that is no position, or no legal move.

/// The longest FEN, move or protocol line that is read.
pub const MAX_LINE_BYTES: usize = 64 * 1024;

/// A move that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot play {text:?}: {reason}")]
pub struct MoveError {
    /// The start of the text that was given.
    pub text: String,
    /// The rule that it breaks.
    pub reason: String,
}

impl MoveError {
    /// An error for the move `text`.
    pub fn new(text: &str, reason: impl Into<String>) -> MoveError {
        MoveError { text: text.chars().take(80).collect(), reason: reason.into() }
    }
}

/// A position text that cannot be read, or that breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad FEN, {field}: {problem}")]
pub struct FenError {
    /// The field at fault, such as `board`.
    pub field: &'static str,
    /// What is wrong there, naming the square where there is one.
    pub problem: String,
}

impl FenError {
    /// An error in `field`.
    pub fn new(field: &'static str, problem: impl Into<String>) -> FenError {
        FenError { field, problem: problem.into() }
    }
}
