//! Round robins, and the ratings that they give.

use std::sync::atomic::{AtomicBool, Ordering};

use kwet_core::PlayerConfig;
use kwet_game::hash_words;
use kwet_stats::{Anchor, Pairing, Pairs, Rating, ratings};

use crate::error::MAX_PLAYERS;
use crate::{MatchError, MatchResult, MatchSettings, PlayedGame, play_match};

/// The matches of a tournament, as far as they were played.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TournamentResult {
    /// The number of players.
    pub players: usize,
    /// The places of two players, and their match as the first of them saw it.
    pub matches: Vec<([usize; 2], MatchResult)>,
}

/// Whether a tournament can have so many players.
///
/// # Errors
/// Unless they are 2 to 200.
pub fn check_field(players: usize) -> Result<(), MatchError> {
    match players {
        ..2 => Err(MatchError::TooFewPlayers),
        2..=MAX_PLAYERS => Ok(()),
        _ => Err(MatchError::TooManyPlayers(players)),
    }
}

/// Plays one match for each two players, each with a seed of its own and the next stretch of the book.
///
/// Neighbours in the list meet first, so that a tournament that is stopped early can still be rated.
/// `on_game` also gets the places of the match's two players.
///
/// # Errors
/// If there are too few or too many players, or a match cannot be played.
pub fn play_tournament(
    field: &[PlayerConfig],
    settings: &MatchSettings,
    stop: &AtomicBool,
    mut on_game: impl FnMut([usize; 2], &PlayedGame) + Send,
) -> Result<TournamentResult, MatchError> {
    let players = field.len();
    check_field(players)?;
    let schedule = (1..players).flat_map(|gap| (0..players - gap).map(move |first| [first, first + gap]));
    let (mut matches, mut own) = (Vec::new(), settings.clone());
    for places in schedule.take_while(|_| !stop.load(Ordering::Relaxed)) {
        // The ratings' intervals take the matches to be independent, so they must not share their starts.
        own.seed = hash_words(&[settings.seed, places[0] as u64, places[1] as u64]);
        let result =
            play_match(places.map(|place| &field[place]), &own, stop, |played| on_game(places, played))?;
        own.first_opening += (result.games() / 2) as usize;
        matches.push((places, result));
    }
    Ok(TournamentResult { players, matches })
}

impl TournamentResult {
    /// Each player's rating. Matches spoiled by forfeits are left out, and a player gets `None` if the rest
    /// do not link them to the anchor, or under [`Anchor::Mean`] to the largest group.
    ///
    /// Intervals allow for the remaining forfeits as [`MatchResult::estimate`] does.
    pub fn ratings(&self, anchor: Anchor) -> Vec<Option<Rating>> {
        let group = self.group(anchor);
        let place = |player: usize| group.binary_search(&player).ok();
        let rate = |pairs: fn(&MatchResult) -> Pairs| {
            let pairing = |([first, second], result): &([usize; 2], MatchResult)| {
                Some(Pairing { first: place(*first)?, second: place(*second)?, pairs: pairs(result) })
            };
            let anchor = match anchor {
                Anchor::Player(player) => Anchor::Player(place(player)?),
                Anchor::Mean => Anchor::Mean,
            };
            ratings(group.len(), &Vec::from_iter(self.sound_matches().filter_map(pairing)), anchor).ok()
        };
        let both = rate(|result| result.pairs).zip(rate(MatchResult::pairs_with_forfeits));
        let rating = |player| {
            let ((clean, strict), place) = (both.as_ref()?, place(player)?);
            Some(clean[place].holding(&strict[place]))
        };
        (0..self.players).map(rating).collect()
    }

    fn sound_matches(&self) -> impl Iterator<Item = &([usize; 2], MatchResult)> {
        self.matches.iter().filter(|(_, result)| !result.is_spoiled() && !result.pairs.is_empty())
    }

    /// The players who can be rated together, in order.
    fn group(&self, anchor: Anchor) -> Vec<usize> {
        let mut labels = Vec::from_iter(0..self.players);
        for ([first, second], _) in self.sound_matches() {
            let (kept, merged) = (labels[*first], labels[*second]);
            labels.iter_mut().filter(|label| **label == merged).for_each(|label| *label = kept);
        }
        let group = |player: usize| {
            Vec::from_iter((0..self.players).filter(|&other| labels.get(player) == Some(&labels[other])))
        };
        match anchor {
            Anchor::Player(player) => group(player),
            Anchor::Mean => (0..self.players).rev().map(group).max_by_key(Vec::len).unwrap_or_default(),
        }
    }
}
