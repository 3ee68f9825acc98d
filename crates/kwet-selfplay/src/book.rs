//! Positions of the user's that self-play starts from.

use kwet_game::{Game, Position, SeededRng, hash_bytes};
use kwet_store::{Format, Kind};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

/// For each opening its FEN, and for each whole game those of its positions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Book(pub Vec<Vec<String>>);

impl Format for Book {
    const KIND: Kind = Kind::Book;
    const VERSION: u32 = 1;
}

impl Book {
    /// Tells books apart.
    pub fn checksum(&self) -> String {
        format!("{:016x}", hash_bytes(&kwet_store::encode(self)))
    }

    /// Each opening or game is equally likely, and then each position of a game.
    pub(crate) fn draw<G: Game>(&self, game: &G, rng: &mut SeededRng) -> Option<Position<G>> {
        Position::from_fen(game, self.0.choose(rng)?.choose(rng)?).ok()
    }
}
