//! One game, from its start to its ending.

use std::time::{Duration, Instant};

use kwet_game::{Ending, Game, Player, Turn, hash_words, seeded_rng};

use crate::starts::{arrange, random_opening};
use crate::{Entrant, Forfeit, MatchError, MatchSettings, Offence, Seat};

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

impl<'a, G: Game> Referee<'a, G> {
    pub fn new(game: &'a G, entrants: [&'a Entrant<G>; 2], settings: &'a MatchSettings) -> Self {
        Referee { game, entrants, seats: entrants.map(Seat::new), settings }
    }

    /// Plays game `index`, unless `stop` cuts it short.
    pub fn play(&mut self, index: u64, stop: &dyn Fn() -> bool) -> Result<Option<PlayedGame>, MatchError> {
        let (game, settings, pair) = (self.game, self.settings, index / 2);
        let side = Player::BOTH[index as usize % 2];
        let seat_of = |player: Player| usize::from(player != side);
        let by_side = Player::BOTH.map(|player| self.entrants[seat_of(player)]);

        let opening = (!settings.book.is_empty()).then(|| pair as usize % settings.book.len());
        let mut transcript = match opening {
            Some(opening) => settings.book[opening].transcript(game)?,
            None => {
                random_opening(game, settings.opening_plies, &mut seeded_rng(settings.seed, &[pair, OPENING]))
            }
        };
        arrange(&mut transcript, by_side, [0, 1].map(|side| seeded_rng(settings.seed, &[pair, SETUP, side])));
        let opening_plies = transcript.turns().len();

        let mut rngs = [0, 1].map(|seat| seeded_rng(settings.seed, &[pair, PLAY, index % 2, seat]));
        let mut clocks = by_side.map(|entrant| entrant.limits().clocks.map(|[clock, _]| clock));
        let (mut nodes, mut thinking) = ([0; 2], [Duration::ZERO; 2]);
        self.seats.iter_mut().for_each(Seat::new_game);
        let (ending, forfeit) = loop {
            if let Some(ending) = transcript.position().ending() {
                break (ending, None);
            }
            if transcript.turns().len() - opening_plies >= settings.max_plies as usize {
                break (Ending::draw("ply cap"), None);
            }
            let mover = transcript.position().to_act();
            let seat = seat_of(mover);
            let mut limits = self.entrants[seat].limits();
            // An opponent without a clock is shown as having the same time.
            limits.clocks = clocks[mover.index()].map(|own| clocks.map(|clock| clock.unwrap_or(own)));

            let began = Instant::now();
            let mut choice = self.seats[seat].choose(&transcript, &limits, &mut rngs[seat], stop);
            let spent = began.elapsed();
            // A turn that was hurried, or an engine that was cut off, must not decide a game.
            if stop() {
                return Ok(None);
            }
            thinking[seat] += spent;
            if let (Ok(_), Some(clock)) = (&choice, &mut clocks[mover.index()]) {
                if spent > clock.left + settings.margin {
                    let detail =
                        format!("it took {} ms with {} left", spent.as_millis(), clock.left.as_millis());
                    choice = Err(Forfeit { offence: Offence::Time, detail });
                }
                clock.left = clock.left.saturating_sub(spent) + clock.increment;
            }
            match choice {
                Ok(choice) => {
                    let choice = choice.expect("a game that has not ended has a legal turn");
                    nodes[seat] += choice.nodes;
                    transcript.push(choice.turn);
                }
                Err(forfeit) => break (Ending::win(mover.other(), forfeit.offence.reason()), Some(forfeit)),
            }
        };
        Ok(Some(PlayedGame {
            index,
            side,
            opening,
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
}
