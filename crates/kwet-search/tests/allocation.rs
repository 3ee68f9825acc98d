//! Counts allocations, which takes a test binary of its own.

use kwet_game::{Batch, Evaluator, Game, Position, Predictions, Value, seeded_rng};
use kwet_search::{Gumbel, Search, Settings};
use kwet_sittuyin::Sittuyin;

struct Ignorant;

impl Evaluator for Ignorant {
    fn evaluate(&mut self, batch: &Batch, out: &mut Predictions) {
        out.values.resize(batch.len(), Value::DRAW);
        out.logits.resize(batch.action_count(), 0.0);
    }
}

#[test]
fn a_warm_search_does_not_allocate() {
    let game = Sittuyin::named("sittuyin").unwrap();
    let mut position = Position::new(&game);
    position.arrange_randomly(&mut seeded_rng(1, &[]));
    let mut search = Search::new(&game, Settings::default());
    let mut allocations = || {
        let counted = allocation_counter::measure(|| {
            search.clear();
            search.set_root(&position);
            search.plan_gumbel(Gumbel::new(64, 16), &mut seeded_rng(2, &[]));
            search.run(&mut Ignorant);
            search.plan(5000);
            search.run(&mut Ignorant);
        });
        counted.count_total
    };
    assert!((1..100).contains(&allocations()));
    assert_eq!(allocations(), 0);
}
