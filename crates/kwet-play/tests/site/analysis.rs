//! Positions and records that belong to no game, and games that come back after a restart.

use serde_json::{Value, json};

use crate::client::{Client, list};

fn moves_of(view: &Value) -> Vec<&Value> {
    list(&view["moves"]).iter().map(|played| &played["move"]).collect()
}

#[test]
fn a_game_is_put_back_on_another_server_from_its_moves() {
    let table = Client::new(1).open(json!({ "rules": "maya" }));
    table.play("e2e4").json();
    let mut view = table.ask("reply").json();
    let terms = json!({ "rules": "maya", "id": table.id, "version": 2, "moves": moves_of(&view), "date": "2026.01.31" });
    let other = Client::new(2);
    let again = other.open(terms.clone());
    assert_eq!(again.view(), view.take());
    assert!(again.get("/record").body.contains("[Date \"2026.01.31\"]"));
    assert!(list(&again.ask("undo").json()["moves"]).is_empty());
    other.post("/api/games", terms).refused(412, "changed elsewhere");
    other.post("/api/games", json!({ "id": "../x" })).refused(400, "hexadecimal");
}

#[test]
fn behind_the_curtain_the_users_own_drops_are_enough() {
    let terms = json!({ "rules": "sittuyin-curtain", "side": 1, "curtain": true, "moves": ["K@c7", "R@a8"] });
    let view = Client::new(1).open(terms).view();
    assert_eq!((moves_of(&view).len(), list(&view["pieces"]).len(), &view["to_act"]), (2, 18, &json!(1)));
}

#[test]
fn the_hint_is_the_mate_at_the_end_of_a_maya_promotion() {
    let fen = "B7/1RkP4/1b2PK2/1bp5/8/8/8/8 w";
    let client = Client::new(1);
    let moves = ["Rc8=Q+", "Kd6"];
    let shown =
        client.post("/api/analysis/position", json!({ "rules": "maya", "fen": fen, "moves": moves })).json();
    let hint = client.open(json!({ "rules": "maya", "fen": shown["fen"] })).ask("hint").json();
    assert_eq!(hint["san"], "Qe8=N#");
}

#[test]
fn under_gollons_set_up_neither_side_displaces_its_own_ne() {
    for seed in 0..5 {
        let table = Client::new(seed).open(json!({ "rules": "sittuyin-gollon-setup" }));
        table.post("arrange", json!({ "seed": seed })).json();
        let view = table.ask("reply").json();
        assert_eq!(
            (list(&view["pieces"]).len(), moves_of(&view).len(), &view["hands"]),
            (32, 16, &json!(""))
        );
    }
}

#[test]
fn a_small_ending_gets_its_exact_result_and_a_blunder_its_mark() {
    let client = Client::against("builtin,nodes=2000", 1);
    let thoughts = client.post("/api/analysis/search", json!({ "fen": "k7/8/1K6/8/8/8/8/7R[] w" })).json();
    assert_eq!(
        (&thoughts["exact"], &thoughts["lines"][0]["sans"][0]),
        (&json!({ "winner": 0, "plies": 1 }), &json!("Rh8#"))
    );
    assert_eq!(list(&thoughts["lines"]).len(), 3);

    let place = json!({ "rules": "chess", "fen": "6k1/5ppp/8/8/8/8/r4PPP/3R2K1 w", "moves": ["Rd2"] });
    let judgement = client.post("/api/analysis/review", place).json();
    assert_eq!([&judgement["mark"], &judgement["better"]["san"]], ["blunder", "Rd8#"]);
    client.post("/api/analysis/review", json!({})).refused(400, "no move");
}

#[test]
fn a_record_comes_back_with_its_variations_comments_and_tags() {
    let moves = "{Start} 1. e4 $1 {<b>} ({Or} 1. d4 d5 (1... f5 $2) 2. c4) (1. c4) 1... e5 1-0";
    let client = Client::new(1);
    let read = client
        .post("/api/records/read", format!("[White \"Tun\"]\n{moves}\n\n[White \"?\"]\n1. e5 *"))
        .json();
    assert!(read["errors"][0].as_str().unwrap().starts_with("line 5"), "{read}");
    let written = client.post("/api/records/write", &read["games"][0]).body;
    assert!(written.contains("[White \"Tun\"]") && written.trim().ends_with(moves), "{written}");

    let looped = json!({ "nodes": [{}, { "parent": 1, "move": "K@f2" }] });
    client.post("/api/records/write", looped).refused(400, "before its parent");
}
