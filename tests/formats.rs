//! Files saved in each released format still open whole. The fixtures never change once released.

use std::path::Path;

use kwet_game::{Batch, Evaluator, Game, Predictions};
use kwet_kyarkwet::KyarKwet;
use kwet_model::{Model, Network};

use crate::support::{Sandbox, repository};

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
