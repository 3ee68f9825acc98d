//! Time and memory to read books of 10,000 and 100,000 games.

use std::io::{self, Read};
use std::time::Instant;

use kwet_game::{Game, Position, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_record::{Book, Outcome, Record};
use kwet_sittuyin::Sittuyin;
use rand::seq::IndexedRandom;

const DISTINCT_GAMES: usize = 200;

/// One text many times over, so that the book itself takes no memory.
struct Repeated<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    copies: usize,
}

impl Read for Repeated<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.rest.is_empty() && self.copies > 0 {
            (self.rest, self.copies) = (self.text, self.copies - 1);
        }
        self.rest.read(buffer)
    }
}

/// A random game of `plies` plies, unless it ends by then.
fn random_text<G: Game>(game: &G, plies: usize, seed: u64) -> Option<String> {
    let (mut position, rng) = (Position::new(game), &mut seeded_rng(seed, &[]));
    let mut record = Record::new(game.rules().clone(), position.fen(), Vec::new(), Outcome::Unfinished);
    for _ in 0..plies {
        let turn = game.turns(position.state()).choose(rng)?.clone();
        turn.actions.iter().for_each(|&action| position.apply(action));
        record.moves.push(turn.text);
    }
    position.ending().is_none().then(|| record.to_text(&[]).expect("the moves are legal"))
}

/// Only Linux reports it this way.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().to_owned())
}

fn measure<G: Game>(rules: &str, plies: usize) {
    let game = G::named(rules).expect("a preset");
    let text: String =
        (0..).filter_map(|seed| random_text(&game, plies, seed)).take(DISTINCT_GAMES).collect();
    for games in [10_000, 100_000] {
        let (copies, started) = (games / DISTINCT_GAMES, Instant::now());
        let book = Book::new(&game, Repeated { text: text.as_bytes(), rest: &[], copies });
        assert_eq!(book.filter(Result::is_ok).count(), games);
        println!(
            "{rules}: {games} games of {plies} plies, {} MB, in {:.2} s; peak memory {}",
            copies * text.len() / 1_000_000,
            started.elapsed().as_secs_f64(),
            peak_memory().as_deref().unwrap_or("unknown"),
        );
    }
}

fn main() {
    measure::<Sittuyin>("sittuyin-modern", 100);
    measure::<Maya>("maya", 100);
    measure::<KyarKwet>("kyarkwet", 40);
}
