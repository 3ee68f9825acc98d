//! Reading where the pieces stand from a FEN.

use crate::art::{SETS, Set};

/// A position that cannot be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum DrawError {
    #[error("there are no pieces drawn for the game {0:?}")]
    UnknownGame(String),
    #[error("cannot draw the FEN: {0}")]
    BadFen(String),
}

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// `8 * rank + file`, from 0 at a1.
    pub square: usize,
    /// Its FEN letter, in upper case for the first player. Kyar Kwet has `M` for a man and `K` for a king.
    pub letter: char,
}

pub(crate) fn set_of(game: &str) -> Result<&'static Set, DrawError> {
    SETS.iter().find(|set| set.game == game).ok_or_else(|| DrawError::UnknownGame(game.to_owned()))
}

/// The pieces of a FEN, in the order of their squares. `game` is `sittuyin`, `maya` or `kyarkwet`.
///
/// Only the board is read, and it need not be legal, so a partial set-up will do.
///
/// # Errors
/// If the game is unknown, or the board is not written as that game's `fen` writes it.
pub fn pieces(game: &str, fen: &str) -> Result<Vec<Piece>, DrawError> {
    let set = set_of(game)?;
    let read = if game == "kyarkwet" { read_lists(fen) } else { read_ranks(set, fen) };
    let mut pieces = read.map_err(DrawError::BadFen)?;
    pieces.sort_by_key(|piece| piece.square);
    Ok(pieces)
}

fn read_ranks(set: &Set, fen: &str) -> Result<Vec<Piece>, String> {
    let ranks: Vec<&str> = fen.trim().split([' ', '[']).next().unwrap_or_default().split('/').collect();
    if ranks.len() != 8 {
        return Err(format!("it has {} ranks, not 8", ranks.len()));
    }
    let mut pieces = Vec::new();
    for (rank, text) in ranks.iter().rev().enumerate() {
        let mut file = 0;
        for letter in text.chars() {
            if let Some(run) = letter.to_digit(10) {
                file += run as usize;
            } else if set.kinds.iter().any(|(kind, _)| kind.eq_ignore_ascii_case(&letter)) {
                pieces.push(Piece { square: 8 * rank + file, letter });
                file += 1;
            } else {
                return Err(format!("{letter:?} is not a piece of {}", set.game));
            }
        }
        if file != 8 {
            return Err(format!("rank {} has {file} squares, not 8", rank + 1));
        }
    }
    Ok(pieces)
}

fn read_lists(fen: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    for (side, [man, king]) in [('W', ['M', 'K']), ('B', ['m', 'k'])] {
        let list = fen.trim().split(':').skip(1).find_map(|field| field.strip_prefix(side));
        let list = list.ok_or_else(|| format!("it has no {side} list"))?;
        for item in list.split(',').filter(|item| !item.is_empty()) {
            let (letter, number) = item.strip_prefix('K').map_or((man, item), |number| (king, number));
            let Ok(number @ 1..=32) = number.parse::<usize>() else {
                return Err(format!("{number:?} is not a square from 1 to 32"));
            };
            // Numbers run from right to left, starting at h1.
            let (rank, place) = ((number - 1) / 4, (number - 1) % 4);
            pieces.push(Piece { square: 8 * rank + 7 - 2 * place - rank % 2, letter });
        }
    }
    Ok(pieces)
}
