//! What the tests share.

use kwet_game::{Examples, Game, Value, seeded_rng, softmax};
use kwet_model::{Experience, Model, Part, Shape, Weights};
use kwet_sittuyin::Sittuyin;
use rand::RngExt;

/// Drops and moves of a random game, with random targets, and a network with no zero in it.
pub(crate) fn fixture(blocks: usize) -> (Model, Examples) {
    let (game, rng) = (Sittuyin::named("sittuyin").unwrap(), &mut seeded_rng(5, &[]));
    let (positions, width) = if blocks == 0 { (70, 64) } else { (29, 32) };
    let mut examples = Examples::default();
    for (index, state) in
        kwet_conformance::random_game(&game, rng).iter().step_by(3).take(positions).enumerate()
    {
        let mut actions = Vec::new();
        if index % 7 != 3 {
            game.search_actions(state, &mut actions);
        }
        let mut policy: Vec<f32> = actions.iter().map(|_| rng.random_range(0.0..4.0)).collect();
        softmax(&mut policy);
        examples.batch.push(&game, state, &actions);
        examples.policy.extend(policy);
        examples.values.push(Value { lead: rng.random_range(-0.6..0.6), draw: 0.3 });
    }
    let mut weights =
        Weights::shaped::<Sittuyin>(Shape::new(Sittuyin::layout(), blocks, width).unwrap(), 0.2, rng);
    for &part in Part::ALL {
        let size = if part == Part::Filters { 0.05 } else { 0.15 };
        weights[part].iter_mut().for_each(|weight| *weight += rng.random_range(-size..size));
    }
    (Model::new(game.rules(), &weights, Experience::default()), examples)
}

pub(crate) fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, what: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len(), "{what:?}");
    assert!(expected.iter().any(|number| number.abs() > 20.0 * tolerance), "{what:?} is all but zero");
    let error = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    assert!(error < tolerance, "{what:?} is out by {error}");
}
