//! Opening variety, as the entropy of a model's policy over the set-up and the first plies.
//!
//! The entropy of a sequence is the expected sum of the entropies of its steps, so lines are drawn from the
//! policy and those sums are averaged.

use kwet_core::{AnyGame, AnyNetwork};
use kwet_game::{Phase, SeededRng};
use kwet_stats::Mean;
use rand::seq::IndexedRandom;

use super::budget::{COUNT, Measure};
use super::variant::Variant;

pub(super) const PLIES: usize = 20;
const LINES: usize = 400;

/// That of the first plies and, if the game has one, that of the set-up. Only models have a policy.
/// `rng` gets the places of a variant and of one of its players.
pub(super) fn measures(variants: &[Variant], rng: impl Fn(u64, u64) -> SeededRng) -> Vec<Measure> {
    let mut means = [(); 2].map(|()| vec![Vec::new(); variants.len()]);
    for (place, variant) in variants.iter().enumerate() {
        for (player, number) in variant.players.iter().zip(0..) {
            let Some(network) = player.network() else { continue };
            let rng = &mut rng(place as u64, number);
            let lines = Vec::from_iter((0..LINES).map(|_| bits(&variant.game, network, rng)));
            for (phase, means) in means.iter_mut().enumerate() {
                means[place].extend(Mean::of(lines.iter().map(|bits| (bits[phase], 1))));
            }
        }
    }
    let [play, setup] = means;
    let has_setup = variants.iter().any(|variant| variant.game.has_setup());
    let play = Measure::new("opening_bits", &format!("Bits in the first {PLIES} plies"), 1, COUNT, play);
    let setup = has_setup.then(|| Measure::new("setup_bits", "Bits in the two set-ups", 1, COUNT, setup));
    [play].into_iter().chain(setup).collect()
}

/// The entropy met along one line: in play, and in the set-up.
fn bits(game: &AnyGame, network: &dyn AnyNetwork, rng: &mut SeededRng) -> [f64; 2] {
    let (mut board, mut bits, mut plies) = (game.board(), [0.0; 2], 0);
    while plies < PLIES && board.ending().is_none() {
        let is_setup = board.phase() == Phase::Setup;
        let turn = board.build_turn(&mut |seen| {
            let actions = seen.search_actions();
            let (_, policy) = network.evaluate(seen, &actions);
            let choices = Vec::from_iter(actions.into_iter().zip(policy.into_iter().map(f64::from)));
            bits[usize::from(is_setup)] -=
                choices.iter().map(|(_, chance)| chance * chance.log2()).sum::<f64>();
            choices.choose_weighted(rng, |&(_, chance)| chance).ok().map(|&(action, _)| action)
        });
        let Some(turn) = turn else { break };
        board.push(&turn);
        plies += usize::from(!is_setup);
    }
    bits
}
