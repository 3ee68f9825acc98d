//! Connections: one request each, with a limit on size and time. hyper speaks the protocol.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderMap, TRANSFER_ENCODING};
use hyper::http::response;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use kwet_game::MAX_LINE_BYTES;
use serde::Serialize;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{self, Runtime};
use tokio::sync::{Notify, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::refusal::{Refusal, Status, bad_request};

/// Roomy, because a browser sends the cookies of every other program on this host.
const MAX_HEAD_BYTES: usize = 32 * 1024;
const MAX_HEADERS: usize = 100;
const MAX_BODY_BYTES: u64 = MAX_LINE_BYTES as u64;
const MAX_CONNECTIONS: usize = 200;

/// The time for a whole request to arrive, and again for the whole answer to be taken.
const PATIENCE: Duration = Duration::from_secs(5);

const FIXED_HEADERS: [(&str, &str); 5] = [
    ("Connection", "close"),
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    (
        "Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
];

pub(crate) struct Request {
    pub method: String,
    /// Without the query.
    pub path: String,
    headers: HeaderMap,
    pub body: Bytes,
}

impl Request {
    /// The value of a header that may come only once.
    pub fn header(&self, name: &str) -> Result<Option<&str>, Refusal> {
        let mut found = self.headers.get_all(name).iter();
        match (found.next(), found.next()) {
            // Bytes outside ASCII match nothing that the routes accept.
            (first, None) => Ok(first.map(|value| value.to_str().unwrap_or("\u{fffd}").trim())),
            _ => Err(bad_request(format!("there is more than one {name} header"))),
        }
    }
}

pub(crate) struct Response {
    head: response::Builder,
    body: String,
}

impl Response {
    pub fn new(status: Status, media_type: &str, body: impl Into<String>) -> Response {
        let head = response::Builder::new().status(status as u16);
        let head = FIXED_HEADERS.into_iter().fold(head, |head, (name, value)| head.header(name, value));
        Response {
            head: head.header(CONTENT_TYPE, format!("{media_type}; charset=utf-8")),
            body: body.into(),
        }
    }

    pub fn json(status: Status, data: &impl Serialize) -> Response {
        Response::new(
            status,
            "application/json",
            serde_json::to_string(data).expect("an answer is plain data"),
        )
    }

    pub fn with_header(self, name: &str, value: &str) -> Response {
        Response { head: self.head.header(name, value), ..self }
    }
}

impl From<Refusal> for Response {
    fn from(refusal: Refusal) -> Response {
        Response::json(refusal.status, &serde_json::json!({ "error": refusal.message }))
    }
}

type Handler = Arc<dyn Fn(&Request) -> Response + Send + Sync>;

/// A socket, and the runtime that serves it.
pub(crate) struct Listener {
    socket: TcpListener,
    runtime: Runtime,
}

impl Listener {
    pub fn new(socket: std::net::TcpListener) -> io::Result<Listener> {
        socket.set_nonblocking(true)?;
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let _context = runtime.enter();
        Ok(Listener { socket: TcpListener::from_std(socket)?, runtime })
    }

    /// `handler` may block, since each call has a thread to itself.
    pub fn serve(self, handler: Handler) -> ! {
        let tickets = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        self.runtime.block_on(async {
            loop {
                // With too many connections, or no file descriptors, newcomers wait in the system's queue.
                let ticket = Arc::clone(&tickets).acquire_owned().await;
                let Ok((stream, _)) = self.socket.accept().await else {
                    sleep(Duration::from_millis(20)).await;
                    continue;
                };
                let handler = Arc::clone(&handler);
                tokio::spawn(async move {
                    converse(stream, &handler).await;
                    drop(ticket);
                });
            }
        })
    }
}

async fn converse(mut stream: TcpStream, handler: &Handler) {
    let deadline = Instant::now() + PATIENCE;
    // Browsers open spare connections, and would take a refusal on one for the answer to their next request.
    if !matches!(timeout_at(deadline, stream.peek(&mut [0])).await, Ok(Ok(1))) {
        return;
    }
    let unanswered = exchange(&mut stream, handler, deadline).await;
    // A client that has gone is simply dropped.
    let _ = timeout(PATIENCE, async {
        if let Some(refusal) = unanswered {
            stream.write_all(spelled(refusal).as_bytes()).await?;
        }
        // Closing with input unread would reset the connection, and the client might never see the answer.
        // hyper may have shut the stream down already.
        let _ = stream.shutdown().await;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    })
    .await;
}

/// Serves one request. hyper refuses a bad or oversized head itself, but says nothing to one that stalls or is
/// cut short; that refusal is returned.
async fn exchange(stream: &mut TcpStream, handler: &Handler, deadline: Instant) -> Option<Refusal> {
    let answered = Notify::new();
    let service = service_fn(|request| async {
        let Response { head, body } = match read_request(request, deadline).await {
            Ok(request) => {
                let handler = Arc::clone(handler);
                spawn_blocking(move || handler(&request)).await.map_err(io::Error::other)?
            }
            Err(refusal) => refusal.into(),
        };
        answered.notify_one();
        head.body(Full::<Bytes>::from(body)).map_err(io::Error::other)
    });
    let connection = http1::Builder::new()
        .keep_alive(false)
        .half_close(true)
        .title_case_headers(true)
        .auto_date_header(false)
        .max_header_size(MAX_HEAD_BYTES)
        .max_headers(MAX_HEADERS)
        .timer(TokioTimer::new())
        .header_read_timeout(deadline.saturating_duration_since(Instant::now()))
        .serve_connection(TokioIo::new(stream), service);
    let not_taken = async {
        answered.notified().await;
        sleep(PATIENCE).await;
    };
    tokio::select! {
        ended = connection => match ended {
            Err(error) if error.is_timeout() => Some(too_slow()),
            Err(error) if error.is_incomplete_message() => Some(cut_short()),
            _ => None,
        },
        () = not_taken => None,
    }
}

async fn read_request(request: hyper::Request<Incoming>, deadline: Instant) -> Result<Request, Refusal> {
    let (head, body) = request.into_parts();
    let length = body.size_hint().exact().filter(|_| !head.headers.contains_key(TRANSFER_ENCODING));
    match length {
        None => return Err(Status::LengthRequired.because("send the body whole, with a Content-Length")),
        Some(..=MAX_BODY_BYTES) => {}
        Some(_) => return Err(Status::ContentTooLarge.because("the body is over the limit of 64 KB")),
    }
    let body =
        timeout_at(deadline, body.collect()).await.map_err(|_| too_slow())?.map_err(|_| cut_short())?;
    Ok(Request {
        method: head.method.to_string(),
        path: head.uri.path().to_owned(),
        headers: head.headers,
        body: body.to_bytes(),
    })
}

fn too_slow() -> Refusal {
    Status::RequestTimeout.because("the request took over 5 seconds to arrive")
}

fn cut_short() -> Refusal {
    bad_request("the request was cut short")
}

/// A refusal as it is sent, for a connection that hyper has given up.
fn spelled(refusal: Refusal) -> String {
    let status = refusal.status;
    let Response { head, body } = refusal.into();
    let line = |(name, value): (_, &hyper::header::HeaderValue)| {
        format!("{name}: {}\r\n", value.to_str().unwrap_or_default())
    };
    let headers: String = head.headers_ref().into_iter().flatten().map(line).collect();
    format!("HTTP/1.1 {} {status:?}\r\n{headers}content-length: {}\r\n\r\n{body}", status as u16, body.len())
}
