//! Where each pair of games begins.

use std::collections::HashSet;

use kwet_core::{AnyGame, Arranger, Board, Limits, PlayerConfig, Request, play_setup};
use kwet_game::{Player, SeededRng, seeded_rng};

use crate::{MatchSettings, timer};

/// The purposes of a pair's streams of chance.
const OPENING: u64 = 0;
const SETUP: u64 = 1;
pub(crate) const PLAY: u64 = 2;
const VARIATION: u64 = 3;

/// Unless the user says otherwise, or the game has a set-up.
const OPENING_PLIES: u32 = 8;
/// A start that repeats gets a move by each side, and at most this many times.
const MOST_VARIATIONS: u32 = 10;
/// Random openings of one length that are tried before a shorter one.
const TRIES: u32 = 32;
/// Enough for minimax to see a piece that is left hanging.
const FAIRNESS_NODES: u64 = 2000;

/// The starts of a match's games. Each depends on those before it, so they are dealt in order.
pub(crate) struct Starts<'a> {
    game: &'a AnyGame,
    players: [&'a PlayerConfig; 2],
    settings: &'a MatchSettings,
    dealt: u64,
    /// The book's or the random opening of the last pair.
    opening: Board,
    /// The keys of the starts so far, by the side that the first-named player had.
    seen: [HashSet<u64>; 2],
}

impl<'a> Starts<'a> {
    pub fn new(players: [&'a PlayerConfig; 2], settings: &'a MatchSettings) -> Self {
        let game = players[0].game();
        Starts { game, players, settings, dealt: 0, opening: game.board(), seen: Default::default() }
    }

    /// The next game's index and start, unless the match has all its games.
    pub fn deal(&mut self) -> Option<(u64, Board)> {
        let (index, settings, has_setup) = (self.dealt, self.settings, self.game.has_setup());
        if index == u64::from(settings.games).next_multiple_of(2) {
            return None;
        }
        self.dealt += 1;
        let (pair, side) = (index / 2, Player::BOTH[index as usize % 2]);
        let rng = |purpose| seeded_rng(settings.seed, &[pair, purpose]);
        let plies = settings.opening_plies.unwrap_or(if has_setup { 0 } else { OPENING_PLIES });
        if side == Player::First {
            self.opening = match settings.opening(pair) {
                Some(place) => settings.book[place].board.clone(),
                None if has_setup => self.game.board(),
                None => self.random_opening(self.game.board(), plies, &mut rng(OPENING)),
            };
        }
        let mut start = self.arranged(pair, side);
        if has_setup && settings.book.is_empty() {
            start = self.random_opening(start, plies, &mut rng(OPENING));
        }
        Some((index, self.varied(start, side, &mut rng(VARIATION))))
    }

    /// Finishes any set-up. Each side has its own stream of chance, so the two games of a pair begin alike
    /// whenever the players arrange alike.
    fn arranged(&self, pair: u64, side: Player) -> Board {
        let mut start = self.opening.clone();
        let arrangers = Player::BOTH.map(|mover| Arranger::of(self.players[usize::from(mover != side)]));
        play_setup(
            &mut start,
            arrangers,
            &mut [0, 1].map(|mover| seeded_rng(self.settings.seed, &[pair, SETUP, mover])),
        );
        start
    }

    /// Players with node limits would repeat a game, so a start that has been used gets random moves until it is
    /// new. They leave the lead as it was. Where no such moves are found, the start repeats.
    fn varied(&mut self, mut start: Board, side: Player, rng: &mut SeededRng) -> Board {
        if self.is_new(&start, side) {
            return start;
        }
        let Some(lead) = self.lead(&start, rng) else { return start };
        for _ in 0..MOST_VARIATIONS {
            let Some(longer) = (0..TRIES).find_map(|_| self.random_line(&start, 2, lead, rng)) else { break };
            start = longer;
            if self.is_new(&start, side) {
                break;
            }
        }
        start
    }

    fn is_new(&mut self, start: &Board, side: Player) -> bool {
        self.seen[side.index()].insert(*start.keys().last().expect("a position has a key"))
    }

    /// `start` with `plies` random turns after which neither side is plainly ahead, or else with fewer.
    fn random_opening(&self, start: Board, plies: u32, rng: &mut SeededRng) -> Board {
        let mut lengths = (1..=plies).rev().flat_map(|plies| (0..TRIES).map(move |_| plies));
        lengths.find_map(|plies| self.random_line(&start, plies, 0, rng)).unwrap_or(start)
    }

    /// `start` with `plies` random turns, if the first side's lead is then within a pawn or man of `wanted`.
    fn random_line(&self, start: &Board, plies: u32, wanted: i32, rng: &mut SeededRng) -> Option<Board> {
        let mut line = start.clone();
        for _ in 0..plies {
            line.push(&line.random_turn(rng)?);
            if line.ending().is_some() {
                return None;
            }
        }
        ((self.lead(&line, rng)? - wanted).abs() < 100).then_some(line)
    }

    /// The first side's lead in hundredths of a pawn, by a short search; `None` if that finds a forced win.
    fn lead(&self, board: &Board, rng: &mut SeededRng) -> Option<i32> {
        let request = Request::new(Limits::of_nodes(FAIRNESS_NODES));
        let result = self.game.minimax().search(board, &request, rng, &mut timer(&|| false)).ok()?;
        let score = result.score().filter(|score| score.mate.is_none())?;
        Some(if board.to_act() == Player::First { score.centipawns } else { -score.centipawns })
    }
}
