//! Evaluations a second of residual networks on one core: `cargo bench -p kwet-model`.

use std::time::Instant;

use kwet_game::{Batch, Evaluator, Game, Predictions, seeded_rng};
use kwet_model::{Shape, Weights};
use kwet_sittuyin::Sittuyin;

fn main() {
    let (game, rng) = (Sittuyin::named("sittuyin").expect("a preset"), &mut seeded_rng(1, &[]));
    let mut batch = Batch::default();
    kwet_conformance::random_game(&game, rng)
        .iter()
        .take(100)
        .for_each(|state| batch.push(&game, state, &[]));
    for (blocks, width) in [(6, 64), (10, 128)] {
        let shape = Shape::new(Sittuyin::layout(), blocks, width).expect("a valid size");
        let (mut weights, started) = (Weights::shaped::<Sittuyin>(shape, 0.2, rng), Instant::now());
        weights.evaluate(&batch, &mut Predictions::default());
        println!("{blocks}×{width}: {:.0} a second", batch.len() as f64 / started.elapsed().as_secs_f64());
    }
}
