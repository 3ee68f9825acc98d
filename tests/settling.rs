//! Studies that do not mistake the player for the rules, and that grow in place.

use serde_json::{Value, json};

use crate::support::{Sandbox, records};
use crate::training::SMALL;

const FEW_GAMES: &str = "--set selfplay.games_per_round=8 --set selfplay.simulations=4 --set generation.rounds=2 --set replay.batch=256";

fn weights(sandbox: &Sandbox, name: &str) -> kwet_model::Weights {
    kwet_model::Model::load(&sandbox.path(name))
        .unwrap()
        .upgraded::<kwet_sittuyin::Sittuyin>()
        .unwrap()
        .weights()
}

fn says(data: &Value, words: &str) -> bool {
    data["summary"].to_string().contains(words)
}

/// Whether any difference between the variants of a comparison is called found or settled.
fn has_finding(data: &Value) -> bool {
    data.to_string().contains(r#""verdict":"found""#) || says(data, "ettled: ")
}

#[test]
fn each_variant_starts_from_its_own_model_and_their_order_changes_no_figure() {
    let sandbox = Sandbox::new();
    let compare = |rules: &str, out: &str| {
        let flags = "--init builtin --seeds 2 --generations 1 --games 12 --nodes 8,2";
        let mut data =
            sandbox.kwet(&format!("compare {rules} {flags} {FEW_GAMES} --out {out} --json")).json();
        for variant in data["variants"].as_array_mut().unwrap() {
            (variant["letter"], variant["players"]) = (Value::Null, Value::Null);
        }
        data
    };
    let (one, other) =
        (compare("sittuyin sittuyin-falkener", "a"), compare("sittuyin-falkener sittuyin", "b"));
    assert_eq!([&one["variants"][0], &one["variants"][1]], [&other["variants"][1], &other["variants"][0]]);
    let gap = |data: &Value, end: &str| data["pairs"][0]["mean_plies"][end].as_f64().unwrap();
    assert!((gap(&one, "low") + gap(&other, "high")).abs() < 1e-9);
    for (rules, run) in [("sittuyin", "A1"), ("sittuyin-falkener", "B1")] {
        sandbox.copy_builtin(rules, "shipped.kwet");
        assert!(
            weights(&sandbox, &format!("a/runs/{run}/models/generation-000000.kwet"))
                == weights(&sandbox, "shipped.kwet")
        );
    }
}

#[test]
fn identical_rules_give_no_finding_however_their_players_differ() {
    let flags = "--player random --player minimax --games 300 --nodes 40,10 --json";
    let data = Sandbox::new().kwet(&format!("compare kyarkwet kyarkwet {flags}")).json();
    assert!(data["pairs"].to_string().contains("in these models only") && !has_finding(&data), "{data}");
    assert!(says(&data, "the rules are the same") && data["pairs"][0]["settled"]["draw_rate"].is_null());
}

#[test]
fn builtin_first_learns_the_rules_and_is_kept_but_a_named_model_yields_no_finding() {
    let (sandbox, rules) = (Sandbox::new(), "kyarkwet:backward_capture=on");
    sandbox.write("book.pdn", "[FEN \"W:W1-4:B21-32\"]\n*");
    let run = |line: &str| {
        let line = format!("{line} --json");
        crate::support::Finished::run(sandbox.kwet_command(&line).env("KWET_MODELS", "adapted")).succeeded()
    };
    let study = |player: &str| {
        run(&format!("openings {rules} --book book.pdn --games 30 --player {player},nodes=10"))
    };

    sandbox.copy_builtin("kyarkwet", "borrowed.kwet");
    let borrowed = study("borrowed.kwet").json();
    assert!(says(&borrowed, "learned other rules") && borrowed["findings"] == json!([]), "{borrowed}");

    let first = study("builtin");
    assert!(
        first.stderr.contains("Cost: builtin first learns") && !first.stderr.contains("warning"),
        "{first:?}"
    );
    assert_eq!(first.json()["findings"][0]["settled"], true);
    let analyse = |player: &str| run(&format!("analyse game.pdn --player {player},nodes=50"));
    run(&format!("match {rules} random random --games 2 --pgn game.pdn"));
    let (adapted, borrowed) = (analyse("builtin"), analyse("borrowed.kwet"));
    assert!(!adapted.stderr.contains("learns") && adapted.stdout.contains(r#""blunder""#), "{adapted:?}");
    assert!(borrowed.stderr.contains("marks no move") && !borrowed.stdout.contains(r#""blunder""#));

    let clock = run(
        "openings sittuyin:quiet_plies=40,repetitions=4 --games 1 --max-plies 1 --player builtin,nodes=1",
    );
    assert!(!clock.stderr.contains("learn"), "{clock:?}");
}

#[test]
fn models_that_have_not_learned_their_rules_yield_no_finding() {
    let rules = "kyarkwet kyarkwet:capture=optional,flying_kings=off";
    let line = format!(
        "compare {rules} --from-nothing --seeds 4 --generations 1 --games 200 --nodes 8,2 {SMALL} --json"
    );
    let data = Sandbox::new().kwet(&line).json();
    let practice = [0, 1].map(|variant| &data["variants"][variant]["practice"]);
    assert!(practice.iter().all(|practice| practice["learned"] == false), "{practice:?}");
    assert!(practice[0]["score_against_best"]["high"].as_f64() < Some(0.45));
    assert!(data["pairs"].to_string().contains("in these models only") && !has_finding(&data), "{data}");
    assert!(says(&data, "so they yield no finding"));
}

#[test]
fn a_lead_that_only_a_short_search_shows_is_not_settled() {
    let sandbox = Sandbox::new();
    // White is far ahead in both, but in the second Black has a mate in two, which five nodes miss.
    sandbox.write(
        "book.epd",
        "4k3/pppp4/8/8/8/8/PPPP4/RQ2K2R w - -\n3r2k1/3r1ppp/8/8/8/Q7/1Q3PPP/1R4K1 b - -\n",
    );
    let line = "openings chess --book book.epd --player minimax,nodes=5 --games 40 --out s --json";
    let finished = sandbox.kwet(line);
    assert!(finished.stderr.contains("with a longer search: 80 games"), "{finished:?}");
    let data = finished.json();
    for finding in data["findings"].as_array().unwrap() {
        let holds = finding["check"]["low"].as_f64().unwrap() > 0.0;
        assert_eq!(finding["settled"] == true, holds, "{finding}");
        assert_eq!(says(&data, &format!("Settled: {}.", finding["claim"].as_str().unwrap())), holds);
    }
    assert!(
        says(&data, "whether White is ahead after line 2")
            && says(&data, "Settled: White is ahead after line 1"),
        "{data}"
    );
    let checked = records(&sandbox.read("s/check-games.pgn"));
    assert!(checked.len() == 80 && checked[0].tag("White").unwrap().contains("20 nodes"));
}

#[test]
fn an_extended_study_has_the_games_of_one_begun_at_its_size_and_keeps_those_it_outgrew() {
    let compare = format!("compare kyarkwet kyarkwet-huffing --from-nothing {SMALL}");
    let setups = "setups sittuyin-modern --player builtin,nodes=2 --top 1 --no-champions";
    for (line, sizes) in [
        (
            compare.as_str(),
            &[
                "--games 8 --seeds 2 --nodes 2 --generations 1",
                "--games 12 --seeds 3 --nodes 8,2 --generations 1",
                "--games 12 --seeds 3 --nodes 8,2 --generations 2",
            ][..],
        ),
        ("openings kyarkwet --player builtin,nodes=4", &["--games 5", "--games 40"]),
        (setups, &["--games 20", "--games 40"]),
    ] {
        let (sandbox, mut reports, mut tables) = (Sandbox::new(), Vec::new(), Vec::new());
        for size in sizes {
            let finished = sandbox.kwet(&format!("{line} {size} --json"));
            assert!(finished.stderr.contains("find"), "{finished:?}");
            let report = finished.json()["report"].as_str().unwrap().replace("report.html", "");
            tables.push(sandbox.text(&format!("{report}games.csv")));
            reports.push(report);
        }
        assert!(reports.iter().all(|report| *report == reports[0]), "{reports:?}");
        sandbox.kwet(&format!("{line} {} --out whole", sizes[sizes.len() - 1])).succeeded();
        assert_eq!(tables.pop().unwrap(), sandbox.text("whole/games.csv"), "{line}");
        for (table, look) in tables.iter().zip(1..) {
            assert_eq!(*table, sandbox.text(&format!("{}earlier/{look}/games.csv", reports[0])));
        }
    }
}

#[test]
fn one_set_of_rules_is_described_and_its_table_has_a_row_for_each_record() {
    let sandbox = Sandbox::new();
    let data = sandbox.kwet("compare maya --player random --games 10 --nodes 4,1 --out s --json").json();
    assert!(data["pairs"] == json!([]) && says(&data, "Under maya, at 4 nodes a move, a game lasts"));
    let (bytes, games) = (sandbox.read("s/games.csv"), records(&sandbox.read("s/games.pgn")));
    let rows = Vec::from_iter(csv::Reader::from_reader(&bytes[..]).into_deserialize().map(Result::unwrap));
    assert_eq!((rows.len(), games.len()), (20, 20));
    for (row, game) in rows.iter().zip(games) {
        let row: &std::collections::HashMap<String, String> = row;
        let result = ["0-1", "1/2-1/2", "1-0"][(2.0 * row["score"].parse::<f64>().unwrap()) as usize];
        assert_eq!(
            [row["final_fen"].as_str(), &row["plies"], result],
            [game.board.fen(), game.board.turns().len().to_string(), game.result.to_string()]
        );
    }
}
