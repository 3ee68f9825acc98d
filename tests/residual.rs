//! Residual networks, devices, and learning from another run's shards.

use crate::support::Sandbox;
use crate::training::{SMALL, metrics, names_in};

/// A residual network that a CPU can train in a second or two, for use after [`SMALL`].
pub const TINY: &str = "--device cpu --set network.blocks=1 --set selfplay.games_per_round=3 \
    --set selfplay.games_in_flight=1 --set selfplay.simulations=1 --set selfplay.quiet_cap=2 \
    --set selfplay.uncapped_share=0 --set replay.batch=32";

#[test]
fn a_residual_run_resumes_to_the_same_bytes_on_any_threads_and_plays_and_exports() {
    let (sandbox, recipe) = (Sandbox::new(), format!("train kyarkwet {SMALL} {TINY}"));
    let stderr =
        sandbox.kwet(&format!("{recipe} --run whole --generations 2 --threads 1")).succeeded().stderr;
    assert!(stderr.contains("slowly on a CPU"), "{stderr}");
    sandbox.kwet(&format!("{recipe} --run run --generations 1 --threads 3")).succeeded();
    sandbox
        .kwet("train kyarkwet --run run --generations 2 --device cpu --set selfplay.games_in_flight=9")
        .succeeded();
    assert!(sandbox.read("run/latest.kwet") == sandbox.read("whole/latest.kwet"));
    assert!(metrics(&sandbox, "run")[1]["loss"]["policy"].as_f64() > Some(0.0));

    let run = sandbox.kwet("inspect run --json").json();
    assert_eq!([&run["blocks"], &run["width"], &run["games"]], [1, 32, 9]);
    assert_eq!(sandbox.kwet("match kyarkwet run,nodes=20 random --games 2 --json").json()["wins"], 2);
    sandbox.kwet("export run --out model").succeeded();
    assert!(String::from_utf8_lossy(&sandbox.read("model/README.md")).contains("a 1×32 residual network"));

    sandbox.kwet("train kyarkwet --run run --set network.blocks=2").refused(&["network.blocks=1, not 2"]);
    sandbox.kwet("train kyarkwet --init run --set network.blocks=0").refused(&["1×32 residual", "--shards"]);
    sandbox.kwet("train kyarkwet-huffing --init run --generations 0 --device cpu").succeeded();
    assert_eq!(sandbox.kwet("inspect runs/kyarkwet-huffing --json").json()["blocks"], 1);
}

#[test]
fn bench_measures_a_residual_network() {
    let bench = Sandbox::new().kwet(&format!("bench kyarkwet --seconds 0.6 {SMALL} {TINY} --json")).json();
    assert_eq!([&bench["blocks"], &bench["train_batch"]], [1, 32]);
    assert!(
        bench["evaluations_per_second"].is_f64() && bench["train_samples_per_second"].as_f64() > Some(0.0)
    );
}

#[test]
fn a_device_or_size_that_cannot_be_had_is_refused_with_the_remedy() {
    let sandbox = Sandbox::new();
    sandbox.kwet("train maya --device cude").refused(&["did you mean cuda?"]);
    sandbox.kwet("train maya --set network.blocks=1 --set network.width=512").refused(&["up to 384"]);
    for (device, is_built_in) in [("cuda", cfg!(feature = "cuda")), ("wgpu", cfg!(feature = "wgpu"))] {
        if !is_built_in {
            let words = [&format!("--features {device}")[..], "--device cpu"];
            sandbox.kwet(&format!("train maya --device {device}")).refused(&words);
            sandbox.kwet(&format!("bench maya --device {device}")).refused(&words);
        }
    }
    assert!(!sandbox.path("runs").exists());
}

#[test]
fn a_student_with_its_teachers_recipe_becomes_the_teacher_and_resumes_where_it_stopped() {
    let (sandbox, train) = (Sandbox::new(), format!("train kyarkwet {SMALL}"));
    sandbox.kwet(&format!("{train} --run teacher --generations 3")).succeeded();
    assert_eq!(sandbox.kwet(&format!("{train} --shards teacher --generations 2 --json")).json()["games"], 24);
    assert_eq!(sandbox.kwet("train kyarkwet --shards teacher/shards --json").json()["games"], 40);
    assert!(sandbox.read("runs/kyarkwet/latest.kwet") == sandbox.read("teacher/latest.kwet"));

    let again = sandbox.kwet("train kyarkwet --shards teacher").succeeded();
    assert!(again.stderr.contains("all these shards already"), "{again:?}");
    assert_eq!(sandbox.kwet("train kyarkwet --generations 4 --json").json()["games"], 56);
}

#[test]
fn a_residual_runs_games_teach_a_sparse_network_and_its_files_are_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet {SMALL} {TINY} --run teacher --generations 2")).succeeded();
    sandbox.write("teacher/shards/round-000001.shard", "KWETSHRD");
    let taught = sandbox.kwet("train kyarkwet --shards teacher --set evaluation.games=0").succeeded();
    assert!(taught.stderr.contains("round-000001.shard: it is damaged"), "{taught:?}");
    let run = sandbox.kwet("inspect runs/kyarkwet --json").json();
    assert_eq!([&run["blocks"], &run["width"], &run["games"]], [0, 128, 6]);
    assert_eq!(names_in(&sandbox, "teacher/shards").len(), 3);

    for (line, words) in [
        ("maya --shards teacher", "not of maya"),
        ("maya --shards nowhere", "nowhere: cannot read it"),
        ("maya --shards teacher/models", "no sound shard"),
        ("maya --shards teacher/latest.kwet", "a model, not a shard"),
        ("kyarkwet --run teacher --shards teacher", "its own shards"),
        ("kyarkwet --shards teacher --launcher external", "takes no --launcher"),
    ] {
        sandbox.kwet(&format!("train {line}")).refused(&[words]);
    }
    assert!(!sandbox.path("runs/maya").exists());
}
