//! Time and memory to read books of 10,000 and 100,000 games.

use std::io::{self, Read};
use std::time::Instant;

use kwet_core::{AnyGame, Registry, seeded_rng};
use kwet_record::{Book, Outcome, Record};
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
fn random_text(game: &AnyGame, plies: usize, seed: u64) -> Option<String> {
    let (mut board, rng) = (game.board(), &mut seeded_rng(seed, &[]));
    for _ in 0..plies {
        board.push(board.legal_turns().choose(rng)?);
    }
    board.ending().is_none().then(|| Record::new(board, Outcome::Unfinished).to_text(&[]))
}

/// Only Linux reports it this way.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().to_owned())
}

fn measure(rules: &str, plies: usize) {
    let registry = Registry::standard();
    let game = registry.game(rules).expect("a preset");
    let text: String =
        (0..).filter_map(|seed| random_text(&game, plies, seed)).take(DISTINCT_GAMES).collect();
    for games in [10_000, 100_000] {
        let (copies, started) = (games / DISTINCT_GAMES, Instant::now());
        let book = Book::new(Repeated { text: text.as_bytes(), rest: &[], copies }, &game, &registry);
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
    measure("sittuyin-modern", 100);
    measure("maya", 100);
    measure("kyarkwet", 40);
}
