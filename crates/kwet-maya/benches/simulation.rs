//! What the rules cost a search: `cargo bench -p kwet-maya --bench simulation`.

use std::hint::black_box;
use std::time::Instant;

use kwet_game::{Action, Game, Position, seeded_rng};
use kwet_maya::{Maya, State};

/// Too many states for the branch predictor to learn.
const GAMES: u64 = 200;
const PLIES: usize = 120;
/// Short enough to fall between interruptions on a busy machine.
const CHUNK: usize = 200;

struct Sample {
    state: State,
    actions: Vec<Action>,
    chosen: Action,
}

/// Nanoseconds a sample, taking the quickest of five passes over each chunk.
fn time(samples: &[Sample], mut work: impl FnMut(&Sample)) -> f64 {
    let mut quickest = vec![f64::INFINITY; samples.len().div_ceil(CHUNK)];
    for _ in 0..5 {
        for (chunk, quickest) in samples.chunks(CHUNK).zip(&mut quickest) {
            let started = Instant::now();
            chunk.iter().for_each(&mut work);
            *quickest = quickest.min(started.elapsed().as_secs_f64());
        }
    }
    quickest.iter().sum::<f64>() * 1e9 / samples.len() as f64
}

fn samples(game: &Maya) -> Vec<Sample> {
    let mut samples = Vec::new();
    for seed in 0..GAMES {
        let (mut position, mut rng) = (Position::new(game), seeded_rng(seed, &[]));
        while let Some(chosen) = position.random_action(&mut rng).filter(|_| position.plies() < PLIES) {
            let mut actions = Vec::new();
            game.actions(position.state(), &mut actions);
            samples.push(Sample { state: *position.state(), actions, chosen });
            position.apply(chosen);
        }
    }
    samples
}

fn main() {
    for game in kwet_conformance::presets::<Maya>() {
        let samples = samples(&game);
        let (mut features, mut actions, mut codes) = (Vec::new(), Vec::new(), Vec::new());
        let leaf = time(&samples, |sample| {
            let next = game.apply(&sample.state, sample.chosen);
            black_box((game.key(&next), game.ending(&next)));
        });
        let encoding = time(&samples, |sample| {
            features.clear();
            game.features(&sample.state, black_box(&mut features));
        });
        let listing = time(&samples, |sample| {
            actions.clear();
            game.search_actions(&sample.state, black_box(&mut actions));
        });
        let coding = time(&samples, |sample| {
            codes.clear();
            game.action_codes(&sample.state, &sample.actions, black_box(&mut codes));
        });
        features.clear();
        samples.iter().for_each(|sample| game.features(&sample.state, &mut features));
        let mean = |total: usize| total as f64 / samples.len() as f64;
        println!(
            "{}: apply, key and ending {leaf:.0} ns; {:.1} features {encoding:.0} ns; {:.1} actions {listing:.0} ns; \
             their codes {coding:.0} ns; a simulation that expands one time in three {:.0} ns",
            game.rules(),
            mean(features.len()),
            mean(samples.iter().map(|sample| sample.actions.len()).sum()),
            leaf + encoding + (listing + coding) / 3.0,
        );
    }
}
