//! The tests that every game passes.
//!
//! A rules crate calls these from its own tests, with its reference data:
//!
//! - [`check_vectors`] and [`check_playouts`] compare it with independent implementations;
//! - [`check_contracts`] plays seeded random games under every preset and random mixes of the options, and checks the promises of
//!   [`kwet_game::Game`] in each state, and that the legend describes every index once;
//! - [`check_damaged_text`] feeds broken FENs, moves and rules to the parsers.
//!
//! Each panics at the first failure, naming the position.

mod contracts;
mod damage;
mod legend;
mod reference;
mod sampling;

pub use contracts::check_contracts;
pub use damage::{check_damaged_text, damaged};
pub use reference::{check_playouts, check_vectors};
pub use sampling::{presets, random_game, random_mixes};
