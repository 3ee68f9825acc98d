//! Playing a match on every thread, and reporting it in order.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use kwet_game::Game;
use kwet_stats::Sprt;

use crate::referee::Referee;
use crate::result::Tally;
use crate::starts::{MAX_OPENING_PLIES, Starts};
use crate::{Entrant, MatchError, MatchResult, Opening, PlayedGame};

/// How a match is played.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchSettings {
    /// The most games to play. An odd number is rounded up to finish the pair.
    pub games: u32,
    /// With node limits, this decides every game.
    pub seed: u64,
    /// Random turns that begin each pair if there is no book, after any set-up. At most 100. `None` stands for
    /// 8, or for none in a game with a set-up.
    pub opening_plies: Option<u32>,
    /// Starts for the pairs, taken in order, and again from the first when they run out.
    pub book: Vec<Opening>,
    /// The place in the book of the first pair's start.
    pub first_opening: usize,
    /// A test that ends the match as soon as it has a verdict.
    pub sprt: Option<Sprt>,
    /// A game still going after this many turns is a draw by `ply cap`.
    pub max_plies: u32,
    /// How far a player may overstep their time without a forfeit.
    pub margin: Duration,
}

impl MatchSettings {
    /// A match of fixed length, with a cap of 10,000 plies and a margin of 100 ms.
    pub fn new(games: u32, seed: u64) -> MatchSettings {
        MatchSettings {
            games,
            seed,
            opening_plies: None,
            book: Vec::new(),
            first_opening: 0,
            sprt: None,
            max_plies: 10_000,
            margin: Duration::from_millis(100),
        }
    }

    /// The place in the book of a pair's start.
    pub(crate) fn opening(&self, pair: u64) -> Option<usize> {
        let length = self.book.len();
        (length > 0).then(|| (self.first_opening % length + pair as usize % length) % length)
    }

    fn check<G: Game>(&self, game: &G, entrants: [&Entrant<G>; 2]) -> Result<(), MatchError> {
        if self.games == 0 {
            return Err(MatchError::NoGames);
        }
        if let Some(plies) = self.opening_plies.filter(|&plies| plies > MAX_OPENING_PLIES) {
            return Err(MatchError::LongOpening(plies));
        }
        if let Some(entrant) = entrants.iter().find(|entrant| entrant.game.rules() != game.rules()) {
            return Err(MatchError::OtherRules {
                player: entrant.name().into(),
                entered: entrant.game.rules().to_string(),
                played: game.rules().to_string(),
            });
        }
        let pairs = u64::from(self.games.div_ceil(2)).min(self.book.len() as u64);
        let mut used = (0..pairs).filter_map(|pair| self.opening(pair));
        used.try_for_each(|place| self.book[place].transcript(game).map(drop))
    }
}

/// Counts pairs in index order, whatever order they finish in. Counting them as they came would favour
/// short games in a match that stops early.
struct Ledger<F> {
    waiting: HashMap<u64, PlayedGame>,
    tally: Tally,
    on_game: F,
}

impl<F: FnMut(&PlayedGame)> Ledger<F> {
    fn enter(&mut self, game: PlayedGame) {
        self.waiting.insert(game.index, game);
        while !self.tally.is_closed() {
            let next = [0, 1].map(|game| self.tally.result.games() + game);
            if !next.iter().all(|index| self.waiting.contains_key(index)) {
                return;
            }
            let pair = next.map(|index| self.waiting.remove(&index).expect("both are waiting"));
            self.tally.add(&pair);
            pair.iter().for_each(&mut self.on_game);
        }
    }
}

/// Plays pairs of games with colours swapped, on every thread of the current rayon pool.
///
/// `on_game` gets the games of each finished pair, in order. Once `stop` is set, the games in progress are
/// dropped, and the result is that of the pairs before the first of them.
///
/// # Errors
/// Before the first game, if the settings or an opening cannot be played.
pub fn play_match<G: Game>(
    game: &G,
    entrants: [&Entrant<G>; 2],
    settings: &MatchSettings,
    stop: &AtomicBool,
    on_game: impl FnMut(&PlayedGame) + Send,
) -> Result<MatchResult, MatchError> {
    settings.check(game, entrants)?;
    let starts = Mutex::new(Starts::new(game, entrants, settings));
    let ledger = Mutex::new(Ledger { waiting: HashMap::new(), tally: Tally::new(settings.sprt), on_game });
    let closed = AtomicBool::new(false);
    let is_over = || stop.load(Relaxed) || closed.load(Relaxed);
    // A lock is poisoned only after a panic, and the scope passes that on.
    let work = || {
        let mut referee = Referee::new(game, entrants, settings);
        while !is_over() {
            let (index, start) = starts.lock().ok()?.deal()?;
            let played = referee.play(index, start, &is_over)?;
            let mut ledger = ledger.lock().ok()?;
            ledger.enter(played);
            closed.store(ledger.tally.is_closed(), Relaxed);
        }
        Some(())
    };
    rayon::scope(|scope| (0..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| _ = work())));
    Ok(ledger.into_inner().expect("no thread panicked").tally.result)
}
