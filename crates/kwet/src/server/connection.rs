//! Connections: one request each, with a limit on size and time. hyper speaks the protocol.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::header::{HeaderName, HeaderValue, TRANSFER_ENCODING};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use kwet_play::{Refusal, body_limit};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{self, Runtime};
use tokio::sync::{Notify, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout, timeout_at};

/// Roomy, because a browser sends the cookies of every other program on this host.
const MAX_HEAD_BYTES: usize = 32 * 1024;
const MAX_HEADERS: usize = 100;
const MAX_CONNECTIONS: usize = 200;

/// The time for a whole request to arrive, and again for the whole answer to be taken.
const PATIENCE: Duration = Duration::from_secs(5);

const FIXED_HEADERS: [(&str, &str); 5] = [
    ("connection", "close"),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
];

type Handler = Arc<dyn Fn(&Request<Vec<u8>>) -> Response<String> + Send + Sync>;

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
        let response = match read_request(request, deadline).await {
            Ok(request) => {
                let handler = Arc::clone(handler);
                spawn_blocking(move || handler(&request)).await.map_err(io::Error::other)?
            }
            Err(refusal) => refusal.into(),
        };
        answered.notify_one();
        Ok::<_, io::Error>(with_fixed_headers(response))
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

async fn read_request(request: Request<Incoming>, deadline: Instant) -> Result<Request<Vec<u8>>, Refusal> {
    let (head, body) = request.into_parts();
    let length = body.size_hint().exact().filter(|_| !head.headers.contains_key(TRANSFER_ENCODING));
    let kilobytes = body_limit(head.uri.path());
    match length {
        None => {
            return Err(Refusal::new(
                StatusCode::LENGTH_REQUIRED,
                "send the body whole, with a Content-Length",
            ));
        }
        Some(bytes) if bytes <= kilobytes << 10 => {}
        Some(_) => return Err(Refusal::too_large(kilobytes)),
    }
    let body =
        timeout_at(deadline, body.collect()).await.map_err(|_| too_slow())?.map_err(|_| cut_short())?;
    Ok(Request::from_parts(head, body.to_bytes().into()))
}

fn too_slow() -> Refusal {
    Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request took over 5 seconds to arrive")
}

fn cut_short() -> Refusal {
    Refusal::bad_request("the request was cut short")
}

fn with_fixed_headers(mut response: Response<String>) -> Response<String> {
    let fixed =
        FIXED_HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)));
    response.headers_mut().extend(fixed);
    response
}

/// A refusal as it is sent, for a connection that hyper has given up.
fn spelled(refusal: Refusal) -> String {
    let (head, body) = with_fixed_headers(refusal.into()).into_parts();
    let line =
        |(name, value): (_, &HeaderValue)| format!("{name}: {}\r\n", value.to_str().unwrap_or_default());
    let headers: String = head.headers.iter().map(line).collect();
    format!("HTTP/1.1 {}\r\n{headers}content-length: {}\r\n\r\n{body}", head.status, body.len())
}
