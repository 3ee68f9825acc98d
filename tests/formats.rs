//! Files saved in each released format still open whole. The fixtures never change once released.

use std::path::Path;

use kwet_game::{Batch, Evaluator, Game, Position, Predictions, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_model::{Model, Network};
use serde_json::{Value, json};

use crate::support::{Finished, Sandbox, repository};

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            std::fs::copy(entry.path(), target).unwrap();
        }
    }
}

fn with_fixtures(version: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&repository("tests/fixtures").join(version), &sandbox.path(""));
    sandbox
}

#[test]
fn version_1_shards_of_every_game_replay_in_full() {
    let sandbox = with_fixtures("v1");
    for (file, positions) in
        [("sittuyin.shard", 352), ("maya.shard", 80), ("run/shards/round-000000.shard", 222)]
    {
        let shard = sandbox.kwet(&format!("inspect {file} --json")).json();
        assert_eq!(
            [&shard["format_version"], &shard["games"], &shard["positions"]],
            [1, 2, positions],
            "{file}"
        );
    }
}

#[test]
fn a_version_1_run_plays_and_resumes_with_nothing_set_aside() {
    let sandbox = with_fixtures("v1");
    assert_eq!(sandbox.kwet("match kyarkwet-huffing run,nodes=20 random --games 2 --json").json()["wins"], 2);
    let resumed = sandbox.kwet("train kyarkwet-huffing --run run --generations 2").succeeded();
    assert!(
        resumed.stderr.contains("after generation 1") && !resumed.stderr.contains("warning"),
        "{resumed:?}"
    );
    let run = sandbox.kwet("inspect run --json").json();
    assert_eq!([&run["generations"], &run["games"], &run["shards"]], [2, 6, 3]);
    assert_eq!([&run["history"][0]["generation"], &run["history"][0]["changes"]], [&json!(1), &json!({})]);
    assert!(sandbox.text("run/report.html").contains("over 2 generations"));
}

#[test]
fn a_version_1_run_is_held_to_the_model_that_it_began_from() {
    let (sandbox, parent) = (with_fixtures("v1"), "--init models/kyarkwet.kwet");
    sandbox.kwet("train run --init builtin").refused(&["began from nothing"]);
    sandbox.kwet("train tuned --init builtin").refused(&["cannot start from builtin"]);
    sandbox.write("copy.toml", sandbox.read("tuned/config.toml"));
    sandbox.kwet("train copy.toml --run again").refused(&["began from a model", "--init"]);
    // The files differ, since Kyar Kwet has gained options and features.
    let first = |run: &str| {
        let model = Model::load(&sandbox.path(&format!("{run}/models/generation-000000.kwet"))).unwrap();
        model.upgraded::<KyarKwet>().unwrap().weights()
    };
    for (generations, run) in [(2, "again"), (3, "and-again")] {
        sandbox.kwet(&format!("train tuned/config.toml --run {run} --generations 0")).succeeded();
        assert!(first(run) == first("tuned"));
        let resumed = sandbox.kwet(&format!("train tuned {parent} --generations {generations}")).succeeded();
        assert!(resumed.stderr.starts_with("Resuming") && !resumed.stderr.contains("warning"), "{resumed:?}");
    }
}

#[test]
fn a_version_1_run_whose_config_is_cut_is_refused_since_it_has_no_copy() {
    let sandbox = with_fixtures("v1");
    let config = sandbox.read("tuned/config.toml");
    for length in (0..config.len() - 20).step_by(97) {
        sandbox.write("tuned/config.toml", &config[..length]);
        sandbox
            .kwet("train kyarkwet-huffing --run tuned --generations 1")
            .refused(&["config.toml", "cut short"]);
    }
}

#[test]
fn version_1_records_are_read_whole() {
    let sandbox = with_fixtures("v1");
    for (file, plies) in [("sittuyin.pgn", 28), ("maya.pgn", 20), ("kyarkwet.pdn", 20), ("annotated.pgn", 20)]
    {
        let read = sandbox.kwet(&format!("analyse records/{file} --player builtin,nodes=1 --json")).json();
        let lengths =
            read["games"].as_array().unwrap().iter().map(|game| game["moves"].as_array().unwrap().len());
        assert_eq!(Vec::from_iter(lengths), [plies; 2], "{file}");
    }
}

/// `studies.jsonl` has each study's command and folder, and the figures that the kwet which began it ends with.
#[test]
fn half_finished_version_1_studies_resume_in_their_folders_under_another_version_number() {
    let sandbox = with_fixtures("v1");
    assert_ne!(env!("CARGO_PKG_VERSION"), "0.1.0");
    for study in
        sandbox.text("studies.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let [command, folder, list] = ["command", "folder", "list"].map(|key| study[key].as_str().unwrap());
        let journal =
            Vec::from_iter(std::fs::read_dir(sandbox.path(folder).join("journal")).unwrap().flatten());
        let times = || {
            Vec::from_iter(journal.iter().map(|entry| entry.path().metadata().unwrap().modified().unwrap()))
        };
        let before = times();
        for _ in 0..2 {
            let found = sandbox.kwet(&format!("{command} --json")).json();
            assert!(Path::new(found["report"].as_str().unwrap()).starts_with(folder), "{command}");
            let keys = study["keys"].as_array().unwrap();
            let figures =
                |row: &Value| Value::from_iter(keys.iter().map(|key| row[key.as_str().unwrap()].clone()));
            assert_eq!(
                Value::from_iter(found[list].as_array().unwrap().iter().map(figures)),
                study["ends_with"]
            );
        }
        assert_eq!(times(), before, "{command} did finished work again");
        assert!(!sandbox.text(&format!("{folder}/settings.json")).contains(env!("CARGO_PKG_VERSION")));
    }
    assert!(!sandbox.text("studies/setups-0641072b/games.pgn").contains("models/"));
}

#[test]
fn a_version_1_residual_model_gives_the_answers_that_it_gave_when_it_was_saved() {
    let model = Model::load(&repository("tests/fixtures/v1/residual.kwet")).unwrap();
    let game = model.learned::<KyarKwet>().unwrap();
    let (state, mut actions) = (game.parse_fen("W:W1,7,28:BK2,18").unwrap(), Vec::new());
    game.search_actions(&state, &mut actions);
    let (mut batch, mut answers) = (Batch::default(), Predictions::default());
    batch.push(&game, &state, &actions);
    Network::new(&model).evaluate(&batch, &mut answers);

    answers.logits.sort_by(f32::total_cmp);
    let found = answers.values[0].wdl().into_iter().chain(answers.logits);
    let found: Vec<_> = found.map(|number| (1000.0 * number).round() as i32).collect();
    assert_eq!(found, [276, 329, 395, -375, -312, 185, 330, 343]);
}

#[test]
fn version_1_models_give_the_same_answers_in_the_layout_that_training_takes() {
    for file in ["residual.kwet", "models/kyarkwet.kwet"] {
        let saved = Model::load(&repository("tests/fixtures/v1").join(file)).unwrap();
        let upgraded = saved.upgraded::<KyarKwet>().unwrap();
        assert!(upgraded.shape().layout.features() > saved.shape().layout.features());
        let [before, after] = [saved, upgraded].map(|model| {
            let (game, rng) = (model.learned::<KyarKwet>().unwrap(), &mut seeded_rng(1, &[]));
            let (mut position, mut batch) = (Position::new(&game), Batch::default());
            while let Some(action) = position.random_action(rng) {
                let mut actions = Vec::new();
                game.search_actions(position.state(), &mut actions);
                batch.push(&game, position.state(), &actions);
                position.apply(action);
            }
            let mut answers = Predictions::default();
            Network::new(&model).evaluate(&batch, &mut answers);
            Vec::from_iter(answers.values.iter().flat_map(|value| value.wdl()).chain(answers.logits))
        });
        assert!(before.len() > 100 && before == after, "{file}");
    }
}

#[test]
fn a_version_1_model_is_exported_in_the_layout_that_it_learned() {
    let sandbox = with_fixtures("v1");
    sandbox.kwet("export models/kyarkwet.kwet --out model").succeeded();
    let manifest: Value = serde_json::from_slice(&sandbox.read("model/manifest.json")).unwrap();
    assert_eq!([&manifest["layout"], &manifest["features"]["size"]], [&json!("kyarkwet-1"), &json!(615)]);
}

#[test]
fn a_study_that_an_earlier_builtin_began_goes_on_once_builtin_is_pointed_at_those_models() {
    let sandbox = with_fixtures("v1");
    let (folder, flags) = ("studies/openings-kyarkwet-1f391591", "--book book.pdn --games 20 --max-plies 40");
    let settings = format!("{folder}/settings.json");
    sandbox.write(&settings, sandbox.text(&settings).replace("models/kyarkwet.kwet", "builtin"));
    let line = format!("openings kyarkwet-huffing --player builtin,nodes=4 {flags} --json");
    sandbox.kwet(&format!("{line} --out {folder}")).refused(&["other settings", "player.model"]);

    let with = |models: &str| Finished::run(sandbox.kwet_command(&line).env("KWET_BUILTIN", models));
    with("records").refused(&["KWET_BUILTIN", "no model of kyarkwet"]);
    assert!(Path::new(with("models").json()["report"].as_str().unwrap()).starts_with(folder));
}
