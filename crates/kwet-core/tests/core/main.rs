//! Search and review.

mod alphabeta;
mod layouts;
mod mcts;
mod review;
mod tables;

use std::time::Duration;

use kwet_core::{AnyGame, Model, Monitor, PlayerConfig, Progress, seeded_rng};
use kwet_game::Game;
use kwet_model::{Experience, Weights};

fn material_player<G: Game>(rules: &str, nodes: u64) -> PlayerConfig {
    let game = G::named(rules).unwrap();
    let weights = Weights::untrained::<G>(32, 0.2, &mut seeded_rng(1, &[]));
    let model = Model::new(game.rules(), &weights, Experience::default());
    PlayerConfig::of_model("material", model, nodes, &AnyGame::of(game)).unwrap()
}

/// A monitor without a clock. Its function says whether to stop.
struct Watch<F>(F);

impl<F: FnMut(Progress<'_>) -> bool> Monitor for Watch<F> {
    fn elapsed(&self) -> Option<Duration> {
        None
    }

    fn should_stop(&mut self, progress: Progress<'_>) -> bool {
        self.0(progress)
    }
}

fn watch(should_stop: impl FnMut(Progress<'_>) -> bool) -> impl Monitor {
    Watch(should_stop)
}
