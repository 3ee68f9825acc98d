//! Opening books.

use std::io::Read;

use kwet_core::{AnyGame, Opening, Registry};

use crate::error::{Problem, ReadError};
use crate::reader::Reader;
use crate::record::Draft;

/// Streams any file that a [`Reader`] takes as openings under one game's rules. No game is over there.
///
/// A name comes from the tags `Opening` and `Variation`, or else `Event`; in EPD, from `id` or else `c0`. Failing
/// those, it is the line in the file.
pub struct Book<R> {
    reader: Reader<R>,
    max_plies: usize,
}

impl<R: Read> Book<R> {
    /// The openings of `input`, replayed under `game`'s rules whatever preset their tags name.
    pub fn new(input: R, game: &AnyGame, registry: &Registry) -> Self {
        Book { reader: Reader::new(input, registry).with_rules(game), max_plies: usize::MAX }
    }

    /// Takes only the first `plies` of each game, so that whole games can serve as openings.
    #[must_use]
    pub fn with_max_plies(mut self, plies: usize) -> Self {
        self.max_plies = plies;
        self
    }

    fn opening(&mut self, mut draft: Draft) -> Result<Opening, ReadError> {
        draft.moves.truncate(self.max_plies);
        let tag = |name| draft.tag(name).map(|tag| tag.text.trim().to_owned());
        let name = match (tag("Opening"), tag("Variation")) {
            (Some(opening), Some(variation)) => Some(format!("{opening}, {variation}")),
            (opening, variation) => opening.or(variation).or_else(|| tag("Event")),
        };
        let record = self.reader.replay(draft)?;
        match record.board.ending() {
            Some(ending) => Err(Problem::Finished(ending.reason).at(record.line)),
            None => Ok(Opening {
                name: name.unwrap_or_else(|| format!("line {}", record.line)),
                board: record.board,
            }),
        }
    }
}

impl<R: Read> Iterator for Book<R> {
    type Item = Result<Opening, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.reader.next_draft()?.and_then(|draft| self.opening(draft)))
    }
}
