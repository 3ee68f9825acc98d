//! `rules`, `moves`, `perft` and `solve`, and the conventions that all commands share.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Finished, Sandbox, kwet};

#[test]
fn rules_lists_every_preset_and_resolves_any_spelling() {
    let listed = kwet("rules --json").json();
    let presets = |game: &serde_json::Value| game["presets"].as_array().unwrap().len();
    assert_eq!(listed["games"].as_array().unwrap().iter().map(presets).collect::<Vec<_>>(), [6, 3, 3]);
    let shown = kwet("rules Sit-tu-yin-Falkener:promotion_squares=far-half --json").json();
    assert_eq!(shown["options"]["promotion_piece"], "yattah");
    assert_eq!(shown["options"]["promotion_squares"], "far-half");
    assert_eq!(kwet("rules kyar-kwet --json").json()["game"], "kyarkwet");
}

#[test]
fn wrong_rules_get_the_nearest_right_ones() {
    kwet("rules situyin").refused(&["did you mean sittuyin?"]);
    kwet("perft sittuyin:repetitons=2 1").refused(&["did you mean repetitions?"]);
    kwet("rules sittuyin:setup=curtain").refused(&["file_restriction=false"]);
}

#[test]
fn moves_plays_on_from_a_fen_and_reports_the_end() {
    let before = kwet("moves sittuyin --fen 'k7/8/1K6/8/8/8/8/7R[] w - - 0 40' --json").json();
    assert_eq!((&before["outcome"], &before["moves"][0]), (&json!(null), &json!("b6a5")));
    let after = kwet("moves sittuyin --fen 'k7/8/1K6/8/8/8/8/7R[] w - - 0 40' --play h1h8 --json").json();
    assert_eq!(after["fen"], "k6R/8/1K6/8/8/8/8/8[] b - - 1 40");
    assert_eq!(
        [&after["moves"], &after["outcome"], &after["reason"]],
        [&json!([]), &json!("1-0"), &json!("checkmate")]
    );
    assert!(kwet("moves sittuyin --play K@f2").succeeded().stdout.contains("2  . . . . . K . ."));
}

#[test]
fn a_bad_fen_or_move_is_refused_with_its_rule() {
    kwet("moves sittuyin --fen '8/8/8/8/8/8/8/4K3[] w'").refused(&["board", "0 kings"]);
    kwet("moves sittuyin --play 'K@f2 R@e2'").refused(&["ply 2", "e2", "Yattah"]);
    // Windows cannot pass so long an argument.
    #[cfg(unix)]
    kwet(&format!("moves maya --fen {}", "8/".repeat(40_000))).refused(&["64 KB"]);
}

#[test]
fn perft_gives_published_counts() {
    assert_eq!(kwet("perft chess 4 --json").json()["nodes"], 197_281);
    assert_eq!(kwet("perft sittuyin-modern 3 --json").json()["nodes"], 580_096);
    assert_eq!(kwet("perft kyarkwet-spanish 6 --json").json()["nodes"], 36_473);
}

#[test]
fn solve_finds_every_key_or_says_that_there_is_none() {
    let cooked = kwet("solve maya --fen 'B7/1RkP4/1b2PK2/1bp5/8/8/8/8 w' --mate 3 --json").json();
    assert_eq!([&cooked["mate_in"], &cooked["keys"]], [&json!(2), &json!(["b7c8", "b7c8q"])]);
    let none = kwet("solve sittuyin --fen '4k3/8/8/8/8/8/8/R3K3[] w' --mate 2 --json").json();
    assert_eq!([&none["mate_in"], &none["keys"]], [&json!(null), &json!([])]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (sandbox, (reader, writer)) = (Sandbox::new(), std::io::pipe().unwrap());
    drop(reader);
    let finished = Finished::run(sandbox.kwet_command("rules").stdout(writer).stderr(Stdio::piped()));
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
}

#[test]
#[ignore = "needs Python with pyffish"]
fn sittuyin_modern_agrees_with_pyffish_over_fresh_random_games() {
    assert!(Sandbox::new().python("compare_rules.py", &["10"]).json()["plies"].as_u64() > Some(1000));
}

#[test]
#[ignore = "needs Python with pyffish"]
fn changed_leaps_agree_with_pyffish_over_seeded_random_games() {
    for (seed, leaps) in ["WF FfW N", "A WfF N", "fWbF DA sWN", "WD fFbW fAbDsW"].into_iter().enumerate() {
        let seed = seed.to_string();
        let args = Vec::from_iter(["2", &seed].into_iter().chain(leaps.split(' ')));
        assert!(Sandbox::new().python("compare_rules.py", &args).json()["plies"].as_u64() > Some(100));
    }
}

#[test]
fn moves_plays_whatever_a_record_may_hold_and_skips_nothing() {
    let fen = |play: &str| kwet(&format!("moves maya --play '{play}' --json")).json()["fen"].take();
    for play in ["e2-e4 e7-e5 Ng1-f3", "1. e4 e5 2. Nf3!", "1) e4, e5; 2) Nf3 {a remark}"] {
        assert_eq!(fen(play), fen("e2e4 e7e5 g1f3"), "{play}");
    }
    kwet("moves maya --play 'e2e4 pass d2d4'").refused(&["--play"]);
    kwet("moves maya --play 'e2e4 pass'").refused(&["--play", "pass"]);
    kwet("moves maya --play 'banana'").refused(&["--play"]);
    kwet("moves maya --play '1. e4 * 1. d4 *'").refused(&["more than one game"]);
}

#[test]
fn a_problem_may_be_a_list_of_pieces() {
    let listed = kwet("moves maya --fen 'White: Kb6, Rd1, h2. Black: Kb8, g6, h5.' --json").json();
    assert_eq!(listed["fen"], "1k6/8/1K4p1/7p/8/8/7P/3R4 w - - 0 1");
}
