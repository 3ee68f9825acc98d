//! Judging the turns of a finished game.

use std::fmt;

use kwet_game::{Phase, Player, Turn, Value, seeded_rng};

use crate::{Board, Limits, Monitor, PlayerConfig, PlayerError, Request, Score};

/// The turns of a better variation that are worth showing. Its end rests on very few visits.
const SHOWN_TURNS: usize = 6;

/// How bad a turn is, by the expected score that it gives away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// At least 0.05 of a game.
    Inaccuracy,
    /// At least 0.1.
    Mistake,
    /// At least 0.2.
    Blunder,
}

impl Mark {
    fn of(loss: f32) -> Option<Mark> {
        let limits = [(0.2, Mark::Blunder), (0.1, Mark::Mistake), (0.05, Mark::Inaccuracy)];
        limits.into_iter().find(|&(least, _)| loss >= least).map(|(_, mark)| mark)
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Mark::Inaccuracy => "inaccuracy",
            Mark::Mistake => "mistake",
            Mark::Blunder => "blunder",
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
    /// `None` for a sound turn, for any turn of a set-up, and if the model learned other rules.
    pub mark: Option<Mark>,
    /// After a marked turn, the turns that should have been played.
    pub better: Vec<Turn>,
}

/// The judgement of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// The first player's prospects before the first turn.
    pub start: Score,
    /// One for each turn.
    pub verdicts: Vec<Verdict>,
}

/// What a search makes of one position.
#[derive(Clone, Debug)]
pub struct Opinion {
    /// The first player's prospects.
    pub score: Score,
    /// The mover's best line.
    best: Vec<Turn>,
}

/// A model that judges games. Each position is searched afresh, so with a node limit the work can be done in any
/// order, and on any number of threads.
pub struct Reviewer {
    player: PlayerConfig,
}

impl Reviewer {
    /// The player's `nodes` and `ms` are for each position.
    ///
    /// # Errors
    /// If it is no model.
    pub fn new(player: PlayerConfig) -> Result<Reviewer, PlayerError> {
        if player.model().is_none() {
            let reason = "only a model can judge the chances in a game".into();
            return Err(PlayerError::Unsuitable { player: player.name().into(), reason });
        }
        Ok(Reviewer { player: player.without_book() })
    }

    /// The model that judges.
    pub fn player(&self) -> &PlayerConfig {
        &self.player
    }

    /// Searches one position.
    pub fn opinion(&self, board: &Board, monitor: &mut dyn Monitor) -> Opinion {
        if let Some(ending) = board.ending() {
            let score =
                Score { mate: ending.winner.map(|_| 0), ..Score::of(Value::of_result(ending.winner)) };
            return Opinion { score, best: Vec::new() };
        }
        let request = Request::new(Limits { clocks: None, ..self.player.limits() });
        let result = self.player.searcher().search(board, &request, &mut seeded_rng(0, &[]), monitor);
        let result = result.expect("a model does not forfeit");
        let score = result.score().unwrap_or(Score::of(Value::DRAW));
        Opinion {
            score: if board.to_act() == Player::First { score } else { score.flipped() },
            best: result.choice.map_or(Vec::new(), |choice| choice.turns),
        }
    }

    /// Judges the turn `played` on `board`, from the opinions before and after it. This may take one more search.
    pub fn verdict(
        &self,
        board: &Board,
        played: &Turn,
        [before, after]: [&Opinion; 2],
        monitor: &mut dyn Monitor,
    ) -> Verdict {
        let player = board.to_act();
        let mut verdict = Verdict { player, score: after.score, loss: 0.0, mark: None, better: Vec::new() };
        // Search drops pieces in a fixed order, so a drop in another order has nothing to be compared with.
        let Some(best) = before.best.first().filter(|&best| board.phase() == Phase::Play && best != played)
        else {
            return verdict;
        };
        let loss_from =
            |score: Score| (player.sign() * (score.value.lead - after.score.value.lead) / 2.0).max(0.0);
        verdict.loss = loss_from(before.score);
        if Mark::of(verdict.loss).is_some() && self.player.knows_the_rules() {
            // The search after the turn saw a ply further than the one before it, and may only have found trouble
            // that no turn avoids. So the better turn is put to the same test.
            let mut other = board.continued();
            other.push(best);
            let reply = self.opinion(&other, monitor);
            verdict.loss = loss_from(reply.score);
            verdict.mark = Mark::of(verdict.loss);
            if verdict.mark.is_some() {
                verdict.better = [best.clone()].into_iter().chain(reply.best).take(SHOWN_TURNS).collect();
            }
        }
        verdict
    }
}
