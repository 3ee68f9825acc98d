//! A run's text files and figures, after damage and after a stop.

use serde_json::Value;

use crate::faults::{line, resumes_as_if_unbroken, trained};
use crate::support::{Sandbox, wait_until};
use crate::training::{metrics, names_in};

#[test]
fn a_cut_zeroed_or_missing_config_is_found_and_restored() {
    let sandbox = trained("a", 1);
    let config = sandbox.read("a/config.toml");
    let in_a_number = sandbox.text("a/config.toml").find("learning_rate = 0.0").unwrap() + 19;
    for damaged in [Some(&config[..in_a_number]), Some(&config[..700]), Some(&[]), Some(&[0; 4000]), None] {
        match damaged {
            Some(bytes) => sandbox.write("a/config.toml", bytes),
            None => std::fs::remove_file(sandbox.path("a/config.toml")).unwrap(),
        }
        sandbox.kwet("inspect a").refused(&["config.toml"]);
        let said = sandbox.kwet("train a/config.toml --generations 1").succeeded().stderr;
        assert!(said.contains("the saved recipe is restored") && said.len() < 1000, "{said}");
        assert!(sandbox.read("a/config.toml") == config);
    }
    assert_eq!(names_in(&sandbox, "a/damaged").len(), 4);
    sandbox.kwet("inspect a").succeeded();

    sandbox.write("zeros.toml", [0; 4000]);
    let refusal = sandbox.kwet("train zeros.toml");
    assert!(
        refusal.status == Some(2) && refusal.stderr.contains("zero bytes") && !refusal.stderr.contains('\0')
    );
}

#[test]
fn an_edited_config_is_obeyed_and_keys_left_out_keep_their_values() {
    let sandbox = trained("a", 1);
    let expected = sandbox.text("a/config.toml").replace("reuse = 1.5", "reuse = 3.0");
    sandbox.write("a/config.toml", "replay.reuse = 3");
    assert!(!sandbox.kwet("train a --generations 1").succeeded().stderr.contains("warning"));
    assert_eq!(sandbox.text("a/config.toml"), expected);
}

#[test]
fn damaged_metrics_are_found_and_no_figure_is_lost() {
    let sandbox = trained("a", 3);
    let whole = sandbox.text("a/metrics.jsonl");
    for damaged in
        [whole.trim_end().to_owned(), whole.replace('\n', ""), whole.replacen('\n', "\n\0\0 junk\n", 1)]
    {
        sandbox.write("a/metrics.jsonl", &damaged);
        sandbox.kwet("inspect a").refused(&["metrics.jsonl", "line"]);
        assert!(
            sandbox
                .kwet("train a --generations 3")
                .succeeded()
                .stderr
                .contains("3 of 3 generations are kept")
        );
        assert_eq!(sandbox.text("a/metrics.jsonl"), whole);
        assert_eq!(
            sandbox.text(&format!("a/damaged/{}", names_in(&sandbox, "a/damaged").pop().unwrap())),
            damaged
        );
    }
    sandbox.write("a/metrics.jsonl", format!("\u{feff}{}{{\"generation\":4,", whole.replace('\n', "\r\n")));
    assert!(!resumes_as_if_unbroken(&sandbox, 4).contains("warning"));
}

#[cfg(unix)]
#[test]
fn metrics_that_cannot_be_read_stop_the_run_and_are_left_alone() {
    let sandbox = trained("a", 1);
    // Unlike a file's permissions, a loop of links stops root too.
    sandbox.shell("cd a; rm metrics.jsonl; ln -s metrics.jsonl metrics.jsonl").succeeded();
    sandbox.kwet("inspect a").refused(&["metrics.jsonl", "cannot read"]);
    sandbox.kwet(&line("a", 2)).refused(&["metrics.jsonl", "cannot read"]);
    assert!(sandbox.path("a/metrics.jsonl").is_symlink());
}

#[cfg(unix)]
#[test]
fn matches_that_a_stop_cut_short_are_marked_and_finished_on_resuming() {
    let (sandbox, long) = (Sandbox::new(), "--set evaluation.games=100000");
    let child = sandbox.start_until(&format!("{} {long}", line("a", 2)), "Training");
    wait_until(|| sandbox.path("a/models/generation-000001.kwet").exists());
    assert_eq!(crate::support::signalled(child, "INT").status, Some(130));
    assert_eq!(metrics(&sandbox, "a")[0]["unfinished"], true);

    resumes_as_if_unbroken(&sandbox, 2);
    let figures =
        |line: Value| ["unfinished", "matches", "loss", "held_out_loss"].map(|key| line[key].clone());
    let [resumed, unbroken] =
        ["a", "unbroken"].map(|run| Vec::from_iter(metrics(&sandbox, run).into_iter().map(figures)));
    assert_eq!(resumed, unbroken);
}

#[test]
fn a_folder_that_is_removed_in_mid_run_is_made_again() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.start_until(&line("a", 9999), "gen 2");
    std::fs::rename(sandbox.path("a/tensorboard"), sandbox.path("gone")).unwrap();
    let reached = sandbox.text("a/metrics.jsonl").lines().count();
    wait_until(|| sandbox.text("a/metrics.jsonl").lines().count() > reached + 1);
    assert_eq!(child.try_wait().unwrap(), None);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(names_in(&sandbox, "a/tensorboard").len(), 1);
}

#[test]
fn a_run_is_resumed_by_its_folder_or_its_config_and_says_when_there_is_nothing_to_do() {
    let sandbox = trained("a", 1);
    for (target, generations) in [("a", 2), ("a/config.toml", 3), ("./a/", 4)] {
        assert!(
            sandbox
                .kwet(&format!("train {target} --generations {generations}"))
                .succeeded()
                .stderr
                .starts_with("Resuming")
        );
    }
    let said = sandbox.kwet("train a --generations 2").succeeded().stderr;
    assert!(
        said.starts_with("Nothing was trained: a is at generation 4") && !said.contains("Resuming"),
        "{said}"
    );
    assert!(
        sandbox
            .kwet("train a --minutes 0")
            .succeeded()
            .stderr
            .contains("Nothing was trained: the time ran out")
    );
    assert!(!sandbox.path("runs").exists());
    sandbox.kwet("train a/models").refused(&["a/models is not a kwet run"]);
    resumes_as_if_unbroken(&sandbox, 4);
}
