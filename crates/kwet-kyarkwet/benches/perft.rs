//! Deep perft from the start, and the cost of the rules in one simulation of a search.

use std::hint::black_box;
use std::time::Instant;

use kwet_conformance::{presets, random_game};
use kwet_game::{Game, seeded_rng};
use kwet_kyarkwet::KyarKwet;

fn main() {
    // The Spanish count is published in Rein Halbersma's DCTL. The others come from a separate, plain
    // implementation of the rules.
    for (rules, depth, expected) in [
        ("kyarkwet-spanish", 12, 365_728_331),
        ("kyarkwet", 12, 365_730_672),
        ("kyarkwet-huffing", 8, 90_990_502),
    ] {
        let (game, started) = (KyarKwet::named(rules).expect("a preset"), Instant::now());
        let nodes = game.perft(&game.start(), depth);
        println!("{rules}: perft {depth} = {nodes} in {:.2} s", started.elapsed().as_secs_f64());
        assert_eq!(nodes, expected);
    }
    presets::<KyarKwet>().for_each(|game| time_simulations(&game));
}

/// Every simulation makes a move and encodes the result; one in three also lists and encodes the actions.
fn time_simulations(game: &KyarKwet) {
    let (mut actions, mut features, mut codes) = (Vec::new(), Vec::new(), Vec::new());
    let states = (0..2000).flat_map(|index| random_game(game, &mut seeded_rng(index, &[])));
    let samples: Vec<_> = states
        .filter_map(|state| {
            actions.clear();
            game.actions(&state, &mut actions);
            actions.get(actions.len() / 2).map(|&action| (state, action))
        })
        .collect();
    let mut pass = || {
        let started = Instant::now();
        for (index, (state, action)) in samples.iter().enumerate() {
            let next = game.apply(state, *action);
            features.clear();
            game.features(&next, &mut features);
            if index % 3 == 0 {
                actions.clear();
                codes.clear();
                game.search_actions(&next, &mut actions);
                game.action_codes(&next, &actions, &mut codes);
            }
            black_box((game.key(&next), game.ending(&next), &features, &codes));
        }
        started.elapsed()
    };
    let best = (0..20).map(|_| pass()).min().expect("there are passes");
    println!("{}: {} ns of rules a simulation", game.rules(), best.as_nanos() / samples.len() as u128);
}
