//! Reading and writing records. Expected moves come from published games, other programs' files, and the
//! rules crates' own coordinate notation.

mod books;
mod faults;
mod long_notation;
mod reading;
mod san;
mod writing;

use kwet_game::{Game, Position, Rules, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_record::{Reader, Record, Replay};
use kwet_sittuyin::Sittuyin;
use rand::seq::IndexedRandom;

const XBOARD: &str = include_str!("../data/xboard.pgn");
const PYCHESS: &str = include_str!("../data/pychess-style.pgn");
const BOOK: &str = include_str!("../data/book.txt");
const PDN: &str = include_str!("../data/draughts.pdn");
const EPD: &str = include_str!("../data/openings.epd");

fn rules(text: &str) -> Rules {
    Rules::parse(text, &[Sittuyin::RULEBOOK, Maya::RULEBOOK, KyarKwet::RULEBOOK]).unwrap()
}

/// The only game in `text`.
#[track_caller]
fn record(text: impl AsRef<[u8]>) -> Record {
    let mut games: Vec<_> = Reader::new(text.as_ref()).map(Result::unwrap).collect();
    assert_eq!(games.len(), 1);
    games.remove(0)
}

/// For each game, its moves and result, or its error.
fn summaries(reader: Reader<&[u8]>) -> Vec<String> {
    let summary = |game: Record| format!("{} {}", game.moves.join(" "), game.result).trim().to_owned();
    reader.map(|game| game.map_or_else(|error| error.to_string(), summary)).collect()
}

fn read(text: impl AsRef<[u8]>) -> Vec<String> {
    summaries(Reader::new(text.as_ref()))
}

fn replayed(record: &Record) -> Replay {
    let mut replay = Replay::new(&record.rules, Some(&record.start_fen)).unwrap();
    record.moves.iter().for_each(|text| drop(replay.play(text).unwrap()));
    replay
}

/// A random game, made without this crate's notation.
fn random_record<G: Game>(mut position: Position<G>, seed: u64, plies: usize) -> Record {
    let (game, start, rng) = (position.game().clone(), position.fen(), &mut seeded_rng(seed, &[]));
    let mut moves = Vec::new();
    while position.ending().is_none() && moves.len() < plies {
        let turn = game.turns(position.state()).choose(rng).unwrap().clone();
        turn.actions.iter().for_each(|&action| position.apply(action));
        moves.push(turn.text);
    }
    Record::new(game.rules().clone(), start, moves, position.ending().into())
}
