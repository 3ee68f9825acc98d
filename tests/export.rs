//! `kwet export`, `kwet completions` and `kwet manual`. The files themselves are tested in `kwet-export`.

use serde_json::{Value, json};

use crate::support::{Sandbox, kwet};

fn read(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&sandbox.read(name)).unwrap()
}

#[test]
fn builtin_is_exported_for_every_game() {
    let sandbox = Sandbox::new();
    for (flags, game) in [("", "sittuyin"), ("--rules maya", "maya"), ("--rules Kyar-Kwet", "kyarkwet")] {
        let result = sandbox.kwet(&format!("export builtin {flags} --out model --force --json")).json();
        let files = ["model.onnx", "model.safetensors", "examples.json", "README.md", "manifest.json"];
        assert_eq!((&result["files"], &result["warnings"]), (&json!(files), &json!([])));
        let manifest = read(&sandbox, "model/manifest.json");
        assert_eq!((&manifest["game"], &manifest["rules"]), (&json!(game), &result["rules"]));

        assert_eq!(manifest["opset"], 13);

        let examples = read(&sandbox, "model/examples.json");
        assert_eq!(examples.as_array().unwrap().len(), 16);
        let fen = examples[0]["fen"].as_str().unwrap();
        let legal = sandbox.kwet(&format!("moves {game} --fen '{fen}' --json")).json();
        assert!(legal["moves"].as_array().unwrap().contains(&examples[0]["moves"][0]), "{fen}");
    }
}

#[test]
fn a_run_is_exported_under_its_own_rules_or_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.kwet("train kyarkwet-huffing --run run --minutes 0.005 --threads 1").succeeded();
    sandbox.kwet("export run --out own").succeeded();
    assert_eq!(read(&sandbox, "own/manifest.json")["options"]["huffing"], "on");

    let other = sandbox.kwet("export run/latest.kwet --rules kyarkwet --out other").succeeded();
    assert!(other.stderr.contains("warning: the model learned kyarkwet-huffing"), "{other:?}");
    assert!(
        String::from_utf8(sandbox.read("other/README.md")).unwrap().contains("learned `kyarkwet-huffing`")
    );
    assert_eq!(sandbox.read("own/model.safetensors"), sandbox.read("other/model.safetensors"));

    sandbox.kwet("export run --rules maya --out maya").refused(&["a model of kyarkwet"]);
    sandbox.kwet("export run --out run").refused(&["not an earlier export"]);
}

#[test]
fn notes_in_an_export_outlive_a_second_one() {
    let sandbox = Sandbox::new();
    sandbox.kwet("export builtin --rules kyarkwet --out model").succeeded();
    let notes = [sandbox.read("model/README.md"), b"My notes".to_vec()].concat();
    sandbox.write("model/README.md", &notes);
    sandbox.kwet("export builtin --out model").refused(&["another model", "--force"]);
    sandbox
        .kwet("export builtin --rules kyarkwet --out model")
        .refused(&["README.md has been edited", "--force"]);
    assert_eq!(sandbox.read("model/README.md"), notes);
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("junk.kwet", "not a model, though long enough to be read");
    sandbox.kwet("export junk.kwet --out model").refused(&["junk.kwet", "not a file of kwet's"]);
    sandbox.kwet("export minimax --out model").refused(&["minimax", "no network"]);
    sandbox.kwet("export builtin --rules mayo --out model").refused(&["did you mean maya"]);
    sandbox.kwet("export builtin --examples 9 --out model").refused(&["10"]);
    sandbox.kwet("export builtin --out junk.kwet").refused(&["junk.kwet", "it is a file"]);
    assert!(!sandbox.path("model").exists());
}

#[test]
fn completions_and_the_man_page_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = kwet(&format!("completions {shell}")).succeeded().stdout;
        assert!(script.contains("tournament") && script.contains("sprt"), "{shell}");
    }
    let page = kwet("manual").succeeded().stdout;
    assert!(page.contains(".TH kwet 1") && page.contains(".SH \"KWET MATCH\"") && page.contains(r"\-\-sprt"));
}
