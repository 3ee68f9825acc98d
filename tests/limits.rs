//! Input that is far too large is refused at once, in few words.

use crate::support::{Finished, Sandbox, kwet};

#[track_caller]
fn refused_briefly(finished: &Finished, words: &[&str]) {
    finished.refused(words);
    assert!(finished.stderr.len() < 1000, "{finished:?}");
}

#[test]
fn a_book_is_refused_by_name_at_its_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("long.epd", "W:W1-12:B21-32\n".repeat(10_001) + "W:W99:B1\n");
    let finished = sandbox.kwet("openings kyarkwet --book long.epd");
    refused_briefly(&finished, &["long.epd", "limit of 10000 lines"]);
    assert!(!finished.stderr.contains("99"), "it read on: {finished:?}");

    sandbox.write("named.pdn", format!("[Event \"{}\"]\n1. 9-13 *\n", "x".repeat(1 << 20)));
    refused_briefly(&sandbox.kwet("openings kyarkwet --book named.pdn"), &["named.pdn", "200 letters"]);
}

#[test]
fn an_edited_book_gets_its_first_differences_and_a_count() {
    let sandbox = Sandbox::new();
    let study = "openings kyarkwet --book book.epd --player random --games 60 --out study";
    sandbox.write("book.epd", "W:W1-12:B21-32 moves 9-13\n".repeat(30));
    sandbox.kwet(study).succeeded();
    sandbox.write("book.epd", "W:W1-12:B21-32 moves 10-14\n".repeat(30));
    refused_briefly(&sandbox.kwet(study), &["book.1 was", "and 26 more"]);
}

#[test]
fn a_deeply_nested_config_gets_a_short_message() {
    let sandbox = Sandbox::new();
    for text in [format!("seed = {}", "[".repeat(500_000)), format!("{}a = 1", "a.".repeat(400_000))] {
        sandbox.write("deep.toml", text);
        refused_briefly(&sandbox.kwet("train deep.toml"), &["deep.toml", "line 1"]);
    }
}

#[test]
fn players_have_a_longest_name_and_a_tournament_a_largest_field() {
    let long = format!("random{}", ",".repeat(66_000));
    refused_briefly(&kwet(&format!("tournament maya random {long}")), &["4096 bytes"]);
    refused_briefly(&kwet(&format!("tournament maya {}", "random ".repeat(201))), &["limit of 200"]);
}
