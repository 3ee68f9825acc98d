//! The baseline's nodes a second in each game, over whole games on one thread.

use std::time::Instant;

use kwet_game::{Game, Position, seeded_rng};
use kwet_search::minimax::{Budget, search};

fn measure<G: Game>(rules: &str) {
    let (game, rng) = (G::named(rules).expect("a preset"), &mut seeded_rng(1, &[]));
    let (began, mut nodes) = (Instant::now(), 0);
    for _ in 0..4 {
        let mut position = Position::new(&game);
        position.arrange_randomly(rng);
        while position.ending().is_none() {
            let budget = Budget { nodes: 10_000, is_permitted: &|_| true, should_stop: &mut |_| false };
            let best = search(&position, budget, rng).expect("the game is not over");
            best.turn.actions.iter().for_each(|&action| position.apply(action));
            nodes += best.nodes;
        }
    }
    println!("{rules}: {:.1} million nodes a second", nodes as f64 / began.elapsed().as_secs_f64() / 1e6);
}

fn main() {
    measure::<kwet_sittuyin::Sittuyin>("sittuyin");
    measure::<kwet_maya::Maya>("maya");
    measure::<kwet_kyarkwet::KyarKwet>("kyarkwet");
}
