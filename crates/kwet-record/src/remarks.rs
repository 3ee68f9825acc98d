//! The glyphs, comments and variations of a game.

use kwet_core::{Board, Turn};

use crate::draft::{Entry, Standing};
use crate::main_line::{Dialect, MainLine};
use crate::phrase::{Phrase, Phraser};
use crate::scanner::Scanner;

/// What a record says besides its moves.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    /// A numeric annotation glyph, such as 2 for a mistake.
    Glyph(u8),
    /// Any text. Prose is one too, and so is a variation that cannot be played.
    Comment(String),
    /// Turns to play in place of the last one, with their own remarks.
    Variation(Vec<Turn>, Remarks),
}

/// Remarks in order, each with the number of turns that come before it.
pub type Remarks = Vec<(usize, Remark)>;

/// The remarks among `entries`, where the turns of `board` stand at the places `played`.
pub(crate) fn gather(entries: &[Entry], played: &[usize], board: &Board, dialect: Dialect) -> Remarks {
    let (mut remarks, mut replay) = (Vec::new(), board.restarted());
    for (at, entry) in entries.iter().enumerate() {
        let plies = played.partition_point(|&place| place < at);
        let comment = |text: &str| Remark::Comment(Vec::from_iter(text.split_whitespace()).join(" "));
        let remark = match entry {
            &Entry::Glyph(glyph) if plies > 0 => Remark::Glyph(glyph),
            Entry::Comment(text) => comment(text),
            Entry::Aside(text) if plies > 0 => {
                board.turns()[replay.turns().len()..plies - 1].iter().for_each(|turn| replay.push(turn));
                variation(text, replay.continued(), dialect).unwrap_or_else(|| comment(text))
            }
            Entry::Aside(text) => comment(text),
            _ => continue,
        };
        if remark != Remark::Comment(String::new()) {
            remarks.push((plies, remark));
        }
    }
    remarks
}

/// `None` unless `text` is nothing but moves that can be played on `board`, and their remarks.
fn variation(text: &str, mut board: Board, dialect: Dialect) -> Option<Remark> {
    let (mut scanner, mut phraser, mut entries) = (Scanner::default(), Phraser::default(), Vec::new());
    for (line, number) in text.lines().zip(1..) {
        for phrase in phraser.phrases(scanner.scan(line, number, board.has_own_notation()), line, number) {
            match phrase {
                Phrase::Entry(Entry::Move(written)) if written.standing != Standing::Plain => return None,
                Phrase::Entry(entry) => entries.push(entry),
                _ => return None,
            }
        }
    }
    let played = MainLine::new(&mut board, &entries, dialect, None).play(usize::MAX).ok()?;
    (!played.is_empty() && !scanner.is_inside())
        .then(|| Remark::Variation(board.turns().to_vec(), gather(&entries, &played, &board, dialect)))
}
