//! One of the sets of rules that are compared.

use kwet_core::{AnyGame, PlayerConfig};
use kwet_game::hash_bytes;
use kwet_model::Model;

use crate::StudyFolder;

pub(super) const MAX_VARIANTS: usize = 26;

/// The letter of the variant at `index`: `A` to `Z`.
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
    /// For each of them, its model after half of its training, if that is known.
    pub earlier: Vec<Option<Model>>,
    /// The best model that there is for these rules, though it may have learned others.
    pub best_known: Option<Model>,
}

impl Variant {
    /// With nobody to play it yet.
    pub fn new(game: &AnyGame) -> Variant {
        Variant { game: game.clone(), players: Vec::new(), earlier: Vec::new(), best_known: None }
    }
}

/// For each variant, the number that names its streams of chance. It follows from the rules, so that the order of the
/// variants changes nothing. In a study that kwet 0.1 began, it is the variant's place.
pub fn streams(variants: &[Variant], folder: &StudyFolder) -> Vec<u64> {
    let stream = |(place, variant): (usize, &Variant)| {
        let rules = variant.game.rules();
        let copies = variants[..place].iter().filter(|other| other.game.rules() == rules).count();
        if folder.has_size() {
            hash_bytes(format!("{} {copies}", rules.canonical()).as_bytes()) >> 32
        } else {
            place as u64
        }
    };
    variants.iter().enumerate().map(stream).collect()
}
