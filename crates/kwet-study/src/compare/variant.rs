//! One of the sets of rules that are compared.

use kwet_core::{AnyGame, PlayerConfig};

pub(super) const MAX_VARIANTS: usize = 26;

/// What reports call the variant at `index`: `A` to `Z`.
pub fn variant_letter(index: usize) -> char {
    (b'A' + (index % MAX_VARIANTS) as u8).into()
}

/// A set of rules, and who plays it.
#[derive(Clone)]
pub struct Variant {
    /// The game under those rules.
    pub game: AnyGame,
    /// One for each training seed. Each arranges and plays both sides, and their spread is taken for the variance
    /// between seeds.
    pub players: Vec<PlayerConfig>,
}
