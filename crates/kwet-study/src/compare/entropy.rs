//! Opening variety, as the entropy of a model's policy over the set-up and the first plies.

use kwet_core::entropy::bits_of_line;
use kwet_game::SeededRng;
use kwet_stats::Mean;

use super::budget::{COUNT, Measure};
use super::variant::Variant;

pub(super) const PLIES: usize = 20;
const LINES: usize = 400;

/// That of the first plies and, if the game has one, that of the set-up. Only models have a policy.
/// `rng` gets the places of a variant and of one of its players.
pub(super) fn measures(variants: &[Variant], rng: impl Fn(usize, u64) -> SeededRng) -> Vec<Measure> {
    let mut means = [(); 2].map(|()| vec![Vec::new(); variants.len()]);
    for (place, variant) in variants.iter().enumerate() {
        for (player, number) in variant.players.iter().zip(0..) {
            let Some(network) = player.network() else { continue };
            let rng = &mut rng(place, number);
            let lines = Vec::from_iter((0..LINES).map(|_| bits_of_line(&variant.game, network, PLIES, rng)));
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
