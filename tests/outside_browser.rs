//! The page of `kwet play`, the static site and an opening tree's report, in Chromium and Firefox.
#![cfg(unix)]

use crate::outside_packages::built;
use crate::support::{Finished, KWET, Sandbox, repository};

fn passes(script: &str) {
    let sandbox = Sandbox::new();
    let mut node = sandbox.command("node");
    node.arg("--test-reporter=tap").arg(repository("tests/browser").join(script));
    let report = Finished::run(node.env("KWET", KWET).env("KWET_SITE", built("site"))).succeeded().stdout;
    assert!(report.contains("\nok 1 ") && report.contains("# fail 0"), "{report}");
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci` in tests/browser"]
fn all_three_games_are_played_by_clicks() {
    passes("play.js");
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci` in tests/browser"]
fn nothing_is_lost_and_every_refusal_has_its_reason() {
    passes("mishaps.js");
}

#[test]
#[ignore = "needs Chromium, Firefox, Node.js and `npm ci` in tests/browser"]
fn a_game_is_analysed_and_a_tree_is_explored() {
    passes("analysis.js");
}

#[test]
#[ignore = "needs the static site, Chromium, Firefox, Node.js and `npm ci` in tests/browser"]
fn the_static_site_plays_without_a_server() {
    passes("site.js");
}
