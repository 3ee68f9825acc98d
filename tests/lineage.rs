//! Forks, kept generations, and the record of where a run came from.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::training::{SMALL, metrics};

fn trained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet --run private/a --generations 3 {SMALL}")).succeeded();
    sandbox
}

fn inspect(sandbox: &Sandbox, path: &str) -> Value {
    sandbox.kwet(&format!("inspect {path} --json")).json()
}

#[test]
fn a_fork_goes_on_as_its_parent_would() {
    let sandbox = trained();
    let parent = inspect(&sandbox, "private/a")["checksum"].clone();
    for generations in [4, 5] {
        sandbox
            .kwet(&format!("train kyarkwet --fork private/a --run b --generations {generations}"))
            .succeeded();
        sandbox.kwet(&format!("train private/a --generations {generations}")).succeeded();
        assert!(sandbox.read("private/a/latest.kwet") == sandbox.read("b/latest.kwet"));
    }
    let ratings = |run| Vec::from_iter(metrics(&sandbox, run).into_iter().map(|line| line["rating"].clone()));
    assert_eq!(ratings("private/a"), ratings("b"));
    let fork = inspect(&sandbox, "b");
    let first = &fork["history"][0];
    assert_eq!(first["parent"], json!({ "name": "a", "checksum": parent, "fork": true }));
    assert_eq!(
        [&first["generation"], &first["changes"], &fork["history"][1]["parent"]],
        [&json!(3), &json!({}), &json!(null)]
    );
    assert_eq!(
        fork["ancestors"][0]["history"][0]["changes"]["network.width"],
        json!({ "from": 128, "to": 32 })
    );
}

#[test]
fn a_fork_that_cannot_be_true_is_refused_and_an_unfinished_one_is_made_again() {
    let sandbox = trained();
    sandbox.kwet("train kyarkwet-huffing --fork private/a --run b").refused(&["huffing"]);
    sandbox.kwet("train kyarkwet --fork private/a/latest.kwet --run b").refused(&["--init"]);
    sandbox.kwet("train kyarkwet --fork private/a --run private/a").refused(&["no fork of"]);
    assert!(!sandbox.path("b").exists());

    let fork = "train kyarkwet --fork private/a --run b --generations 4";
    sandbox.kwet(fork).succeeded();
    let model = sandbox.read("b/latest.kwet");
    sandbox.write("b/forking", "");
    std::fs::remove_dir_all(sandbox.path("b/shards")).unwrap();
    sandbox.kwet("train b").refused(&["repeat its --fork"]);
    sandbox.kwet(fork).succeeded();
    assert!(sandbox.read("b/latest.kwet") == model);
}

#[test]
fn every_call_is_recorded_with_its_changes_and_the_card_shows_them_without_folders() {
    let sandbox = trained();
    let started = sandbox
        .kwet(&format!("train kyarkwet --init private/a,generation=2 --run b --generations 1 {SMALL}"))
        .succeeded();
    assert!(started.stderr.contains("optimiser.learning_rate from 0.002 to 0.0002"), "{started:?}");
    assert!(!started.stderr.contains("replay.window from"), "{started:?}");
    sandbox.write("b/config.toml", sandbox.text("b/config.toml").replace("reuse = 1.5", "reuse = 3.0"));
    sandbox.kwet("train b --generations 2").succeeded();

    let history = inspect(&sandbox, "b")["history"].clone();
    assert_eq!(history[0]["parent"]["checksum"], inspect(&sandbox, "private/a,generation=2")["checksum"]);
    assert_eq!(history[1]["changes"], json!({ "replay.reuse": { "from": 1.5, "to": 3.0 } }));
    assert_eq!(
        [&history[1]["command"], &history[1]["version"]],
        ["kwet train b --generations 2", env!("CARGO_PKG_VERSION")]
    );

    let card = |model: &str, out: &str| {
        sandbox.kwet(&format!("export {model} --out {out}")).succeeded();
        sandbox.text(&format!("{out}/README.md"))
    };
    let (newest, first) = (card("b", "newest"), card("b,generation=1", "first"));
    assert!(
        newest.contains("replay.reuse from 1.5 to 3.0") && newest.contains("Its ancestor a,generation=2"),
        "{newest}"
    );
    assert!(!first.contains("replay.reuse") && first.contains("from the weights of"), "{first}");
    assert!(
        [newest, sandbox.text("b/report.html"), sandbox.text("b/history.json")]
            .iter()
            .all(|text| !text.contains("private"))
    );

    sandbox.write("b/history.json", "{");
    sandbox.kwet("inspect b").refused(&["history.json"]);
    assert!(sandbox.kwet("train b --generations 2").succeeded().stderr.contains("set aside"));
}

#[test]
fn a_kept_generation_can_be_named_as_a_player_and_curves_run_along_games_or_time() {
    let sandbox = trained();
    let play = |model: &str| {
        sandbox.kwet(&format!("match kyarkwet {model},nodes=4 minimax,nodes=4 --games 6 --json"))
    };
    assert_eq!(
        play("private/a,generation=1").json()["plies"],
        play("private/a/models/generation-000001.kwet").json()["plies"]
    );
    play("private/a,generation=9").refused(&["generation", "0, 1, 2, 3"]);
    play("builtin,generation=1").refused(&["run's folder"]);
    for (axis, label) in [("games", "Thousands of games"), ("time", "Minutes of processor time")] {
        sandbox
            .kwet(&format!(
                "tournament kyarkwet private/a,nodes=2 --games 2 --svg {axis}.svg --x-axis {axis}"
            ))
            .succeeded();
        assert!(sandbox.text(&format!("{axis}.svg")).contains(label));
    }
}
