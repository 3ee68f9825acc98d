//! `kwet play`. The routes themselves are tested in `kwet-play`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::{Sandbox, kwet, repository};

/// A server that ends with the test.
pub struct Running {
    process: Child,
    pub first_line: String,
}

impl Running {
    pub fn start(sandbox: &Sandbox, line: &str) -> Running {
        let mut process = sandbox.kwet_command(line).stdout(Stdio::piped()).spawn().unwrap();
        let mut first_line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut first_line).unwrap();
        Running { process, first_line }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// The whole answer to a request without a body.
fn ask(url: &str, request: &str) -> String {
    let host = url.trim_start_matches("http://").trim_end_matches('/');
    let mut stream = TcpStream::connect(host).unwrap();
    write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn port_0_takes_a_free_port_and_serves_the_page_from_an_empty_folder() {
    let sandbox = Sandbox::new();
    let server = Running::start(&sandbox, "play kyar-kwet --port 0");
    let url = server.first_line.split(' ').find(|word| word.starts_with("http://127.0.0.1:")).unwrap();
    assert!(ask(url, "GET /").contains("<!doctype html>"));
    assert!(ask(url, "POST /api/games").contains(r#""rules":"kyarkwet""#));
}

#[test]
fn a_model_plays_the_game_that_it_learned() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.kwet", std::fs::read(repository("crates/kwet-builtin/models/maya.kwet")).unwrap());
    let server = Running::start(&sandbox, "play --player mine.kwet --port 0 --json");
    let started: Value = serde_json::from_str(&server.first_line).unwrap();
    assert_eq!(started["url"], format!("http://127.0.0.1:{}/", started["port"]));
    let game = ask(started["url"].as_str().unwrap(), "POST /api/games");
    assert!(game.contains(r#""game":"maya""#) && game.contains(r#""player":"mine.kwet""#), "{game}");
    sandbox.kwet("play sittuyin --player mine.kwet --port 0").refused(&["mine.kwet", "maya"]);
}

#[test]
fn what_cannot_be_served_is_refused_at_once() {
    kwet("play sitooyin --port 0").refused(&["did you mean sittuyin"]);
    kwet("play --player missing.kwet --port 0").refused(&["missing.kwet"]);
    kwet("play --player uci:true --port 0").refused(&["outside engine"]);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let cause = TcpListener::bind(("127.0.0.1", port)).unwrap_err().to_string();
    kwet(&format!("play --port {port}")).refused(&[&format!("port {port}"), &cause]);
}
