//! The server behind `kwet play`: bad requests get a 4xx, and it goes on.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::play::Running;
use crate::support::Sandbox;

#[derive(Debug, PartialEq)]
struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Answer {
    fn read(mut stream: &TcpStream) -> Answer {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_else(|| panic!("no answer: {text:?}"));
        Answer { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    #[track_caller]
    fn json(&self) -> Value {
        assert!(matches!(self.status, 200 | 201), "{self:?}");
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn refused(&self, status: u16, words: &str) {
        let body: Value = serde_json::from_str(&self.body).unwrap();
        assert!(self.status == status && body["error"].as_str().unwrap().contains(words), "{self:?}");
    }
}

/// It can say anything, to a server of its own.
struct Client {
    port: u16,
    _server: Running,
}

impl Client {
    fn new() -> Client {
        let server = Running::start(&Sandbox::new(), "play --port 0 --json");
        let port = serde_json::from_str::<Value>(&server.first_line).unwrap()["port"].as_u64().unwrap();
        Client { port: port as u16, _server: server }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    fn send(&self, bytes: impl AsRef<[u8]>) -> Answer {
        let mut stream = self.connect();
        stream.write_all(bytes.as_ref()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        Answer::read(&stream)
    }

    fn get(&self, path: &str) -> Answer {
        self.send(format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{}\r\n\r\n", self.port))
    }

    fn post(&self, path: &str, body: impl ToString) -> Answer {
        let body = body.to_string();
        let headers =
            format!("Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        self.send(format!("POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}"))
    }
}

#[test]
fn the_page_may_load_nothing_from_elsewhere_and_head_gives_its_headers() {
    let client = Client::new();
    let page = client.get("/");
    assert!(page.head.contains("default-src 'self'"));
    assert_eq!(
        client.send("HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n"),
        Answer { body: String::new(), ..page }
    );
}

#[test]
fn only_this_host_and_its_own_pages_are_answered() {
    let client = Client::new();
    let ask = |headers: &str| client.send(format!("POST /api/games HTTP/1.1\r\n{headers}\r\n\r\n"));
    for host in ["example.test", "127.0.0.1.example.test:80", "localhost:1@example.test", ""] {
        ask(&format!("Host: {host}")).refused(403, "Host");
    }
    for origin in ["http://example.test", "null", "http://localhost:81", "https://localhost:80", "é", ""] {
        ask(&format!("Host: localhost:80\r\nOrigin: {origin}")).refused(403, "Origin");
    }
    ask("Accept: */*").refused(400, "no Host");
    ask("Host: localhost\r\nHost: example.test").refused(400, "more than one Host");
    assert_eq!(ask("Host: localhost:80\r\nOrigin: http://localhost:80").status, 201);
}

#[test]
fn malformed_and_oversized_http_is_refused() {
    let client = Client::new();
    let post = |rest: &str| client.send(format!("POST /api/games HTTP/1.1\r\nHost: localhost\r\n{rest}"));
    // hyper refuses these itself, with no body.
    for (answer, status) in [
        (client.send(b"\x16\x03\x01\xff\x00\n"), 400),
        (client.send("GET / HTTP/7\r\n\r\n"), 400),
        (client.get(&"/a".repeat(20_000)), 431),
        (post(&format!("A: {}\r\n\r\n", "b".repeat(32 << 10))), 431),
        (post(&"A: b\r\n".repeat(200)), 431),
        (post(&format!("{}\r\n", "A: b\r\n".repeat(100))), 431),
        (post("Content-Length: -1\r\n\r\n"), 400),
        (post("Content-Length: 2\r\nContent-Length: 3\r\n\r\n{}"), 400),
        (post("Content-Length: 99999999999999999999999\r\n\r\n"), 400),
    ] {
        assert_eq!(answer.status, status, "{answer:?}");
    }
    assert_eq!(post(&format!("{}\r\n", "A: b\r\n".repeat(99))).status, 201);
    assert_eq!(post(&format!("A: {}\r\n\r\n", "b".repeat(31 << 10))).status, 201);
    post("Content-Len").refused(400, "cut short");
    post("Content-Length: 9\r\n\r\n{}").refused(400, "cut short");
    post("Content-Length: 65537\r\n\r\n").refused(413, "64 KB");
    post("Content-Length: 9999999999999999999\r\n\r\n").refused(413, "64 KB");
    post("Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n").refused(411, "Content-Length");
    post("Content-Type: text/plain\r\nContent-Length: 2\r\n\r\n{}").refused(415, "application/json");
    client.post("/api/games", json!({ "fen": "8".repeat(8 << 20) })).refused(413, "64 KB");
    client.get("/api/games").refused(405, "POST");
    assert_eq!(client.post("/api/games", format!("{{}}{}", " ".repeat((64 << 10) - 2))).status, 201);
}

#[test]
fn stalled_clients_hold_nobody_up_and_are_dropped() {
    let client = Client::new();
    let starts =
        ["", "GET / HT", "POST /api/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 900\r\n\r\n"];
    let [silent, stalled, trickling] = starts.map(|start| {
        let mut stream = client.connect();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    });
    let mut tap = trickling.try_clone().unwrap();
    thread::spawn(move || {
        while tap.write_all(b" ").is_ok() {
            thread::sleep(Duration::from_millis(100));
        }
    });
    assert_eq!(client.get("/api/rules").json()["games"][2]["sides"], json!(["Green", "Black"]));
    Answer::read(&stalled).refused(408, "5 seconds");
    Answer::read(&trickling).refused(408, "5 seconds");
    assert_eq!(silent.peek(&mut [0]).unwrap(), 0);
}
