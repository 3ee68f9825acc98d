//! One game of a player against itself.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_arena::{Entrant, Forfeit, Limits, Seat, Transcript};
use kwet_game::{Action, Ending, Game, Phase, Player, Position, SeededRng, Turn, hash_words, seeded_rng};
use rand::seq::IteratorRandom;
use serde::Serialize;

use crate::StudyError;
use crate::played::{CAPPED, Played};

/// A balance of material counts once it has stood for this many plies. Until then an exchange may be half done.
const SETTLED: u32 = 3;
/// About the length of a self-play game of any of the three.
const TYPICAL_PLIES: f64 = 150.0;
const TRIAL_TIME: Duration = Duration::from_millis(300);

/// How every game of a study is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Conduct {
    /// For this many plies a model draws among its best moves, so that games differ. 20 by default.
    pub varied_plies: u32,
    /// A game still going after this many plies is cut short, as a draw. 2,000 by default.
    pub max_plies: u32,
}

impl Default for Conduct {
    fn default() -> Conduct {
        Conduct { varied_plies: 20, max_plies: 2000 }
    }
}

/// How one side sets up its pieces.
#[derive(Clone)]
pub(crate) struct Arranger<G: Game> {
    pub player: Entrant<G>,
    /// Finished set-ups to draw from in place of the player's own, if there are any.
    pub listed: Vec<Vec<Action>>,
}

impl<G: Game> Arranger<G> {
    /// `plan` is the rest of the listed set-up that this side has begun.
    fn next(
        &self,
        position: &Position<G>,
        plan: &mut Option<Vec<Action>>,
        rng: &mut SeededRng,
    ) -> Option<Turn> {
        let (game, state, mut legal) = (position.game(), position.state(), Vec::new());
        game.actions(state, &mut legal);
        let plan = plan.get_or_insert_with(|| {
            let allowed = self.listed.iter().filter(|drops| drops.iter().all(|drop| legal.contains(drop)));
            allowed.choose(rng).cloned().unwrap_or_default()
        });
        match plan.pop().filter(|drop| legal.contains(drop)) {
            Some(drop) => Some(Turn { text: game.turn_text(state, &[drop]), actions: vec![drop] }),
            None => self.player.arrange(position, rng),
        }
    }
}

/// Games that differ only by chance.
pub(crate) struct Series<G: Game> {
    /// Names its streams of chance and its entries in the journal.
    pub id: [u64; 3],
    pub games: u64,
    pub opening: Option<String>,
    pub start: Transcript<G>,
    pub arrangers: [Arranger<G>; 2],
    pub player: Entrant<G>,
    pub limits: Limits,
}

impl<G: Game> Series<G> {
    /// From the start of the game, with the player's own set-ups and limits.
    pub fn new(id: [u64; 3], games: u64, game: &G, player: &Entrant<G>) -> Self {
        Series {
            id,
            games,
            opening: None,
            start: Transcript::new(game, game.start()),
            arrangers: Player::BOTH.map(|_| Arranger { player: player.clone(), listed: Vec::new() }),
            player: player.clone(),
            limits: player.limits(),
        }
    }

    fn arranged(&self, rng: &mut SeededRng) -> Transcript<G> {
        let (mut transcript, mut plans) = (self.start.clone(), [None, None]);
        loop {
            let position = transcript.position();
            let side = position.to_act().index();
            let is_arranging = position.game().phase(position.state()) == Phase::Setup;
            match is_arranging.then(|| self.arrangers[side].next(position, &mut plans[side], rng)).flatten() {
                Some(turn) => transcript.push(turn),
                None => return transcript,
            }
        }
    }

    /// One seat plays both sides. If `stop` says yes, the game is cut short there and must not be counted.
    pub fn play(
        &self,
        seat: &mut Seat<G>,
        conduct: Conduct,
        rng: &mut SeededRng,
        stop: &dyn Fn() -> bool,
    ) -> Result<Played, Forfeit> {
        seat.new_game(stop)?;
        let mut transcript = self.arranged(rng);
        let (first, first_fen) = (transcript.position().plies(), transcript.position().fen());
        let mut counter = Counter::new::<G>();
        while transcript.position().ending().is_none() && counter.plies < conduct.max_plies && !stop() {
            let choose =
                if counter.plies < conduct.varied_plies { Seat::choose_loosely } else { Seat::choose };
            let choice = choose(seat, &transcript, &self.limits, rng, stop)?;
            let turn = choice.expect("a game that has not ended has a legal turn").turn;
            counter.add(transcript.position(), &turn);
            transcript.push(turn);
        }
        let position = transcript.position();
        let ending = position.ending().unwrap_or(Ending::draw(CAPPED));
        Ok(Played {
            moves: Vec::from_iter(transcript.turns().iter().map(|turn| turn.text.as_str())).join(" "),
            first_fen,
            last_fen: position.fen(),
            plies: counter.plies,
            half_points: ending.winner.map_or(1, |winner| 2 - 2 * winner.index()),
            ending: ending.reason.into(),
            fingerprint: hash_words(&position.keys()[first..]),
            uses: counter.uses,
            leads: counter.leads,
        })
    }

    pub fn failed(&self, forfeit: Forfeit) -> StudyError {
        StudyError::Forfeit { player: self.player.name().into(), forfeit }
    }
}

/// What is counted as a game goes on.
struct Counter {
    plies: u32,
    uses: Vec<[u32; 2]>,
    leads: Vec<i8>,
    material: Vec<[u32; 2]>,
    /// The plies for which `material` has stood.
    standing: u32,
}

impl Counter {
    fn new<G: Game>() -> Counter {
        let uses = vec![[0; 2]; G::CENSUS.special_rules.len()];
        Counter { plies: 0, uses, leads: Vec::new(), material: Vec::new(), standing: 0 }
    }

    fn add<G: Game>(&mut self, position: &Position<G>, turn: &Turn) {
        let (game, mut state) = (position.game(), *position.state());
        for &action in &turn.actions {
            for (rule, uses) in self.uses.iter_mut().enumerate() {
                uses[position.to_act().index()] += u32::from(game.uses_rule(&state, action, rule));
            }
            state = game.apply(&state, action);
        }
        let count = |kind| Player::BOTH.map(|side| game.count_pieces(&state, side, kind));
        let material = Vec::from_iter((0..G::CENSUS.kinds.len()).map(count));
        self.standing = if material == self.material { self.standing + 1 } else { 1 };
        if self.standing == SETTLED {
            self.leads.extend(material.iter().map(|[first, second]| first.wrapping_sub(*second) as i8));
        }
        (self.material, self.plies) = (material, self.plies + 1);
    }
}

/// Roughly how long one thread takes over a game, from a few short games.
///
/// # Errors
/// If an outside engine fails, or `stop` is set.
pub fn seconds_per_game<G: Game>(
    game: &G,
    player: &Entrant<G>,
    stop: &AtomicBool,
) -> Result<f64, StudyError> {
    let (series, mut seat) = (Series::new([0; 3], 1, game, player), Seat::new(player));
    let is_stopped = || stop.load(Ordering::Relaxed);
    let (mut plies, mut time) = (0, Duration::ZERO);
    // Short games, since a hurried turn would say nothing of the cost of a whole one.
    for max_plies in [1, 4, 16, 64, 64, 64] {
        let conduct = Conduct { max_plies, ..Conduct::default() };
        let began = Instant::now();
        let played = series.play(&mut seat, conduct, &mut seeded_rng(plies.into(), &[]), &is_stopped);
        if is_stopped() {
            return Err(StudyError::Interrupted);
        }
        plies += played.map_err(|forfeit| series.failed(forfeit))?.plies;
        time += began.elapsed();
        if time > TRIAL_TIME {
            break;
        }
    }
    Ok(time.as_secs_f64() / f64::from(plies.max(1)) * TYPICAL_PLIES)
}
