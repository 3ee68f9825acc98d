//! A line of rules, then a line that names a player.
#![no_main]

use kwet_core::{PlayerConfig, PlayerSpec, Registry};
use kwet_game::seeded_rng;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (registry, (rules, player)) = (Registry::standard(), text.split_once('\n').unwrap_or((text, "")));
    let spec = player.parse::<PlayerSpec>();
    if let Ok(spec) = &spec {
        assert!(spec.to_string().parse::<PlayerSpec>().is_ok(), "{spec}");
    }
    let Ok(game) = registry.game(rules) else { return };
    for written in [game.rules().to_string(), game.rules().resolved()] {
        assert_eq!(registry.rules(&written).unwrap(), *game.rules());
    }
    let (mut board, rng) = (game.board(), &mut seeded_rng(0, &[]));
    while let Some(turn) = board.random_turn(rng).filter(|_| board.turns().len() < 24) {
        board.push(&turn);
    }
    // Tables would take minutes to build.
    drop(spec.and_then(|spec| PlayerConfig::new(&spec.with_tables(None), &game)));
});
