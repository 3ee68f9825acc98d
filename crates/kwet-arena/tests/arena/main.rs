//! Players, outside engines and matches.

#[cfg(unix)]
mod engines;
mod matches;
mod players;

use std::sync::atomic::AtomicBool;

use kwet_arena::{load_player, parse_player, timer};
use kwet_core::{
    AnyGame, Board, Opening, PlayerConfig, PlayerError, Registry, Request, SearchResult, seeded_rng,
};

fn game(rules: &str) -> AnyGame {
    Registry::standard().game(rules).unwrap()
}

/// An empty `fen` stands for the start.
fn at(rules: &str, fen: &str, moves: &str) -> Board {
    let mut board = if fen.is_empty() { game(rules).board() } else { game(rules).board_at(fen).unwrap() };
    moves.split_whitespace().for_each(|text| _ = board.play(text).unwrap());
    board
}

fn opening(name: &str, board: Board) -> Opening {
    Opening { name: name.into(), board }
}

fn load(text: &str, game: &AnyGame) -> Result<PlayerConfig, PlayerError> {
    load_player(&parse_player(text)?, game, &AtomicBool::new(false))
}

/// One search, within the player's own limits.
fn search(player: &PlayerConfig, board: &Board, seed: u64) -> SearchResult {
    let (request, mut rng) = (Request::new(player.limits()), seeded_rng(seed, &[]));
    player.searcher().search(board, &request, &mut rng, &mut timer(&|| false)).unwrap()
}
