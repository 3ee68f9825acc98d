//! `kwet sweep`. Its rate of false findings is tested in `kwet-stats`.

use serde_json::Value;

use crate::support::Sandbox;
use crate::training::{SMALL, names_in};

fn line(flags: &str) -> String {
    format!("sweep kyarkwet {SMALL} --nodes 8 --json {flags}")
}

#[test]
fn a_setting_that_undoes_a_model_is_found_and_two_equal_ones_are_not_told_apart() {
    let line = "sweep kyarkwet --init builtin --vary optimiser.learning_rate=0,0.5,0 --generations 2 --games 60 --nodes 8 --out s --json";
    let sandbox = Sandbox::new();
    let quick = "--set selfplay.simulations=4 --set optimiser.least_averaging_steps=1";
    let data = sandbox.kwet(&format!("{line} {quick}")).json();
    let found =
        Vec::from_iter(data["pairs"].as_array().unwrap().iter().map(|pair| pair["found"].as_bool().unwrap()));
    assert_eq!(found, [true, false, true], "{data}");
    let bad = &data["settings"][1];
    assert!(bad["set"] == "optimiser.learning_rate=0.5" && bad["elo_high"].as_f64().unwrap() < 0.0, "{data}");
    assert!(sandbox.text("s/report.html").contains("Elo stronger than optimiser.learning_rate=0.5"));
}

#[test]
fn a_sweep_that_has_grown_is_the_one_that_was_asked_for_at_once_and_never_shrinks() {
    let sandbox = Sandbox::new();
    let figures = |flags: &str| {
        let settings = sandbox.kwet(&line(flags)).json()["settings"].clone();
        Vec::from_iter(
            settings
                .as_array()
                .unwrap()
                .iter()
                .map(|row| ["set", "elo", "elo_low", "elo_by_seed"].map(|key| row[key].clone())),
        )
    };
    let (small, large) = ("--seeds 1 --generations 1 --games 4", "--seeds 2 --generations 2 --games 8");
    figures(&format!("--vary replay.reuse=1,3 {small} --out grown"));
    let grown: Vec<[Value; 4]> = figures(&format!("--vary replay.reuse=1,2,3 {large} --out grown"));
    let whole = figures(&format!("--vary replay.reuse=1,2,3 {large} --out whole --threads 1"));
    for ([set, elo, low, by_seed], at_once) in grown.iter().zip(&whole) {
        assert_eq!([set, elo, by_seed], [&at_once[0], &at_once[1], &at_once[3]]);
        // A second look at the games costs a wider interval.
        assert!(low.as_f64() < at_once[2].as_f64());
    }
    assert_eq!(grown, figures(&format!("--vary replay.reuse=1,2,3 {small} --out grown")));
    assert_eq!(names_in(&sandbox, "grown/runs").len(), 3 * 2 + 1);
    sandbox.kwet(&line("--vary replay.reuse=1,3 --minutes 1 --out grown")).refused(&["budget"]);
}

#[test]
fn a_sweep_from_a_fork_trains_on_from_there() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet --run a --generations 2 {SMALL}")).succeeded();
    let data = sandbox
        .kwet(&line(
            "--fork a --vary targets.lambda=0,1 --vary replay.reuse=2 --seeds 1 --generations 1 --games 4",
        ))
        .json();
    assert_eq!(
        [&data["settings"][0]["set"], &data["settings"][0]["training_games"]],
        [&Value::from("targets.lambda=0 replay.reuse=2"), &40.0.into()]
    );
}

#[test]
fn a_sweep_that_cannot_be_run_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    for (vary, words) in [
        ("replay.reuse=1", "two settings"),
        ("replay.reuse=1,x", "a number"),
        ("seed=1,2", "itself"),
        ("reuse", "KEY=V1,V2"),
    ] {
        sandbox.kwet(&format!("sweep maya --vary {vary} --out s")).refused(&[words]);
    }
    assert!(!sandbox.path("s").exists());
}
