//! `--launcher slurm` on a real cluster of two nodes.

use std::collections::BTreeSet;

use crate::support::{Finished, KWET, Sandbox, repository};
use crate::training::{SMALL, names_in};

/// Runs a line of bash beside a new cluster. `await CONDITION` waits for that.
fn on_cluster(sandbox: &Sandbox, line: &str) -> Finished {
    let mut command = sandbox.command("sh");
    // Namespaces need root, and what root leaves behind is given back.
    let script = r#"if [ "$(id -u)" = 0 ]; then exec "$@"; fi
        sudo "$@"; status=$?; sudo chown -R "$(id -u)" .; exit $status"#;
    command
        .args(["-c", script, "sh", "env", &format!("KWET={KWET}")])
        .arg(repository("tests/slurm/cluster.sh"));
    Finished::run(command.args(["bash", "-ec", line]))
}

fn quoted(path: &str) -> String {
    shell_words::quote(&repository(path).to_string_lossy()).into_owned()
}

fn survives_faults(prefix: &str) {
    let (sandbox, recipe) = (Sandbox::new(), format!("train sittuyin --generations 3 {SMALL}"));
    sandbox.kwet(&format!("{recipe} --run local")).succeeded();
    let (run, program) = ("a run; $(false) 100%j", quoted("tests/slurm/unreliable.sh"));
    let line =
        format!("{prefix} \"$KWET\" {recipe} --run '{run}' --launcher slurm --set slurm.program={program}");
    let stderr = on_cluster(&sandbox, &line).succeeded().stderr;
    assert!(sandbox.read(&format!("{run}/latest.kwet")) == sandbox.read("local/latest.kwet"));

    for words in
        ["round 0 has no shard from task 1; trying again", "task-1.shard: it is damaged", "round 2 has no"]
    {
        assert!(stderr.contains(words), "{words} is not in {stderr}");
    }
    assert!(names_in(&sandbox, &format!("{run}/damaged")).contains(&"task-1.shard".into()));
    let log = String::from_utf8(sandbox.read(&format!("{run}.tasks"))).unwrap();
    assert_eq!(log.lines().count(), 5 * 2 + 2, "{log}");
    let first_tries: BTreeSet<_> = log.lines().take(2).filter_map(|line| line.rsplit(' ').next()).collect();
    assert_eq!(first_tries, ["n1", "n2"].into());
}

#[test]
#[ignore = "needs Slurm, munge and root"]
fn job_arrays_give_the_local_model_though_a_task_is_killed_one_runs_twice_and_a_shard_is_cut() {
    survives_faults("");
}

#[test]
#[ignore = "needs Slurm, munge and root"]
fn so_do_the_steps_of_an_allocation() {
    survives_faults("salloc --nodes=2 --exclusive");
}

#[test]
#[ignore = "needs Slurm, munge and root"]
fn ctrl_c_or_a_hangup_cancels_job_arrays_and_steps() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "interrupt.sh",
        r#"workers() { pgrep --count --full '^[^ ]*kwet worker' || true; }
        "$KWET" train sittuyin --run "$1" --launcher slurm --set selfplay.simulations=100000 >&2 &
        await '[ $(workers) = 2 ]'
        kill -$2 $!
        wait $! || echo "status $?"
        await '[ $(workers) = 0 ]'"#,
    );
    let line = r#"bash -e interrupt.sh array INT; await '[ -z "$(squeue --noheader)" ]'
        SCANCEL_PARTITION=secret bash -e interrupt.sh array HUP; await '[ -z "$(squeue --noheader)" ]'
        salloc --nodes=2 bash -e interrupt.sh steps INT"#;
    assert_eq!(on_cluster(&sandbox, line).succeeded().stdout, "status 130\n".repeat(3));
}

#[test]
#[ignore = "needs Slurm, munge and root"]
fn a_wrong_partition_is_refused_before_any_work_and_a_hopeless_task_is_given_up() {
    let (sandbox, train) = (Sandbox::new(), "\"$KWET\" train maya --run run --launcher slurm");
    on_cluster(&sandbox, &format!("{train} --set slurm.partition=nowhere"))
        .refused(&["invalid partition", "nowhere"]);
    on_cluster(&Sandbox::new(), &format!("{train} --set cluster.tasks=21"))
        .refused(&["cluster.tasks", "MaxArraySize"]);
    assert!(!sandbox.path("run").exists());

    let line =
        format!("{train} --set slurm.partition=debug --set slurm.program=false --set cluster.retries=1");
    let failed = on_cluster(&Sandbox::new(), &line);
    assert!(failed.status == Some(1) && failed.stderr.contains("from task 0, 1 after 2 tries"), "{failed:?}");
}

#[test]
#[ignore = "needs Slurm, munge and root"]
fn the_example_batch_script_trains() {
    let (sandbox, script) = (Sandbox::new(), quoted("scripts/slurm.sbatch"));
    let line = format!("sbatch --wait --nodes=2 {script} --generations 1 {SMALL} || cat kwet-*.log");
    let finished = on_cluster(&sandbox, &line).succeeded();
    assert_eq!(sandbox.kwet("inspect runs/cluster --json").json()["games"], 8, "{finished:?}");
}

#[test]
#[ignore = "needs Slurm, munge and root"]
fn a_hidden_partition_gives_the_local_model_whatever_squeue_is_set_to_show() {
    let (sandbox, recipe) = (Sandbox::new(), format!("train kyarkwet --generations 2 {SMALL}"));
    sandbox.kwet(&format!("{recipe} --run local")).succeeded();
    // The tasks last until squeue has been asked about them, and any that is taken for dead ends the run.
    sandbox
        .write("slow.sh", format!("#!/bin/sh\nsleep 3\nexec '{}' \"$@\"\n", sandbox.path("kwet").display()));
    let keys = "--set slurm.partition=secret --set slurm.program=./slow.sh --set cluster.retries=0";
    let line = format!(
        "cp \"$KWET\" kwet; chmod 777 . slow.sh; export SQUEUE_PARTITION=debug
        [ \"$(as_user sinfo --noheader --format=%R)\" = debug ]
        as_user ./kwet {recipe} --run run --launcher slurm {keys}"
    );
    on_cluster(&sandbox, &line).succeeded();
    assert!(sandbox.read("run/latest.kwet") == sandbox.read("local/latest.kwet"));
}

#[test]
#[ignore = "needs Slurm, munge and root"]
fn a_sweep_on_the_cluster_has_the_local_results() {
    let sandbox = Sandbox::new();
    let sweep = format!(
        "sweep kyarkwet --vary replay.reuse=1,3 --seeds 2 --generations 2 --games 20 --nodes 8 {SMALL} --json"
    );
    let local = sandbox.kwet(&format!("{sweep} --out local")).json();
    let line = format!("salloc --nodes=2 --exclusive \"$KWET\" {sweep} --out cluster --launcher slurm");
    let cluster = on_cluster(&sandbox, &line).json();
    assert_eq!([&cluster["pairs"], &cluster["seed_deviation"]], [&local["pairs"], &local["seed_deviation"]]);
    assert!(sandbox.path("cluster/runs/reference/orders").exists());
}

#[test]
#[ignore = "needs Slurm, munge and root"]
fn so_has_a_comparison() {
    let sandbox = Sandbox::new();
    let compare = format!(
        "compare kyarkwet kyarkwet-huffing --seeds 2 --generations 2 --games 20 --nodes 8,2 {SMALL} --json"
    );
    let local = sandbox.kwet(&format!("{compare} --out local")).json();
    let line = format!("salloc --nodes=2 --exclusive \"$KWET\" {compare} --out cluster --launcher slurm");
    let cluster = on_cluster(&sandbox, &line).json();
    assert_eq!(cluster["pairs"], local["pairs"]);
    assert!(sandbox.read("cluster/games.csv") == sandbox.read("local/games.csv"));
    assert!(sandbox.path("cluster/runs/B2/orders").exists());
}
