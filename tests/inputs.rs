//! No result replaces an input, under any of its names.
#![cfg(unix)]

use crate::support::{KWET, Sandbox, repository};
use crate::training::SMALL;

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet --run run --generations 1 {SMALL}")).succeeded();
    sandbox.write("m.kwet", sandbox.read("run/latest.kwet"));
    sandbox.write("games.pdn", std::fs::read(repository("tests/fixtures/v1/records/kyarkwet.pdn")).unwrap());
    sandbox.write("engine.sh", format!("exec '{KWET}' engine \"$@\""));
    sandbox
}

#[test]
fn no_file_of_results_replaces_an_input_by_any_name() {
    let sandbox = with_inputs();
    let (analyse, tournament) =
        ("analyse games.pdn --player m.kwet,nodes=1", "tournament kyarkwet run m.kwet --games 2");
    for (line, input) in [
        (&*format!("{analyse} --pgn"), "games.pdn"),
        (&format!("{analyse} --graph"), "games.pdn"),
        (&format!("{analyse} --pgn"), "m.kwet"),
        ("match kyarkwet m.kwet random --pgn", "m.kwet"),
        ("match kyarkwet random run --pgn", "run/latest.kwet"),
        ("match kyarkwet random random --book-plies 2 --book games.pdn --pgn", "games.pdn"),
        ("match kyarkwet 'uci:sh engine.sh' random --pgn", "engine.sh"),
        ("match kyarkwet 'uci:sh engine.sh --player=m.kwet' random --pgn", "m.kwet"),
        ("match kyarkwet 'uci:sh engine.sh,option.Model=run' random --pgn", "run/latest.kwet"),
        (&format!("{tournament} --svg"), "run/models/generation-000001.kwet"),
        (&format!("{tournament} --pgn"), "run/config.toml"),
        (&format!("{tournament} --svg"), "m.kwet"),
    ] {
        let before = sandbox.read(input);
        sandbox.shell(&format!("ln -f {input} hard; ln -sf {input} soft; ln -sfn . here")).succeeded();
        for name in [input, "hard", "soft", &format!("here/run/../{input}")] {
            for force in ["", "--force"] {
                sandbox.kwet(&format!("{line} {name} {force}")).refused(&["No result replaces an input"]);
            }
        }
        assert!(sandbox.read(input) == before, "{line}");
    }
}

#[test]
fn two_results_never_share_a_file() {
    let sandbox = with_inputs();
    sandbox.shell("touch old; ln old twin; ln -s new dangling").succeeded();
    for files in ["--pgn old --svg twin", "--pgn dangling --svg new"] {
        sandbox.kwet(&format!("tournament kyarkwet run random {files} --force")).refused(&["named twice"]);
    }
}

#[test]
fn no_folder_of_results_replaces_an_input() {
    let (sandbox, study) =
        (with_inputs(), "openings kyarkwet --player random --games 1 --book-plies 2 --out study");
    sandbox.kwet("export m.kwet --out model").succeeded();
    sandbox.kwet(&format!("{study} --book games.pdn")).succeeded();
    sandbox.shell("cp m.kwet model/model.onnx; cp games.pdn study/games.pdn").succeeded();
    for (line, input) in [
        ("export --out model --force", "model/model.onnx"),
        (&format!("{study} --book"), "study/games.pdn"),
        ("train run --generations 2 --init", "run/latest.kwet"),
        ("train run --shards", "run/shards/round-000000.shard"),
    ] {
        let before = sandbox.read(input);
        sandbox.shell(&format!("ln -sf {input} soft")).succeeded();
        for name in [input, "soft"] {
            sandbox.kwet(&format!("{line} {name}")).refused(&[if line.contains("shards") {
                "own shards"
            } else {
                "No result"
            }]);
        }
        assert!(sandbox.read(input) == before, "{line}");
    }
    // A folder's files are replaced by renaming, so another name for one keeps the contents.
    sandbox.shell("ln study/games.pdn hard.pdn; ln model/model.onnx hard.kwet").succeeded();
    sandbox.kwet(&format!("{study} --book hard.pdn")).succeeded();
    sandbox.kwet("export hard.kwet --out model --force").succeeded();
    assert!(
        sandbox.read("hard.pdn") == sandbox.read("games.pdn")
            && sandbox.read("hard.kwet") == sandbox.read("m.kwet")
    );
}
