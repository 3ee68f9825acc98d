//! `kwet engine`. The protocols themselves are tested in `crates/kwet-engine`.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Finished, KWET, Sandbox, kwet, repository};

fn converse(line: &str, script: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("script", script);
    let script = std::fs::File::open(sandbox.path("script")).unwrap();
    Finished::run(sandbox.kwet_command(line).stdin(script)).succeeded().stdout
}

fn best_moves(answers: &str) -> Vec<&str> {
    answers.lines().filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next()).collect()
}

#[test]
fn one_process_plays_all_three_games_with_no_model_given() {
    let games = ["sittuyin-federation", "maya", "kyarkwet"];
    let script = games
        .map(|game| format!("setoption name UCI_Variant value {game}\nposition startpos\ngo nodes 200\n"));
    let answers = converse("engine", &format!("uci\n{}", script.concat()));
    assert!(answers.starts_with("id name kwet") && best_moves(&answers).len() == 3, "{answers}");
    for (game, best) in games.into_iter().zip(best_moves(&answers)) {
        kwet(&format!("moves {game} --play {best}")).succeeded();
    }
}

#[test]
fn the_first_line_chooses_the_protocol() {
    let answers = converse("engine", "xboard\nprotover 2\nnew\nvariant sittuyin\nsd 5\ngo\n");
    assert!(
        answers.contains("feature done=1") && answers.lines().last().unwrap().starts_with("move "),
        "{answers}"
    );
}

#[test]
fn the_rules_come_from_the_command_line_or_else_the_model() {
    let default = |line: &str| converse(line, "uci\n").split("combo default ").nth(1).unwrap().to_owned();
    assert!(default("engine").starts_with("sittuyin-federation "));
    assert!(default("engine sittuyin").starts_with("sittuyin-federation "));
    assert!(default("engine sittuyin-modern").starts_with("sittuyin "));
    let model = repository("crates/kwet-builtin/models/kyarkwet.kwet");
    assert!(default(&format!("engine --player '{}'", model.display())).starts_with("kyarkwet "));
    kwet(&format!("engine chess --player '{}'", model.display())).refused(&["kyarkwet", "maya"]);
}

#[test]
fn bad_arguments_are_refused_before_any_protocol() {
    kwet("engine sitwin").refused(&["did you mean sittuyin"]);
    kwet("engine --player missing.kwet").refused(&["missing.kwet"]);
    kwet("engine --player uci:anything").refused(&["outside engine"]);
}

#[test]
fn a_seed_repeats_a_drawn_set_up() {
    let drop = |seed: u64| {
        let answers =
            converse(&format!("engine --player builtin,setup=random --seed {seed}"), "go nodes 1\n");
        best_moves(&answers).concat()
    };
    assert_eq!(drop(1), drop(1));
    assert!((2..8).any(|seed| drop(seed) != drop(1)));
}

#[test]
fn it_ends_quietly_when_nobody_listens() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.kwet_command("engine chess");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"go infinite\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn kwet_referees_it_as_an_outside_engine() {
    for rules in ["sittuyin", "sittuyin-modern", "maya", "kyarkwet-huffing"] {
        let engine = format!("uci:'{KWET}' engine,nodes=200");
        let result = kwet(&format!("match {rules} \"{engine}\" random --games 2 --threads 1 --json")).json();
        assert_eq!((&result["forfeits"], &result["losses"]), (&0.into(), &0.into()), "{rules}");
    }
}
