//! Opening books.

use std::io::Read;

use kwet_game::{Game, Position};

use crate::error::{Problem, ReadError};
use crate::reader::Reader;
use crate::record::{Draft, Record};

/// A position to start games from.
#[derive(Clone)]
#[non_exhaustive]
pub struct Opening<G: Game> {
    /// From the tags `Opening` and `Variation`, or else `Event`; in EPD, from `id` or else `c0`.
    pub name: Option<String>,
    /// The start, the moves from there, and the line in the file.
    pub record: Record,
    /// Where those moves lead, with the history that the repetition rule needs. The game is not over there.
    pub position: Position<G>,
}

/// Streams any file that a [`Reader`] takes as openings under one game's rules.
pub struct Book<G: Game, R> {
    game: G,
    reader: Reader<R>,
    max_plies: usize,
}

impl<G: Game, R: Read> Book<G, R> {
    /// The openings of `input`, replayed under `game`'s rules whatever preset their tags name.
    pub fn new(game: &G, input: R) -> Self {
        Book {
            game: game.clone(),
            reader: Reader::new(input).with_rules(game.rules().clone()),
            max_plies: usize::MAX,
        }
    }

    /// Takes only the first `plies` of each game, so that whole games can serve as openings.
    #[must_use]
    pub fn with_max_plies(mut self, plies: usize) -> Self {
        self.max_plies = plies;
        self
    }

    fn opening(&mut self, mut draft: Draft) -> Result<Opening<G>, ReadError> {
        draft.moves.truncate(self.max_plies);
        let tag = |name| draft.tag(name).map(|tag| tag.text.trim().to_owned());
        let name = match (tag("Opening"), tag("Variation")) {
            (Some(opening), Some(variation)) => Some(format!("{opening}, {variation}")),
            (opening, variation) => opening.or(variation).or_else(|| tag("Event")),
        };
        let (record, actions) = self.reader.replay(draft)?;
        let mut position = Position::from_fen(&self.game, &record.start_fen)
            .map_err(|error| Problem::Fen(error).at(record.line))?;
        actions.into_iter().for_each(|action| position.apply(action));
        match position.ending() {
            Some(ending) => Err(Problem::Finished(ending.reason).at(record.line)),
            None => Ok(Opening { name, record, position }),
        }
    }
}

impl<G: Game, R: Read> Iterator for Book<G, R> {
    type Item = Result<Opening<G>, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.reader.next_draft()?.and_then(|draft| self.opening(draft)))
    }
}
