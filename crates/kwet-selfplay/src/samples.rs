//! Replays a shard's games, and works out what each position should teach.

use kwet_endgame::Tables;
use kwet_game::{Examples, Game, Phase, Player, Value};
use rayon::prelude::*;

use crate::replay::follow;
use crate::shard::expand_policy;
use crate::{Outcome, Record, Shard, Targets};

/// One game in this many is never trained on, so that losses on it show memorising.
const HOLD_OUT_EVERY: u64 = 32;

struct Sample<G: Game> {
    /// As its mover could see it.
    state: G::State,
    /// For its mover.
    value: Value,
    /// Where its policy ends. It has none if the previous sample's ends there too.
    policy_end: u32,
}

/// Positions with their targets. They are kept as states, which are half the size of their features.
pub(crate) struct Samples<G: Game> {
    samples: Vec<Sample<G>>,
    /// In the order of `search_actions`.
    policies: Vec<u8>,
}

impl<G: Game> Samples<G> {
    fn new() -> Self {
        Samples { samples: Vec::new(), policies: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    /// `value` is the first player's.
    fn push(&mut self, game: &G, state: G::State, value: Value, policy: &[u8]) {
        self.policies.extend_from_slice(policy);
        let value = value.seen_by(game.to_act(&state));
        self.samples.push(Sample { state, value, policy_end: self.policies.len() as u32 });
    }

    fn join(parts: Vec<Self>) -> Self {
        let mut all = Samples {
            samples: Vec::with_capacity(parts.iter().map(Samples::len).sum()),
            policies: Vec::with_capacity(parts.iter().map(|part| part.policies.len()).sum()),
        };
        for part in parts {
            let offset = all.policies.len() as u32;
            let shifted = |sample: Sample<G>| Sample { policy_end: sample.policy_end + offset, ..sample };
            all.samples.extend(part.samples.into_iter().map(shifted));
            all.policies.extend(part.policies);
        }
        all
    }

    /// A sample's state, value and policy.
    #[inline]
    pub fn get(&self, index: usize) -> (G::State, Value, &[u8]) {
        let start = index.checked_sub(1).map_or(0, |before| self.samples[before].policy_end);
        let sample = &self.samples[index];
        (sample.state, sample.value, &self.policies[start as usize..sample.policy_end as usize])
    }
}

/// Encodes samples for the network.
pub(crate) fn encode<G: Game>(game: &G, samples: &[(G::State, Value, &[u8])]) -> Examples {
    let (mut examples, mut actions) = (Examples::default(), Vec::new());
    // Copying all the policies first lets their cache misses overlap.
    samples.iter().for_each(|(_, _, policy)| expand_policy(policy, &mut examples.policy));
    for (state, value, policy) in samples {
        actions.clear();
        if !policy.is_empty() {
            game.search_actions(state, &mut actions);
        }
        examples.batch.push(game, state, &actions);
        examples.values.push(*value);
    }
    examples
}

/// What one shard teaches.
pub struct ShardSamples<G: Game> {
    pub(crate) round: u64,
    pub(crate) training: Samples<G>,
    /// Game by game.
    pub(crate) held_out: Vec<Samples<G>>,
}

impl<G: Game> ShardSamples<G> {
    /// Replays every game of `shard`, on rayon's pool. A position that is in `tables` gets its exact result.
    ///
    /// # Errors
    /// Says what is wrong, if the games are not legal games of `game`.
    pub fn of(
        game: &G,
        shard: &Shard,
        targets: &Targets,
        tables: Option<&Tables<G>>,
    ) -> Result<Self, String> {
        if G::named(&shard.rules).ok().is_none_or(|played| played.rules() != game.rules()) {
            return Err(format!("its games are of {}, not of {}", shard.rules, game.rules()));
        }
        let replayed = shard.games.par_iter().enumerate().map(|(index, record)| {
            let number = shard.first_game.wrapping_add(index as u64);
            let samples =
                replay(game, record, targets, tables).map_err(|fault| format!("game {number} {fault}"))?;
            Ok((number % HOLD_OUT_EVERY == HOLD_OUT_EVERY - 1, samples))
        });
        let replayed: Vec<_> = replayed.collect::<Result<_, String>>()?;
        let (held_out, training): (Vec<_>, Vec<_>) =
            replayed.into_iter().partition(|(is_held_out, _)| *is_held_out);
        let [held_out, training] =
            [held_out, training].map(|games| Vec::from_iter(games.into_iter().map(|(_, game)| game)));
        Ok(ShardSamples { round: shard.round, training: Samples::join(training), held_out })
    }

    /// Every position, those that are held out last, for a trainer outside kwet.
    pub fn examples(&self, game: &G) -> Examples {
        let parts = [&self.training].into_iter().chain(&self.held_out);
        encode(game, &Vec::from_iter(parts.flat_map(|part| (0..part.len()).map(|index| part.get(index)))))
    }
}

/// What the rest of a game says of the position before it, for the first player.
#[derive(Clone, Copy)]
struct Future {
    td: Value,
    /// `None` in a game that was cut short.
    result: Option<Value>,
}

/// The value and the result of a position whose `exact` result is known. Where the game went on to that result, the value
/// keeps the discount for its length, so that the network still learns which wins are nearer.
fn exact_future(exact: Value, future: Option<Future>) -> (Value, Option<Value>) {
    (future.filter(|future| future.result == Some(exact)).map_or(exact, |future| future.td), Some(exact))
}

/// Works backwards by TD(λ). A random action says nothing of good play, so no value passes back through one.
fn replay<G: Game>(
    game: &G,
    record: &Record,
    targets: &Targets,
    tables: Option<&Tables<G>>,
) -> Result<Samples<G>, &'static str> {
    let result = match record.outcome {
        Outcome::Won(winner) => Some(Value::of_result(Some(winner))),
        Outcome::Drawn => Some(Value::DRAW),
        Outcome::Capped => None,
    };
    let target = |future: Future| {
        future.result.map_or(future.td, |result| future.td.towards(result, targets.result_share))
    };
    // Secret steps are hidden from the other side, so there each side has a future of its own.
    let mut futures = [result.map(|result| Future { td: result, result: Some(result) }); 2];
    let visits = follow(game, record)?;
    let is_random_in_secret = Player::BOTH.map(|player| {
        let mut steps = record.steps.iter().zip(&visits);
        steps.any(|(step, (state, _))| {
            step.searched.is_none() && game.is_secret(state) && game.to_act(state) == player
        })
    });
    let (mut samples, mut was_secret) = (Samples::new(), false);
    for (step, (state, policy)) in record.steps.iter().zip(visits).rev() {
        let (mover, is_secret) = (game.to_act(&state), game.is_secret(&state));
        // Secret steps are in effect taken at once, so the other side's count wherever they stand in the record.
        if is_secret && !std::mem::replace(&mut was_secret, true) {
            for player in
                Player::BOTH.into_iter().filter(|player| is_random_in_secret[player.other().index()])
            {
                futures[player.index()] = None;
            }
        }
        let (seen, future) = (game.view(&state, mover), futures[mover.index()]);
        if let Some(future) = future.filter(|_| is_secret) {
            // Search stops where a secret set-up ends, and no other sample shows that view.
            let horizon = game.apply(&seen, step.action);
            if game.to_act(&horizon) != mover {
                samples.push(game, horizon, target(future), &[]);
            }
        }
        let earlier = step.searched.as_ref().map(|searched| {
            let own = searched.value();
            let exact = tables.and_then(|tables| tables.probe(&state));
            let (td, result) = match exact {
                Some(exact) => exact_future(Value::of_result(exact.winner(mover)), future),
                None => (
                    future.map_or(own, |future| own.towards(future.td, targets.lambda)),
                    future.and_then(|future| future.result),
                ),
            };
            let begins_ply = game.phase(&state) == Phase::Play && !game.mid_turn(&state);
            let per_ply = if exact.is_some() { targets.table_discount } else { targets.discount };
            let discount = if begins_ply { per_ply } else { 1.0 };
            Future { td: Value::DRAW.towards(td, discount), result }
        });
        if let Some(earlier) = earlier {
            samples.push(game, seen, target(earlier), &policy);
        }
        for player in Player::BOTH.into_iter().filter(|&player| player == mover || !is_secret) {
            futures[player.index()] = earlier;
        }
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use kwet_game::{Action, Position, seeded_rng};
    use kwet_sittuyin::Sittuyin;

    use super::*;
    use crate::shard::{Searched, Step};

    /// Random actions from `fen`, each claimed to be searched with one of `leads`, with all its policy on
    /// the action taken.
    fn record(game: &Sittuyin, fen: &str, leads: &[Option<f32>], outcome: Outcome) -> Record {
        let (mut position, rng) = (Position::from_fen(game, fen).unwrap(), &mut seeded_rng(1, &[]));
        let step = |lead: &Option<f32>| {
            let (action, mut actions) = (position.random_action(rng).unwrap(), Vec::new());
            game.search_actions(position.state(), &mut actions);
            position.apply(action);
            let mut policy: Vec<_> =
                actions.iter().map(|&other| (other, f32::from(other == action))).collect();
            Step { action, searched: lead.map(|lead| Searched::new(Value { lead, draw: 0.0 }, &mut policy)) }
        };
        Record {
            start: Some(fen.into()),
            steps: leads.iter().map(step).collect(),
            outcome,
            plies: 0,
            simulations: 0,
        }
    }

    const HALF: Targets = Targets { lambda: 0.5, result_share: 0.0, discount: 1.0, table_discount: 1.0 };
    const ENDGAME: &str = "4k2r/8/8/8/8/8/8/R3K3[] w";

    /// The first player's leads in hundredths, earliest first.
    fn leads(leads: &[Option<f32>], outcome: Outcome, targets: Targets) -> Vec<i32> {
        let game = Sittuyin::named("sittuyin").unwrap();
        let samples = replay(&game, &record(&game, ENDGAME, leads, outcome), &targets, None).unwrap();
        let lead = |sample: &Sample<Sittuyin>| sample.value.seen_by(game.to_act(&sample.state)).lead;
        samples.samples.iter().rev().map(|sample| (100.0 * lead(sample)).round() as i32).collect()
    }

    #[test]
    fn targets_mix_each_search_value_with_what_followed() {
        let (searched, won) = ([Some(0.0), Some(0.2), Some(0.6)], Outcome::Won(Player::First));
        assert_eq!(leads(&searched, won, HALF), [25, 50, 80]);
        assert_eq!(leads(&searched, won, Targets { result_share: 0.2, ..HALF }), [40, 60, 84]);
        assert_eq!(leads(&searched, won, Targets { discount: 0.5, lambda: 1.0, ..HALF }), [13, 25, 50]);
    }

    #[test]
    fn a_capped_game_keeps_its_search_values_and_a_drawn_one_does_not() {
        assert_eq!(leads(&[Some(0.8); 2], Outcome::Capped, HALF), [80, 80]);
        assert_eq!(leads(&[Some(0.8); 2], Outcome::Drawn, HALF), [60, 40]);
    }

    #[test]
    fn no_value_passes_back_through_a_random_action() {
        assert_eq!(leads(&[Some(0.2), None, Some(-0.6)], Outcome::Won(Player::Second), HALF), [20, -80]);
    }

    #[test]
    fn a_policy_comes_back_on_its_own_action() {
        let game = Sittuyin::named("sittuyin").unwrap();
        let record = record(&game, ENDGAME, &[Some(0.0); 9], Outcome::Capped);
        for ((state, policy), step) in follow(&game, &record).unwrap().into_iter().zip(&record.steps) {
            let mut actions = Vec::new();
            game.search_actions(&state, &mut actions);
            assert_eq!(actions[policy.iter().position(|&root| root == 255).unwrap()], step.action);
        }
    }

    #[test]
    fn no_sample_of_a_curtained_set_up_shows_both_sides() {
        let game = Sittuyin::named("sittuyin-curtain").unwrap();
        let record = record(&game, &game.fen(&game.start()), &[Some(0.0); 16], Outcome::Drawn);
        let samples = replay(&game, &record, &HALF, None).unwrap();
        assert_eq!(samples.len(), 16 + 2);
        for fen in samples.samples.iter().map(|sample| game.fen(&sample.state)) {
            assert!(fen.contains("KSSFRRNN") || fen.contains("kssfrrnn"), "{fen}");
        }
    }

    #[test]
    fn no_value_passes_back_through_the_other_sides_random_drops() {
        let game = Sittuyin::named("sittuyin-curtain").unwrap();
        let (searched, random) = ([Some(0.0); 8], [None; 8]);
        let swayed = |leads: [[Option<f32>; 8]; 2]| {
            let record =
                record(&game, &game.fen(&game.start()), leads.as_flattened(), Outcome::Won(Player::First));
            replay(&game, &record, &HALF, None)
                .unwrap()
                .samples
                .iter()
                .filter(|sample| sample.value.lead != 0.0)
                .count()
        };
        assert_eq!(swayed([searched, searched]), 16 + 2);
        // Only the random set-up, once whole, learns from the game, since it met a searched one.
        assert_eq!([swayed([searched, random]), swayed([random, searched])], [1, 1]);
    }

    #[test]
    fn a_turn_of_two_actions_is_discounted_once() {
        let game = kwet_kyarkwet::KyarKwet::named("kyarkwet-huffing").unwrap();
        let (mut position, rng) = (Position::new(&game), &mut seeded_rng(1, &[]));
        let mut steps = Vec::new();
        while steps.len() < 30 || game.mid_turn(position.state()) {
            let mut actions = Vec::new();
            game.search_actions(position.state(), &mut actions);
            let is_first_half = |action: &Action| game.mid_turn(&game.apply(position.state(), *action));
            let action =
                actions.iter().copied().find(is_first_half).or_else(|| position.random_action(rng)).unwrap();
            let mut policy = Vec::from_iter(actions.iter().map(|&other| (other, 1.0)));
            steps.push(Step { action, searched: Some(Searched::new(Value::DRAW, &mut policy)) });
            position.apply(action);
        }
        let plies = position.keys().len() - 1;
        assert!(plies < steps.len());
        let record =
            Record { start: None, steps, outcome: Outcome::Won(Player::First), plies: 0, simulations: 0 };
        let samples = replay(&game, &record, &Targets { lambda: 1.0, discount: 0.98, ..HALF }, None).unwrap();
        let first = samples.samples.last().unwrap().value.lead;
        assert!((first - 0.98_f32.powi(plies as i32)).abs() < 1e-4, "{first} after {plies} plies");
    }

    #[test]
    fn an_illegal_action_is_refused() {
        let game = Sittuyin::named("sittuyin").unwrap();
        let mut record = record(&game, ENDGAME, &[Some(0.0); 3], Outcome::Capped);
        record.steps[1].action = Action(u32::MAX);
        assert_eq!(replay(&game, &record, &HALF, None).err(), Some("has an illegal action"));
    }
}
