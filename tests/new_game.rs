//! A game from outside kwet's crates gets the commands by being registered, and by nothing else.

use std::process::ExitCode;

use kwet::{Register, Registry};
use kwet_record::Reader;
use serde_json::Value;

use crate::piles::Piles;
use crate::support::Sandbox;

#[test]
fn a_registered_game_is_trained_matched_exported_and_studied() {
    let (sandbox, mut registry) = (Sandbox::new(), Registry::standard());
    registry.register::<Piles<false>>();
    // `@` stands for the sandbox, and `~` for a space inside an argument.
    let status = |registry: &Registry, line: &str| {
        let folder = sandbox.path("").display().to_string();
        kwet::run_with(
            registry,
            ["kwet"]
                .into_iter()
                .chain(line.split(' '))
                .map(|word| word.replace('~', " ").replace('@', &folder)),
        )
    };
    let run = |line: &str| assert_eq!(status(&registry, line), ExitCode::SUCCESS, "{line}");
    let json = |name: &str| serde_json::from_slice::<Value>(&sandbox.read(name)).unwrap();

    assert_eq!(status(&Registry::standard(), "rules piles"), ExitCode::from(2));
    for line in ["rules piles", "moves piles", "perft piles 3", "solve piles --fen 3~1~0 --mate 3"] {
        run(line);
    }
    run("train piles --run @run --generations 2 --set network.width=32 --set selfplay.simulations=16");
    run("inspect @run");

    run("match piles @run,nodes=2000 random --games 4 --opening-plies 0 --pgn @games.pgn");
    let games = sandbox.read("games.pgn");
    let games = Vec::from_iter(Reader::new(&games[..], registry.games()).map(Result::unwrap));
    assert_eq!(games.len(), 4);
    assert!(
        games.iter().all(|game| game.board.rules().book().game == "piles" && game.board.ending().is_some())
    );
    run("analyse @games.pgn --player @run,nodes=50 --pgn @notes.pgn");
    assert!(sandbox.text("notes.pgn").contains('{'));

    run("export @run --out @exported");
    assert_eq!(json("exported/manifest.json")["game"], "piles");
    assert!(!sandbox.read("exported/model.onnx").is_empty());

    run("openings piles --player @run,nodes=8 --games 4 --out @study");
    assert_eq!(json("study/results.json")["openings"].as_array().unwrap().len(), 4);
}
