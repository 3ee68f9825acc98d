//! Judging the turns of a finished game.

use std::fmt;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_arena::{PlayerError, PlayerSpec};
use kwet_game::{Game, MoveError, Phase, Player, Position, Value};
use kwet_model::Network;
use kwet_search::Settings;
use rayon::prelude::*;

use crate::engine::own_entrant;
use crate::{Request, Score, Thinker, Variation};

/// The simulations for each position, if the player has no limit of its own.
const DEFAULT_SIMULATIONS: u64 = 10_000;

/// The turns of a better variation that are worth showing. Its end rests on very few visits.
const SHOWN_TURNS: usize = 6;

/// How bad a turn is, by the expected score that it gives away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// At least 0.05 of a game.
    Inaccuracy,
    /// At least 0.1.
    Mistake,
    /// At least 0.2.
    Blunder,
}

impl Fault {
    fn of(loss: f32) -> Option<Fault> {
        let limits = [(0.2, Fault::Blunder), (0.1, Fault::Mistake), (0.05, Fault::Inaccuracy)];
        limits.into_iter().find(|&(least, _)| loss >= least).map(|(_, fault)| fault)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Fault::Inaccuracy => "inaccuracy",
            Fault::Mistake => "mistake",
            Fault::Blunder => "blunder",
        })
    }
}

/// The judgement of one turn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Who played it.
    pub player: Player,
    /// The first player's prospects after it.
    pub score: Score,
    /// The expected score that it gave away, from 0 to 1.
    pub loss: f32,
    /// `None` for a sound turn, and for any turn of a set-up.
    pub fault: Option<Fault>,
    /// After a fault, the turns that should have been played.
    pub better: Vec<String>,
}

/// The judgement of a game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// The first player's prospects before the first turn.
    pub start: Score,
    /// One for each turn.
    pub verdicts: Vec<Verdict>,
}

/// A model that judges games.
pub struct Reviewer<G: Game> {
    network: Network,
    settings: Settings,
    simulations: Option<u64>,
    time: Option<Duration>,
    public_name: String,
    warnings: Vec<String>,
    game: G,
}

/// The first player's prospects, and the mover's best variation.
type Opinion = (Score, Option<Variation>);

impl<G: Game> Reviewer<G> {
    /// Loads `player`, whose `nodes` and `ms` are for each position: 10,000 nodes if it has neither.
    ///
    /// # Errors
    /// If it is no model of `game`.
    pub fn new(game: &G, player: &PlayerSpec) -> Result<Self, PlayerError> {
        let entrant = own_entrant(game, player)?;
        let (network, settings) = entrant.model().ok_or_else(|| PlayerError::Unsuitable {
            player: player.to_string(),
            reason: "only a model can judge the chances in a game".into(),
        })?;
        let limits = Some(player.limits()).filter(|_| player.is_limited()).unwrap_or_default();
        let simulations =
            limits.nodes.map(u64::from).or(limits.time.is_none().then_some(DEFAULT_SIMULATIONS));
        let (public_name, warnings) = (entrant.public_name().to_owned(), entrant.warnings().to_vec());
        Ok(Reviewer {
            network,
            settings,
            simulations,
            time: limits.time,
            public_name,
            warnings,
            game: game.clone(),
        })
    }

    /// What files for sharing call the model.
    pub fn public_name(&self) -> &str {
        &self.public_name
    }

    /// What a report should mention, such as that the model learned other rules.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Judges `turns` from `start`, on rayon's threads. Each position is searched afresh, so with a node limit the
    /// result is the same on any number of them. `on_position` is called once for each position, the last included.
    /// Gives `None` soon after `stop` is set.
    ///
    /// # Errors
    /// If a turn is illegal.
    pub fn review(
        &self,
        start: G::State,
        turns: &[String],
        stop: &AtomicBool,
        on_position: impl Fn() + Sync,
    ) -> Result<Option<Review>, MoveError> {
        // Enough to keep every thread busy, and few enough that copies of a long history stay small.
        const BATCH: usize = 256;
        let mut position = Position::at(&self.game, start);
        let (mut last, mut verdicts) = (self.opinion(&position, stop), Vec::with_capacity(turns.len()));
        let start = last.0;
        on_position();
        for batch in turns.chunks(BATCH) {
            let (mut positions, mut played) = (vec![position.clone()], Vec::new());
            for text in batch {
                played.push(position.play(text)?.text);
                positions.push(position.clone());
            }
            let mut opinions = vec![last];
            opinions.par_extend(
                positions[1..].par_iter().map(|next| self.opinion(next, stop)).inspect(|_| on_position()),
            );
            let judge = |ply: usize| {
                self.verdict(&positions[ply], &played[ply], &opinions[ply], opinions[ply + 1].0, stop)
            };
            verdicts.par_extend((0..batch.len()).into_par_iter().map(judge));
            last = opinions.swap_remove(batch.len());
        }
        Ok((!stop.load(Ordering::Relaxed)).then_some(Review { start, verdicts }))
    }

    fn opinion(&self, position: &Position<G>, stop: &AtomicBool) -> Opinion {
        if let Some(ending) = position.ending() {
            return (Score { value: Value::of_result(ending.winner), mate: ending.winner.map(|_| 0) }, None);
        }
        let (request, started) =
            (Request { simulations: self.simulations, ..Request::default() }, Instant::now());
        let thought = Thinker::new(&self.network, self.settings, 1).think(position, &request, |_| {
            let is_late = self.time.is_some_and(|time| started.elapsed() >= time);
            if is_late || stop.load(Ordering::Relaxed) { Break(()) } else { Continue(()) }
        });
        let score = thought.choice.as_ref().map_or(Score::of(Value::DRAW), |best| best.score);
        (if position.to_act() == Player::First { score } else { score.flipped() }, thought.choice)
    }

    fn verdict(
        &self,
        position: &Position<G>,
        played: &str,
        (before, best): &Opinion,
        after: Score,
        stop: &AtomicBool,
    ) -> Verdict {
        let player = position.to_act();
        let mut verdict = Verdict { player, score: after, loss: 0.0, fault: None, better: Vec::new() };
        // Search drops pieces in a fixed order, so a drop in another order has nothing to be compared with.
        let is_play = self.game.phase(position.state()) == Phase::Play;
        let Some(best) = best.as_ref().filter(|best| is_play && best.turns[0] != played) else {
            return verdict;
        };
        let loss_from = |score: Score| (player.sign() * (score.value.lead - after.value.lead) / 2.0).max(0.0);
        verdict.loss = loss_from(*before);
        let mut other = position.clone();
        if Fault::of(verdict.loss).is_some() && other.play(&best.turns[0]).is_ok() {
            // The search after the turn saw a ply further than the one before it, and may only have found trouble
            // that no turn avoids. So the better turn is put to the same test.
            let (score, reply) = self.opinion(&other, stop);
            verdict.loss = loss_from(score);
            verdict.fault = Fault::of(verdict.loss);
            if verdict.fault.is_some() {
                let rest = reply.into_iter().flat_map(|reply| reply.turns);
                verdict.better = [best.turns[0].clone()].into_iter().chain(rest).take(SHOWN_TURNS).collect();
            }
        }
        verdict
    }
}
