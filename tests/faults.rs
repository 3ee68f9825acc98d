//! Crashes, signals, damage and bad input around training.

use std::process::Stdio;
use std::time::{Duration, Instant};

use kwet_game::seeded_rng;
use rand::RngExt;

#[cfg(unix)]
use crate::support::signalled;
use crate::support::{Finished, Sandbox, native};
use crate::training::{SMALL, metrics, names_in};

pub fn line(run: &str, generations: u32) -> String {
    format!("train sittuyin --run {run} --generations {generations} {SMALL}")
}

pub fn trained(run: &str, generations: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.kwet(&line(run, generations)).succeeded();
    sandbox
}

/// Asserts that resuming `a` gives what an unbroken run does, and returns what it said.
#[track_caller]
pub fn resumes_as_if_unbroken(sandbox: &Sandbox, generations: u32) -> String {
    let finished = sandbox.kwet(&line("a", generations)).succeeded();
    sandbox.kwet(&line("unbroken", generations)).succeeded();
    assert!(sandbox.read("a/latest.kwet") == sandbox.read("unbroken/latest.kwet"), "{}", finished.stderr);
    let numbers: Vec<_> = metrics(sandbox, "a").iter().map(|line| line["generation"].clone()).collect();
    assert_eq!(numbers, (1..=generations).collect::<Vec<_>>());
    finished.stderr
}

fn damage(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    let mut bytes = sandbox.read(name);
    bytes[100] ^= 1;
    sandbox.write(name, &bytes);
    bytes
}

#[test]
fn a_run_killed_at_random_moments_and_resumed_on_other_threads_ends_with_the_same_bytes() {
    let started = Instant::now();
    let sandbox = trained("unbroken", 20);
    // Kills fall at any point of start-up and of the first few generations, however fast the machine is.
    let (mut lifetime, rng, mut kills) = (started.elapsed() / 8, &mut seeded_rng(1, &[]), 0);
    loop {
        let mut command = sandbox.kwet_command(&format!("{} --threads {}", line("a", 20), 1 + kills % 3));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(lifetime.mul_f64(rng.random::<f64>().powi(2)));
        child.kill().unwrap();
        let finished = Finished::from(child.wait_with_output().unwrap());
        assert!(!finished.stderr.contains("error") && !finished.stderr.contains("damaged"), "{finished:?}");
        if finished.status == Some(0) {
            break;
        }
        (kills, lifetime) = (kills + 1, lifetime.mul_f64(1.02));
    }
    assert!(kills >= 3);
    resumes_as_if_unbroken(&sandbox, 20);
}

#[test]
fn a_run_stopped_before_its_first_round_resumes_as_if_unbroken() {
    resumes_as_if_unbroken(&trained("a", 0), 2);
}

#[cfg(unix)]
#[test]
fn ctrl_c_sigterm_and_sighup_save_and_the_same_command_resumes() {
    let (sandbox, mut generations) = (Sandbox::new(), 0);
    for signal in ["INT", "TERM", "HUP"] {
        let words = format!("gen {} ", generations + 2);
        let finished = signalled(sandbox.start_until(&format!("{} --json", line("a", 9999)), &words), signal);
        assert_eq!(finished.status, Some(130));
        let reached = serde_json::from_str::<serde_json::Value>(&finished.stdout).unwrap()["generations"]
            .as_u64()
            .unwrap();
        assert!(reached > generations);
        generations = reached;
    }
    assert!(resumes_as_if_unbroken(&sandbox, generations as u32 + 1).starts_with("Resuming"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_does_not_wait_for_a_round_that_would_take_hours() {
    for endless in [
        "--set selfplay.games_per_round=20000 --set selfplay.simulations=100000",
        "--set replay.reuse=100 --set replay.batch=1 --set network.width=1024",
        "--set network.blocks=10 --set network.width=128 --set selfplay.games_in_flight=2048 --set replay.batch=8",
    ] {
        let sandbox = Sandbox::new();
        let child = sandbox.start_until(&format!("{} {endless}", line("a", 1)), "Training");
        std::thread::sleep(Duration::from_millis(500));
        assert_eq!(signalled(child, "INT").status, Some(130));
        assert_eq!(sandbox.kwet("inspect a --json").json()["generations"], 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_gives_one_error_and_the_run_resumes() {
    for file in [
        "shards/round-000004.shard",
        "models/generation-000003.kwet",
        "checkpoints/rounds-000005.checkpoint",
        "latest.kwet",
    ] {
        let sandbox = trained("a", 2);
        std::os::unix::fs::symlink("/dev/full", sandbox.path(&format!("a/{file}.unfinished"))).unwrap();
        let finished = sandbox.kwet(&line("a", 4));
        assert_eq!(
            (finished.status, finished.stderr.matches("error:").count()),
            (Some(1), 1),
            "{finished:?}"
        );
        assert!(finished.stderr.contains(file) && finished.stderr.contains("No space left"), "{finished:?}");
        resumes_as_if_unbroken(&sandbox, 4);
    }
}

#[test]
fn a_damaged_checkpoint_is_set_aside_and_costs_one_generation() {
    let sandbox = trained("a", 4);
    let damaged = damage(&sandbox, "a/checkpoints/rounds-000007.checkpoint");
    sandbox.kwet("inspect a").refused(&["rounds-000007.checkpoint", "checksum"]);
    let said = resumes_as_if_unbroken(&sandbox, 5);
    assert!(
        said.contains(&native("warning: a/checkpoints/rounds-000007.checkpoint"))
            && said.contains("after generation 3"),
        "{said}"
    );
    assert!(sandbox.read("a/damaged/rounds-000007.checkpoint") == damaged);
}

#[test]
fn with_every_checkpoint_damaged_the_run_goes_on_from_its_model() {
    let sandbox = trained("a", 3);
    for name in names_in(&sandbox, "a/checkpoints") {
        sandbox.write(&format!("a/checkpoints/{name}"), "");
    }
    let finished = sandbox.kwet(&line("a", 4)).succeeded();
    assert!(finished.stderr.contains("from the model of generation 3"), "{finished:?}");
    assert_eq!((names_in(&sandbox, "a/damaged").len(), metrics(&sandbox, "a").len()), (2, 4));
}

#[test]
fn a_damaged_shard_is_set_aside_and_the_run_goes_on() {
    let sandbox = trained("a", 3);
    let cut = sandbox.read("a/shards/round-000004.shard")[..500].to_vec();
    sandbox.write("a/shards/round-000004.shard", &cut);
    sandbox.kwet("inspect a/shards/round-000004.shard").refused(&["round-000004.shard", "damaged"]);
    let finished = sandbox.kwet(&line("a", 4)).succeeded();
    assert!(finished.stderr.contains(&native("warning: a/shards/round-000004.shard")), "{finished:?}");
    assert!(sandbox.read("a/damaged/round-000004.shard") == cut);
    assert_eq!(sandbox.kwet("inspect a --json").json()["generations"], 4);
}

#[test]
fn a_damaged_foreign_or_newer_model_is_refused_by_every_command() {
    let sandbox = trained("a", 1);
    let mut newer = sandbox.read("a/latest.kwet");
    newer[8] = 200;
    sandbox.write("newer.kwet", newer);
    sandbox.write("foreign.kwet", "<html>");
    sandbox.write("damaged.kwet", damage(&sandbox, "a/latest.kwet"));
    std::fs::File::create(sandbox.path("huge.kwet")).unwrap().set_len(3 << 30).unwrap();
    for (file, cause) in
        [("damaged.kwet", "checksum"), ("foreign.kwet", "not a file of kwet's"), ("newer.kwet", "newer kwet")]
    {
        for command in ["inspect", "match sittuyin random", "bench sittuyin --model", "train sittuyin --init"]
        {
            sandbox.kwet(&format!("{command} {file}")).refused(&[file, cause]);
        }
    }
    sandbox.kwet("match sittuyin random huge.kwet").refused(&["huge.kwet", "2 GB"]);
    sandbox.kwet("match sittuyin random a/shards/round-000000.shard").refused(&["a shard, not a model"]);
}

#[test]
fn a_newer_checkpoint_is_refused_and_left_where_it_is() {
    let (sandbox, name) = (trained("a", 1), "a/checkpoints/rounds-000001.checkpoint");
    let mut newer = sandbox.read(name);
    newer[8] = 200;
    sandbox.write(name, &newer);
    sandbox.kwet(&line("a", 2)).refused(&[&native(name), "newer kwet"]);
    assert!(sandbox.read(name) == newer);
}

#[test]
fn other_rules_or_another_shape_are_refused_with_the_difference() {
    let sandbox = trained("a", 1);
    let config = sandbox.read("a/config.toml");
    sandbox
        .kwet("train sittuyin-falkener --run a")
        .refused(&["promotion_piece=sitke, not yattah", "promotion_limited=true, not false"]);
    sandbox.kwet("train maya --run a").refused(&["sittuyin, not maya"]);
    sandbox.kwet("train sittuyin --run a --set network.width=64").refused(&["network.width=32, not 64"]);
    assert!(sandbox.read("a/config.toml") == config);
    resumes_as_if_unbroken(&sandbox, 2);
}

#[test]
fn someone_elses_folder_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("theirs/config.toml", "seed = 3");
    sandbox.kwet(&line("theirs", 1)).refused(&["theirs", "not a kwet run", "holds \"config.toml\""]);
    sandbox.kwet(&line("theirs/config.toml", 1)).refused(&["not a kwet run"]);
    assert_eq!(
        (names_in(&sandbox, "theirs").len(), sandbox.read("theirs/config.toml")),
        (1, b"seed = 3".to_vec())
    );
}

#[test]
fn what_a_system_puts_in_an_empty_folder_is_no_obstacle() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("a/lost+found")).unwrap();
    assert_eq!(sandbox.kwet(&format!("{} --json", line("a", 1))).json()["generations"], 1);
}

#[cfg(unix)]
#[test]
fn under_nohup_a_hangup_changes_nothing() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("nohup");
    command.arg(crate::support::KWET).args(line("a", 8).split_whitespace());
    signalled(crate::support::start_until(&mut command, "Training"), "HUP").succeeded();
    assert_eq!(metrics(&sandbox, "a").len(), 8);
}

#[cfg(target_os = "linux")]
#[test]
fn a_recipe_that_would_not_fit_in_memory_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    for (keys, remedy) in [
        ("--set network.blocks=40 --set network.width=384", "lower network.width or network.blocks"),
        ("--set network.blocks=10 --set network.width=128 --set replay.batch=16384", "lower replay.batch"),
    ] {
        for command in ["train", "bench"] {
            let line =
                format!("ulimit -v 4000000; \"$KWET\" {command} sittuyin --threads 2 --device cpu {keys}");
            sandbox.shell(&line).refused(&["GB of memory", remedy]);
        }
    }
    assert!(!sandbox.path("runs").exists());
    sandbox.shell(&format!("ulimit -v 4000000; \"$KWET\" {} --threads 2", line("a", 1))).succeeded();
}

#[test]
#[ignore = "needs Linux and g++"]
fn a_run_is_locked_on_a_file_system_without_flock_too() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "noflock.cpp",
        "#include <cerrno>\nextern \"C\" int flock(int, int) { errno = ENOSYS; return -1; }",
    );
    Finished::run(sandbox.command("g++").args(["-shared", "-fPIC", "-o", "noflock.so", "noflock.cpp"]))
        .succeeded();
    let without_flock = |generations| {
        let mut command = sandbox.kwet_command(&line("a", generations));
        command.env("LD_PRELOAD", sandbox.path("noflock.so"));
        command
    };
    let mut first = crate::support::start_until(&mut without_flock(9999), "Training");
    let second = Finished::run(&mut without_flock(9999));
    first.kill().unwrap();
    first.wait().unwrap();
    second.refused(&["locked", &format!("process {}", first.id())]);
    Finished::run(&mut without_flock(1)).succeeded();
}

#[test]
fn a_run_is_locked_while_a_process_trains_in_it() {
    let sandbox = Sandbox::new();
    let mut first = sandbox.start_until(&line("a", 9999), "Training");
    let second = sandbox.kwet(&line("a", 9999));
    first.kill().unwrap();
    first.wait().unwrap();
    second.refused(&["locked"]);
    sandbox.kwet(&line("a", 1)).succeeded();
}

#[test]
fn a_bad_config_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.write("typo.toml", "rules = 'maya'\n[selfplay]\nsimulatons = 8\n");
    sandbox.write("range.toml", "rules = 'maya'\n\n\n\ntargets.lambda = 1.5\n");
    sandbox.write("empty.toml", "");
    sandbox.write("huge.toml", "# padding\n".repeat(110_000));
    sandbox.kwet("train typo.toml").refused(&[
        "typo.toml",
        "line 3",
        "simulatons",
        "did you mean selfplay.simulations?",
    ]);
    sandbox.kwet("train range.toml").refused(&["line 5", "targets.lambda", "from 0 to 1"]);
    sandbox.kwet("train empty.toml").refused(&["names no rules"]);
    sandbox.kwet("train huge.toml").refused(&["1 MB"]);
    sandbox.kwet("train missing.toml").refused(&["missing.toml"]);
    sandbox.kwet("train maya --set replay.bach=8").refused(&["did you mean replay.batch?"]);
    sandbox
        .kwet("train maya --set evaluation.opponents=minimix")
        .refused(&["evaluation.opponents", "minimax"]);
    sandbox.kwet("train maya --minutes -1").refused(&["minutes"]);
    assert!(!sandbox.path("runs").exists());
}
