//! `kwet analyse`

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Finished, Sandbox, repository};

const QUICK: &str = "--player builtin,nodes=20";
const FOOLS_MATE: &str = "1. f3 e5 2. g4 Qh4# 0-1\n\n";

/// A folder with a copy of one of the sample records.
fn with_sample(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, std::fs::read(repository("crates/kwet-record/tests/data").join(name)).unwrap());
    sandbox
}

fn first_game(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.kwet(&format!("analyse {arguments} {QUICK} --json")).json()["games"][0].take()
}

#[test]
fn xboards_record_ends_in_blacks_mate() {
    let game = first_game(&with_sample("xboard.pgn"), "xboard.pgn");
    assert_eq!((&game["rules"], &game["result"]), (&json!("sittuyin-modern"), &json!("0-1")));
    assert_eq!(game["moves"].as_array().unwrap().len(), 48);
    let last = &game["evaluations"][47];
    assert_eq!((&last["san"], &last["mate"], &last["score"]), (&json!("Ra8#"), &json!(0), &json!(0.0)));
    assert_eq!(game["setups"], json!([["Myin Khwa"], ["Myin Shin"]]));
}

#[test]
fn the_pychess_record_is_read_to_its_end() {
    let game = first_game(&with_sample("pychess-style.pgn"), "pychess-style.pgn");
    assert_eq!([&game["moves"], &game["evaluations"]].map(|list| list.as_array().unwrap().len()), [273; 2]);
    assert_eq!((&game["result"], &game["moves"][272]), (&json!("*"), &json!("d5c4f")));
}

#[test]
fn the_championship_game_has_its_moves_and_named_set_ups() {
    let sandbox = with_sample("book.txt");
    let known = std::fs::read(repository("crates/kwet-record/tests/data/sittuyin-games.json")).unwrap();
    let known = &serde_json::from_slice::<Value>(&known).unwrap()[1];
    let game = first_game(&sandbox, "book.txt");
    for key in ["rules", "moves", "final_fen", "result"] {
        assert_eq!(game[key], known[key], "{key}");
    }
    assert_eq!(game["setups"], json!([[known["red_opening"]], [known["black_opening"]]]));
    let table = sandbox.kwet(&format!("analyse book.txt {QUICK}")).succeeded().stdout;
    assert!(table.contains("Red's set-up: Salin Kwet Pyaung"), "{table}");
    assert_eq!(first_game(&sandbox, "book.txt --rules sittuyin-falkener")["rules"], "sittuyin-falkener");
}

#[test]
fn annotated_records_read_back_as_the_same_games() {
    for name in ["xboard.pgn", "pychess-style.pgn", "book.txt", "draughts.pdn"] {
        let sandbox = with_sample(name);
        let (game, again) =
            (first_game(&sandbox, &format!("{name} --pgn out.pgn")), first_game(&sandbox, "out.pgn"));
        for key in ["resolved_rules", "moves", "result", "evaluations"] {
            assert_eq!(game[key], again[key], "{name}: {key}");
        }
        let marks =
            game["evaluations"].as_array().unwrap().iter().filter(|ply| ply["mark"].is_string()).count();
        let first_panel = sandbox.text("out.svg").split("</g>").next().unwrap().to_owned();
        // The legend has a dot for each kind of mark.
        assert_eq!(first_panel.matches("<circle").count(), marks + 3, "{name}");
    }
}

#[test]
fn a_blunder_is_marked_with_a_better_move_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "game.pgn",
        "[FEN \"6k1/5ppp/8/8/8/8/r4PPP/3R2K1 w - - 0 1\"]\n\n1. Rd2 Ra1+ 2. Rd1 Rxd1# 0-1\n",
    );
    let line = "analyse game.pgn --player builtin,nodes=3000 --json";
    let result = sandbox.kwet(&format!("{line} --threads 1 --pgn out.pgn")).json();
    assert_eq!(result, sandbox.kwet(&format!("{line} --threads 3")).json());
    let plies = result["games"][0]["evaluations"].as_array().unwrap();
    assert_eq!((&plies[0]["mark"], &plies[0]["better"]), (&json!("blunder"), &json!(["d1d8"])));
    assert!(plies[2..].iter().all(|ply| ply["mark"].is_null()));
    let record = sandbox.text("out.pgn").replace('\n', " ");
    assert!(
        record.contains("1. Rd2 $4 {[%eval ") && record.contains("Rd8# was better} (1. Rd8#)"),
        "{record}"
    );
}

#[test]
fn a_bad_game_is_named_and_the_others_are_still_analysed() {
    let sandbox = Sandbox::new();
    let game = |moves: &str| format!("[Event \"?\"]\n\n{moves}");
    sandbox.write("games.pgn", [game(FOOLS_MATE), game("1. e4 e5 2. Ke3 *\n\n"), game(FOOLS_MATE)].concat());
    let finished = sandbox.kwet(&format!("analyse games.pgn {QUICK} --json --pgn out.pgn"));
    finished.refused(&["games.pgn, line 7", "Ke3", "1 of 3 games"]);
    let result: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!((&result["games"][0]["line"], &result["games"][1]["line"]), (&json!(1), &json!(9)));
    assert_eq!(result["games"][1]["number"], 3);
    assert_eq!(sandbox.text("out.pgn").matches("[Annotator ").count(), 2);
    assert!(sandbox.text("out.svg").contains("height=\"580\""));
}

#[test]
fn names_stay_text_in_the_graph_and_on_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", format!("[White \"<b>=1+1 & \u{1b}[2J\"]\n\n{FOOLS_MATE}"));
    let table = sandbox.kwet(&format!("analyse game.pgn {QUICK} --graph graph.svg")).succeeded().stdout;
    let graph = sandbox.text("graph.svg");
    assert!(graph.contains("&lt;b&gt;=1+1 &amp;") && !graph.contains("<b>"));
    assert!(table.contains("<b>=1+1") && !(table + &graph).contains('\u{1b}'));
}

#[test]
fn no_file_is_replaced_unasked() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", FOOLS_MATE);
    sandbox.write("mine.svg", "mine");
    let analyse = |flags: &str| sandbox.kwet(&format!("analyse game.pgn {QUICK} {flags}"));
    analyse("--pgn mine.pgn").refused(&["mine.svg", "--force"]);
    analyse("--pgn ./game.pgn --force").refused(&["game.pgn", "twice"]);
    analyse("--pgn nowhere/out.pgn").refused(&["folder"]);
    assert_eq!((sandbox.text("mine.svg"), sandbox.text("game.pgn")), ("mine".into(), FOOLS_MATE.into()));
    assert!(!sandbox.path("mine.pgn").exists());
    analyse("--pgn mine.pgn --force").succeeded();
    assert!(sandbox.text("mine.svg").starts_with("<svg"));
}

#[test]
fn what_cannot_be_analysed_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", FOOLS_MATE);
    sandbox.write("empty.pgn", "");
    sandbox.write("other.pgn", "[Variant \"crazyhouse\"]\n\n1. e4 *\n");
    sandbox.kwet("analyse missing.pgn").refused(&["missing.pgn"]);
    sandbox.kwet("analyse empty.pgn").refused(&["no game"]);
    sandbox.kwet("analyse other.pgn").refused(&["crazyhouse"]);
    sandbox.kwet("analyse game.pgn --player minimax").refused(&["only a model"]);
    sandbox.kwet("analyse game.pgn --rules chest").refused(&["did you mean chess"]);
}

#[test]
fn a_closed_pipe_does_not_cut_the_files_short() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", FOOLS_MATE.repeat(3));
    let mut command = sandbox.kwet_command(&format!("analyse games.pgn {QUICK} --pgn out.pgn"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    Finished::from(child.wait_with_output().unwrap()).succeeded();
    assert_eq!(sandbox.text("out.pgn").matches("[Annotator ").count(), 3);
}

#[test]
fn a_users_own_notes_survive() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", "[Annotator \"Me\"]\n\n1. f3?! {too slow} (1. e4 e5) e5 2. g4 Qh4# 0-1\n");
    sandbox.kwet(&format!("analyse game.pgn {QUICK} --pgn out.pgn")).succeeded();
    let record = sandbox.text("out.pgn").replace('\n', " ");
    for kept in ["[Annotator \"Me; kwet ", "1. f3 $6", "{too slow} (1. e4 e5) {[%eval "] {
        assert!(record.contains(kept), "{kept} in {record}");
    }
    sandbox.kwet(&format!("analyse out.pgn {QUICK} --pgn again.pgn")).succeeded();
    assert_eq!(sandbox.text("again.pgn"), sandbox.text("out.pgn"));
}

#[test]
fn assumed_rules_are_named_and_moves_have_the_numbers_of_the_record() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "[FEN \"k7/8/8/8/8/8/8/K6R b - - 0 40\"]\n40... Kb7 41. Rh2 *\n\n".repeat(2));
    let finished = sandbox.kwet(&format!("analyse games.pgn {QUICK}")).succeeded();
    assert_eq!(finished.stderr.matches("so chess is assumed").count(), 1);
    assert!(
        ["chess (assumed)", "40  Black  Kb7", "41  White  Rh2"].iter().all(|it| finished.stdout.contains(it)),
        "{finished:?}"
    );
    assert_eq!(first_game(&sandbox, "games.pgn")["rules_assumed"], true);
    assert_eq!(first_game(&sandbox, "games.pgn --rules chess")["rules_assumed"], false);
}

#[test]
fn games_that_alternate_their_rules_load_each_model_once() {
    let sandbox = Sandbox::new();
    let game = |rules| format!("[KwetRules \"{rules}\"]\n1. K@f2 *\n\n");
    sandbox.write("games.pgn", (game("sittuyin") + &game("sittuyin:sitke_moves=WF")).repeat(5));
    let finished = sandbox.kwet("analyse games.pgn --player builtin,nodes=1").succeeded();
    assert_eq!(finished.stderr.matches("marks no move").count(), 1, "{finished:?}");
}
