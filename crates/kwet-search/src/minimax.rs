//! The fixed baseline: iterative-deepening alpha-beta on material, with a capture search at the leaves.
//!
//! Published results are measured against it, so it must not get stronger: no hash table, no pruning that
//! changes a value, and no ordering but captures first.

use std::cmp::Reverse;

use kwet_game::{Action, Game, Player, Position, SeededRng, Turn, repeats_in_search};
use rand::seq::SliceRandom;

/// The score of a game already won. Each ply of delay costs one.
const WIN: i32 = 1_000_000;
const MAX_DEPTH: u32 = 100;
/// No line is this long, captures included.
const MAX_PLIES: i32 = 1000;
/// Nodes between looks at the clock.
const SLICE: u64 = 512;

/// The mover's prospects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    /// A lead in hundredths of a pawn.
    Centipawns(i32),
    /// A forced win within this many moves, or a loss if negative.
    MateIn(i32),
}

/// What [`search`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Best {
    /// A legal turn.
    pub turn: Turn,
    /// `None` if the nodes ran out before any turn had a value.
    pub evaluation: Option<Evaluation>,
    /// The positions visited.
    pub nodes: u64,
}

/// What bounds a search.
pub struct Budget<'a> {
    /// The most positions to visit.
    pub nodes: u64,
    /// Whether a turn may be chosen. If none may, all may.
    pub is_permitted: &'a dyn Fn(&[Action]) -> bool,
    /// Gets the nodes so far, now and then, and says whether to stop.
    pub should_stop: &'a mut dyn FnMut(u64) -> bool,
}

/// A whole turn at the root.
struct Candidate<S> {
    actions: Vec<Action>,
    state: S,
    order: i32,
    /// Drawn by lot. Among turns of one value, the lowest is played.
    lot: usize,
}

struct Minimax<'a, 'b, G: Game> {
    game: &'a G,
    budget: Budget<'b>,
    nodes: u64,
    /// The keys of the game so far, then those of the present line.
    keys: Vec<u64>,
    root_keys: usize,
    /// The actions of every node on the present line, with their capture order.
    stack: Vec<(i32, Action)>,
    scratch: Vec<Action>,
    /// Whether this iteration stopped short of the end of the game anywhere.
    reached_horizon: bool,
}

/// Searches what the mover may see of `position`. `rng` breaks ties. `None` if there is no legal turn.
pub fn search<G: Game>(position: &Position<G>, budget: Budget<'_>, rng: &mut SeededRng) -> Option<Best> {
    deepen(position, budget, MAX_DEPTH, rng)
}

fn deepen<G: Game>(
    position: &Position<G>,
    budget: Budget<'_>,
    max_depth: u32,
    rng: &mut SeededRng,
) -> Option<Best> {
    let seen = position.seen_by_mover();
    let (game, mover) = (seen.game(), seen.to_act());
    let mut candidates = candidates(game, seen.state(), rng);
    let is_permitted = |candidate: &Candidate<G::State>| (budget.is_permitted)(&candidate.actions);
    if candidates.iter().any(is_permitted) {
        candidates.retain(is_permitted);
    }
    let mut minimax = Minimax {
        game,
        budget,
        nodes: 0,
        keys: seen.keys().to_vec(),
        root_keys: seen.keys().len(),
        stack: Vec::new(),
        scratch: Vec::new(),
        reached_horizon: false,
    };
    let mut value = None;
    for depth in 1..=max_depth {
        minimax.reached_horizon = false;
        let (best, finished) = minimax.root(&candidates, mover, depth);
        // The last best turn is searched first, so even an unfinished iteration can only improve on it.
        let Some((index, found)) = best else { break };
        candidates[..=index].rotate_right(1);
        value = Some(found);
        // A forced capture can show a far-off win before a nearer one is within the depth.
        if !finished || !minimax.reached_horizon || WIN - found.abs() <= depth as i32 {
            break;
        }
    }
    let actions = candidates.into_iter().next()?.actions;
    let turn = Turn { text: game.turn_text(seen.state(), &actions), actions };
    Some(Best { turn, evaluation: value.map(evaluation), nodes: minimax.nodes })
}

fn evaluation(value: i32) -> Evaluation {
    match WIN - value.abs() {
        plies @ ..MAX_PLIES => Evaluation::MateIn(value.signum() * ((plies + 1) / 2)),
        _ => Evaluation::Centipawns(value),
    }
}

/// Every turn from `root`, captures first.
fn candidates<G: Game>(game: &G, root: &G::State, rng: &mut SeededRng) -> Vec<Candidate<G::State>> {
    let (mut whole, mut legal) = (Vec::new(), Vec::new());
    let mut begun = vec![Candidate { actions: Vec::new(), state: *root, order: 0, lot: 0 }];
    while let Some(so_far) = begun.pop() {
        legal.clear();
        game.search_actions(&so_far.state, &mut legal);
        for &action in &legal {
            let next = Candidate {
                actions: [so_far.actions.as_slice(), &[action]].concat(),
                state: game.apply(&so_far.state, action),
                order: so_far.order + game.capture_order(&so_far.state, action),
                lot: 0,
            };
            if game.mid_turn(&next.state) { &mut begun } else { &mut whole }.push(next);
        }
    }
    whole.shuffle(rng);
    whole.iter_mut().enumerate().for_each(|(lot, candidate)| candidate.lot = lot);
    whole.sort_by_key(|candidate| Reverse(candidate.order));
    whole
}

impl<G: Game> Minimax<'_, '_, G> {
    /// The best candidate searched with its value, and whether all were searched.
    fn root(
        &mut self,
        candidates: &[Candidate<G::State>],
        mover: Player,
        depth: u32,
    ) -> (Option<(usize, i32)>, bool) {
        let mut best: Option<(usize, i32)> = None;
        for (index, candidate) in candidates.iter().enumerate() {
            // A candidate with a lower lot needs only to equal the best, so order has no say in a tie.
            let alpha =
                best.map_or(-WIN, |(best, value)| value - i32::from(candidate.lot < candidates[best].lot));
            match self.visit(&candidate.state, mover, depth, alpha, WIN) {
                Some(value) if value > alpha => best = Some((index, value)),
                Some(_) => {}
                None => return (best, false),
            }
        }
        (best, true)
    }

    /// The value for `parent` of the state that their action led to; `None` once the budget is spent.
    #[inline]
    fn visit(&mut self, state: &G::State, parent: Player, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        if self.nodes >= self.budget.nodes
            || (self.nodes % SLICE == SLICE - 1 && (self.budget.should_stop)(self.nodes))
        {
            return None;
        }
        self.nodes += 1;
        if self.game.mid_turn(state) {
            return self.best(state, parent, depth, alpha, beta);
        }
        self.keys.push(self.game.key(state));
        let (mover, depth) = (self.game.to_act(state), depth.saturating_sub(1));
        let value = if let Some(ending) = self.game.ending(state) {
            let win = WIN - (self.keys.len() - self.root_keys) as i32;
            ending.winner.map_or(0, |winner| if winner == parent { win } else { -win })
        } else if repeats_in_search(self.game, state, &self.keys, self.root_keys) {
            0
        } else if mover == parent {
            self.best(state, mover, depth, alpha, beta)?
        } else {
            -self.best(state, mover, depth, -beta, -alpha)?
        };
        self.keys.pop();
        Some(value)
    }

    /// The value for `mover` of their best action, with `depth` turns to go.
    fn best(&mut self, state: &G::State, mover: Player, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        let (game, base) = (self.game, self.stack.len());
        let captures_only = depth == 0 && !game.mid_turn(state);
        self.scratch.clear();
        game.search_actions(state, &mut self.scratch);
        let ordered = self.scratch.iter().map(|&action| (game.capture_order(state, action), action));
        let mut best = -WIN;
        // The mover may settle for the material as it stands, unless every action captures.
        if captures_only && ordered.clone().any(|(order, _)| order == 0) {
            self.reached_horizon = true;
            best = if mover == Player::First { game.material(state) } else { -game.material(state) };
            if best >= beta {
                return Some(best);
            }
        }
        self.stack.extend(ordered.filter(|&(order, _)| order > 0 || !captures_only));
        self.stack[base..].sort_by_key(|&(order, _)| Reverse(order));
        for index in base..self.stack.len() {
            let next = game.apply(state, self.stack[index].1);
            best = best.max(self.visit(&next, mover, depth, alpha.max(best), beta)?);
            if best >= beta {
                break;
            }
        }
        self.stack.truncate(base);
        Some(best)
    }
}

#[cfg(test)]
mod tests {
    use kwet_game::seeded_rng;

    use super::*;

    /// The value for the first player, by the definition: no pruning, no ordering, whole copies. `None` if
    /// that takes more than `nodes`.
    fn plain<G: Game>(position: &Position<G>, root: usize, depth: u32, nodes: &mut u32) -> Option<i32> {
        *nodes = nodes.checked_sub(1)?;
        let (game, state) = (position.game(), position.state());
        let (sign, whole) = (position.to_act().sign() as i32, !game.mid_turn(state));
        let (last, earlier) = position.keys()[root..].split_last().unwrap();
        if let Some(ending) = position.ending() {
            return Some(
                ending.winner.map_or(0, |winner| winner.sign() as i32 * (WIN - earlier.len() as i32)),
            );
        }
        if whole && game.repetition_limit().is_some() && earlier.contains(last) {
            return Some(0);
        }
        let (mut actions, mut values) = (Vec::new(), Vec::new());
        game.search_actions(state, &mut actions);
        for action in actions {
            if whole && depth == 0 && game.capture_order(state, action) == 0 {
                values.push(game.material(state));
            } else {
                let mut next = position.clone();
                next.apply(action);
                let depth = depth.saturating_sub(u32::from(!game.mid_turn(next.state())));
                values.push(plain(&next, root, depth, nodes)?);
            }
        }
        values.into_iter().max_by_key(|value| sign * value)
    }

    /// Unpruned capture searches explode on a full board, so the positions are the last of random games.
    fn agrees_with_the_definition<G: Game>(rules: &str, depth: u32, plies_from_end: usize) {
        let game = G::named(rules).unwrap();
        let mut checked = 0;
        for seed in 0..24 {
            let mut rng = seeded_rng(seed, &[]);
            let (mut position, mut earlier) = (Position::new(&game), Vec::new());
            while position.ending().is_none() {
                earlier.extend((!game.mid_turn(position.state())).then(|| position.clone()));
                position.apply(position.random_action(&mut rng).unwrap());
            }
            let position = &earlier[earlier.len().saturating_sub(1 + seed as usize * plies_from_end / 24)];
            let (root, sign, board) = (position.plies(), position.to_act().sign() as i32, position.fen());
            let Some(best) = plain(position, root, depth, &mut 50_000) else { continue };
            checked += 1;

            let budget = Budget { nodes: u64::MAX, is_permitted: &|_| true, should_stop: &mut |_| false };
            let choice = deepen(position, budget, depth, &mut rng).unwrap();
            let mut after = position.clone();
            after.play(&choice.turn.text).unwrap();
            assert_eq!(plain(&after, root, depth - 1, &mut 50_000), Some(best), "{rules}, {board}");
            assert_eq!(choice.evaluation, Some(evaluation(sign * best)), "{rules}, {board}");
        }
        assert!(checked >= 10, "{rules}: only {checked} positions");
    }

    #[test]
    fn pruning_changes_no_value() {
        agrees_with_the_definition::<kwet_sittuyin::Sittuyin>("sittuyin", 3, 120);
        agrees_with_the_definition::<kwet_maya::Maya>("maya-every-move", 2, 100);
        agrees_with_the_definition::<kwet_kyarkwet::KyarKwet>("kyarkwet", 4, 30);
        agrees_with_the_definition::<kwet_kyarkwet::KyarKwet>("kyarkwet-huffing", 3, 30);
    }
}
