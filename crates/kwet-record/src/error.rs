//! What can be wrong with a record.

use kwet_game::{FenError, MoveError, RulesError};

pub(crate) const MAX_RECORD_BYTES: usize = 10 << 20;
pub(crate) const MAX_NESTING: u32 = 100;

/// A game that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {problem}")]
#[non_exhaustive]
pub struct ReadError {
    /// Where the fault is, counting from 1.
    pub line: u64,
    /// What it is.
    pub problem: Problem,
}

/// Why a game cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Problem {
    #[error("cannot read the file: {0}")]
    Io(std::io::Error),
    #[error("this is not a text file, or it is UTF-16 without a byte-order mark; save it as UTF-8")]
    NotText,
    #[error("this is {0}, not a text file of games")]
    OtherFile(String),
    #[error("the file holds no game or position")]
    NoGames,
    #[error("over the limit of {0}")]
    Limit(&'static str),
    #[error("{0}")]
    Syntax(String),
    #[error("{0} is not a game that kwet plays")]
    OtherGame(String),
    #[error("this is a game of {found}, not of {wanted}")]
    WrongGame { found: &'static str, wanted: &'static str },
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("{place}: {error} (rules: {rules})")]
    Move { place: String, error: MoveError, rules: String },
    #[error("{0}; the record names no rules, {1}")]
    Assumed(Box<Problem>, String),
    #[error("this cannot be an opening, because the game is over: {0}")]
    Finished(&'static str),
}

impl Problem {
    pub(crate) fn syntax(message: impl Into<String>) -> Problem {
        Problem::Syntax(message.into())
    }

    pub(crate) fn in_doubt(text: &str) -> Problem {
        let cure = "put a remark in {braces}, or start a line with the move and its number";
        Problem::Syntax(format!("{} could be a move of the game or part of a remark; {cure}", quoted(text)))
    }

    pub(crate) fn record_too_long() -> Problem {
        Problem::Limit("10 MB for one game record")
    }

    pub(crate) fn at(self, line: u64) -> ReadError {
        ReadError { line, problem: self }
    }
}

/// The start of a user's text, fit for a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}
