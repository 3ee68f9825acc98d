//! `kwet openings` and `kwet compare`. Their statistics are tested in `kwet-stats` and `kwet-study`.

use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::support::{Finished, Sandbox, kwet};
use crate::training::SMALL;

fn entries(data: &Value, key: &str) -> Vec<Value> {
    data[key].as_array().unwrap().clone()
}

#[test]
fn each_game_has_its_openings_with_no_model_given() {
    for (rules, starts, first) in [
        ("sittuyin", 100, "Myin Set Pyin Kwet v Myin Set Pyin Kwet"),
        ("maya", 20, "a2a3"),
        ("kyarkwet", 7, "10-13"),
        ("kyarkwet --depth 2", 49, "10-13 21-17"),
    ] {
        let sandbox = Sandbox::new();
        let finished = sandbox.kwet(&format!("openings {rules} --games 2 --max-plies 2 --json"));
        assert!(finished.stderr.contains(&format!("Cost: {starts} starts of 2 games")), "{finished:?}");
        let data = finished.json();
        let openings = entries(&data, "openings");
        assert_eq!((openings.len(), &openings[0]["name"]), (starts, &first.into()));
        for opening in openings {
            let figure = |key: &str| opening[key].as_f64().unwrap();
            assert_eq!(figure("wins") + figure("draws") + figure("losses"), 2.0);
            assert!(figure("low") < figure("score") && figure("score") < figure("high"));
            assert!((1.0..=2.0).contains(&figure("distinct_games")));
        }
        let page = sandbox.text(data["report"].as_str().unwrap());
        assert!(page.contains("No difference found between the") && page.contains("kwet-diagram"));
    }
}

#[test]
fn a_books_names_stay_text_and_a_bad_line_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "book.pgn",
        "[Opening \"<b>=1+1\"]\n1. e4 *\n\n[Opening \"=1+1\"]\n1. d4 *\n\n[Opening \"x\"]\n1. e5 *\n",
    );
    let finished = sandbox.kwet("openings chess --book book.pgn --player random --games 4 --out s");
    finished.refused(&["book.pgn: line 8", "1 of the 3 openings"]);
    assert!(finished.stdout.contains("<b>=1+1"));
    let page = sandbox.text("s/report.html");
    assert!(page.contains("&lt;b&gt;=1+1") && !page.contains("<b>") && page.contains("could not be read"));
    assert!(sandbox.text("s/openings.csv").contains("\n\"'=1+1\","));
}

#[test]
fn each_game_can_be_compared_with_no_model_given() {
    for rules in [["sittuyin", "sittuyin-falkener"], ["maya", "chess"], ["kyarkwet", "kyarkwet-huffing"]] {
        let line = format!(
            "compare {} --generations 1 --games 7 --nodes 8,2 {SMALL} --out s --json",
            rules.join(" ")
        );
        let sandbox = Sandbox::new();
        let data = sandbox.kwet(&line).json();
        assert_eq!(data["other_budgets"][0]["nodes"], 2);
        for (variant, rules) in entries(&data, "variants").iter().zip(rules) {
            assert!(
                variant["rules"].as_str().unwrap().starts_with(&format!("{rules}:")) && variant["games"] == 7
            );
            for key in
                ["draw_rate", "first_player_score", "mean_plies", "promotions_per_game", "opening_bits"]
            {
                assert!(
                    variant[key].is_f64() && entries(variant, &format!("{key}_by_seed")).len() == 3,
                    "{key}"
                );
            }
        }
        assert!(sandbox.read("s/runs/B1/latest.kwet") != sandbox.read("s/runs/B2/latest.kwet"));
        assert!(sandbox.text("s/differences.csv").contains("first_player_score"));
    }
}

#[test]
fn every_variant_starts_from_the_one_model_and_trained_models_can_be_given_again() {
    let (sandbox, rules) = (Sandbox::new(), "compare kyarkwet kyarkwet-huffing --games 8 --nodes 4 --json");
    sandbox.kwet(&format!("train kyarkwet --run start --generations 1 {SMALL}")).succeeded();
    let trained =
        sandbox.kwet(&format!("{rules} --init start --seeds 2 --generations 1 {SMALL} --out s")).json();
    let weights = |name: &str| kwet_model::Model::load(&sandbox.path(name)).unwrap().weights();
    let runs = ["A1", "A2", "B1", "B2"].map(|run| format!("s/runs/{run}"));
    for run in &runs {
        assert!(weights(&format!("{run}/models/generation-000000.kwet")) == weights("start/latest.kwet"));
    }
    let given = sandbox.kwet(&format!("{rules} --player {}", runs.join(" --player "))).json();
    assert_eq!(given["pairs"], trained["pairs"]);

    sandbox.kwet("train kyarkwet --run s/runs/A1 --generations 2").succeeded();
    sandbox
        .kwet(&format!("{rules} --init start --seeds 2 --generations 1 {SMALL} --out s"))
        .refused(&["has changed"]);
}

#[test]
fn a_budget_of_minutes_is_shared_and_is_not_spent_again() {
    let sandbox = Sandbox::new();
    let line =
        format!("compare kyarkwet kyarkwet --minutes 0.02 --seeds 2 --nodes 2 {SMALL} --out s --games");
    let first = sandbox.kwet(&format!("{line} 4")).succeeded();
    assert!(first.stderr.contains("training 4 models, for 0.3 seconds each"), "{first:?}");
    let more = sandbox.kwet(&format!("{line} 6 --json"));
    assert!(!more.stderr.contains("Training runs/") && more.json()["variants"][1]["games"] == 6);
}

#[test]
fn a_comparison_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let line = |out| {
        format!("compare maya chess --generations 3 --seeds 2 --games 80 --nodes 8,2 {SMALL} --out {out}")
    };
    let began = std::time::Instant::now();
    sandbox.kwet(&line("unbroken")).succeeded();
    let (mut lifetime, mut kills) = ((began.elapsed() / 6).max(Duration::from_millis(20)), 0);
    loop {
        let mut child =
            sandbox.kwet_command(&line("s")).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(lifetime);
        child.kill().unwrap();
        let finished = Finished::from(child.wait_with_output().unwrap());
        assert!(!finished.stderr.contains("error"), "{finished:?}");
        if finished.status == Some(0) {
            break;
        }
        (lifetime, kills) = (lifetime.mul_f64(1.3), kills + 1);
    }
    assert!(kills > 0);
    for name in ["results.json", "games.pgn", "measures.csv"] {
        assert!(sandbox.read(&format!("s/{name}")) == sandbox.read(&format!("unbroken/{name}")), "{name}");
    }
}

#[test]
fn a_folder_of_other_files_or_other_settings_is_refused() {
    let (sandbox, line) = (Sandbox::new(), "openings kyarkwet --player random --games 1 --out");
    sandbox.write("mine/report.html", "mine");
    sandbox.kwet(&format!("{line} mine")).refused(&["not a kwet study"]);
    assert_eq!(sandbox.read("mine/report.html"), b"mine");
    sandbox.kwet(&format!("{line} s")).succeeded();
    sandbox.kwet(&format!("{line} s --seed 2")).refused(&["seed was 1 and is now 2"]);
}

#[test]
fn a_study_that_makes_no_sense_is_refused_with_the_reason() {
    for (line, reason) in [
        ("openings sittuyin --depth 1", "begins with a set-up"),
        ("openings maya --members uniform", "no named set-ups"),
        ("openings sittuyin --player minimax --members head", "only a model"),
        ("openings sittuyin --player builtin,setup=head", "cannot have setup="),
        ("openings maya --player builtin,clock=1", "cannot have a clock"),
        ("openings maya --depth 4", "limit of 10000 lines"),
        ("openings maya --games 4000000000", "limit of 500000"),
        ("compare maya kyarkwet", "not rules of one game"),
        ("compare maya chess --games 2", "cannot be shared among 8 models"),
        ("compare maya chess --minutes -1", "minutes cannot be -1"),
        ("compare maya chess --nodes 8,8", "must be above 0, and differ"),
        ("compare maya chess --pairs A:C", "not two of the variants A to B"),
        ("compare maya chess --set selfplay.simulatons=1", "did you mean"),
        ("compare maya chess --setup head", "has no set-up"),
        ("compare maya chess --player builtin,nodes=9", "--nodes"),
        ("compare maya chess --player random --player random --player random", "3 players"),
        (
            "compare maya chess --player builtin --player builtin --player random --player minimax",
            "repeats a player",
        ),
    ] {
        kwet(line).refused(&[reason]);
    }
}

#[test]
fn a_study_never_shrinks() {
    let sandbox = Sandbox::new();
    for (line, more, fewer) in [
        ("openings kyarkwet --player random --max-plies 4 --out o", "--games 347", ["", "--games 3"]),
        (
            "compare kyarkwet kyarkwet --player random --player minimax --player random --player minimax --nodes 2 --max-plies 4 --out c",
            "--games 37",
            ["--games 36", "--games 2"],
        ),
    ] {
        let games = format!("{}/games.pdn", line.rsplit(' ').next().unwrap());
        let (first, played) = (sandbox.kwet(&format!("{line} {more} --json")).json(), sandbox.read(&games));
        for flags in fewer {
            assert_eq!(sandbox.kwet(&format!("{line} {flags} --json")).json(), first);
            assert!(sandbox.read(&games) == played);
        }
    }
}

#[test]
fn a_book_of_one_line_gets_one_interval() {
    let sandbox = Sandbox::new();
    sandbox.write("book.pgn", "1. e4 *");
    let finished = sandbox.kwet("openings chess --book book.pgn --player minimax,nodes=20 --games 12 --json");
    assert!(finished.stderr.starts_with("Cost: 1 start of 12 games: 12 games"), "{finished:?}");
    let data = finished.json();
    let [low, high] = ["low", "high"].map(|end| 100.0 * data["openings"][0][end].as_f64().unwrap());
    let summary = data["summary"].to_string();
    assert!(
        summary.contains(&format!("{low:.0}% to {high:.0}%")) && summary.matches("scores").count() == 1,
        "{summary}"
    );
}

#[test]
fn a_comparison_rebuilds_a_model_that_was_damaged() {
    let sandbox = Sandbox::new();
    let line = format!(
        "compare kyarkwet kyarkwet --seeds 1 --generations 1 --games 2 --nodes 2 {SMALL} --out s --json"
    );
    let first = sandbox.kwet(&line).json();
    sandbox.write("s/runs/A1/latest.kwet", "");
    assert_eq!(sandbox.kwet(&line).json(), first);
}

#[test]
fn a_new_study_takes_the_stronger_search_for_its_cost_and_names_it() {
    for (arguments, is_alpha_beta) in [
        ("kyarkwet", true),
        ("kyarkwet --player builtin,nodes=50", false),
        ("kyarkwet --player builtin,search=mcts", false),
        ("maya", false),
        ("maya --player builtin,ms=5", true),
    ] {
        let sandbox = Sandbox::new();
        // The second call resumes.
        for _ in 0..2 {
            let line = format!("openings {arguments} --games 1 --max-plies 1 --varied-plies 0 --out s");
            let summary = sandbox.kwet(&line).succeeded().stdout;
            assert_eq!(summary.contains("search=alphabeta"), is_alpha_beta, "{summary}");
            assert_eq!(sandbox.text("s/settings.json").contains("alphabeta"), is_alpha_beta);
        }
    }
}
