//! A server on a thread, and a client that can say anything.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

use kwet_game::Game;
use kwet_play::{Options, Server};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct Client {
    pub port: u16,
}

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Answer {
    pub fn read(mut stream: &TcpStream) -> Answer {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_else(|| panic!("no answer: {text:?}"));
        Answer { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(matches!(self.status, 200 | 201), "{self:?}");
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub fn refused(&self, status: u16, words: &str) {
        let body: Value = serde_json::from_str(&self.body).unwrap();
        assert!(self.status == status && body["error"].as_str().unwrap().contains(words), "{self:?}");
    }
}

impl Client {
    /// Searches end by their nodes and never by the clock, so that they can be repeated.
    pub fn new(seed: u64) -> Client {
        Client::against("builtin,nodes=40,ms=100000", seed)
    }

    pub fn against(player: &str, seed: u64) -> Client {
        let rules = kwet_sittuyin::Sittuyin::named("sittuyin").unwrap().rules().clone();
        let mut options = Options::new(rules, player.parse().unwrap());
        options.seed = seed;
        let server = Server::bind(0, options).unwrap();
        let port = server.port();
        std::thread::spawn(move || server.run());
        Client { port }
    }

    pub fn connect(self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    pub fn send(self, bytes: impl AsRef<[u8]>) -> Answer {
        let mut stream = self.connect();
        stream.write_all(bytes.as_ref()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        Answer::read(&stream)
    }

    pub fn get(self, path: &str) -> Answer {
        self.send(format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{}\r\n\r\n", self.port))
    }

    pub fn post(self, path: &str, body: impl ToString) -> Answer {
        let body = body.to_string();
        let headers =
            format!("Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        self.send(format!("POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}"))
    }

    pub fn open(self, terms: Value) -> Table {
        let id = self.post("/api/games", terms).json()["id"].as_str().unwrap().to_owned();
        Table { client: self, id }
    }
}

/// One game.
pub struct Table {
    client: Client,
    pub id: String,
}

impl Table {
    pub fn get(&self, rest: &str) -> Answer {
        self.client.get(&format!("/api/games/{}{rest}", self.id))
    }

    pub fn view(&self) -> Value {
        self.get("").json()
    }

    pub fn post(&self, verb: &str, body: Value) -> Answer {
        self.client.post(&format!("/api/games/{}/{verb}", self.id), body)
    }

    pub fn ask(&self, verb: &str) -> Answer {
        self.post(verb, json!({}))
    }

    pub fn play(&self, text: &str) -> Answer {
        self.post("move", json!({ "move": text }))
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
