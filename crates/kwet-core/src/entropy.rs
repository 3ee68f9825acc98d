//! How varied a model's games are, as the entropy of its policy.
//!
//! The entropy of a sequence is the expected sum of the entropies of its steps, so a line is drawn from the policy. The
//! mean over many lines estimates it.

use kwet_game::{Phase, SeededRng};
use rand::seq::IndexedRandom;

use crate::{AnyGame, AnyNetwork};

/// The entropy of some chances that add up to 1, in bits.
pub fn bits(chances: impl IntoIterator<Item = f32>) -> f64 {
    -chances.into_iter().map(f64::from).map(|chance| chance * chance.log2()).sum::<f64>()
}

/// The bits met along one line from the start: in its first `plies` of play, and in the set-up.
pub fn bits_of_line(game: &AnyGame, network: &dyn AnyNetwork, plies: usize, rng: &mut SeededRng) -> [f64; 2] {
    let (mut board, mut total, mut played) = (game.board(), [0.0; 2], 0);
    while (played < plies || (plies == 0 && board.phase() == Phase::Setup)) && board.ending().is_none() {
        let is_setup = board.phase() == Phase::Setup;
        let turn = board.build_turn(&mut |seen| {
            let actions = seen.search_actions();
            let (_, policy) = network.evaluate(seen, &actions);
            total[usize::from(is_setup)] += bits(policy.iter().copied());
            let choices = Vec::from_iter(actions.into_iter().zip(policy.into_iter().map(f64::from)));
            choices.choose_weighted(rng, |&(_, chance)| chance).ok().map(|&(action, _)| action)
        });
        let Some(turn) = turn else { break };
        board.push(&turn);
        played += usize::from(!is_setup);
    }
    total
}
