//! Connections: one request each, on a thread each, with a limit on size and time. `httparse` reads the head.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use kwet_game::MAX_LINE_BYTES;
use serde::Serialize;

use crate::refusal::{Refusal, Status, bad_request};

/// Roomy, because a browser sends the cookies of every other program on this host.
const MAX_HEAD_BYTES: usize = 32 * 1024;
const MAX_HEADERS: usize = 100;
const MAX_BODY_BYTES: usize = MAX_LINE_BYTES;
const MAX_CONNECTIONS: usize = 200;

/// The time for a whole request to arrive, and again for the whole answer to be taken.
const PATIENCE: Duration = Duration::from_secs(5);

const FIXED_HEADERS: &str = "Connection: close\r\n\
    Cache-Control: no-store\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n";

pub(crate) struct Request {
    pub method: String,
    /// Without the query.
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    /// The value of a header that may come only once.
    pub fn header(&self, name: &str) -> Result<Option<&str>, Refusal> {
        let mut found = self.headers.iter().filter(|(known, _)| known.eq_ignore_ascii_case(name));
        match (found.next(), found.next()) {
            (first, None) => Ok(first.map(|(_, value)| value.trim())),
            _ => Err(bad_request(format!("there is more than one {name} header"))),
        }
    }
}

pub(crate) struct Response {
    status: Status,
    headers: String,
    body: String,
}

impl Response {
    pub fn new(status: Status, media_type: &str, body: impl Into<String>) -> Response {
        Response {
            status,
            headers: format!("Content-Type: {media_type}; charset=utf-8\r\n"),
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

    /// `value` must not come from a request.
    pub fn with_header(mut self, name: &str, value: &str) -> Response {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }
}

impl From<Refusal> for Response {
    fn from(refusal: Refusal) -> Response {
        Response::json(refusal.status, &serde_json::json!({ "error": refusal.message }))
    }
}

type Handler<'a> = dyn Fn(&Request) -> Response + Sync + 'a;

pub(crate) fn serve(listener: &TcpListener, handler: &Handler<'_>) -> ! {
    // Each connection holds a copy, so the count of copies is the count of connections.
    let tickets = Arc::new(());
    thread::scope(|scope| {
        loop {
            // With too many connections, or no file descriptors, newcomers wait in the system's queue.
            let accepted = (Arc::strong_count(&tickets) <= MAX_CONNECTIONS).then(|| listener.accept());
            let Some(Ok((stream, _))) = accepted else {
                thread::sleep(Duration::from_millis(20));
                continue;
            };
            let ticket = Arc::clone(&tickets);
            // A client that has gone, or for which there is no thread, is simply dropped.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                let _ticket = ticket;
                converse(&stream, handler)
            });
        }
    })
}

/// A stream with one deadline for all its reads and writes, so that a trickle of bytes gains no time.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Timed<'_> {
    fn new(stream: &TcpStream) -> Timed<'_> {
        Timed { stream, deadline: Instant::now() + PATIENCE }
    }

    fn time_left(&self) -> io::Result<Option<Duration>> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() { Err(ErrorKind::TimedOut.into()) } else { Ok(Some(left)) }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.set_read_timeout(self.time_left()?)?;
        self.stream.read(buffer)
    }
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.set_write_timeout(self.time_left()?)?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

fn converse(stream: &TcpStream, handler: &Handler<'_>) -> io::Result<()> {
    let mut input = BufReader::new(Timed::new(stream));
    // Browsers open spare connections, and would take a refusal on one for the answer to their next request.
    if input.fill_buf()?.is_empty() {
        return Ok(());
    }
    let (Response { status, headers, body }, wants_body) = match read_request(&mut input) {
        Ok(request) => (handler(&request), request.method != "HEAD"),
        Err(refusal) => (refusal.into(), true),
    };
    let (code, length, body) = (status as u16, body.len(), if wants_body { &*body } else { "" });
    let message = format!(
        "HTTP/1.1 {code} {status:?}\r\n{FIXED_HEADERS}{headers}Content-Length: {length}\r\n\r\n{body}"
    );
    let mut output = Timed::new(stream);
    output.write_all(message.as_bytes())?;
    // Closing with input unread would reset the connection, and the client might never see the answer.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut output, &mut io::sink()).map(drop)
}

fn read_request(input: &mut impl BufRead) -> Result<Request, Refusal> {
    let mut request = read_head(input)?;
    if request.header("Transfer-Encoding")?.is_some() {
        return Err(Status::LengthRequired.because("send the body whole, with a Content-Length"));
    }
    let length = request.header("Content-Length")?.unwrap_or("0");
    if length.is_empty() || !length.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(bad_request("Content-Length is not a number"));
    }
    let Ok(length @ ..=MAX_BODY_BYTES) = length.parse() else {
        return Err(Status::ContentTooLarge.because("the body is over the limit of 64 KB"));
    };
    request.body = vec![0; length];
    input.read_exact(&mut request.body).map_err(unread)?;
    Ok(request)
}

fn read_head(input: &mut impl BufRead) -> Result<Request, Refusal> {
    let too_large =
        || Status::HeadersTooLarge.because("the headers are over the limit of 32 KB or 100 lines");
    let (mut head, mut input) = (Vec::new(), input.take(MAX_HEAD_BYTES as u64));
    for _ in 0..MAX_HEADERS + 2 {
        if input.read_until(b'\n', &mut head).map_err(unread)? == 0 {
            return Err(if input.limit() == 0 {
                too_large()
            } else {
                unread(ErrorKind::UnexpectedEof.into())
            });
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS + 1];
        let mut parsed = httparse::Request::new(&mut headers);
        if parsed.parse(&head).map_err(|error| bad_request(format!("bad HTTP: {error}")))?.is_complete() {
            let owned = |header: &httparse::Header<'_>| {
                (header.name.to_owned(), String::from_utf8_lossy(header.value).into_owned())
            };
            return Ok(Request {
                method: parsed.method.unwrap_or_default().to_owned(),
                path: parsed.path.and_then(|target| target.split('?').next()).unwrap_or_default().to_owned(),
                headers: parsed.headers.iter().map(owned).collect(),
                body: Vec::new(),
            });
        }
    }
    Err(too_large())
}

fn unread(error: io::Error) -> Refusal {
    match error.kind() {
        ErrorKind::TimedOut | ErrorKind::WouldBlock => {
            Status::RequestTimeout.because("the request took over 5 seconds to arrive")
        }
        _ => bad_request("the request was cut short"),
    }
}
