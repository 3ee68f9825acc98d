//! Requests to the board, one a line: a method, a path in which `ID` is the newest game, and a body.
#![no_main]

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use kwet_core::{AnyGame, PlayerConfig, PlayerError, PlayerSpec, Registry};
use kwet_play::{Host, Options, Site};

/// A second passes at each look at its clock, so that every search ends at once.
#[derive(Default)]
struct Hasty(AtomicU64);

impl Host for Hasty {
    fn load(&self, spec: &PlayerSpec, game: &AnyGame) -> Result<PlayerConfig, PlayerError> {
        PlayerConfig::new(spec, game)
            .map(|player| player.with_search(|search| search.mcts.tree_megabytes = 1))
    }

    fn now(&self) -> Duration {
        Duration::from_secs(self.0.fetch_add(1, Ordering::Relaxed))
    }

    fn random(&self) -> u128 {
        self.0.fetch_add(1, Ordering::Relaxed).into()
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (registry, player) = (Registry::standard(), "builtin,nodes=2".parse().unwrap());
    let options = Options { game: registry.game("kyarkwet").unwrap(), registry, player, threads: 1, seed: 0 };
    let (site, mut id) = (Site::new(options, Hasty::default()), String::new());
    for line in text.lines().take(24) {
        let mut parts = line.splitn(3, ' ');
        let [method, path, body] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let request = http::Request::builder().method(method).uri(path.replace("ID", &id));
        let Ok(request) = request.header("content-type", "application/json").body(body.into()) else {
            continue;
        };
        let answer = site.answer(&request);
        assert!(!answer.status().is_server_error(), "{answer:?}");
        if answer.status() == http::StatusCode::CREATED {
            id = serde_json::from_str::<serde_json::Value>(answer.body()).unwrap()["id"]
                .as_str()
                .unwrap()
                .into();
        }
    }
});
