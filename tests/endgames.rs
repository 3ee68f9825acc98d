//! `kwet endgame`, the cache of tables, and the commands that use them. The values are tested in `kwet-endgame`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Finished, Sandbox, kwet, wait_until};
use crate::training::{SMALL, names_in};

/// Red mates in 16 moves.
const LONG_WIN: &str = "8/8/8/8/8/2k5/1R6/K7[] w - -";

#[test]
fn a_position_has_its_value_with_the_clocks_and_without() {
    let ask = |quiet: u32| kwet(&format!("endgame sittuyin --fen '{LONG_WIN} {quiet} 70' --json")).json();
    let [last_chance, too_late] = [69, 70].map(ask);
    let verdict = |data: &Value| json!([data["result"], data["result_without_clocks"], data["plies"]]);
    assert_eq!(
        [&last_chance, &last_chance["moves"][0]].map(verdict),
        [json!(["win", "win", 31]), json!(["win", "win", 31])]
    );
    assert_eq!(verdict(&too_late), json!(["draw", "win", 31]));
    let moves = last_chance["moves"].as_array().unwrap();
    assert_eq!(
        verdict(moves.iter().find(|entry| entry["move"] == "b2c2").unwrap()),
        json!(["draw", "draw", null])
    );

    let line =
        Vec::from_iter(last_chance["line"].as_array().unwrap().iter().map(|turn| turn.as_str().unwrap()));
    let end =
        kwet(&format!("moves sittuyin --fen '{LONG_WIN} 69 70' --play '{}' --json", line.join(" "))).json();
    assert_eq!((line.len(), &end["outcome"]), (31, &json!("1-0")));
}

#[test]
fn an_ending_is_counted_and_a_player_is_tried_in_it() {
    let ask = |player: &str| {
        kwet(&format!("endgame kyarkwet kkkvk --player {player} --positions 12 --json")).json()
    };
    let (perfect, random) = (ask("builtin,nodes=1,tables=4"), ask("random"));
    let counts = ["material", "positions", "wins", "draws", "losses"].map(|key| perfect[key].clone());
    assert_eq!(json!(counts), json!(["KKKvK", 143_840, 132_240, 11_600, 0]));
    assert_eq!([&perfect["accuracy"], &perfect["conversion"]], [1.0; 2]);
    assert!(random["accuracy"].is_null() && random["conversion"].as_f64().unwrap() < 0.5, "{random}");
    let of_length = |flags| ask(&format!("builtin,nodes=50 {flags}"));
    let (shortest, none) = (of_length("--max-plies 1"), of_length("--min-plies 900"));
    assert_eq!([&shortest["conversion_positions"], &none["conversion_positions"]], [12, 0]);
    kwet("endgame kyarkwet kvk --player random --min-plies 3 --max-plies 2").refused(&["above --max-plies"]);
}

#[test]
fn what_no_table_can_hold_is_refused_before_anything_is_built() {
    let sandbox = Sandbox::new();
    for (line, words) in [
        ("endgame sittuyin --men 7", "billion positions"),
        ("endgame sittuyin KRSNvKRS", "GB of memory"),
        ("endgame sittuyin KQvK", "KRNSFP"),
        ("endgame chess --fen 'k7/8/8/8/8/8/8/4K2R w K'", "castle"),
        ("endgame kyarkwet --fen W:W1-12:B21-32", "at most 7 men"),
        ("endgame maya", "required"),
        ("match sittuyin builtin,tables=6 random", "billion positions"),
        ("match sittuyin builtin,tables=8 random", "0 to 7"),
        ("compare maya chess --table-men 6 --out s", "billion positions"),
        ("train maya --set tables.men=6", "tables.men"),
    ] {
        sandbox.kwet(&format!("{line} --tables cache")).refused(&[words]);
    }
    assert!(!sandbox.path("cache").exists());
    #[cfg(unix)]
    sandbox
        .shell("ulimit -v 1000000; $KWET endgame sittuyin KRFvKR --threads 1")
        .refused(&["KRFvKR", "of memory"]);
}

fn files(sandbox: &Sandbox, folder: &str) -> Vec<(String, Vec<u8>)> {
    let with_bytes = |name: String| (name.clone(), sandbox.read(&format!("{folder}/{name}")));
    names_in(sandbox, folder).into_iter().map(with_bytes).collect()
}

#[test]
fn a_build_survives_a_kill_damage_and_a_second_process() {
    let (sandbox, line) =
        (Sandbox::new(), |folder| format!("endgame kyarkwet --men 4 --tables {folder} --json"));
    let built = sandbox.kwet(&(line("whole") + " --threads 1"));
    assert!(built.stderr.starts_with("Building 23 endgame tables"), "{built:?}");
    assert_eq!(built.json()["tables"], 23);

    let start =
        || sandbox.kwet_command(&line("t")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut killed = start();
    wait_until(|| sandbox.path("t").exists() && names_in(&sandbox, "t").len() > 6);
    let _ = killed.kill();
    killed.wait().unwrap();
    for child in [start(), start()] {
        let finished = Finished::from(child.wait_with_output().unwrap()).succeeded();
        assert!(!finished.stderr.contains("Building 23"), "{finished:?}");
    }
    let tables = |folder| {
        Vec::from_iter(files(&sandbox, folder).into_iter().filter(|(name, _)| name.ends_with(".table")))
    };
    assert!(tables("t") == files(&sandbox, "whole"));

    let (name, mut bytes) = tables("t").swap_remove(0);
    assert_eq!(sandbox.kwet(&format!("inspect t/{name} --json")).json()["kind"], "endgame table");
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write(&format!("t/{name}"), bytes);
    let mended = sandbox.kwet(&line("t")).succeeded();
    assert!(mended.stderr.contains(&name) && mended.stderr.contains("damaged"), "{mended:?}");
    assert!(tables("t") == files(&sandbox, "whole"));
    assert_eq!(sandbox.kwet(&line("t")).succeeded().stderr, "");
}

#[test]
fn a_study_is_the_same_whatever_the_cache_holds_and_even_if_it_cannot_be_written() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    let study = |out: &str, flags: &str| {
        let finished = sandbox.kwet(&format!("openings kyarkwet --games 6 --out {out} {flags}")).succeeded();
        (finished.stderr, sandbox.text(&format!("{out}/openings.csv")))
    };
    let (said, uncached) = study("a", "--player builtin,nodes=10 --tables file/tables");
    assert_eq!(said.matches("without being kept").count(), 1, "{said}");
    assert_eq!(uncached, study("b", "--player builtin,nodes=10").1);
    assert_ne!(uncached, study("c", "--player builtin,nodes=10,tables=0").1);
    assert!(
        sandbox.text("b/settings.json").contains("\"tables\": 4")
            && sandbox.text("b/report.html").contains("tables=4")
    );
    assert_eq!(sandbox.kwet("endgame maya --men 2 --tables file/tables").status, Some(1));
}

#[test]
fn a_match_is_adjudicated_by_either_players_tables() {
    let sandbox = Sandbox::new();
    sandbox.write("book.epd", format!("{LONG_WIN} 0 70"));
    let play = |flags| {
        sandbox
            .kwet(&format!("match sittuyin random,tables=3 minimax --book book.epd --games 2 --json {flags}"))
            .json()
    };
    let (played, judged) = (play(""), play("--adjudicate"));
    assert_eq!([&played["wins"], &played["adjudicated"]], [1, 0]);
    assert_eq!([&judged["wins"], &judged["adjudicated"], &judged["plies"]], [1, 2, 2]);
}

#[test]
fn a_run_with_tables_is_the_same_at_any_thread_count_and_after_a_kill() {
    let sandbox = Sandbox::new();
    let line = |run: &str, flags: &str| format!("train kyarkwet --run {run} --generations 6 {SMALL} {flags}");
    let with_tables = "--set tables.men=3 --set tables.start_share=0.5";
    sandbox.kwet(&line("a", &format!("{with_tables} --threads 1"))).succeeded();
    sandbox.kwet(&line("none", "")).succeeded();
    let mut killed = sandbox
        .kwet_command(&line("b", with_tables))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| sandbox.path("b/models/generation-000002.kwet").exists());
    let _ = killed.kill();
    killed.wait().unwrap();
    sandbox.kwet(&line("b", "--threads 3 --tables empty")).succeeded();
    assert!(sandbox.read("a/latest.kwet") == sandbox.read("b/latest.kwet"));
    assert!(sandbox.read("a/latest.kwet") != sandbox.read("none/latest.kwet"));
    sandbox.kwet("inspect b").succeeded();
}
