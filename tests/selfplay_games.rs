//! Where self-play games start, and writing them out.

use std::collections::BTreeSet;
use std::process::Stdio;

use crate::support::{Sandbox, records, wait_until};
use crate::training::SMALL;

#[test]
fn the_newest_games_of_every_kind_are_written_with_what_search_thought() {
    for rules in ["sittuyin-curtain", "maya", "kyarkwet-huffing"] {
        let sandbox = Sandbox::new();
        sandbox.kwet(&format!("train {rules} --run a --generations 2 {SMALL}")).succeeded();
        assert_eq!(sandbox.kwet("inspect a --games 11 --pgn g --json").json()["games"], 11);
        let numbers = records(&sandbox.read("g"))
            .into_iter()
            .map(|record| record.tag("Round").unwrap().parse::<u64>().unwrap());
        assert_eq!(Vec::from_iter(numbers), Vec::from_iter(13..24), "{rules}");
        assert!(sandbox.text("g").contains("[%eval") && sandbox.text("g").contains("policy"));
        assert_eq!(
            sandbox.kwet("analyse g --player builtin,nodes=1,tables=0 --json").json()["games"]
                .as_array()
                .unwrap()
                .len(),
            11
        );

        sandbox.kwet("inspect a --pgn g").refused(&["--force"]);
        sandbox.kwet("inspect a --pgn a/latest.kwet --force").refused(&["input"]);
        assert_eq!(
            sandbox.kwet("inspect a/shards/round-000000.shard --games 99 --pgn g --force --json").json()["games"],
            8
        );
    }
}

#[test]
#[ignore = "needs Python with pyffish"]
fn self_play_games_replay_in_pyffish() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train sittuyin-modern --run a --generations 1 {SMALL}")).succeeded();
    sandbox.kwet("inspect a --games 3 --pgn g.pgn").succeeded();
    assert_eq!(sandbox.python("replay_san.py", &["g.pgn"]).succeeded().stdout.trim(), "3");
}

const BOOK: &str = "1. e4 e5 *\n\n[Event \"A whole game\"]\n1. f3 e5 2. g4 Qh4# 0-1\n";

#[test]
fn a_share_of_the_games_start_from_an_opening_or_from_inside_a_game() {
    let sandbox = Sandbox::new();
    sandbox.write("book.pgn", BOOK);
    sandbox.kwet(&format!("train chess --run a --generations 5 {SMALL} --book book.pgn")).succeeded();
    sandbox.kwet("inspect a --games 72 --pgn g").succeeded();
    let starts = Vec::from_iter(records(&sandbox.read("g")).iter().map(|record| record.board.start().fen()));
    let after_e5 = starts.iter().filter(|fen| fen.contains("4p3/4P3")).count();
    assert!((8..30).contains(&after_e5) && BTreeSet::from_iter(&starts).len() == 5, "{starts:?}");

    sandbox.write("bad.pgn", format!("{BOOK}\n1. e5 *"));
    sandbox.kwet("train chess --run b --book bad.pgn").refused(&["bad.pgn", "line 6"]);
    sandbox.write("a/book.saved", "");
    sandbox.kwet("train a").refused(&["--book"]);
    sandbox.kwet("train a --generations 6 --set book.checksum=").succeeded();
}

#[test]
fn a_run_with_a_book_is_the_same_at_any_thread_count_after_a_kill_and_without_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("book.pgn", BOOK);
    let line = |run: &str| format!("train chess --run {run} --generations 6 {SMALL} --book book.pgn");
    sandbox.kwet(&(line("a") + " --threads 1")).succeeded();
    let mut killed =
        sandbox.kwet_command(&line("b")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| sandbox.path("b/models/generation-000002.kwet").exists());
    let _ = killed.kill();
    killed.wait().unwrap();
    std::fs::remove_file(sandbox.path("book.pgn")).unwrap();
    sandbox.kwet("train b --generations 6 --threads 3").succeeded();
    sandbox.kwet("train a/config.toml --run c --generations 6").succeeded();
    assert!(
        ["b", "c"]
            .iter()
            .all(|run| sandbox.read(&format!("{run}/latest.kwet")) == sandbox.read("a/latest.kwet"))
    );
}
