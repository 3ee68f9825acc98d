//! The solver against a plain minimax that has no table and no ordering, and keeps the whole history.

use kwet_conformance::presets;
use kwet_game::{Game, Player, Position, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_search::solve::{MAX_MOVES, SolveError, solve};
use kwet_sittuyin::Sittuyin;

/// Whether `attacker` wins before more than `moves` further turns of theirs have ended.
fn wins<G: Game>(position: &Position<G>, attacker: Player, moves: u32) -> bool {
    if let Some(ending) = position.ending() {
        return ending.winner == Some(attacker);
    }
    if moves == 0 {
        return false;
    }
    let (game, attacking, mut actions) = (position.game(), position.to_act() == attacker, Vec::new());
    game.actions(position.state(), &mut actions);
    let mut results = actions.into_iter().map(|action| {
        let mut next = position.clone();
        next.apply(action);
        wins(&next, attacker, moves - u32::from(attacking && !game.mid_turn(next.state())))
    });
    if attacking { results.any(|won| won) } else { results.all(|won| won) }
}

/// Checks the length, the keys and every turn of the line, and returns the length.
fn compare<G: Game>(position: &Position<G>, max_moves: u32) -> Option<u32> {
    let (game, attacker) = (position.game(), position.to_act());
    let context = format!("{} {}", game.rules(), position.fen());
    let distance = |position: &Position<G>, most| (0..=most).find(|&moves| wins(position, attacker, moves));
    let solution = solve(position, max_moves).unwrap();
    assert_eq!(solution.mate_in, distance(position, max_moves), "{context}");
    let Some(mut moves) = solution.mate_in else {
        assert!(solution.keys.is_empty() && solution.line.is_empty(), "{context}");
        return None;
    };
    let mut keys: Vec<_> = game.turns(position.state()).into_iter().map(|turn| turn.text).collect();
    keys.retain(|text| {
        let mut next = position.clone();
        next.play(text).unwrap();
        wins(&next, attacker, moves - 1)
    });
    assert_eq!(solution.keys, keys, "{context}");
    assert_eq!(solution.line[0], keys[0], "{context}");
    let mut current = position.clone();
    for text in &solution.line {
        moves -= u32::from(current.to_act() == attacker);
        current.play(text).unwrap();
        assert_eq!(distance(&current, moves), Some(moves), "after {text}: {context}");
    }
    assert_eq!(moves, 0, "{context}");
    solution.mate_in
}

/// Compares the last positions of random games that were won, where short wins are common.
fn compare_random_games<G: Game>(games_won: usize, max_moves: u32) {
    let mut lengths = Vec::new();
    for game in presets::<G>() {
        let games = (0..1000).filter_map(|seed| {
            let (mut position, rng) = (Position::new(&game), &mut seeded_rng(seed, &[]));
            let mut actions = Vec::new();
            while position.ending().is_none() {
                actions.extend(position.random_action(rng));
                position.apply(*actions.last()?);
            }
            position.ending()?.winner.map(|_| actions)
        });
        for actions in games.take(games_won) {
            let mut position = Position::new(&game);
            for (index, &action) in actions.iter().enumerate() {
                let state = position.state();
                if index + 8 >= actions.len() && !game.mid_turn(state) && !game.is_secret(state) {
                    lengths.push(compare(&position, max_moves));
                }
                position.apply(action);
            }
        }
    }
    for length in (1..=max_moves).map(Some).chain([None]) {
        assert!(lengths.contains(&length), "no position had the answer {length:?}");
    }
}

#[test]
fn maya_agrees_with_minimax() {
    compare_random_games::<Maya>(4, 3);
}

#[test]
fn sittuyin_agrees_with_minimax() {
    compare_random_games::<Sittuyin>(2, 3);
}

#[test]
fn kyar_kwet_agrees_with_minimax() {
    compare_random_games::<KyarKwet>(10, 4);
}

fn chess(fen: &str) -> Position<Maya> {
    Position::from_fen(&Maya::named("chess").unwrap(), fen).unwrap()
}

#[test]
fn the_quiet_clock_is_a_defence() {
    let with_clock = |clock| compare(&chess(&format!("k7/8/2K5/8/8/8/8/7R w - - {clock} 90")), 3);
    assert_eq!([97, 98].map(with_clock), [Some(2), None]);
    // A pawn's move buys time, so one board is met with different clocks.
    let with_pawn = |clock| compare(&chess(&format!("k7/8/2K5/8/8/8/6P1/7R w - - {clock} 90")), 3);
    assert_eq!([97, 98].map(with_pawn), [Some(2), Some(3)]);
}

#[test]
fn a_key_that_would_repeat_a_position_for_the_third_time_is_no_key() {
    let mut position = chess("k7/8/1K6/8/8/8/8/7R b");
    for keys in [&["c6b6", "c6c7"][..], &["c6c7"]] {
        for text in ["a8b8", "b6c6", "b8a8"] {
            position.play(text).unwrap();
        }
        assert_eq!(compare(&position, 3), Some(2));
        assert_eq!(solve(&position, 2).unwrap().keys, keys);
        position.play("c6b6").unwrap();
    }
}

#[test]
fn a_finished_game_or_no_moves_to_use_gives_no_win() {
    assert_eq!(solve(&chess("k6R/8/1K6/8/8/8/8/8 b"), 3).unwrap().mate_in, None);
    assert_eq!(
        [0, 1].map(|moves| solve(&chess("k7/8/1K6/8/8/8/8/7R w"), moves).unwrap().mate_in),
        [None, Some(1)]
    );
}

#[test]
fn questions_without_an_exact_answer_are_refused() {
    let curtain = Position::new(&Sittuyin::named("sittuyin:setup=curtain,file_restriction=false").unwrap());
    assert_eq!(solve(&curtain, 1), Err(SolveError::Secret));

    let game = Maya::named("maya").unwrap();
    let mut position = Position::from_fen(&game, "2N1B3/8/3P3k/8/8/8/8/7K w").unwrap();
    assert_eq!(solve(&position, MAX_MOVES + 1), Err(SolveError::TooManyMoves(101)));
    position.apply(game.parse_turn(position.state(), "d6d7").unwrap().actions[0]);
    assert_eq!(solve(&position, 1), Err(SolveError::MidTurn));
}
