//! Reading the file of a player's `book=`.

use std::fs::File;

use kwet_core::{Board, PlayerConfig, PlayerError, PlayerSpec, Registry, Repertoire, Turn};
use kwet_record::{Reader, Remark};

const MOST_POSITIONS: usize = 1_000_000;

/// `player` with the book that `spec` names, if it names one. In each position it plays the first move that the file gives.
pub(crate) fn with_book(player: PlayerConfig, spec: &PlayerSpec) -> Result<PlayerConfig, PlayerError> {
    let Some(path) = spec.book() else { return Ok(player) };
    let refusal = |problem: &dyn std::fmt::Display| PlayerError::Unsuitable {
        player: spec.name().into(),
        reason: format!("its book {}: {problem}", path.display()),
    };
    let (file, mut book) = (File::open(path).map_err(|error| refusal(&error))?, Repertoire::default());
    for record in Reader::new(file, &Registry::standard()).as_book(player.game()) {
        let record = record.map_err(|error| refusal(&error))?;
        add_line(&mut book, record.board.restarted(), record.board.turns(), &record.remarks);
        if book.positions() > MOST_POSITIONS {
            return Err(refusal(&format!("it is over the limit of {MOST_POSITIONS} positions")));
        }
    }
    match book.positions() {
        0 => Err(refusal(&"it has positions, but no moves to play in them")),
        _ => Ok(player.with_book(book)),
    }
}

fn add_line(book: &mut Repertoire, mut board: Board, turns: &[Turn], remarks: &[(usize, Remark)]) {
    let mut variations = Vec::new();
    let mut remarks = remarks.iter().peekable();
    for (turn, plies) in turns.iter().zip(1..) {
        book.add(&board, turn);
        while let Some((_, remark)) = remarks.next_if(|(before, _)| *before <= plies) {
            if let Remark::Variation(turns, remarks) = remark {
                variations.push((board.continued(), turns, remarks));
            }
        }
        board.push(turn);
    }
    variations.into_iter().for_each(|(board, turns, remarks)| add_line(book, board, turns, remarks));
}
