//! One game, from its start to its ending.

use std::time::Duration;

use kwet_game::{Ending, Game, Player, SeededRng, Turn, hash_words, seeded_rng};

use crate::starts::PLAY;
use crate::stopwatch::Stopwatch;
use crate::{Clock, Effort, Entrant, Forfeit, MatchSettings, Offence, Seat, Transcript};

/// An outside engine forfeits a turn that takes this many times its `ms`, and the margin besides.
const MOST_TIME_USED: u32 = 2;

/// A finished game of a match.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayedGame {
    /// Its place in the match, from 0. Games 0 and 1 are a pair, and so on.
    pub index: u64,
    /// The side that the first-named player had.
    pub side: Player,
    /// Its place in [`MatchSettings::book`], if there is one.
    pub opening: Option<usize>,
    /// The position before `turns`; `None` for the start of the game.
    pub fen: Option<String>,
    /// Every turn, those of the set-up and opening included.
    pub turns: Vec<Turn>,
    /// How many of them came before the players began to search.
    pub opening_plies: usize,
    /// The winner and the reason.
    pub ending: Ending,
    /// What the loser did, if it was a forfeit.
    pub forfeit: Option<Forfeit>,
    /// What the first-named player searched, and the other.
    pub effort: [Effort; 2],
    /// A hash of the positions from the end of the opening on.
    pub(crate) fingerprint: u64,
}

impl PlayedGame {
    /// The first-named player's result: 0, 1 or 2.
    pub fn half_points(&self) -> usize {
        self.ending.winner.map_or(1, |winner| if winner == self.side { 2 } else { 0 })
    }
}

/// What one thread needs to play games of a match.
pub(crate) struct Referee<'a, G: Game> {
    game: &'a G,
    entrants: [&'a Entrant<G>; 2],
    seats: [Seat<G>; 2],
    settings: &'a MatchSettings,
}

/// A game in progress. Arrays are in the order of the entrants.
struct Board<G: Game> {
    transcript: Transcript<G>,
    sides: [Player; 2],
    clocks: [Option<Clock>; 2],
    rngs: [SeededRng; 2],
    effort: [Effort; 2],
}

impl<G: Game> Board<G> {
    fn seat_of(&self, side: Player) -> usize {
        usize::from(side != self.sides[0])
    }
}

impl<'a, G: Game> Referee<'a, G> {
    pub fn new(game: &'a G, entrants: [&'a Entrant<G>; 2], settings: &'a MatchSettings) -> Self {
        Referee { game, entrants, seats: entrants.map(Seat::new), settings }
    }

    /// Plays game `index` from `start`, unless `stop` cuts it short.
    pub fn play(&mut self, index: u64, start: Transcript<G>, stop: &dyn Fn() -> bool) -> Option<PlayedGame> {
        let (game, pair, side) = (self.game, index / 2, Player::BOTH[index as usize % 2]);
        let mut board = Board {
            transcript: start,
            sides: [side, side.other()],
            clocks: self.entrants.map(|entrant| entrant.limits().clocks.map(|[clock, _]| clock)),
            rngs: [0, 1].map(|seat| seeded_rng(self.settings.seed, &[pair, PLAY, index % 2, seat])),
            effort: Default::default(),
        };
        let opening_plies = board.transcript.turns().len();
        let (ending, forfeit) = match self.play_out(&mut board, stop) {
            Ok(ending) => (ending, None),
            Err((side, forfeit)) => (Ending::win(side.other(), forfeit.offence.reason()), Some(forfeit)),
        };
        // A turn that was hurried, or an engine that was cut off, must not decide a game.
        if stop() {
            return None;
        }
        let Board { transcript, effort, .. } = board;
        Some(PlayedGame {
            index,
            side,
            opening: self.settings.opening(pair),
            fen: (*transcript.start() != game.start()).then(|| game.fen(transcript.start())),
            // Two orders of moves that reach one start give one game.
            fingerprint: hash_words(&transcript.position().keys()[opening_plies..]),
            turns: transcript.into_turns(),
            opening_plies,
            ending,
            forfeit,
            effort,
        })
    }

    /// The ending, or the side that forfeited.
    fn play_out(
        &mut self,
        board: &mut Board<G>,
        stop: &dyn Fn() -> bool,
    ) -> Result<Ending, (Player, Forfeit)> {
        for (seat, side) in self.seats.iter_mut().zip(board.sides) {
            seat.new_game(stop).map_err(|forfeit| (side, forfeit))?;
        }
        for _ in (0..self.settings.max_plies).take_while(|_| !stop()) {
            if let Some(ending) = board.transcript.position().ending() {
                return Ok(ending);
            }
            let mover = board.transcript.position().to_act();
            self.take_turn(board, board.seat_of(mover), stop).map_err(|forfeit| (mover, forfeit))?;
        }
        Ok(board.transcript.position().ending().unwrap_or(Ending::draw("ply cap")))
    }

    fn take_turn(
        &mut self,
        board: &mut Board<G>,
        seat: usize,
        stop: &dyn Fn() -> bool,
    ) -> Result<(), Forfeit> {
        let mut limits = self.entrants[seat].limits();
        // An opponent without a clock is shown as having the same time.
        limits.clocks = board.clocks[seat]
            .map(|own| Player::BOTH.map(|side| board.clocks[board.seat_of(side)].unwrap_or(own)));
        let began = Stopwatch::start();
        let choice = self.seats[seat].choose(&board.transcript, &limits, &mut board.rngs[seat], stop)?;
        let spent = began.elapsed();
        let choice = choice.expect("a game that has not ended has a legal turn");
        board.effort[seat] += Effort { turns: 1, nodes: choice.nodes, time: spent };
        let is_overrun =
            |time: &Duration| spent.saturating_sub(*time * MOST_TIME_USED) > self.settings.margin;
        if let Some(time) = limits.time.filter(is_overrun).filter(|_| self.entrants[seat].is_outside()) {
            let detail = format!("it took {} ms for a turn of {}", spent.as_millis(), time.as_millis());
            return Err(Forfeit::new(Offence::Time, detail));
        }
        if let Some(clock) = &mut board.clocks[seat] {
            if spent.saturating_sub(clock.left) > self.settings.margin {
                let detail = format!("it took {} ms with {} left", spent.as_millis(), clock.left.as_millis());
                return Err(Forfeit::new(Offence::Time, detail));
            }
            clock.left = clock.left.saturating_sub(spent) + clock.increment;
        }
        board.transcript.push(choice.turn);
        Ok(())
    }
}
