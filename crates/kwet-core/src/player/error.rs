//! Why a player cannot play.

use kwet_store::FileError;

use super::spec::MAX_BYTES;

/// A player that cannot play. A `player` field holds the text that named it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum PlayerError {
    #[error("a player needs a name: random, minimax, builtin, a model, a run folder or uci:COMMAND")]
    NoName,
    #[error("a player, with its keys, is over the limit of {MAX_BYTES} bytes")]
    TooLong,
    #[error("there is no player, model or run folder called {name:?}; {suggestion}")]
    UnknownName { name: String, suggestion: String },
    #[error("a player has no key {key:?}; {suggestion}")]
    UnknownKey { key: String, suggestion: String },
    #[error("{0:?} is not of the form key=value")]
    NotAnAssignment(String),
    #[error("{0} is given twice")]
    RepeatedKey(String),
    #[error("{key} cannot be {value:?}; it takes {allowed}")]
    BadValue { key: String, value: String, allowed: String },
    #[error("{player} has no option {key:?}; {suggestion}")]
    UnknownOption { player: String, key: String, suggestion: String },
    #[error("{player} cannot play: {reason}")]
    Unsuitable { player: String, reason: String },
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Tables(#[from] kwet_endgame::TableError),
    #[error("{player} could not be started: {error}")]
    System { player: String, error: std::io::Error },
    #[error("interrupted while an engine was starting")]
    Interrupted,
}
