//! Playing games against oneself.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use kwet_endgame::Tables;
use kwet_game::{Evaluator, Game};

use crate::episode::Episode;
use crate::{Book, Record, Settings, Shard};

/// Self-play under one recipe.
#[derive(Clone)]
pub struct SelfPlay<G: Game> {
    pub(crate) game: G,
    pub(crate) settings: Settings,
    pub(crate) search: kwet_search::Settings,
    pub(crate) seed: u64,
    pub(crate) tables: Option<Arc<Tables<G>>>,
    /// The share of games that start in those.
    pub(crate) table_starts: f32,
    /// With the share of games that start from it.
    pub(crate) book: Option<(Arc<Book>, f32)>,
}

impl<G: Game> SelfPlay<G> {
    /// Self-play of `game`, searching with `search` below the root.
    pub fn new(game: &G, settings: Settings, search: kwet_search::Settings, seed: u64) -> Self {
        SelfPlay { game: game.clone(), settings, search, seed, tables: None, table_starts: 0.0, book: None }
    }

    /// The same, with search looking endings up in `tables`, and won ones played from them. `start_share` of the games start there.
    #[must_use]
    pub fn with_tables(self, tables: Option<Arc<Tables<G>>>, start_share: f32) -> Self {
        SelfPlay { tables, table_starts: start_share, ..self }
    }

    /// The same, with `share` of the games starting from `book`, if there is one.
    #[must_use]
    pub fn with_book(self, book: Option<Arc<Book>>, share: f32) -> Self {
        SelfPlay { book: book.zip(Some(share)), ..self }
    }

    /// How its games are played.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Plays the games numbered `games` on rayon's pool, while one of the threads first does `other`. Each game
    /// depends only on the recipe, the seed, its number and the network. Gives no shard if `stop` is set.
    /// Also returns the time that the games took, averaged over the threads.
    ///
    /// Threads take games from a counter. Were the games rayon's tasks, a thread that waited for a part of
    /// `other` could take one up and keep the rest of `other` waiting.
    pub fn play<E>(
        &self,
        network: &E,
        round: u64,
        games: Range<u64>,
        stop: &AtomicBool,
        other: impl FnOnce() + Send,
    ) -> (Option<Shard>, Duration)
    where
        E: Evaluator + Clone + Sync,
    {
        let numbers = Mutex::new(games.clone());
        let shares = on_every_thread(other, || {
            let (started, mut network, mut episode) = (Instant::now(), network.clone(), self.episode());
            let records: Vec<_> = std::iter::from_fn(|| {
                let number = numbers.lock().expect("counting does not panic").next();
                let number = number.filter(|_| !stop.load(Ordering::Relaxed))?;
                episode.begin(self.seed, number);
                loop {
                    if let Some(record) = episode.plan() {
                        return Some((number, record));
                    }
                    episode.search.run_until(&mut network, || stop.load(Ordering::Relaxed));
                    if stop.load(Ordering::Relaxed) {
                        return None;
                    }
                    episode.act();
                }
            })
            .collect();
            (records, started.elapsed())
        });
        let took = shares.iter().map(|(_, took)| *took).sum::<Duration>() / shares.len() as u32;
        let records: Vec<_> = shares.into_iter().flat_map(|(records, _)| records).collect();
        let is_whole = records.len() as u64 >= games.end.saturating_sub(games.start);
        (is_whole.then(|| self.shard(round, games.start, records)), took)
    }

    pub(crate) fn episode(&self) -> Episode<G> {
        Episode::new(self)
    }

    /// `records` come with their numbers, in any order.
    pub(crate) fn shard(&self, round: u64, first_game: u64, mut records: Vec<(u64, Record)>) -> Shard {
        records.sort_unstable_by_key(|&(number, _)| number);
        let games = records.into_iter().map(|(_, record)| record).collect();
        Shard { rules: self.game.rules().resolved(), seed: self.seed, round, first_game, games }
    }
}

/// Runs `work` on each thread of rayon's pool. One of them does `other` first.
pub(crate) fn on_every_thread<T: Send>(other: impl FnOnce() + Send, work: impl Fn() -> T + Sync) -> Vec<T> {
    let other = Mutex::new(Some(other));
    rayon::broadcast(|_| {
        let other = other.lock().expect("taking does not panic").take();
        other.into_iter().for_each(|other| other());
        work()
    })
}
