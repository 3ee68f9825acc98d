//! Playing through the routes.

use std::collections::BTreeSet;

use kwet_core::{Board, Registry, seeded_rng};
use kwet_record::Reader;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::client::{Client, list, unversioned};

/// The ways are the legal turns, and clicks can tell each from all others.
fn assert_ways_fit(view: &Value, board: &Board) {
    let ways = list(&view["ways"]);
    let turns = board.legal_turns();
    let listed = BTreeSet::from_iter(ways.iter().map(|way| way["move"].as_str().unwrap()));
    assert_eq!(listed, turns.iter().map(|turn| turn.text.as_str()).collect());
    let mut steps = Vec::from_iter(ways.iter().map(|way| way["steps"].to_string().replace(']', "")));
    steps.sort();
    assert!(steps.windows(2).all(|pair| !pair[1].starts_with(&pair[0])), "{}", view["fen"]);
}

#[test]
fn every_preset_is_played_to_its_end_and_downloaded() {
    let registry = Registry::standard();
    let (client, mut rng) = (Client::new(1), seeded_rng(1, &[]));
    for (index, preset) in registry.rulebooks().iter().flat_map(|book| book.presets).enumerate() {
        let table = client.open(json!({ "rules": preset.name, "side": index % 2, "level": 0 }));
        let (mut board, mut view) = (registry.game(preset.name).unwrap().board(), table.view());
        while view["outcome"].is_null() {
            let answer = if view["to_act"] == view["side"] {
                assert_ways_fit(&view, &board);
                table.play(list(&view["ways"]).choose(&mut rng).unwrap()["move"].as_str().unwrap())
            } else {
                table.ask("reply")
            };
            view = answer.json();
            for played in &list(&view["moves"])[board.turns().len()..] {
                board.play(played["move"].as_str().unwrap()).unwrap();
            }
        }
        assert_eq!(view["outcome"], board.ending().unwrap().result());
        table.ask("hint").refused(409, "over");
        let record = Reader::new(table.get("/record").body.as_bytes(), &registry).next().unwrap().unwrap();
        assert_eq!(record.board, board);
        assert_eq!(view["outcome"], record.result.to_string());
    }
}

/// Each way to make `turn`, in few words.
fn ways(client: &Client, rules: &str, fen: &str, turn: &str) -> Vec<String> {
    let board = Registry::standard().game(rules).unwrap().board_at(fen).unwrap();
    let view = client.open(json!({ "rules": rules, "fen": fen, "side": board.to_act().index() })).view();
    assert_ways_fit(&view, &board);
    let words =
        |step: &Value| ["kind", "piece", "square", "over"].map(|key| step[key].as_str().map(str::to_owned));
    let spelled =
        |way: &Value| Vec::from_iter(list(&way["steps"]).iter().flat_map(words).flatten()).join(" ");
    let mut found = Vec::from_iter(list(&view["ways"]).iter().filter(|way| way["move"] == turn).map(spelled));
    found.sort();
    found
}

#[test]
fn sittuyin_promotions_are_asked_for_and_placed() {
    let (client, fen) = (Client::new(1), "k7/8/8/3r4/4P3/8/8/K7[] w");
    let ways = |rules, turn| ways(&client, rules, fen, turn);
    assert_eq!(ways("sittuyin", "e4e5"), ["from e4 to e5 become P e5"]);
    assert_eq!(ways("sittuyin", "e4e4f"), ["from e4 become F e4"]);
    assert_eq!(ways("sittuyin-gollon", "e4e5f@e4"), ["from e4 to e5 become F e5 place e4"]);
    assert_eq!(ways("sittuyin:promotion_placement=diagonal", "e4f5f"), ["from e4 become F e4 place f5"]);
    assert_eq!(
        ways("sittuyin:promotion_placement=diagonal", "e4d5f"),
        ["from e4 to d5 become F d5 place d5"]
    );
}

#[test]
fn maya_exchanges_are_asked_for_one_by_one() {
    let client = Client::new(1);
    let found = ways(&client, "maya", "k7/8/7K/8/8/3p4/8/2r1b3 b", "d3d2,e1=n");
    assert_eq!(found, ["from d3 to d2 become r c1 become n e1"]);
    let crowded = "RBBQQ1N1/1PP2P2/5N2/2Q5/1Q3N1K/3N4/4R3/7k w - - 0 1";
    assert_eq!(ways(&client, "maya-every-move", crowded, "h4h5").len(), 1);
}

#[test]
fn a_false_piece_names_its_supporters() {
    let client = Client::new(1);
    for (rules, supporters) in [("maya", json!(["d1", "c3"])), ("chess", Value::Null)] {
        let view = client.open(json!({ "rules": rules, "fen": "k7/8/8/8/3B4/2P5/2K5/3R4 w" })).view();
        let on = |square| list(&view["pieces"]).iter().find(|piece| piece["square"] == square).unwrap();
        assert_eq!((&on("d4")["supporters"], &on("c3")["supporters"]), (&supporters, &Value::Null));
    }
}

#[test]
fn a_ring_of_jumps_goes_either_way_and_a_huff_comes_first() {
    let client = Client::new(1);
    assert_eq!(
        ways(&client, "kyarkwet", "W:WK2:B5,6,13,14", "2x9x18x11x2"),
        ["from f1 to d3 e2 to f5 e4 to h3 g4 to f1 g2", "from f1 to h3 g2 to f5 g4 to d3 e4 to f1 e2"]
    );
    let found = ways(&client, "kyarkwet-huffing", "B:W5,13,16:B18,20,32:X13,16", "h16,18x9x2");
    assert_eq!(found, ["huff a4 from f5 to h3 g4 to f1 g2"]);
    assert_eq!(ways(&client, "kyarkwet-huffing", "W:W1:B18:X18", "h18"), ["huff f5"]);
}

#[test]
fn every_named_opening_is_arranged_and_undone_as_one_decision() {
    let client = Client::new(1);
    let presets = ["sittuyin", "sittuyin-modern", "sittuyin-gollon-setup"];
    let catalogue = Registry::standard().game("sittuyin").unwrap().board().setup_catalogue().unwrap();
    for (opening, rules) in catalogue.openings.iter().zip(presets.iter().cycle()) {
        let table = client.open(json!({ "rules": rules }));
        let before = table.view();
        let arranged = table.post("arrange", json!({ "opening": opening, "seed": 1 })).json();
        let names = &list(&arranged["moves"]).last().unwrap()["names"];
        assert!(arranged["hand"] == "" && list(names).contains(&json!(opening)), "{arranged}");
        assert_eq!(unversioned(table.ask("undo").json()), unversioned(before));
    }
    let table = client.open(json!({}));
    table.post("arrange", json!({ "opening": "Myin Shine" })).refused(400, "did you mean");
    assert!(!list(&table.play("K@e3").json()["openings"]).contains(&json!("Min Gyi Pone")));
    table.post("arrange", json!({ "opening": "Min Gyi Pone" })).refused(409, "rule out");
    client.open(json!({ "rules": "maya" })).ask("arrange").refused(409, "nothing to arrange");
}

#[test]
fn the_chances_are_the_users_whoever_is_to_move() {
    let client = Client::against("builtin,nodes=5000", 1);
    let open = |side| client.open(json!({ "fen": "k7/8/1K6/8/8/8/8/7R[] w", "side": side }));
    assert_eq!(open(0).ask("hint").json()["move"], "h1h8");
    assert_eq!(open(0).ask("chances").json(), json!({ "win": 1000, "draw": 0, "loss": 0, "mate": 1 }));
    let lost = open(1);
    assert_eq!(lost.ask("chances").json(), json!({ "win": 0, "draw": 0, "loss": 1000, "mate": -1 }));
    lost.play("h1h8").refused(409, "Red's turn");
    let over = lost.ask("reply").json();
    assert_eq!(
        [&over["outcome"], &over["reason"], &over["check"]],
        [&json!("1-0"), &json!("checkmate"), &json!(true)]
    );
    assert_eq!(lost.ask("chances").json()["loss"], 1000);
}

#[test]
fn a_beginner_misses_mates_that_full_strength_finds() {
    let client = Client::against("builtin,nodes=5000", 1);
    let mates = |level: u8| {
        let terms = json!({ "fen": "k7/8/1K6/8/8/8/8/7R[] w", "side": 1, "level": level });
        (0..15).filter(|_| client.open(terms.clone()).ask("reply").json()["outcome"] == "1-0").count()
    };
    assert!(mates(0) < 15 && mates(20) == 15);
}

#[test]
fn a_player_without_a_network_plays_and_one_that_cannot_is_stood_in_for() {
    let client = Client::against("minimax,nodes=200,setup=myin-shin", 1);
    let table = client.open(json!({}));
    table.ask("arrange").json();
    let replied = table.ask("reply").json();
    assert!(list(&replied["moves"][15]["names"]).contains(&json!("Myin Shin")));
    table.play(table.ask("hint").json()["move"].as_str().unwrap()).json();
    assert_eq!(list(&table.ask("reply").json()["moves"]).len(), 18);
    assert_eq!(client.open(json!({ "rules": "maya" })).view()["player"], "builtin");
}

#[test]
fn the_game_that_waited_longest_makes_room() {
    let client = Client::new(1);
    let open = || client.open(json!({ "rules": "kyarkwet" }));
    let tables = Vec::from_iter((0..32).map(|_| open()));
    tables[0].view();
    open();
    tables[1].get("").refused(404, "no such game");
    assert_eq!((tables[0].get("").status, tables[2].get("").status), (200, 200));
}
