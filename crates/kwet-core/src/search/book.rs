//! A player who follows an opening book while the game is in it.

use std::collections::HashMap;
use std::sync::Arc;

use kwet_game::{SeededRng, Turn, hash_words};

use crate::{Board, Forfeit, Limits, Monitor, Request, SearchResult, Searcher, Skill};

/// The turn to play in each of some positions, however they are reached.
#[derive(Clone, Debug, Default)]
pub struct Repertoire {
    turns: HashMap<u64, Turn>,
    checksum: u64,
}

/// Behind a curtain the mover knows only their own side.
fn key(board: &Board) -> u64 {
    board.seen_by(board.to_act()).key()
}

impl Repertoire {
    /// Notes a legal turn, unless that position has one already.
    pub fn add(&mut self, board: &Board, turn: &Turn) {
        let Some(key) = Some(key(board)).filter(|key| !self.turns.contains_key(key)) else { return };
        let actions = turn.actions.iter().map(|action| u64::from(action.0));
        self.checksum = hash_words(&Vec::from_iter([self.checksum, key].into_iter().chain(actions)));
        self.turns.insert(key, turn.clone());
    }

    /// The number of positions.
    pub fn positions(&self) -> usize {
        self.turns.len()
    }

    /// Tells it from any other.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    pub(crate) fn turn(&self, board: &Board) -> Option<Turn> {
        board.turn_of(&self.turns.get(&key(board))?.actions)
    }
}

pub(crate) struct ByTheBook {
    pub book: Arc<Repertoire>,
    pub searcher: Box<dyn Searcher>,
}

impl Searcher for ByTheBook {
    fn new_game(&mut self, stop: &dyn Fn() -> bool) -> Result<(), Forfeit> {
        self.searcher.new_game(stop)
    }

    fn search(
        &mut self,
        board: &Board,
        request: &Request,
        rng: &mut SeededRng,
        monitor: &mut dyn Monitor,
    ) -> Result<SearchResult, Forfeit> {
        // A search with no limit, or for several lines, is an analysis.
        let is_play = request.variations <= 1 && request.limits != Limits::default();
        match self.book.turn(board).filter(|turn| is_play && request.permits(&turn.actions)) {
            Some(turn) if request.skill == Skill::FULL => Ok(SearchResult::single(turn, None, 0)),
            _ => self.searcher.search(board, request, rng, monitor),
        }
    }
}
