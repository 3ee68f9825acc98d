//! Reading and writing records. Expected moves come from published games, other programs' files, and the
//! rules crates' own coordinate notation.

mod books;
mod dialects;
mod faults;
mod long_notation;
mod reading;
mod san;
mod typed;
mod writing;

use std::io::Read;

use kwet_core::{AnyGame, Board, Registry, seeded_rng};
use kwet_record::{Outcome, Reader, Record};
use rand::seq::IndexedRandom;

const XBOARD: &str = include_str!("../data/xboard.pgn");
const PYCHESS: &str = include_str!("../data/pychess-style.pgn");
const BOOK: &str = include_str!("../data/book.txt");
const PDN: &str = include_str!("../data/draughts.pdn");
const EPD: &str = include_str!("../data/openings.epd");

fn rules(text: &str) -> AnyGame {
    Registry::standard().game(text).unwrap()
}

fn reader<R: Read>(input: R) -> Reader<R> {
    Reader::new(input, &Registry::standard())
}

/// The only game in `text`.
#[track_caller]
fn record(text: impl AsRef<[u8]>) -> Record {
    let mut games: Vec<_> = reader(text.as_ref()).map(Result::unwrap).collect();
    assert_eq!(games.len(), 1);
    games.remove(0)
}

/// For each game, its moves and result, or its error.
fn summaries(reader: Reader<&[u8]>) -> Vec<String> {
    let summary =
        |game: Record| format!("{} {}", game.board.moves().join(" "), game.result).trim().to_owned();
    reader.map(|game| game.map_or_else(|error| error.to_string(), summary)).collect()
}

fn read(text: impl AsRef<[u8]>) -> Vec<String> {
    summaries(reader(text.as_ref()))
}

/// A random game, made without any notation.
fn random_record(mut board: Board, seed: u64, plies: usize) -> Record {
    let rng = &mut seeded_rng(seed, &[]);
    while board.ending().is_none() && board.turns().len() < plies {
        board.push(board.legal_turns().choose(rng).unwrap());
    }
    let result = board.ending().into();
    Record::new(board, result)
}
