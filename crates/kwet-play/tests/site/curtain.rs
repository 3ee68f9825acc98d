//! What is behind the curtain stays there.

use serde_json::json;

use crate::client::{Client, Table, list, unversioned};

const BLACK_DROPS: [&str; 8] = ["K@c7", "F@d6", "S@c6", "S@f7", "N@d7", "N@e7", "R@e8", "R@g8"];

/// Every answer that Black can get while the curtain hangs, and then the arranged position.
fn pry(table: &Table) -> (Vec<String>, String) {
    let mut answers = Vec::new();
    for drop in BLACK_DROPS {
        answers.extend(["hint", "chances", "reply", "undo"].map(|verb| table.ask(verb)));
        if let Some(before) = BLACK_DROPS.iter().take_while(|&&earlier| earlier != drop).last() {
            answers.push(table.play(before));
        }
        answers.extend([table.get(""), table.get("/record")]);
        // A refusal could tell an empty square from a full one.
        for square in ["a1", "d1", "h1", "b2", "e2", "f2", "g2", "e3", "f3", "g3"] {
            let moves =
                [format!("R@{square}"), format!("^{square}"), format!("{square}e5"), format!("e6{square}")];
            answers.extend(moves.map(|text| table.play(&text)));
        }
        assert_eq!(table.view()["curtain"], true);
        answers.push(table.play(drop));
    }
    let arranged = answers.pop().unwrap().json();
    assert_eq!((&arranged["curtain"], list(&arranged["moves"]).len() >= 8), (&json!(false), true));
    let text = answers.iter().map(|answer| format!("{answer:?}").replace(&table.id, "ID"));
    (text.collect(), arranged["fen"].as_str().unwrap().to_owned())
}

#[test]
fn no_answer_depends_on_the_arrangement_that_the_opponent_drew() {
    let [first, second] = [("myin-shin", 1), ("myin-htut", 2)].map(|(opening, seed)| {
        let client = Client::against(&format!("builtin,nodes=40,setup={opening}"), seed);
        let table = client.open(json!({ "rules": "sittuyin-curtain", "side": 1, "level": 0 }));
        let replied = table.ask("reply").json();
        assert_eq!(replied["fen"], "8/8/4pppp/pppp4/4PPPP/PPPP4/8/8[KSSFRRNNkssfrrnn] b - - 0 1");
        assert_eq!((list(&replied["pieces"]).len(), &replied["moves"]), (16, &json!([])));
        let (answers, fen) = pry(&table);
        // The player's name, which the user chose, is the one thing that may differ.
        (Vec::from_iter(answers.iter().map(|answer| answer.replace(opening, ""))), fen)
    });
    assert_ne!(first.1, second.1);
    assert_eq!(first.0, second.0);
}

#[test]
fn an_entered_position_is_hidden_too() {
    let [first, second] = ["PPPPFSN1/2S1NK2/1R1R4", "PPPPKNNS/FS6/R6R"].map(|red| {
        let fen = format!("8/8/4pppp/pppp4/4PPPP/{red}[kssfrrnn] b");
        pry(&Client::new(1).open(json!({ "rules": "sittuyin-curtain", "side": 1, "fen": fen })))
    });
    assert_ne!(first.1, second.1);
    assert_eq!(first.0, second.0);
}

#[test]
fn an_entered_piece_may_not_reach_through_the_curtain() {
    let client = Client::new(1);
    for (red, cause) in
        [("3NPPPP/PPPPFS2/2S1NK2/1R1R4", "starts on d4"), ("4PPPP/P1PPFSN1/P1S1NK2/1R1R4", "curtain")]
    {
        let fen = format!("8/8/4pppp/pppp4/{red}[kssfrrnn] b");
        client.post("/api/games", json!({ "rules": "sittuyin-curtain", "fen": fen })).refused(400, cause);
    }
}

#[test]
fn neither_side_arranges_with_sight_of_the_other() {
    let arranged = |server_seed, side: usize, own_seed| {
        let table = Client::new(server_seed).open(json!({ "rules": "sittuyin-curtain", "side": side }));
        table.ask("reply");
        table.post("arrange", json!({ "seed": own_seed })).json();
        table.ask("reply");
        let view = table.view();
        let drops = Vec::from_iter(list(&view["moves"]).iter().take(16).map(|played| played["move"].clone()));
        [drops[..8].to_vec(), drops[8..].to_vec()]
    };
    for (server_seed, side, own_seed) in [(1, 0, 2), (2, 1, 1)] {
        let ([red, black], [other_red, other_black]) =
            (arranged(1, side, 1), arranged(server_seed, side, own_seed));
        assert_ne!(red, other_red);
        assert_eq!(black, other_black);
    }
}

#[test]
fn an_open_curtain_cannot_be_closed_by_undoing() {
    let table = Client::new(1).open(json!({ "rules": "sittuyin-curtain" }));
    assert_eq!(table.ask("arrange").json()["can_undo"], true);
    table.get("/record").refused(409, "curtain");
    table.ask("chances").refused(409, "curtain");
    let arranged = table.ask("reply").json();
    table.ask("undo").refused(409, "nothing to take back");
    table.play(arranged["ways"][0]["move"].as_str().unwrap()).json();
    assert_eq!(unversioned(table.ask("undo").json()), unversioned(arranged));
}
