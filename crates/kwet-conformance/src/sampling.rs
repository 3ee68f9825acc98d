//! The rules and the games that the checks are made on.

use kwet_game::{Game, OptionSpec, OptionValues, Position, SeededRng, seeded_rng};
use rand::RngExt;
use rand::seq::IndexedRandom;

/// The game under each of its presets.
pub fn presets<G: Game>() -> impl Iterator<Item = G> {
    G::RULEBOOK.presets.iter().map(|preset| G::named(preset.name).expect("a preset is valid"))
}

/// The game under `count` seeded mixes of all its options, less those that it refuses. A number is at most doubled or
/// halved, so that games keep their length.
pub fn random_mixes<G: Game>(count: usize) -> impl Iterator<Item = G> {
    let mix = |seed| {
        let rng = &mut seeded_rng(seed, &[]);
        let assignment = |option: &OptionSpec| {
            let value = match option.values {
                OptionValues::Choice(words) => words.choose(rng)?.to_string(),
                OptionValues::Number { default, min, max } => {
                    rng.random_range(min.max(default / 2)..=max.min(default.saturating_mul(2))).to_string()
                }
                OptionValues::Coded { default, write, .. } => {
                    write(default ^ rng.random::<u16>() & rng.random::<u16>())
                }
            };
            Some(format!("{}={value}", option.name))
        };
        let assignments = Vec::from_iter(G::RULEBOOK.options.iter().filter_map(assignment));
        G::named(&format!("{}:{}", G::RULEBOOK.game, assignments.join(","))).ok()
    };
    (0..100 * count as u64).filter_map(mix).take(count)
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
