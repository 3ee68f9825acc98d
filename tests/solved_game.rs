//! The whole loop on a game small enough to solve, in which turns do not alternate.

use std::sync::atomic::AtomicBool;

use kwet_game::{Batch, Evaluator, Game, Player, Predictions};
use kwet_model::{Model, Network};
use kwet_train::{Job, Overrides, TrainError, train};

use crate::piles::{AGAIN, Piles, START, State};
use crate::support::Sandbox;

/// The first player's result with perfect play.
fn solved(game: &Piles<false>, state: &State) -> f32 {
    if let Some(ending) = game.ending(state) {
        return ending.winner.map_or(0.0, Player::sign);
    }
    let (mut actions, sign) = (Vec::new(), state.mover.sign());
    game.actions(state, &mut actions);
    sign * actions.iter().map(|&action| sign * solved(game, &game.apply(state, action))).fold(-1.0, f32::max)
}

fn job(sandbox: &Sandbox, changes: &str) -> Job {
    let mut overrides = Overrides::default();
    let recipe = "generations=8 network.width=64 evaluation.games=0 selfplay.random_opening=6 selfplay.simulations=16 \
                  replay.window=10000 replay.batch=64 replay.reuse=4 optimiser.learning_rate=0.01";
    recipe
        .split(' ')
        .chain(changes.split_whitespace())
        .for_each(|assignment| overrides.set(assignment).unwrap());
    Job::new(sandbox.path("run"), overrides)
}

#[test]
fn the_loop_learns_perfect_play_and_true_values() {
    assert_learned("");
}

#[test]
fn so_does_a_residual_network_whose_games_are_evaluated_in_batches() {
    assert_learned(
        "network.blocks=1 network.width=32 generations=5 generation.rounds=4 selfplay.games_per_round=128 \
         selfplay.games_in_flight=128 replay.window_share=0.5 replay.batch=32 replay.reuse=3",
    );
}

fn assert_learned(changes: &str) {
    let (game, sandbox) = (Piles::<false>::named("piles").unwrap(), Sandbox::new());
    let summary = train(&game, &job(&sandbox, changes), &AtomicBool::new(false), |_| {}).unwrap();
    let mut network = Network::new(&Model::load(&summary.model).unwrap());

    let (mut truths, mut must_go_again) = (Vec::new(), 0);
    let all_piles = (0..=START[0]).flat_map(|first| (0..=START[1]).map(move |second| [first, second]));
    for piles in all_piles.skip(1) {
        let state = State { piles, ..game.start() };
        let (mut actions, mut batch, mut predictions) =
            (Vec::new(), Batch::default(), Predictions::default());
        game.actions(&state, &mut actions);
        batch.push(&game, &state, &actions);
        network.evaluate(&batch, &mut predictions);

        let (truth, lead) = (solved(&game, &state), predictions.values[0].lead);
        assert!((lead - truth).abs() < 0.15, "{piles:?} is worth {truth}, not {lead}");
        let best: Vec<_> =
            actions.iter().filter(|&&action| solved(&game, &game.apply(&state, action)) == truth).collect();
        let chosen = actions.iter().zip(&predictions.logits).max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0;
        assert!(best.contains(&chosen), "{chosen:?} throws {piles:?} away");
        must_go_again += usize::from(best == [&AGAIN]);
        truths.push(truth);
    }
    assert!(must_go_again > 0 && [-1.0, 0.0, 1.0].iter().all(|result| truths.contains(result)));
}

#[test]
fn a_loss_that_is_not_finite_stops_the_run_names_the_step_and_keeps_the_last_model() {
    let (game, sandbox) = (Piles::<true>::named("piles").unwrap(), Sandbox::new());
    let error = train(&game, &job(&sandbox, ""), &AtomicBool::new(false), |_| {}).unwrap_err();
    assert!(matches!(error, TrainError::Diverged(_)));
    assert!(error.to_string().contains("not finite at training step 1"), "{error}");
    assert_eq!(Model::load(&sandbox.path("run/latest.kwet")).unwrap().experience().rounds, 0);
}
