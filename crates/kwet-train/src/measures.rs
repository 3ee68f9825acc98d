//! What is measured on a generation's network, besides its matches.

use std::sync::atomic::{AtomicBool, Ordering};

use kwet_core::AnyGame;
use kwet_core::entropy::{bits, bits_of_line};
use kwet_game::{Evaluator, Game, Phase, Predictions, seeded_rng, softmax};
use kwet_model::{Model, Network};
use kwet_net::Losses;
use kwet_stats::{Level, student};

use crate::Generation;
use crate::learner::{Learner, Stream};

/// The held-out games are dealt into this many groups, whose spread gives the interval.
const GROUPS: usize = 16;

/// Fills in the losses, unless they had to be abandoned at a stop.
pub(crate) fn losses<G: Game>(
    learner: &Learner<G>,
    report: &mut Generation,
    stop: &AtomicBool,
) -> Option<()> {
    let (window, config) = (&learner.window, &learner.config);
    let rng = &mut seeded_rng(config.seed, &[Stream::HeldOut as u64, learner.experience.rounds]);
    let count = (8 * config.replay.batch).clamp(256, 8192);
    let trained = window.sample(count, rng);
    let has_trained = trained.is_some();
    let samples = window.sample_held_out(GROUPS, count / GROUPS, rng).into_iter().chain(trained);
    let mut groups = learner.losses(samples.collect(), stop)?;
    report.loss = groups.pop_if(|_| has_trained);
    let summed_up = |figure: fn(&[f64]) -> Option<f64>| {
        let of = |term: fn(&Losses) -> Option<f32>| {
            figure(&Vec::from_iter(groups.iter().filter_map(term).map(f64::from))).map(|figure| figure as f32)
        };
        let mut losses = Losses::default();
        (losses.value, losses.policy, losses.setup) =
            (of(|group| Some(group.value))?, of(|group| group.policy), of(|group| group.setup));
        Some(losses)
    };
    report.held_out_loss = summed_up(mean);
    report.held_out_margin =
        summed_up(|values| student(values, Level::NINETY_FIVE).map(|mean| mean.high - mean.value));
    report.held_out_games = Some(window.held_out_games() as u64);
    Some(())
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// Fills in the entropies. A residual network is evaluated on the CPU here, so it gets far fewer positions.
pub(crate) fn entropies<G: Game>(
    learner: &Learner<G>,
    model: &Model,
    report: &mut Generation,
    stop: &AtomicBool,
) {
    let (positions, lines) = if model.shape().is_residual() { (32, 2) } else { (2048, 64) };
    let (rng, is_stopped) =
        (&mut seeded_rng(learner.config.seed, &[Stream::Figures as u64]), || stop.load(Ordering::Relaxed));
    let (batch, mut answers) =
        (learner.window.sample(positions, rng).unwrap_or_default().batch, Predictions::default());
    Network::new(model).evaluate_until(&batch, &mut answers, &is_stopped);
    let is_move =
        |&index: &usize| batch.entry(index).phase == Phase::Play && !batch.entry(index).codes.is_empty();
    let choices = (0..answers.values.len()).filter(is_move).map(|index| {
        let logits = &mut answers.logits[batch.action_range(index)];
        softmax(logits);
        bits(logits.iter().copied())
    });
    report.policy_entropy = mean(&Vec::from_iter(choices));

    let game = AnyGame::of(learner.game.clone());
    if let Some(network) = game.network(model).ok().filter(|_| game.has_setup()) {
        let setups =
            (0..lines).take_while(|_| !is_stopped()).map(|_| bits_of_line(&game, &*network, 0, rng)[1]);
        report.setup_entropy = mean(&Vec::from_iter(setups));
    }
}
