//! Opening variety, as the entropy of a model's policy over the set-up and the first plies.
//!
//! The entropy of a sequence is the expected sum of the entropies of its steps, so lines are drawn from the
//! policy and those sums are averaged.

use kwet_game::{Batch, Evaluator, Game, Phase, Position, Predictions, SeededRng, seeded_rng, softmax};
use kwet_model::Network;
use kwet_stats::Mean;
use rand::seq::IndexedRandom;

use super::budget::{COUNT, Measure};
use super::{ENTROPY, Variant};

pub(super) const PLIES: usize = 20;
const LINES: usize = 400;

/// That of the first plies and, if the game has one, that of the set-up. Only models have a policy.
pub(super) fn measures<G: Game>(variants: &[Variant<G>], seed: u64) -> Vec<Measure> {
    let mut means = [(); 2].map(|()| vec![Vec::new(); variants.len()]);
    for (place, variant) in variants.iter().enumerate() {
        for (contender, number) in variant.contenders.iter().zip(0..) {
            let Some((mut network, _)) = contender.player.model() else { continue };
            let rng = &mut seeded_rng(seed, &[ENTROPY, place as u64, number]);
            let lines = Vec::from_iter((0..LINES).map(|_| bits(&variant.game, &mut network, rng)));
            for (phase, means) in means.iter_mut().enumerate() {
                means[place].extend(Mean::of(lines.iter().map(|bits| (bits[phase], 1))));
            }
        }
    }
    let [play, setup] = means;
    let has_setup = variants.iter().any(|Variant { game, .. }| game.phase(&game.start()) == Phase::Setup);
    let play = Measure::new("opening_bits", &format!("Bits in the first {PLIES} plies"), 1, COUNT, play);
    let setup = has_setup.then(|| Measure::new("setup_bits", "Bits in the two set-ups", 1, COUNT, setup));
    [play].into_iter().chain(setup).collect()
}

/// The entropy met along one line: in play, and in the set-up.
fn bits<G: Game>(game: &G, network: &mut Network, rng: &mut SeededRng) -> [f64; 2] {
    let (mut position, mut bits, mut plies) = (Position::new(game), [0.0; 2], 0);
    let (mut actions, mut batch, mut predictions) = (Vec::new(), Batch::default(), Predictions::default());
    while plies < PLIES && position.ending().is_none() {
        let seen = *position.seen_by_mover().state();
        actions.clear();
        batch.clear();
        game.search_actions(&seen, &mut actions);
        batch.push(game, &seen, &actions);
        network.evaluate(&batch, &mut predictions);
        softmax(&mut predictions.logits);
        let choices =
            Vec::from_iter(actions.iter().zip(predictions.logits.iter().map(|&chance| f64::from(chance))));
        let is_setup = game.phase(&seen) == Phase::Setup;
        bits[usize::from(is_setup)] -= choices.iter().map(|(_, chance)| chance * chance.log2()).sum::<f64>();
        let Ok(&(&action, _)) = choices.choose_weighted(rng, |&(_, chance)| chance) else { break };
        position.apply(action);
        plies += usize::from(!is_setup && !game.mid_turn(position.state()));
    }
    bits
}
