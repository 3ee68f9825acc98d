//! Runs whose games are played by workers, with no scheduler.

use std::process::{Child, Stdio};

use crate::residual::TINY;
use crate::support::{Finished, Sandbox};
use crate::training::{SMALL, names_in};

/// Ends its process when dropped.
struct Background(Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn start(sandbox: &Sandbox, line: &str) -> Background {
    Background(sandbox.kwet_command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
}

fn train(flags: &str) -> String {
    format!("train kyarkwet {SMALL} --launcher external --set cluster.tasks=3 {flags}")
}

/// Leaves the order of the first round unfilled, and gives its folder.
fn abandon(sandbox: &Sandbox, run: &str, flags: &str) -> String {
    let flags = format!("--run {run} --set cluster.wait_minutes=0.001 --set cluster.retries=2 {flags}");
    let failed = sandbox.kwet(&train(&flags));
    assert_eq!((failed.status, failed.stderr.matches("trying again").count()), (Some(1), 2), "{failed:?}");
    assert!(failed.stderr.contains("round 0 has no shard from task 0, 1, 2 after 3 tries"), "{failed:?}");
    let [order] = &names_in(sandbox, &format!("{run}/orders"))[..] else {
        panic!("there should be one order")
    };
    format!("{run}/orders/{order}")
}

fn finish_with_workers(sandbox: &Sandbox, flags: &str) -> Finished {
    let _workers = [0, 1, 2, 2].map(|task| start(sandbox, &format!("worker run --task {task} --threads 1")));
    sandbox.kwet(&train(&format!("--run run --set cluster.wait_minutes=5 {flags}"))).succeeded()
}

#[test]
fn workers_give_the_local_model_and_bad_shards_are_set_aside_and_played_again() {
    let sandbox = Sandbox::new();
    let (order, other) = (abandon(&sandbox, "run", ""), abandon(&sandbox, "other", "--seed 2"));
    for run in ["run", "other"] {
        assert_eq!(sandbox.kwet(&format!("worker {run} --task 1 --round 0 --json")).json()["games"], 3);
    }
    let sound = sandbox.read(&format!("{order}/task-1.shard"));
    sandbox.write(&format!("{order}/task-0.shard"), &sound[..sound.len() - 1]);
    sandbox.write(&format!("{order}/task-1.shard"), sandbox.read(&format!("{other}/task-1.shard")));
    sandbox.write(&format!("{order}/task-2.shard"), &sound);

    let stderr = finish_with_workers(&sandbox, "--generations 3").stderr;
    for words in ["task-0.shard: it is damaged", "task-1.shard: it is stale", "task-2.shard: it is stale"] {
        assert!(stderr.contains(words), "{words} is not in {stderr}");
    }
    assert_eq!(sandbox.read("run/damaged/task-2.shard"), sound);
    sandbox.kwet(&format!("train kyarkwet {SMALL} --run local --generations 3")).succeeded();
    for file in ["latest.kwet", "shards/round-000000.shard", "shards/round-000004.shard"] {
        assert!(sandbox.read(&format!("run/{file}")) == sandbox.read(&format!("local/{file}")), "{file}");
    }
}

#[test]
fn a_shard_played_under_an_earlier_recipe_is_not_used() {
    let (sandbox, change) = (Sandbox::new(), "--generations 1 --set selfplay.simulations=5");
    abandon(&sandbox, "run", "");
    sandbox.kwet("worker run --task 0 --round 0").succeeded();
    let stderr = finish_with_workers(&sandbox, change).stderr;
    assert!(stderr.contains("its order no longer stands"), "{stderr}");
    sandbox.kwet(&format!("train kyarkwet {SMALL} --run local {change}")).succeeded();
    assert!(sandbox.read("run/latest.kwet") == sandbox.read("local/latest.kwet"));
}

#[test]
fn the_rounds_before_one_that_is_given_up_are_saved() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet {SMALL} --run run --generations 1")).succeeded();
    let impatient =
        train("--run run --generations 2 --set cluster.wait_minutes=0.001 --set cluster.retries=0");
    assert_eq!(sandbox.kwet(&impatient).status, Some(1));
    (0..3).for_each(|task| drop(sandbox.kwet(&format!("worker run --task {task} --round 1")).succeeded()));

    let failed = sandbox.kwet(&impatient);
    assert!(failed.status == Some(1) && failed.stderr.contains("round 2 has no shard"), "{failed:?}");
    assert_eq!(sandbox.kwet("inspect run --json").json()["rounds"], 2);
}

#[test]
fn workers_give_the_local_model_of_a_residual_network_too() {
    for in_flight in [0, 2] {
        let sandbox = Sandbox::new();
        let recipe = format!("{TINY} --generations 1 --set selfplay.games_in_flight={in_flight}");
        abandon(&sandbox, "run", &recipe);
        finish_with_workers(&sandbox, &recipe);
        sandbox.kwet(&format!("train kyarkwet {SMALL} --run local {recipe}")).succeeded();
        assert!(sandbox.read("run/latest.kwet") == sandbox.read("local/latest.kwet"));
    }
}

#[test]
fn an_idle_worker_ends_and_wrong_requests_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.kwet("worker run --task 0").refused(&["run is not a kwet run"]);
    abandon(&sandbox, "run", "");
    sandbox.kwet("worker run --task 3").refused(&["no task 3", "has 3"]);
    assert_eq!(sandbox.kwet("worker run --task 0 --idle-minutes 0.001 --json").json()["rounds"], 1);

    sandbox.kwet("train maya --launcher pbs").refused(&["local, slurm and external"]);
    Finished::run(sandbox.kwet_command("train maya --launcher slurm").env("PATH", sandbox.path("nothing")))
        .refused(&["cannot run srun", "submit to Slurm"]);
    assert!(!sandbox.path("runs").exists());
}
