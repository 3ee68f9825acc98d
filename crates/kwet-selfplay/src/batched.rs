//! Many games in flight, for a network that wants its positions in batches.
//!
//! The games are split into *lanes*, each with a thread that does little but wait for the network. A lane hands its
//! games to rayon's threads in *groups*, joins their leaves into one batch, and has it evaluated. So the CPU works on
//! some lanes while the GPU works on others.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};

use kwet_game::{Batch, Evaluator, Game, Predictions};

use crate::episode::Episode;
use crate::play::on_every_thread;
use crate::{Record, SelfPlay, Shard};

/// Enough games to be worth waking a thread for.
const GROUP: usize = 128;

/// What a [`BatchedSelfPlay`] has done, unfinished games included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Positions that the network evaluated.
    pub evaluations: u64,
    /// Simulations of finished searches.
    pub simulations: u64,
    /// Finished searches.
    pub positions: u64,
}

/// What the groups share.
struct Ledger {
    unbegun: Range<u64>,
    /// With their numbers, in the order that they ended.
    finished: Vec<(u64, Record)>,
    work: Work,
}

struct Seat<G: Game> {
    episode: Episode<G>,
    /// Of the game, which then waits for the network.
    number: Option<u64>,
}

/// Each seat has one position in `batch`, unless that is empty.
struct Group<G: Game> {
    seats: Vec<Seat<G>>,
    batch: Batch,
    /// Empty if a stop came before the network had answered.
    answers: Predictions,
}

impl<G: Game> Group<G> {
    /// Takes the answers, and plays on until every game needs the network again. Seats that get no new game go.
    fn advance(&mut self, seed: u64, is_eager: bool, ledger: &Mutex<Ledger>) {
        if self.answers.values.len() < self.batch.len() {
            return;
        }
        let ledger = || ledger.lock().expect("no thread has panicked");
        for (index, seat) in self.seats.iter_mut().enumerate().take(self.batch.len()) {
            let logits = &self.answers.logits[self.batch.action_range(index)];
            seat.episode.search.supply(self.answers.values[index], logits);
        }
        let (evaluations, mut simulations, mut positions) = (self.batch.len() as u64, 0, 0);
        self.batch.clear();
        self.answers.values.clear();
        self.seats.retain_mut(|Seat { episode, number }| {
            episode.search.set_eager(is_eager);
            loop {
                if number.is_none() {
                    *number = ledger().unbegun.next();
                    let Some(number) = *number else { return false };
                    episode.begin(seed, number);
                } else if episode.search.request(&mut self.batch) {
                    return true;
                } else {
                    (simulations, positions) = (simulations + episode.search.simulations(), positions + 1);
                    episode.act();
                }
                if let Some(record) = episode.plan() {
                    ledger().finished.extend(number.take().zip(Some(record)));
                }
            }
        });
        let work = &mut ledger().work;
        work.evaluations += evaluations;
        work.simulations += simulations;
        work.positions += positions;
    }
}

/// A group to advance, and where to send it afterwards.
type Errand<G> = (Group<G>, Sender<Group<G>>);

/// Self-play with [`Settings::games_in_flight`](crate::Settings::games_in_flight) games at once.
pub struct BatchedSelfPlay<G: Game> {
    selfplay: SelfPlay<G>,
    lanes: Vec<Vec<Group<G>>>,
    ledger: Mutex<Ledger>,
}

impl<G: Game> BatchedSelfPlay<G> {
    /// The games in flight make this many batches.
    pub const LANES: usize = 4;

    /// Batched self-play of the games numbered `games`, and no more.
    pub fn new(selfplay: &SelfPlay<G>, games: Range<u64>) -> Self {
        let all = games.end.saturating_sub(games.start).min(selfplay.settings.games_in_flight.max(1).into())
            as usize;
        let group = |seats| Group {
            seats: (0..seats).map(|_| Seat { episode: selfplay.episode(), number: None }).collect(),
            batch: Batch::default(),
            answers: Predictions::default(),
        };
        let lane = |lane| {
            let seats = (all + lane) / Self::LANES;
            (0..seats).step_by(GROUP).map(|first| group(GROUP.min(seats - first))).collect()
        };
        let ledger = Mutex::new(Ledger { unbegun: games, finished: Vec::new(), work: Work::default() });
        BatchedSelfPlay { selfplay: selfplay.clone(), lanes: (0..Self::LANES).map(lane).collect(), ledger }
    }

    /// Plays on rayon's pool until as many games have ended as `games` holds, while one of the threads first does
    /// `other`. Gives no shard if `stop` is set first. Games still in flight go on in the next call.
    ///
    /// If `games` is all that it has, and the network's answers do not depend on the rest of a batch, the
    /// shard is that of [`SelfPlay::play`]. Otherwise it depends on timing, but no network waits for a long game.
    pub fn play<E>(
        &mut self,
        network: &E,
        round: u64,
        games: Range<u64>,
        stop: &AtomicBool,
        other: impl FnOnce() + Send,
    ) -> Option<Shard>
    where
        E: Evaluator + Clone + Send,
    {
        let (count, seed) = (games.end.saturating_sub(games.start) as usize, self.selfplay.seed);
        let (ledger, is_eager) = (&self.ledger, network.is_costly());
        let is_over = || {
            stop.load(Ordering::Relaxed) || ledger.lock().is_ok_and(|ledger| ledger.finished.len() >= count)
        };
        let (errands, queue) = mpsc::channel::<Errand<G>>();
        std::thread::scope(|scope| {
            for lane in &mut self.lanes {
                let (network, errands) = (network.clone(), errands.clone());
                scope.spawn(move || drive(lane, network, &errands, stop, is_over));
            }
            drop(errands);
            let queue = Mutex::new(queue);
            on_every_thread(other, || {
                while let Some((mut group, back)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
                    group.advance(seed, is_eager, ledger);
                    let _ = back.send(group);
                }
            });
        });
        let finished = &mut self.ledger.get_mut().expect("no thread has panicked").finished;
        (finished.len() >= count)
            .then(|| self.selfplay.shard(round, games.start, finished.drain(..count).collect()))
    }

    /// All that it has done.
    pub fn work(&self) -> Work {
        self.ledger.lock().expect("no thread has panicked").work
    }
}

fn drive<G: Game>(
    lane: &mut Vec<Group<G>>,
    mut network: impl Evaluator,
    errands: &Sender<Errand<G>>,
    stop: &AtomicBool,
    is_over: impl Fn() -> bool,
) {
    let (mut batch, mut answers) = (Batch::default(), Predictions::default());
    while !lane.is_empty() && !is_over() {
        let (back, advanced) = mpsc::channel();
        for group in lane.drain(..) {
            let _ = errands.send((group, back.clone()));
        }
        drop(back);
        batch.clear();
        for group in advanced.into_iter().filter(|group| !group.seats.is_empty()) {
            batch.append(&group.batch);
            lane.push(group);
        }
        network.evaluate_until(&batch, &mut answers, &|| stop.load(Ordering::Relaxed));
        if answers.values.len() < batch.len() {
            return;
        }
        let (mut values, mut logits) = (&answers.values[..], &answers.logits[..]);
        for group in lane.iter_mut() {
            let fault = "the network answers the whole batch";
            values.split_off(..group.batch.len()).expect(fault).clone_into(&mut group.answers.values);
            logits
                .split_off(..group.batch.action_count())
                .expect(fault)
                .clone_into(&mut group.answers.logits);
        }
    }
}
