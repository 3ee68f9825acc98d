//! Where each pair of games begins.

use std::collections::HashSet;

use kwet_game::{Game, Phase, Player, SeededRng, seeded_rng};

use crate::limits::Budget;
use crate::transcript::build_turn;
use crate::{Entrant, Limits, MatchError, MatchSettings, Score, Transcript, minimax};

/// The purposes of a pair's streams of chance.
const OPENING: u64 = 0;
const SETUP: u64 = 1;
pub(crate) const PLAY: u64 = 2;
const VARIATION: u64 = 3;

/// Unless the user says otherwise, or the game has a set-up.
const OPENING_PLIES: u32 = 8;
/// A start that repeats gets a move by each side, and at most this many times.
const MOST_VARIATIONS: u32 = 10;
pub(crate) const MAX_OPENING_PLIES: u32 = 100;
/// Random openings of one length that are tried before a shorter one.
const TRIES: u32 = 32;
/// Enough for the yardstick to see a piece that is left hanging.
const FAIRNESS_NODES: u32 = 2000;

/// A start from a book. If it stops during the set-up, the set-up is finished as in any other game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    /// What messages and records call it.
    pub name: String,
    /// The position before `moves`; `None` for the start of the game.
    pub fen: Option<String>,
    /// Turns in the game's coordinate notation.
    pub moves: Vec<String>,
}

impl Opening {
    /// The game as far as the opening goes.
    ///
    /// # Errors
    /// If its position or a move is illegal under `game`'s rules, or it ends the game.
    pub fn transcript<G: Game>(&self, game: &G) -> Result<Transcript<G>, MatchError> {
        let bad = |reason: String| MatchError::BadOpening { name: self.name.clone(), reason };
        let start = self.fen.as_ref().map_or(Ok(game.start()), |fen| game.parse_fen(fen));
        let mut transcript = Transcript::new(game, start.map_err(|error| bad(error.to_string()))?);
        for text in &self.moves {
            transcript.play(text).map_err(|error| bad(error.to_string()))?;
        }
        match transcript.position().ending() {
            Some(ending) => Err(bad(format!("it ends in {}", ending.reason))),
            None => Ok(transcript),
        }
    }
}

/// The starts of a match's games. Each depends on those before it, so they are dealt in order.
pub(crate) struct Starts<'a, G: Game> {
    game: &'a G,
    entrants: [&'a Entrant<G>; 2],
    settings: &'a MatchSettings,
    dealt: u64,
    /// The book's or the random opening of the last pair.
    opening: Transcript<G>,
    /// The keys of the starts so far, by the side that the first-named player had.
    seen: [HashSet<u64>; 2],
}

impl<'a, G: Game> Starts<'a, G> {
    pub fn new(game: &'a G, entrants: [&'a Entrant<G>; 2], settings: &'a MatchSettings) -> Self {
        let opening = Transcript::new(game, game.start());
        Starts { game, entrants, settings, dealt: 0, opening, seen: Default::default() }
    }

    /// The next game's index and start, unless the match has all its games.
    pub fn deal(&mut self) -> Option<(u64, Transcript<G>)> {
        let (index, game, settings) = (self.dealt, self.game, self.settings);
        if index == u64::from(settings.games).next_multiple_of(2) {
            return None;
        }
        self.dealt += 1;
        let (pair, side) = (index / 2, Player::BOTH[index as usize % 2]);
        let rng = |purpose| seeded_rng(settings.seed, &[pair, purpose]);
        let has_setup = game.phase(&game.start()) == Phase::Setup;
        let plies = settings.opening_plies.unwrap_or(if has_setup { 0 } else { OPENING_PLIES });
        if side == Player::First {
            let start = Transcript::new(game, game.start());
            self.opening = match settings.opening(pair) {
                Some(place) => settings.book[place].transcript(game).expect("the book has been checked"),
                None if has_setup => start,
                None => random_opening(start, plies, &mut rng(OPENING)),
            };
        }
        let mut start = self.arranged(pair, side);
        if has_setup && settings.book.is_empty() {
            start = random_opening(start, plies, &mut rng(OPENING));
        }
        Some((index, self.varied(start, side, &mut rng(VARIATION))))
    }

    /// Finishes any set-up. Each side has its own stream of chance, so the two games of a pair begin alike
    /// whenever the players arrange alike.
    fn arranged(&self, pair: u64, side: Player) -> Transcript<G> {
        let mut start = self.opening.clone();
        let mut rngs = [0, 1].map(|mover| seeded_rng(self.settings.seed, &[pair, SETUP, mover]));
        loop {
            let mover = start.position().to_act();
            let entrant = self.entrants[usize::from(mover != side)];
            let Some(turn) = entrant.arrange(start.position(), &mut rngs[mover.index()]) else {
                return start;
            };
            start.push(turn);
        }
    }

    /// Players with node limits would repeat a game, so a start that has been used gets random moves until it is
    /// new. They leave the lead as it was. Where no such moves are found, the start repeats.
    fn varied(&mut self, mut start: Transcript<G>, side: Player, rng: &mut SeededRng) -> Transcript<G> {
        let mut is_new =
            |start: &Transcript<G>| self.seen[side.index()].insert(self.game.key(start.position().state()));
        if is_new(&start) {
            return start;
        }
        let Some(lead) = lead(&start, rng) else { return start };
        for _ in 0..MOST_VARIATIONS {
            let Some(longer) = (0..TRIES).find_map(|_| random_line(&start, 2, lead, rng)) else { break };
            start = longer;
            if is_new(&start) {
                break;
            }
        }
        start
    }
}

/// `start` with `plies` random turns after which neither side is plainly ahead, or else with fewer.
fn random_opening<G: Game>(start: Transcript<G>, plies: u32, rng: &mut SeededRng) -> Transcript<G> {
    let mut lengths = (1..=plies).rev().flat_map(|plies| (0..TRIES).map(move |_| plies));
    lengths.find_map(|plies| random_line(&start, plies, 0, rng)).unwrap_or(start)
}

/// `start` with `plies` random turns, if the first side's lead is then within a pawn or man of `wanted`.
fn random_line<G: Game>(
    start: &Transcript<G>,
    plies: u32,
    wanted: i32,
    rng: &mut SeededRng,
) -> Option<Transcript<G>> {
    let mut line = start.clone();
    for _ in 0..plies {
        line.push(build_turn(line.position(), |seen| seen.random_action(rng))?);
        if line.position().ending().is_some() {
            return None;
        }
    }
    ((lead(&line, rng)? - wanted).abs() < 100).then_some(line)
}

/// The first side's lead in hundredths of a pawn, by a short search; `None` if that finds a forced win.
fn lead<G: Game>(transcript: &Transcript<G>, rng: &mut SeededRng) -> Option<i32> {
    let (position, limits) =
        (transcript.position(), Limits { nodes: Some(FAIRNESS_NODES), ..Limits::default() });
    match minimax::choose(position, &Budget::begin(&limits, Player::First, &|| false), rng)?.score? {
        Score::Centipawns(lead) => Some(if position.to_act() == Player::First { lead } else { -lead }),
        _ => None,
    }
}
