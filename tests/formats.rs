//! Files saved in each released format still open whole. The fixtures never change once released.

use std::path::Path;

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
