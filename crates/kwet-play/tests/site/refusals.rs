//! The files of the page, and requests that are turned down.

use serde_json::json;

use crate::client::Client;

#[test]
fn the_page_and_all_that_it_names_are_embedded() {
    let client = Client::new(1);
    let page = client.get("/?x=1");
    assert!(page.body.contains("id=\"kwet-sittuyin-K\""));
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name != "index.html" {
            assert_eq!(client.get(&format!("/{name}")).body, std::fs::read_to_string(&path).unwrap());
        }
    }
    for path in ["/Cargo.toml", "/../Cargo.toml", "/page/main.js", "/%2e%2e/Cargo.toml", "//main.js", "*"] {
        client.get(path).refused(404, "no such route");
    }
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
