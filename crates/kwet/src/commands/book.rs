//! Reading an opening book.

use std::fs::File;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use kwet_core::{AnyGame, Opening, Registry};
use kwet_record::Book;

use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::note;

/// Streams the first `plies` of each opening to `take`, and names each one that cannot be read. Returns the
/// warning, if there was any such; the command then ends with status 2 once its work is done.
pub fn read(
    game: &AnyGame,
    registry: &Registry,
    path: &Path,
    plies: Option<usize>,
    stop: &AtomicBool,
    mut take: impl FnMut(Opening) -> Outcome,
) -> Outcome<Option<String>> {
    let shown = path.display();
    let file =
        File::open(path).map_err(|error| Failure::bad_input(format!("{shown}: cannot read it: {error}")))?;
    let (mut good, mut bad) = (0_u64, 0_u64);
    for opening in Book::new(file, game, registry).with_max_plies(plies.unwrap_or(usize::MAX)) {
        interrupt::outcome(stop)?;
        let Ok(opening) = opening.map_err(|error| note(format!("{shown}: {error}"))) else {
            bad += 1;
            continue;
        };
        take(opening).map_err(|failure| failure.within(&shown))?;
        good += 1;
    }
    if good == 0 {
        return Err(Failure::bad_input(format!("{shown} has no opening that can be played")));
    }
    // The warning may go into a report, so it shows no folder.
    let name = path.file_name().unwrap_or_default().display();
    Ok((bad > 0).then(|| format!("{bad} of the {} openings in {name} could not be read", good + bad)))
}
