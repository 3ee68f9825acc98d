//! Exported models in onnxruntime and onnxruntime-web, the examples that use them, and the release archive.

use std::process::Command;

use kwet_game::{Game, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_model::{Experience, Model, Part, Shape, Weights};
use kwet_sittuyin::Sittuyin;
use rand::RngExt;
use serde_json::Value;

use crate::support::{Finished, KWET, Sandbox, repository};

/// Exports 1,000 examples to `model`. Every weight is random, so that each index matters and no moves tie.
fn random_export<G: Game>(rules: &str) -> Sandbox {
    random_export_of::<G>(rules, 0, 64)
}

fn random_export_of<G: Game>(rules: &str, blocks: usize, width: usize) -> Sandbox {
    let (sandbox, mut rng) = (Sandbox::new(), seeded_rng(1, &[]));
    let mut weights = Weights::shaped::<G>(Shape::new(G::layout(), blocks, width).unwrap(), 0.1, &mut rng);
    for &part in Part::ALL {
        weights[part].iter_mut().for_each(|weight| *weight += rng.random_range(-0.1..0.1));
    }
    let model = Model::new(G::named(rules).unwrap().rules(), &weights, Experience::default());
    sandbox.write("random.kwet", model.to_bytes());
    sandbox.kwet("export random.kwet --examples 1000 --out model").succeeded();
    sandbox
}

fn node(sandbox: &Sandbox, script: &str, args: &[&str]) -> Finished {
    Finished::run(sandbox.command("node").arg(repository(script)).args(args))
}

/// The FEN of an example from the play of `model`, and the first choice there of kwet's float network.
fn first_choice(sandbox: &Sandbox) -> [String; 2] {
    let examples: Vec<Value> = serde_json::from_slice(&sandbox.read("model/examples.json")).unwrap();
    let has_choice = |one: &&Value| one["inputs"]["phase"][0] == 0 && !one["moves"][4].is_null();
    let example = examples.iter().find(has_choice).unwrap();
    let logit = |place: &usize| example["outputs"]["logits"][0][place].as_f64().unwrap();
    let places = 0..example["moves"].as_array().unwrap().len();
    let best = places.max_by(|a, b| logit(a).total_cmp(&logit(b))).unwrap();
    [&example["fen"], &example["moves"][best]].map(|text| text.as_str().unwrap().to_owned())
}

fn first_words(finished: Finished) -> Vec<String> {
    finished.succeeded().stdout.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs Python with onnx, onnxruntime and safetensors"]
fn onnxruntime_matches_the_float_network_on_1000_positions_of_each_game() {
    for (rules, sandbox) in [
        ("sittuyin", random_export::<Sittuyin>("sittuyin-gollon-setup")),
        ("maya", random_export::<Maya>("maya")),
        ("kyarkwet", random_export::<KyarKwet>("kyarkwet-huffing")),
    ] {
        sandbox.kwet(&format!("export builtin --rules {rules} --examples 1000 --out builtin")).succeeded();
        for folder in ["model", "builtin"] {
            let report = sandbox.python("run_onnx.py", &[folder]).json();
            println!("{rules}, {folder}: {report}");
            assert_eq!(report["positions"], 1000);
            assert_eq!(report["setups"] != 0, rules == "sittuyin");
        }
    }
}

#[test]
#[ignore = "needs Python with onnx, onnxruntime and safetensors"]
fn onnxruntime_matches_residual_networks_too() {
    for sandbox in [
        random_export_of::<Sittuyin>("sittuyin", 2, 32),
        random_export_of::<Maya>("maya", 1, 32),
        random_export_of::<KyarKwet>("kyarkwet", 2, 32),
    ] {
        assert_eq!(sandbox.python("run_onnx.py", &["model"]).json()["positions"], 1000);
    }
}

#[test]
#[ignore = "needs Node.js and `npm ci` in scripts/examples"]
fn onnxruntime_web_matches_the_examples_of_each_game() {
    let sandbox = Sandbox::new();
    for rules in ["sittuyin", "maya", "kyarkwet"] {
        sandbox.kwet(&format!("export builtin --rules {rules} --out model --force")).succeeded();
        let report = node(&sandbox, "tests/browser/export.js", &["model"]).json();
        println!("{rules}: {report}");
        assert_eq!(report["positions"], 16);
    }
}

#[test]
#[ignore = "needs Node.js and `npm ci` in scripts/examples"]
fn the_javascript_example_computes_kwets_inputs_and_picks_its_moves() {
    for rules in [
        "kyarkwet",
        "kyarkwet-spanish",
        "kyarkwet-huffing",
        "kyarkwet:capture=any,flying_kings=off",
        "kyarkwet:capture=optional,backward_capture=on",
    ] {
        let sandbox = random_export::<KyarKwet>(rules);
        assert_eq!(node(&sandbox, "tests/browser/export.js", &["model"]).json()["followed"], 1000);
        if rules == "kyarkwet" {
            let [fen, best] = first_choice(&sandbox);
            assert_eq!(first_words(node(&sandbox, "scripts/examples/rank.js", &["model", &fen]))[0], best);
        }
    }
}

#[test]
#[ignore = "needs Python with onnxruntime and pyffish"]
fn the_python_example_computes_kwets_inputs_and_picks_its_moves() {
    let sandbox = random_export::<Sittuyin>("sittuyin-modern");
    let report = sandbox.python("follow_manifest.py", &["model"]).json();
    assert!(report["followed"] == 1000 && report["hunts"].as_u64() > Some(20), "{report}");

    let play = |args: &[&str]| first_words(sandbox.python("../../scripts/examples/sittuyin.py", args));
    let [fen, best] = first_choice(&sandbox);
    assert_eq!(play(&["model", "--plies", "1", "--fen", &fen]), [best]);
    let [game, other] = ["1", "2"].map(|seed| play(&["model", "--plies", "20", "--seed", seed]));
    assert_eq!(
        game.iter().map(|turn| turn.contains('@')).collect::<Vec<_>>(),
        [&[true; 16][..], &[false; 4]].concat()
    );
    assert_ne!(game[..16], other[..16]);
    sandbox.kwet(&format!("moves sittuyin-modern --play '{}'", game.join(" "))).succeeded();
}

#[test]
#[ignore = "needs Python with onnxruntime and pyffish"]
fn mayas_inputs_can_be_computed_from_its_manifest() {
    for rules in ["maya", "maya-every-move", "chess"] {
        let report = random_export::<Maya>(rules).python("follow_manifest.py", &["model"]).json();
        assert_eq!(report["followed"], 1000);
        assert_eq!(report["mid_turn"] != 0, rules != "chess");
    }
}

#[test]
#[ignore = "needs Python, git and tar"]
fn the_unpacked_archive_trains_plays_and_exports() {
    let sandbox = Sandbox::new();
    let packed = sandbox.python("../../scripts/release.py", &["--binary", KWET, "--out", "."]).succeeded();
    Finished::run(sandbox.command("tar").args(["--strip-components=1", "-xzf", packed.stdout.trim()]))
        .succeeded();
    for (name, words) in [
        ("LICENSE-MIT", "The kwet contributors"),
        ("LICENSE-APACHE", "Apache License"),
        ("third-party/crates.txt", "\nburn 0."),
        ("third-party/crates.txt", "Sean McArthur"),
        ("third-party/rust-standard-library.html", "Standard Library"),
        ("completions/_kwet", "#compdef kwet"),
        ("man/kwet.1", "KWET EXPORT"),
    ] {
        assert!(String::from_utf8_lossy(&sandbox.read(name)).contains(words), "{name}");
    }
    Finished::run(Command::new(repository("scripts/try-install.sh")).arg(sandbox.path("kwet"))).succeeded();
}
