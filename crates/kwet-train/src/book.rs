//! A run's own copy of its book, so that it resumes whatever becomes of the user's file.

use kwet_selfplay::Book;
use kwet_store::{FileError, write_atomically};

use crate::TrainError;
use crate::config::BookUse;
use crate::folder::Folder;

/// The book that `usage` names, from the first of `runs` that has it. `None` if no game is to start from a book.
pub(crate) fn find<'a>(
    usage: &BookUse,
    runs: impl IntoIterator<Item = &'a Folder>,
) -> Result<Option<Book>, TrainError> {
    if usage.checksum.is_empty() || usage.share == 0.0 {
        return Ok(None);
    }
    let mut books = runs.into_iter().filter_map(|run| kwet_store::load::<Book>(&run.book()).ok());
    let missing = "the recipe starts games from a book, and the run's copy of that is missing or damaged. Give it again with \
        --book, or do without by --set book.checksum=";
    books
        .find(|book| book.checksum() == usage.checksum)
        .map(Some)
        .ok_or_else(|| TrainError::Refused(missing.into()))
}

pub(crate) fn keep(book: &Book, run: &Folder) -> Result<(), FileError> {
    write_atomically(&run.book(), &kwet_store::encode(book))
}
