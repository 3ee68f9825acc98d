//! Answers, and the reasons to turn a request down.

use std::fmt::Display;

use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderValue, Response, StatusCode};
use serde::Serialize;

pub(crate) fn text(media_type: &str, body: impl Into<String>) -> Response<String> {
    let head = Response::builder().header(CONTENT_TYPE, format!("{media_type}; charset=utf-8"));
    head.body(body.into()).expect("a media type is a valid header")
}

pub(crate) fn json(status: StatusCode, data: &impl Serialize) -> Response<String> {
    let mut response =
        text("application/json", serde_json::to_string(data).expect("an answer is plain data"));
    *response.status_mut() = status;
    response
}

pub(crate) fn with_header(
    mut response: Response<String>,
    name: &'static str,
    value: &str,
) -> Response<String> {
    response
        .headers_mut()
        .extend(HeaderValue::from_str(value).map(|value| (http::HeaderName::from_static(name), value)));
    response
}

/// Why a request is turned down. It converts into the answer.
#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    /// With any status.
    pub fn new(status: StatusCode, message: impl Display) -> Refusal {
        Refusal { status, message: message.to_string() }
    }

    /// The request is not sound.
    pub fn bad_request(message: impl Display) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, message)
    }

    /// Its body is over the limit.
    pub fn too_large(kilobytes: u64) -> Refusal {
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is over the limit of {kilobytes} KB"))
    }

    /// The request is sound, but not at this point of the game.
    pub(crate) fn conflict(message: impl Display) -> Refusal {
        Refusal::new(StatusCode::CONFLICT, message)
    }
}

impl From<Refusal> for Response<String> {
    fn from(refusal: Refusal) -> Self {
        json(refusal.status, &serde_json::json!({ "error": refusal.message }))
    }
}

/// The value of a header that may come only once.
///
/// # Errors
/// If it comes more often.
pub fn single_header<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<&'a str>, Refusal> {
    let mut found = headers.get_all(name).iter();
    match (found.next(), found.next()) {
        // Bytes outside ASCII match nothing that is accepted.
        (first, None) => Ok(first.map(|value| value.to_str().unwrap_or("\u{fffd}").trim())),
        _ => Err(Refusal::bad_request(format!("there is more than one {name} header"))),
    }
}
