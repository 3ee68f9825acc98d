//! The rules and the games that the checks are made on.

use kwet_game::{Game, Position, SeededRng};
use rand::seq::IndexedRandom;

/// The game under each of its presets.
pub fn presets<G: Game>() -> impl Iterator<Item = G> {
    G::RULEBOOK.presets.iter().map(|preset| G::named(preset.name).expect("a preset is valid"))
}

/// Every state of one random game, those in mid-turn and the last included.
pub fn random_game<G: Game>(game: &G, rng: &mut SeededRng) -> Vec<G::State> {
    let mut position = Position::new(game);
    let mut states = vec![*position.state()];
    while position.ending().is_none() {
        let mut actions = Vec::new();
        game.actions(position.state(), &mut actions);
        let action =
            actions.choose(rng).unwrap_or_else(|| panic!("no action, yet no ending: {:?}", position.state()));
        position.apply(*action);
        states.push(*position.state());
    }
    states
}
