//! How a match is played.

use std::time::Duration;

use kwet_core::{Opening, PlayerConfig};
use kwet_stats::Sprt;

use crate::error::MAX_OPENING_PLIES;
use crate::{MatchError, PlayoutSettings};

/// How a match is played.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchSettings {
    /// The most games to play. An odd number is rounded up to finish the pair.
    pub games: u32,
    /// With node limits, this decides every game.
    pub seed: u64,
    /// Random turns that begin each pair if there is no book, after any set-up. At most 100. `None` stands for
    /// 8, or for none in a game with a set-up.
    pub opening_plies: Option<u32>,
    /// Starts for the pairs, taken in order, and again from the first when they run out.
    pub book: Vec<Opening>,
    /// The place in the book of the first pair's start.
    pub first_opening: usize,
    /// A test that ends the match as soon as it has a verdict.
    pub sprt: Option<Sprt>,
    /// A game still going after this many turns is a draw by `ply cap`.
    pub max_plies: u32,
    /// Whether a game ends once both players agree on its result, or the tables of either know it.
    pub adjudicates: bool,
    /// How far a player may overstep their time without a forfeit.
    pub margin: Duration,
}

impl MatchSettings {
    /// A match of fixed length, with a cap of 10,000 plies and a margin of 100 ms.
    pub fn new(games: u32, seed: u64) -> MatchSettings {
        MatchSettings {
            games,
            seed,
            opening_plies: None,
            book: Vec::new(),
            first_opening: 0,
            sprt: None,
            max_plies: PlayoutSettings::default().max_plies,
            adjudicates: false,
            margin: Duration::from_millis(100),
        }
    }

    /// The place in the book of a pair's start.
    pub(crate) fn opening(&self, pair: u64) -> Option<usize> {
        let length = self.book.len();
        (length > 0).then(|| (self.first_opening % length + pair as usize % length) % length)
    }

    pub(crate) fn check(&self, [first, second]: [&PlayerConfig; 2]) -> Result<(), MatchError> {
        if self.games == 0 {
            return Err(MatchError::NoGames);
        }
        if let Some(plies) = self.opening_plies.filter(|&plies| plies > MAX_OPENING_PLIES) {
            return Err(MatchError::LongOpening(plies));
        }
        let (rules, other) = (first.game().rules(), second.game().rules());
        if other != rules {
            let (player, entered, played) = (second.name().into(), other.to_string(), rules.to_string());
            return Err(MatchError::OtherRules { player, entered, played });
        }
        self.book
            .iter()
            .find_map(|opening| opening.fault(rules))
            .map_or(Ok(()), |fault| Err(MatchError::BadOpening(fault)))
    }
}
