//! The tests that every game passes.
//!
//! A rules crate calls these from its own tests, with its reference data:
//!
//! - [`check_vectors`] and [`check_playouts`] compare it with independent implementations;
//! - [`check_contracts`] plays seeded random games under every preset, and checks the promises of
//!   [`kwet_game::Game`] in each state, and that the legend describes every index once;
//! - [`check_damaged_text`] feeds broken FENs, moves and rules to the parsers.
//!
//! Each panics at the first failure, naming the position.

mod contracts;
mod damage;
mod legend;
mod reference;

pub use contracts::check_contracts;
pub use damage::{check_damaged_text, damaged};
pub use reference::{check_playouts, check_vectors};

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
