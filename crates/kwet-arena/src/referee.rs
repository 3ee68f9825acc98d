//! One game, from its start to its ending.

use std::time::{Duration, Instant};

use kwet_game::{Ending, Game, Player, SeededRng, Turn, hash_words, seeded_rng};

use crate::starts::{arrange, random_opening};
use crate::{Clock, Entrant, Forfeit, MatchError, MatchSettings, Offence, Seat, Transcript};

/// The purposes of a pair's streams of chance.
const OPENING: u64 = 0;
const SETUP: u64 = 1;
const PLAY: u64 = 2;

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
    /// The nodes that the first-named player spent, and the other.
    pub nodes: [u64; 2],
    /// The same for time.
    pub thinking: [Duration; 2],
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
    nodes: [u64; 2],
    thinking: [Duration; 2],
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

    /// Plays game `index`, unless `stop` cuts it short.
    pub fn play(&mut self, index: u64, stop: &dyn Fn() -> bool) -> Result<Option<PlayedGame>, MatchError> {
        let (game, pair, side) = (self.game, index / 2, Player::BOTH[index as usize % 2]);
        let mut board = Board {
            transcript: self.start(pair, side)?,
            sides: [side, side.other()],
            clocks: self.entrants.map(|entrant| entrant.limits().clocks.map(|[clock, _]| clock)),
            rngs: [0, 1].map(|seat| seeded_rng(self.settings.seed, &[pair, PLAY, index % 2, seat])),
            nodes: [0; 2],
            thinking: [Duration::ZERO; 2],
        };
        let opening_plies = board.transcript.turns().len();
        let (ending, forfeit) = match self.play_out(&mut board, stop) {
            Ok(ending) => (ending, None),
            Err((side, forfeit)) => (Ending::win(side.other(), forfeit.offence.reason()), Some(forfeit)),
        };
        // A turn that was hurried, or an engine that was cut off, must not decide a game.
        if stop() {
            return Ok(None);
        }
        let Board { transcript, nodes, thinking, .. } = board;
        Ok(Some(PlayedGame {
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
            nodes,
            thinking,
        }))
    }

    /// The set-up and opening, when the first-named player has `side`.
    fn start(&self, pair: u64, side: Player) -> Result<Transcript<G>, MatchError> {
        let MatchSettings { seed, opening_plies, ref book, .. } = *self.settings;
        let mut transcript = match self.settings.opening(pair) {
            Some(place) => book[place].transcript(self.game)?,
            None => random_opening(self.game, opening_plies, &mut seeded_rng(seed, &[pair, OPENING])),
        };
        let by_side = Player::BOTH.map(|player| self.entrants[usize::from(player != side)]);
        arrange(&mut transcript, by_side, [0, 1].map(|side| seeded_rng(seed, &[pair, SETUP, side])));
        Ok(transcript)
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
        let began = Instant::now();
        let choice = self.seats[seat].choose(&board.transcript, &limits, &mut board.rngs[seat], stop)?;
        let spent = began.elapsed();
        let choice = choice.expect("a game that has not ended has a legal turn");
        board.thinking[seat] += spent;
        board.nodes[seat] = board.nodes[seat].saturating_add(choice.nodes);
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
