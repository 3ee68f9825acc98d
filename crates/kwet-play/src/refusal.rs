//! Why a request is turned down.

use std::fmt::Display;

/// The statuses that the server answers with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Ok = 200,
    Created = 201,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    MethodNotAllowed = 405,
    RequestTimeout = 408,
    /// The request is sound, but not at this point of the game.
    Conflict = 409,
    LengthRequired = 411,
    ContentTooLarge = 413,
    UnsupportedMediaType = 415,
}

#[derive(Debug)]
pub(crate) struct Refusal {
    pub status: Status,
    pub message: String,
}

impl Status {
    pub fn because(self, message: impl Display) -> Refusal {
        Refusal { status: self, message: message.to_string() }
    }
}

pub(crate) fn bad_request(message: impl Display) -> Refusal {
    Status::BadRequest.because(message)
}
