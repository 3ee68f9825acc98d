//! Why tables cannot be had.

use kwet_store::FileError;

use crate::{Bytes, MaterialError};

/// Tables that cannot be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum TableError {
    #[error("{0} has no endgame tables")]
    Unsupported(&'static str),
    #[error(transparent)]
    Material(#[from] MaterialError),
    #[error(
        "the table of {ending} would have {billions:.1} billion positions in {memory} of memory, and the limit for one \
         table is 2 billion"
    )]
    OverLimit { ending: String, billions: f64, memory: Bytes },
    #[error("the tables up to {ending} need about {needed} of {what}, and only {room} is to be had")]
    NoRoom { ending: String, what: &'static str, needed: Bytes, room: Bytes },
    #[error(transparent)]
    File(#[from] FileError),
    #[error("interrupted while tables were being built")]
    Interrupted,
}
