//! Bad requests get a 4xx, and the server goes on.

use std::io::Write;
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::client::{Answer, Client};

#[test]
fn the_page_and_all_that_it_names_are_embedded() {
    let client = Client::new(1);
    let page = client.get("/?x=1");
    assert!(page.body.contains("id=\"kwet-sittuyin-K\"") && page.head.contains("default-src 'self'"));
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name != "index.html" {
            assert_eq!(client.get(&format!("/{name}")).body, std::fs::read_to_string(&path).unwrap());
        }
    }
    assert_eq!(
        client.send("HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n"),
        Answer { body: String::new(), ..page }
    );
    for path in ["/Cargo.toml", "/../Cargo.toml", "/page/main.js", "/%2e%2e/Cargo.toml", "//main.js", "*"] {
        client.get(path).refused(404, "no such route");
    }
}

#[test]
fn only_this_host_and_its_own_pages_are_answered() {
    let client = Client::new(1);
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
    let client = Client::new(1);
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
fn bad_fields_are_named_and_change_nothing() {
    let client = Client::new(1);
    for (body, words) in [
        (json!([]), "object"),
        (json!({ "player": "a.kwet" }), "unknown field `player`"),
        (json!({ "ms": 1_000_000 }), "unknown field `ms`"),
        (json!({ "rules": "mayo" }), "did you mean maya"),
        (json!({ "rules": "sittuyin:setup=curtain" }), "file_restriction"),
        (json!({ "side": 2 }), "side"),
        (json!({ "level": 21 }), "level"),
        (json!({ "level": -1 }), "bad JSON"),
        (json!({ "fen": "8/8/8/8/8/8/8/ကျား w" }), "bad FEN"),
    ] {
        client.post("/api/games", body).refused(400, words);
    }
    client.post("/api/games", format!("{{\"fen\":{}", "[".repeat(60_000))).refused(400, "bad JSON");
    client.post("/api/games/0/undo", "{}").refused(404, "no such game");
    for rules in ["sittuyin", "maya", "kyarkwet"] {
        let table = client.open(json!({ "rules": rules }));
        let before = table.view();
        for text in ["", "e2e5", "K@é1", "h", "1-32", &"x".repeat(60_000)] {
            table.play(text).refused(400, "cannot play");
        }
        table.ask("move").refused(400, "missing field `move`");
        table.ask("reply").refused(409, "turn");
        table.ask("resign").refused(404, "no such route");
        assert_eq!(table.view(), before);
    }
}

#[test]
fn stalled_clients_hold_nobody_up_and_are_dropped() {
    let client = Client::new(1);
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
