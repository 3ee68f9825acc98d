//! Every command that kwet suggests runs as it is printed.
#![cfg(unix)]

use crate::support::Sandbox;
use crate::training::SMALL;

#[test]
fn the_next_steps_run_whatever_the_folder_is_called_and_without_kwet_on_the_path() {
    for run in ["a,b", "it's \"x\", $HOME", "random", "-x", " a", "uci:b"] {
        let (sandbox, quoted) = (Sandbox::new(), shell_words::quote(run));
        let line = format!("train kyarkwet:huffing=on,most_kings=on --run={quoted} --generations 1 {SMALL}");
        let said = sandbox.kwet(&line).succeeded().stdout;
        let hint = |label| said.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap();

        let result = sandbox
            .shell(&format!("{} --games 2 --max-plies 2 --pgn g --json", hint("meet builtin:")))
            .json();
        assert!(result["games"] == 2 && sandbox.text("g").contains('#'), "{run}");
        assert_eq!(
            sandbox.shell(&format!("{} --generations 2 --json", hint("train on:"))).json()["generations"],
            2
        );
        assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 2);
    }
}

#[test]
fn every_command_takes_a_folder_with_a_comma_plain_or_quoted() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet --run a,b --generations 1 {SMALL}")).succeeded();
    for name in ["a,b", "\"'a,b'\""] {
        sandbox.kwet(&format!("match kyarkwet {name},nodes=2 {name} --games 2 --max-plies 2")).succeeded();
        sandbox.kwet(&format!("export {name} --out model")).succeeded();
        sandbox.kwet(&format!("train kyarkwet --init {name} --generations 0")).succeeded();
    }
}

#[test]
fn only_a_near_name_is_offered_and_otherwise_the_list() {
    for (line, listed) in [
        ("train maya --set lr=0.01", "optimiser.learning_rate"),
        ("train go", "kyarkwet"),
        ("train maya --device tpu9000", "cuda"),
        ("match maya:castle=off random random", "the choices are"),
        ("match maya stockfish random", "uci:COMMAND"),
        ("match maya random,depth=3 random", "nodes"),
    ] {
        let refusal = Sandbox::new().kwet(line);
        refusal.refused(&[listed]);
        assert!(!refusal.stderr.contains("did you mean"), "{refusal:?}");
    }
}
