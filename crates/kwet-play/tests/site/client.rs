//! A site in this process, and a client that calls it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use http::Request;
use kwet_core::{AnyGame, PlayerConfig, PlayerError, PlayerSpec, Registry};
use kwet_play::{Host, Options, Site};
use serde_json::{Value, json};

/// Its clock stands still, so searches end by their nodes and can be repeated.
struct Still(AtomicU64);

impl Host for Still {
    fn load(&self, spec: &PlayerSpec, game: &AnyGame) -> Result<PlayerConfig, PlayerError> {
        PlayerConfig::new(spec, game)
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn random(&self) -> u128 {
        kwet_game::hash_words(&[self.0.fetch_add(1, Ordering::Relaxed)]).into()
    }
}

#[derive(Clone)]
pub struct Client(Arc<Site>);

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Answer {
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
    pub fn new(seed: u64) -> Client {
        Client::against("builtin,nodes=40", seed)
    }

    pub fn against(player: &str, seed: u64) -> Client {
        let (registry, player) = (Registry::standard(), player.parse().unwrap());
        let options =
            Options { game: registry.game("sittuyin").unwrap(), registry, player, threads: 1, seed };
        Client(Arc::new(Site::new(options, Still(1.into()))))
    }

    fn send(&self, request: http::Result<Request<Vec<u8>>>) -> Answer {
        let (head, body) = self.0.answer(&request.unwrap()).into_parts();
        Answer { status: head.status.into(), head: format!("{:?}", head.headers), body }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send(Request::get(path).body(Vec::new()))
    }

    pub fn post(&self, path: &str, body: impl ToString) -> Answer {
        self.send(
            Request::post(path).header("content-type", "application/json").body(body.to_string().into()),
        )
    }

    pub fn open(&self, terms: Value) -> Table {
        let id = self.post("/api/games", terms).json()["id"].as_str().unwrap().to_owned();
        Table { client: self.clone(), id }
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

/// A game without its version, which taking a move back does not restore.
pub fn unversioned(mut game: Value) -> Value {
    game["version"].take();
    game
}
