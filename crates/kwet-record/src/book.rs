//! Opening books.

use std::io::Read;

use kwet_core::{AnyGame, Opening, Registry};

use crate::draft::Draft;
use crate::error::{Problem, ReadError};
use crate::reader::Reader;

const MAX_NAME_LETTERS: usize = 200;

/// Streams any file that a [`Reader`] takes as openings under one game's rules. No game is over there.
///
/// A name comes from the tags `Opening` and `Variation`, or else `Event` and `Round`; in EPD, from `id` or else `c0`. Failing
/// those, it is the line in the file.
pub struct Book<R> {
    reader: Reader<R>,
    max_plies: usize,
}

impl<R: Read> Book<R> {
    /// The openings of `input`, replayed under `game`'s rules whatever preset their tags name.
    pub fn new(input: R, game: &AnyGame, registry: &Registry) -> Self {
        Book { reader: Reader::new(input, registry).as_book(game), max_plies: usize::MAX }
    }

    /// Takes only the first `plies` of each game, so that whole games can serve as openings.
    #[must_use]
    pub fn with_max_plies(mut self, plies: usize) -> Self {
        self.max_plies = plies;
        self
    }

    fn opening(&mut self, draft: Draft) -> Result<Opening, ReadError> {
        let record = self.reader.replay(draft, self.max_plies)?;
        let tag = |name| record.tag(name).map(str::trim).filter(|value| !matches!(*value, "" | "?" | "-"));
        let name = match [tag("Opening"), tag("Variation"), tag("Event"), tag("Round")] {
            [Some(opening), Some(variation), ..] => Some(format!("{opening}, {variation}")),
            [None, None, Some(event), Some(round)] => Some(format!("{event}, round {round}")),
            [opening, variation, event, _] => opening.or(variation).or(event).map(str::to_owned),
        };
        if name.as_ref().is_some_and(|name| name.chars().nth(MAX_NAME_LETTERS).is_some()) {
            return Err(Problem::Limit("200 letters for an opening's name").at(record.line));
        }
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
