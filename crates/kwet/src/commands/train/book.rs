//! The positions that a user's file offers to self-play.

use std::fs::File;
use std::path::Path;

use kwet_game::{Phase, Rules};
use kwet_record::{Outcome as GameResult, Reader, Record};
use kwet_selfplay::Book;

use crate::context::Context;
use crate::failure::{Failure, Outcome};

const MOST_POSITIONS: usize = 1_000_000;
/// A record with no result and more plies of play than this is taken for a game, and not for an opening.
const LONGEST_OPENING: usize = 40;

/// An opening's last position, or each position of play in a game.
fn positions(record: &Record) -> Vec<String> {
    let (mut board, mut inside) = (record.board.restarted(), Vec::new());
    for turn in record.board.turns() {
        inside.extend((board.phase() == Phase::Play && board.ending().is_none()).then(|| board.fen()));
        board.push(turn);
    }
    let is_game =
        inside.len() > LONGEST_OPENING || (record.result != GameResult::Unfinished && !inside.is_empty());
    if is_game { inside } else { Vec::from_iter(board.ending().is_none().then(|| board.fen())) }
}

/// Hours of training should not rest on part of a book, so one bad entry refuses it.
pub fn read(path: &Path, rules: &Rules, context: &Context<'_>) -> Outcome<Book> {
    let refuse = |problem: String| Failure::bad_input(problem).within(path.display());
    let file = File::open(path).map_err(|error| refuse(format!("cannot read it: {error}")))?;
    let (games, mut book, mut count) = (context.registry.games(), Book::default(), 0);
    for record in Reader::new(file, games).as_book(&games.game_under(rules)?) {
        let record = record.map_err(|error| refuse(error.to_string()))?;
        let positions = book.0.push_mut(positions(&record));
        count += positions.len();
        if positions.is_empty() {
            return Err(refuse(format!("line {}: the game is already over in that position", record.line)));
        } else if count > MOST_POSITIONS {
            return Err(refuse(format!(
                "line {}: a book for training may have up to a million positions",
                record.line
            )));
        }
    }
    Ok(book)
}
