//! `train`, `bench` and `inspect` when all goes well.

use std::env::consts::EXE_SUFFIX;

use serde_json::{Value, json};

use crate::support::{KWET, Sandbox, kwet, native};

/// A recipe whose rounds take a few hundredths of a second.
pub const SMALL: &str = "--set network.width=32 --set selfplay.games_per_round=8 --set selfplay.simulations=4 \
    --set generation.rounds=2 --set replay.window=4000 --set replay.batch=256 --set evaluation.games=2 \
    --set evaluation.nodes=4";

pub fn metrics(sandbox: &Sandbox, run: &str) -> Vec<Value> {
    let text = String::from_utf8(sandbox.read(&format!("{run}/metrics.jsonl"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn every_preset_of_every_game_trains_for_a_generation() {
    let sandbox = Sandbox::new();
    for game in kwet("rules --json").json()["games"].as_array().unwrap() {
        for preset in
            game["presets"].as_array().unwrap().iter().map(|preset| preset["name"].as_str().unwrap())
        {
            let result = sandbox.kwet(&format!("train {preset} --generations 1 {SMALL} --json")).json();
            assert_eq!([&result["generations"], &result["games"]], [1, 8], "{preset}");
            let run = sandbox.kwet(&format!("inspect runs/{preset} --json")).json();
            assert_eq!([&run["rules"], &run["positions"]], [&result["rules"], &result["positions"]]);
            assert!(
                run["rules"].as_str().unwrap().starts_with(preset) && run["positions"].as_u64() > Some(100)
            );
        }
    }
}

#[test]
fn a_run_with_no_config_reports_each_generation_and_what_to_try_next() {
    let sandbox = Sandbox::new();
    let finished = sandbox.kwet("train sittuyin --generations 1").succeeded();
    for words in ["gen 1 ", "Elo", "won", "capped", "sims/s"] {
        assert!(finished.stderr.contains(words), "{words} is not in {}", finished.stderr);
    }
    assert!(finished.stderr.lines().all(|line| line.len() <= 80), "{}", finished.stderr);
    assert!(
        finished.stdout.contains("against minimax")
            && finished.stdout.contains("Elo against generation 0")
            && finished.stdout.contains(&native(&format!("kwet{EXE_SUFFIX} match sittuyin runs/sittuyin")))
    );
    assert_eq!(
        names_in(&sandbox, "runs/sittuyin"),
        [
            "checkpoints",
            "config.toml",
            "history.json",
            "kwet.lock",
            "latest.kwet",
            "metrics.jsonl",
            "models",
            "recipe.saved",
            "report.html",
            "shards",
            "tensorboard"
        ]
    );
    let line = &metrics(&sandbox, "runs/sittuyin")[0];
    for pointer in [
        "/loss/setup",
        "/held_out_loss/value",
        "/held_out_margin/value",
        "/mean_plies",
        "/sims_per_second",
        "/matches/1/score_high",
        "/cpu_seconds",
        "/learning_rate",
        "/policy_entropy",
        "/setup_entropy",
        "/first_player_score",
        "/setup_score",
        "/endings/capped",
    ] {
        assert!(line.pointer(pointer).and_then(Value::as_f64) > Some(0.0), "{pointer} in {line}");
    }
    let figure = |key: &str| line[key].as_f64().unwrap();
    assert!(figure("rating_low") < figure("rating") && figure("rating") < figure("rating_high"), "{line}");
    assert_eq!(line["endings"]["capped"], line["capped_share"]);
    // An untrained head is nearly uniform over about two million set-ups for each side.
    assert!((35.0..50.0).contains(&figure("setup_entropy")), "{line}");
    let page = sandbox.text("runs/sittuyin/report.html");
    for words in [
        "Nothing looks wrong",
        "by time",
        "How games ended",
        "Generation 1, after 64 games",
        "Turn 17 of",
        "kwet train sittuyin",
    ] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn generations_is_a_total_and_the_recipe_is_remembered() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet --run a --generations 4 {SMALL} --seed 7 --threads 1")).succeeded();
    sandbox.kwet(&format!("train kyarkwet --run b --generations 2 {SMALL} --seed 7")).succeeded();
    for _ in 0..2 {
        assert_eq!(
            sandbox.kwet("train kyarkwet --run b --generations 4 --threads 3 --json").json()["generations"],
            4
        );
        assert!(sandbox.read("a/latest.kwet") == sandbox.read("b/latest.kwet"));
    }
    sandbox.kwet("train a/config.toml --run c --generations 4").succeeded();
    assert!(sandbox.read("a/latest.kwet") == sandbox.read("c/latest.kwet"));
    sandbox.kwet("train a/config.toml --run d --generations 4 --seed 8").succeeded();
    assert!(sandbox.read("a/latest.kwet") != sandbox.read("d/latest.kwet"));
}

#[test]
fn a_time_budget_ends_a_run_that_has_no_other() {
    let sandbox = Sandbox::new();
    let result = sandbox.kwet(&format!("train kyarkwet --minutes 0.01 {SMALL} --json")).json();
    let model = sandbox.kwet(&format!("inspect {} --json", result["model"])).json();
    assert_eq!([&model["kind"], &model["games"]], [&json!("model"), &result["games"]]);
}

#[test]
fn shards_models_and_checkpoints_stay_under_their_caps_and_the_run_still_resumes() {
    let (sandbox, caps) = (Sandbox::new(), "--set storage.shard_megabytes=0 --set storage.models=3");
    for generations in [10, 11] {
        sandbox
            .kwet(&format!("train kyarkwet --run a --generations {generations} {SMALL} {caps}"))
            .succeeded();
    }
    sandbox.kwet(&format!("train kyarkwet --run b --generations 11 {SMALL}")).succeeded();
    assert!(sandbox.read("a/latest.kwet") == sandbox.read("b/latest.kwet"));
    let models = [0, 4, 8, 11].map(|generation| format!("generation-{generation:06}.kwet"));
    assert_eq!(names_in(&sandbox, "a/models"), models);
    assert_eq!(names_in(&sandbox, "a/checkpoints").len(), 2);
    assert!(names_in(&sandbox, "a/shards").len() < 12 && names_in(&sandbox, "b/shards").len() == 21);
}

#[test]
fn a_run_of_nothing_but_draws_and_no_learning_is_warned_of_both() {
    let hopeless =
        "--set selfplay.games_per_round=64 --set optimiser.learning_rate=0 --set generation.rounds=1";
    let finished =
        kwet(&format!("train sittuyin:quiet_plies=1 --generations 5 {SMALL} {hopeless}")).succeeded();
    assert_eq!(
        finished.stderr.matches("warning: nearly all games are drawn").count(),
        1,
        "{}",
        finished.stderr
    );
    assert_eq!(
        finished.stderr.matches("warning: learning may have stalled").count(),
        1,
        "{}",
        finished.stderr
    );
}

#[test]
fn an_outside_engine_can_be_the_yardstick() {
    let (sandbox, opponent) = (Sandbox::new(), format!("uci:'{KWET}' engine,nodes=50"));
    sandbox.write("a.toml", format!("rules = 'kyarkwet'\nevaluation.opponents = [{opponent:?}]"));
    sandbox.kwet(&format!("train a.toml --run a --generations 1 {SMALL}")).succeeded();
    let result = &metrics(&sandbox, "a")[0]["matches"][0];
    assert_eq!(
        [&result["opponent"], &result["losses"], &result["forfeits"]],
        [&json!(opponent), &json!(2), &json!(0)]
    );
}

#[test]
fn bench_reports_rates_of_real_work() {
    let bench = kwet("bench kyarkwet --seconds 0 --threads 1 --json").json();
    let rate = |key: &str| bench[key].as_f64().unwrap();
    assert!(rate("sims_per_second") > rate("positions_per_second") && rate("train_samples_per_second") > 0.0);
    assert!(
        rate("new_games") > 0.0
            && ["avx512", "avx2", "portable"].contains(&bench["kernel"].as_str().unwrap())
    );
}

#[test]
#[ignore = "needs Python with tensorboard"]
fn tensorboard_reads_the_same_figures_as_metrics_has() {
    let sandbox = Sandbox::new();
    for generations in [2, 3] {
        sandbox.kwet(&format!("train sittuyin --run a --generations {generations} {SMALL}")).succeeded();
    }
    assert_same_figures(&sandbox);

    // The run goes back a generation, and then loses its events.
    sandbox.write("a/checkpoints/rounds-000005.checkpoint", "");
    sandbox.kwet("train a --generations 4 --seed 2").succeeded();
    assert_same_figures(&sandbox);
    std::fs::remove_dir_all(sandbox.path("a/tensorboard")).unwrap();
    sandbox.kwet("train a --generations 5").succeeded();
    assert_same_figures(&sandbox);
}

#[track_caller]
fn assert_same_figures(sandbox: &Sandbox) {
    let (loaders, lines) = (sandbox.python("read_tensorboard.py", &["a"]).json(), metrics(sandbox, "a"));
    for (tag, pointer) in [
        ("loss/setup", "/loss/setup"),
        ("selfplay/mean_plies", "/mean_plies"),
        ("run/rating", "/rating"),
        ("earlier/score", "/matches/1/score"),
    ] {
        let point = |line: &Value| {
            (line["generation"].as_u64().unwrap(), line.pointer(pointer).unwrap().as_f64().unwrap() as f32)
        };
        for loader in ["accumulator", "python", "rust"] {
            let found: Vec<(u64, f32)> = serde_json::from_value(loaders[loader][tag].clone()).unwrap();
            assert_eq!(found, Vec::from_iter(lines.iter().map(point)), "{tag} in {loader}");
        }
    }
}
