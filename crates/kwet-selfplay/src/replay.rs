//! Playing a saved game through again.

use kwet_game::{Action, Game, Phase, Player, Position, Value};

use crate::Record;
use crate::shard::expand_policy;

/// The state before a step, and the step's policy in the order of `search_actions`.
pub(crate) type Visit<G> = (<G as Game>::State, Vec<u8>);

pub(crate) fn follow<G: Game>(game: &G, record: &Record) -> Result<Vec<Visit<G>>, &'static str> {
    let mut state = *record.start(game)?.state();
    let (mut actions, mut ranked): (Vec<Action>, Vec<(Action, usize)>) = Default::default();
    let mut visited = Vec::with_capacity(record.steps.len());
    for step in &record.steps {
        actions.clear();
        game.search_actions(&state, &mut actions);
        if !actions.contains(&step.action) {
            return Err("has an illegal action");
        }
        let mut policy = Vec::new();
        if let Some(searched) = &step.searched {
            if searched.policy.len() != actions.len() || searched.policy.iter().all(|&root| root == 0) {
                return Err("has a policy that does not fit its position");
            }
            ranked.clear();
            ranked.extend(actions.iter().copied().zip(0..));
            ranked.sort_unstable_by_key(|&(action, _)| action);
            policy.resize(actions.len(), 0);
            ranked.iter().zip(&searched.policy).for_each(|(&(_, place), &root)| policy[place] = root);
        }
        visited.push((state, policy));
        state = game.apply(&state, step.action);
    }
    Ok(visited)
}

/// One action of a saved game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// What was played.
    pub action: Action,
    /// What search made of the position before it, for the first player. `None` if the action was random.
    pub value: Option<Value>,
    /// Search's policy there, the likeliest first.
    pub policy: Vec<(Action, f32)>,
}

/// What a run counts in one game.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Digest {
    /// The reason that the rules give, or [`Self::CAPPED`].
    pub ending: &'static str,
    /// The first player's score, unless the game began elsewhere than at the start. In one that was cut short it is
    /// search's last estimate.
    pub first_score: Option<f64>,
    /// The side that chose its set-up, if the other arranged at random.
    pub chooser: Option<Player>,
}

impl Digest {
    /// The ending of a game that was cut short for lack of progress.
    pub const CAPPED: &'static str = "capped";
}

impl Record {
    /// Where it began.
    ///
    /// # Errors
    /// If that is no position of `game`.
    pub fn start<G: Game>(&self, game: &G) -> Result<Position<G>, &'static str> {
        let from_fen = |fen: &String| Position::from_fen(game, fen).map_err(|_| "starts from a bad FEN");
        self.start.as_ref().map_or_else(|| Ok(Position::new(game)), from_fen)
    }

    /// Its actions, in order.
    ///
    /// # Errors
    /// If it is no legal game of `game`.
    pub fn decisions<G: Game>(&self, game: &G) -> Result<Vec<Decision>, &'static str> {
        let decisions = self.steps.iter().zip(follow(game, self)?).map(|(step, (state, stored))| {
            let (mut actions, mut chances) = (Vec::new(), Vec::new());
            game.search_actions(&state, &mut actions);
            expand_policy(&stored, &mut chances);
            let mut policy = Vec::from_iter(actions.into_iter().zip(chances));
            policy.sort_by(|a, b| b.1.total_cmp(&a.1));
            Decision {
                action: step.action,
                value: step.searched.as_ref().map(|searched| searched.value()),
                policy,
            }
        });
        Ok(decisions.collect())
    }

    /// It must be a legal game of `game`.
    pub fn digest<G: Game>(&self, game: &G) -> Digest {
        let (mut position, mut is_random) = (self.start(game).expect("the game is legal"), [false; 2]);
        for step in &self.steps {
            is_random[position.to_act().index()] |=
                step.searched.is_none() && game.phase(position.state()) == Phase::Setup;
            position.apply(step.action);
        }
        let (ending, last) =
            (position.ending(), self.steps.iter().rev().find_map(|step| step.searched.as_ref()));
        let value =
            ending.map(|ending| Value::of_result(ending.winner)).or(last.map(|searched| searched.value()));
        Digest {
            ending: ending.map_or(Digest::CAPPED, |ending| ending.reason),
            first_score: value
                .filter(|_| self.start.is_none())
                .map(|value| f64::from(1.0 + value.lead) / 2.0),
            chooser: Player::BOTH
                .into_iter()
                .find(|side| is_random[side.other().index()] && !is_random[side.index()]),
        }
    }
}
