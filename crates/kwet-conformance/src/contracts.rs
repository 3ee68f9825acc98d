//! The promises of the `Game` trait, checked in the states of random games.

use std::collections::{HashMap, HashSet};

use kwet_game::{Action, ActionCode, Game, Phase, seeded_rng};

use crate::legend::{all_distinct, check_legend};
use crate::{presets, random_game, random_mixes};

const MIXES: usize = 24;

/// Plays `games` random games under each preset, and a sixth as many under each of some random mixes of the options, and
/// checks every state.
///
/// `swap_colours` turns a FEN into that of the same position with the sides exchanged, or gives `None`
/// where the game has no such symmetry. `identity` cuts a FEN down to what the repetition rule compares.
pub fn check_contracts<G: Game>(
    games: u64,
    swap_colours: impl Fn(&str) -> Option<String>,
    identity: impl Fn(&str) -> String,
) {
    check_legend::<G>();
    let mixes = random_mixes::<G>(MIXES).map(|game| (game, games.div_ceil(6)));
    for (game, games) in presets::<G>().map(|game| (game, games)).chain(mixes) {
        let mut by_key = HashMap::new();
        let mut by_identity = HashMap::new();
        let mut swaps = 0;
        for index in 0..games {
            for state in random_game(&game, &mut seeded_rng(index, &[])) {
                check_actions(&game, &state);
                check_inputs(&game, &state);
                if game.mid_turn(&state) {
                    continue;
                }
                check_notation(&game, &state);
                let fen = game.fen(&state);
                let (key, name) = (game.key(&state), identity(&fen));
                assert_eq!(*by_key.entry(key).or_insert(name.clone()), name, "two positions share a key");
                assert_eq!(*by_identity.entry(name).or_insert(key), key, "{fen} has two keys");
                if let Some(swapped) = swap_colours(&fen) {
                    check_symmetry(&game, &fen, &swapped);
                    swaps += 1;
                }
            }
        }
        assert!(swaps > 0, "{}: symmetry was never checked", game.rules());
    }
}

fn actions<G: Game>(game: &G, state: &G::State) -> Vec<Action> {
    let mut actions = Vec::new();
    game.actions(state, &mut actions);
    actions
}

fn inputs<G: Game>(game: &G, state: &G::State) -> (Vec<u16>, Vec<ActionCode>) {
    let (mut features, mut codes) = (Vec::new(), Vec::new());
    game.features(state, &mut features);
    game.action_codes(state, &actions(game, state), &mut codes);
    (features, codes)
}

fn check_actions<G: Game>(game: &G, state: &G::State) {
    let legal = actions(game, state);
    assert!(all_distinct(&legal), "an action is listed twice: {state:?}");
    assert!(!legal.is_empty() || game.ending(state).is_some(), "no action and no ending: {state:?}");

    let mut searched = Vec::new();
    game.search_actions(state, &mut searched);
    assert_eq!(searched.is_empty(), legal.is_empty(), "{state:?}");
    assert!(searched.iter().all(|action| legal.contains(action)), "search sees an illegal action: {state:?}");

    let mover = game.to_act(state);
    assert_eq!(actions(game, &game.view(state, mover)), legal, "the view changes the actions: {state:?}");
    for &action in &legal {
        let next = game.apply(state, action);
        if game.mid_turn(&next) {
            assert_eq!(game.to_act(&next), mover, "a turn changes hands: {next:?}");
            assert_eq!(game.ending(&next), None, "a game ends in mid-turn: {next:?}");
            check_actions(game, &next);
        }
    }
}

fn check_inputs<G: Game>(game: &G, state: &G::State) {
    let (layout, phase) = (G::layout(), game.phase(state));
    let (features, codes) = inputs(game, state);
    let mut on_squares = features.clone();
    on_squares.retain(|&feature| feature < layout.planes * 64);
    assert!(all_distinct(&on_squares), "a feature on a square is listed twice: {state:?}");
    assert!(features.iter().all(|&feature| usize::from(feature) < layout.features()), "{state:?}");
    assert_eq!(codes.len(), actions(game, state).len(), "{state:?}");
    assert!(all_distinct(&codes), "two actions share a policy index: {state:?}");
    for code in codes {
        assert!(usize::from(code.from.max(code.to)) < layout.rows(phase), "{code:?} in {state:?}");
        assert!(usize::from(code.kind) < layout.kinds(phase), "{code:?} in {state:?}");
    }
    if phase == Phase::Play && !game.mid_turn(state) {
        let prior: f32 = features.iter().map(|&feature| G::material_prior(feature)).sum();
        let material = game.material(state) as f32 / 100.0 * game.to_act(state).sign();
        assert!(
            (prior - material).abs() < 1e-3,
            "the prior {prior} is not the material {material}: {state:?}"
        );
    }
}

fn check_notation<G: Game>(game: &G, state: &G::State) {
    let fen = game.fen(state);
    let reread = game.parse_fen(&fen).unwrap_or_else(|error| panic!("{fen}: {error}"));
    assert_eq!(game.fen(&reread), fen);
    assert_eq!(game.key(&reread), game.key(state), "{fen}");

    let turns = game.turns(state);
    assert_eq!(game.turns(&reread), turns, "{fen}");
    assert_eq!(game.perft(state, 1), turns.len() as u64, "{fen}");
    let spellings: Vec<_> = turns.iter().map(|turn| turn.text.to_lowercase()).collect();
    assert!(all_distinct(&spellings), "two turns share a spelling: {fen}");
    // Each parse lists all turns again, so a spread of them stands for the rest.
    for turn in turns.iter().step_by(turns.len() / 3 + 1) {
        assert_eq!(game.parse_turn(state, &turn.text).as_ref(), Ok(turn), "{fen}");
    }
}

fn check_symmetry<G: Game>(game: &G, fen: &str, swapped: &str) {
    let [state, twin] =
        [fen, swapped].map(|fen| game.parse_fen(fen).unwrap_or_else(|e| panic!("{fen}: {e}")));
    let context = format!("{fen} against {swapped}");
    assert_eq!(game.to_act(&twin), game.to_act(&state).other(), "{context}");
    assert_eq!(game.material(&twin), -game.material(&state), "{context}");
    assert_eq!(game.perft(&twin, 2), game.perft(&state, 2), "{context}");
    assert_eq!(
        game.ending(&twin).map(|ending| ending.winner),
        game.ending(&state).map(|ending| ending.winner.map(|winner| winner.other())),
        "{context}"
    );
    let [seen, seen_by_twin] = [state, twin].map(|state| {
        let (mut features, codes) = inputs(game, &state);
        features.sort_unstable();
        (features, HashSet::<ActionCode>::from_iter(codes))
    });
    assert_eq!(seen, seen_by_twin, "the network can tell the colours apart: {context}");
}
