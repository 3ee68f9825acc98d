//! `train`, `bench` and `inspect` when all goes well.

use serde_json::{Value, json};

use crate::support::{KWET, Sandbox, kwet, repository};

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
    for words in ["gen 1 ", "Elo", "held out", "set-up", "decisive", "plies", "sims/s"] {
        assert!(finished.stderr.contains(words), "{words} is not in {}", finished.stderr);
    }
    assert!(
        finished.stdout.contains("against minimax")
            && finished.stdout.contains("kwet match sittuyin runs/sittuyin")
    );
    assert_eq!(
        names_in(&sandbox, "runs/sittuyin"),
        [
            "checkpoints",
            "config.toml",
            "kwet.lock",
            "latest.kwet",
            "metrics.jsonl",
            "models",
            "shards",
            "tensorboard"
        ]
    );
    let line = &metrics(&sandbox, "runs/sittuyin")[0];
    for pointer in
        ["/loss/setup", "/held_out_loss/value", "/mean_plies", "/sims_per_second", "/matches/1/score_high"]
    {
        assert!(line.pointer(pointer).and_then(Value::as_f64) > Some(0.0), "{pointer} in {line}");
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
fn init_carries_a_model_to_other_rules_of_its_game() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train sittuyin --run a --generations 1 {SMALL}")).succeeded();
    sandbox.kwet("train sittuyin-falkener --run b --generations 0 --init a").succeeded();
    let [a, b] =
        ["a", "b"].map(|run| kwet_model::Model::load(&sandbox.path(run).join("latest.kwet")).unwrap());
    assert!(a.weights() == b.weights() && b.rules().contains("promotion_piece=yattah"));
    sandbox
        .kwet("train maya --run c --init a/latest.kwet")
        .refused(&["a/latest.kwet", "of sittuyin, not of maya"]);
    assert!(!sandbox.path("c").exists());
}

#[test]
fn init_lowers_the_learning_rate_for_good_unless_one_is_given() {
    let sandbox = Sandbox::new();
    let rate = |run: &str, flags: &str| -> f64 {
        sandbox.kwet(&format!("train kyarkwet --generations 0 --run {run} {flags}")).succeeded();
        let config = String::from_utf8(sandbox.read(&format!("{run}/config.toml"))).unwrap();
        config.lines().find_map(|line| line.strip_prefix("learning_rate = ")).unwrap().parse().unwrap()
    };
    let (fresh, carried_on) = (rate("a", ""), rate("b", "--init a"));
    assert!(carried_on < fresh / 2.0);
    assert_eq!([rate("a", "--init b"), rate("b", "")], [fresh, carried_on]);
    assert_eq!(rate("c", "--init a --set optimiser.learning_rate=0.01"), 0.01);
}

#[test]
fn init_widens_a_model_and_never_narrows_one() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet --run a --generations 1 {SMALL}")).succeeded();
    sandbox.kwet("train kyarkwet --run b --generations 0 --init a --set network.width=64").succeeded();
    assert_eq!(sandbox.kwet("inspect b/latest.kwet --json").json()["width"], 64);
    sandbox.kwet("train kyarkwet --run c --init b --set network.width=32").refused(&["64", "32"]);
    assert!(!sandbox.path("c").exists());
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
fn the_example_configs_load_and_those_named_after_a_game_are_its_defaults() {
    let (sandbox, mut defaults) = (Sandbox::new(), 0);
    for path in std::fs::read_dir(repository("configs")).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        sandbox
            .kwet(&format!("train '{}' --run {name} --generations 0 --minutes 0", path.display()))
            .succeeded();
        if sandbox.kwet(&format!("train {name} --generations 0")).status == Some(0) {
            assert!(
                sandbox.read(&format!("{name}/config.toml"))
                    == sandbox.read(&format!("runs/{name}/config.toml")),
                "{name}"
            );
            defaults += 1;
        }
    }
    assert_eq!(defaults, 3);
}

#[test]
fn a_config_saved_by_windows_reads_the_same() {
    let (sandbox, text) =
        (Sandbox::new(), "\u{feff}Rules = 'Kyar-Kwet'\r\n\r\n[SelfPlay]\r\n  simulations=9 # few\r\n");
    sandbox.write("plain.toml", "rules = \"kyarkwet\"\nselfplay.simulations = 9\n");
    sandbox.write("utf8.toml", text);
    sandbox.write("utf16.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let resolved = ["plain", "utf8", "utf16"].map(|name| {
        sandbox.kwet(&format!("train {name}.toml --run {name} --generations 0")).succeeded();
        String::from_utf8(sandbox.read(&format!("{name}/config.toml"))).unwrap()
    });
    assert!(resolved[0].contains("simulations = 9") && resolved.iter().all(|config| *config == resolved[0]));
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
    assert!(rate("new_games") > 0.0 && ["avx2", "portable"].contains(&bench["kernel"].as_str().unwrap()));
}

#[test]
#[ignore = "needs Python with tensorboard"]
fn tensorboard_reads_the_same_figures_as_metrics_has() {
    let sandbox = Sandbox::new();
    for generations in [2, 3] {
        sandbox.kwet(&format!("train sittuyin --run a --generations {generations} {SMALL}")).succeeded();
    }
    let (scalars, lines) = (sandbox.python("read_tensorboard.py", &["a"]).json(), metrics(&sandbox, "a"));
    for (tag, pointer) in [
        ("loss/setup", "/loss/setup"),
        ("selfplay/mean_plies", "/mean_plies"),
        ("earlier/score", "/matches/1/score"),
    ] {
        let point = |line: &Value| {
            json!([line["generation"], line.pointer(pointer).unwrap().as_f64().unwrap() as f32])
        };
        assert_eq!(scalars[tag], lines.iter().map(point).collect::<Value>(), "{tag}");
    }
}
