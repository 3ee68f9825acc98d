//! The page of `kwet play`, in Chromium.

use crate::support::{Finished, KWET, Sandbox, repository};

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci` in tests/browser"]
fn all_three_games_are_played_by_clicks() {
    let sandbox = Sandbox::new();
    let mut node = sandbox.command("node");
    node.arg("--test-reporter=tap").arg(repository("tests/browser/play.js")).env("KWET", KWET);
    let report = Finished::run(&mut node).succeeded().stdout;
    assert!(report.contains("\nok 1 ") && report.contains("# fail 0"), "{report}");
}
