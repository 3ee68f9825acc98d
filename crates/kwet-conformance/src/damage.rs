//! Broken text for the parsers.

use kwet_game::{Game, Position, SeededRng, seeded_rng};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::{presets, random_game};

const JUNK: &[&str] = &[
    "",
    " ",
    "/",
    "-",
    ",",
    ":",
    "=",
    "@",
    "^",
    "[",
    "]",
    ".",
    "x",
    "0",
    "1",
    "8",
    "9",
    "33",
    "255",
    "65535",
    "4294967295",
    "99999999999999999999",
    "-1",
    "K",
    "k",
    "P",
    "p",
    "R",
    "W",
    "B",
    "h",
    "a1",
    "h8",
    "i9",
    "é",
    "ကွက်",
    "\0",
    "\n",
];

/// `text` after a few random cuts, insertions, repeats and swaps.
pub fn damaged(text: &str, rng: &mut SeededRng) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..rng.random_range(1..=3) {
        let start = rng.random_range(0..=chars.len());
        let end = (start + rng.random_range(0..4)).min(chars.len());
        match rng.random_range(0..8) {
            0 => chars.truncate(start),
            1 => drop(chars.splice(start..start, chars[start..end].to_vec())),
            2 => chars[start..end].reverse(),
            _ => drop(chars.splice(start..end, JUNK.choose(rng).expect("there is junk").chars())),
        }
    }
    chars.into_iter().collect()
}

/// Damages the FENs, moves and rules of `games` random games under each preset. Whatever is refused must
/// say why, and whatever is accepted must be fit to play.
pub fn check_damaged_text<G: Game>(games: u64) {
    let (mut accepted, mut refused) = (0, 0);
    for game in presets::<G>() {
        for index in 0..games {
            let rng = &mut seeded_rng(index, &[1]);
            for state in random_game(&game, rng).iter().filter(|state| !game.mid_turn(state)) {
                for _ in 0..8 {
                    match Position::from_fen(&game, &damaged(&game.fen(state), rng)) {
                        Ok(position) => {
                            exercise(&game, position.state());
                            accepted += 1;
                        }
                        Err(error) => {
                            assert!(!error.problem.is_empty());
                            refused += 1;
                        }
                    }
                }
                let turns = game.turns(state);
                let text = damaged(turns.choose(rng).map_or("", |turn| &turn.text), rng);
                match game.parse_turn(state, &text) {
                    Ok(turn) => assert!(turns.contains(&turn), "{text} in {state:?}"),
                    Err(error) => assert!(!error.reason.is_empty()),
                }
                if let Ok(other) = G::named(&damaged(&game.rules().resolved(), rng)) {
                    exercise(&other, &other.start());
                }
            }
        }
    }
    assert!(accepted > 0 && refused > accepted, "{accepted} damaged FENs accepted, {refused} refused");
}

fn exercise<G: Game>(game: &G, state: &G::State) {
    let fen = game.fen(state);
    assert_eq!(game.parse_fen(&fen).map(|reread| game.fen(&reread)), Ok(fen.clone()));
    assert!(!game.diagram(state).is_empty());
    let mut features = Vec::new();
    game.features(state, &mut features);
    assert!(features.iter().all(|&feature| usize::from(feature) < G::layout().features()), "{fen}");
    for turn in game.turns(state) {
        let next = turn.actions.iter().fold(*state, |state, &action| game.apply(&state, action));
        assert!(game.ending(&next).is_some() || game.perft(&next, 1) > 0, "{} from {fen}", turn.text);
    }
}
