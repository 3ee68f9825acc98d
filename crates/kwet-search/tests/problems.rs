//! Three composed problems, with what a separate exhaustive search found.

use kwet_game::{Game, Position};
use kwet_maya::Maya;
use serde_json::Value;

fn check(index: usize, rules: &str) {
    let problems: Value = serde_json::from_str(include_str!("data/maya-problems.json")).unwrap();
    let problem = &problems[index];
    let game = Maya::named(rules).unwrap();
    let mut position = Position::from_fen(&game, problem["fen"].as_str().unwrap()).unwrap();
    let solution =
        kwet_search::solve::solve(&position, problem["stated_mate_in"].as_u64().unwrap() as u32).unwrap();
    assert_eq!(Value::from(solution.mate_in), problem["mate_in"]);
    assert_eq!(Value::from(solution.keys), problem["keys"]);

    assert_eq!(Some(solution.line.len() as u32), solution.mate_in.map(|moves| 2 * moves - 1));
    for text in &solution.line {
        position.play(text).unwrap();
    }
    assert_eq!(position.ending().map(|ending| ending.result()), Some("1-0"));
}

#[test]
fn the_first_problem_has_two_keys() {
    check(0, "maya");
    check(0, "maya-every-move");
}

#[test]
fn the_second_problem_is_sound() {
    check(1, "maya");
    check(1, "maya-every-move");
}

#[test]
fn the_third_problem_has_a_mate_in_six_where_seven_is_stated() {
    check(2, "maya");
    check(2, "maya-every-move");
}
