//! Playing a match on every thread, and reporting it in order.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use kwet_core::PlayerConfig;
use kwet_game::{Player, seeded_rng};

use crate::result::Tally;
use crate::starts::{PLAY, Starts};
use crate::{MatchError, MatchResult, MatchSettings, PlayedGame, PlayoutSettings, Referee};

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
/// Before the first game, if the players are not loaded for the same rules, or the settings or an opening cannot
/// be played.
pub fn play_match(
    players: [&PlayerConfig; 2],
    settings: &MatchSettings,
    stop: &AtomicBool,
    on_game: impl FnMut(&PlayedGame) + Send,
) -> Result<MatchResult, MatchError> {
    settings.check(players)?;
    let starts = Mutex::new(Starts::new(players, settings));
    let ledger = Mutex::new(Ledger { waiting: HashMap::new(), tally: Tally::new(settings.sprt), on_game });
    let closed = AtomicBool::new(false);
    let is_over = || stop.load(Relaxed) || closed.load(Relaxed);
    let playout = PlayoutSettings { varied_plies: 0, max_plies: settings.max_plies };
    // A lock is poisoned only after a panic, and the scope passes that on.
    let work = || {
        let mut referee = Referee::new(&players, playout, Some(settings.margin));
        referee.adjudicates = settings.adjudicates;
        while !is_over() {
            let (index, start) = starts.lock().ok()?.deal()?;
            let (pair, side) = (index / 2, Player::BOTH[index as usize % 2]);
            let rngs = &mut [0, 1].map(|place| seeded_rng(settings.seed, &[pair, PLAY, index % 2, place]));
            let playout = referee.play(start, |mover, _| usize::from(mover != side), rngs, &is_over)?;
            let played = PlayedGame { index, side, opening: settings.opening(pair), playout };
            let mut ledger = ledger.lock().ok()?;
            ledger.enter(played);
            closed.store(ledger.tally.is_closed(), Relaxed);
        }
        Some(())
    };
    rayon::scope(|scope| (0..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| _ = work())));
    Ok(ledger.into_inner().expect("no thread panicked").tally.result)
}
