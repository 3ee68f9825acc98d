//! The depth-first proof that a state is, or is not, won within some number of the attacker's turns.

use std::collections::HashMap;

use kwet_game::{Action, Game, Player, Position, hash_words};

use super::table::Table;

/// Actions share this many counters. A clash only worsens the order in which they are tried.
const HISTORY_SIZE: usize = 1 << 14;

pub(crate) struct Prover<'a, G: Game> {
    game: &'a G,
    attacker: Player,
    /// The sorted keys of the positions whose next occurrence draws.
    worn_out: Vec<u64>,
    table: Table<G::State>,
    /// By player and hashed action: how often it has worked, with more weight far from the leaves.
    history: [Vec<u32>; 2],
    /// The actions still to try at every level of the recursion, each with its cost; cheapest first.
    stack: Vec<(u64, Action)>,
    scratch: Vec<Action>,
    nodes: u64,
}

fn history_index(action: Action) -> usize {
    hash_words(&[action.0.into()]) as usize % HISTORY_SIZE
}

impl<'a, G: Game> Prover<'a, G> {
    pub(crate) fn new(position: &'a Position<G>, table_bytes: usize) -> Self {
        let game = position.game();
        let mut occurrences = HashMap::new();
        for &key in position.keys() {
            *occurrences.entry(key).or_insert(0) += 1;
        }
        occurrences.retain(|_, count| game.repetition_limit().is_some_and(|limit| *count + 1 >= limit));
        let mut worn_out: Vec<u64> = occurrences.into_keys().collect();
        worn_out.sort_unstable();
        Prover {
            game,
            attacker: position.to_act(),
            worn_out,
            table: Table::new(table_bytes),
            history: Player::BOTH.map(|_| vec![0; HISTORY_SIZE]),
            stack: Vec::new(),
            scratch: Vec::new(),
            nodes: 0,
        }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Whether the attacker has won, or can force a win before more than `moves` further turns of theirs
    /// have ended. `state` has just been reached by an action.
    #[inline]
    pub(crate) fn wins(&mut self, state: &G::State, moves: u8) -> bool {
        self.nodes += 1;
        match self.game.ending(state) {
            Some(ending) => ending.winner == Some(self.attacker),
            None => moves > 0 && self.wins_unfinished(state, moves),
        }
    }

    fn wins_unfinished(&mut self, state: &G::State, moves: u8) -> bool {
        let key = self.game.key(state);
        if self.worn_out.binary_search(&key).is_ok() && !self.game.mid_turn(state) {
            return false;
        }
        let hash = hash_words(&[key, self.game.quiet_plies(state).into()]) as u32;
        let mut known = self.table.get(hash, state);
        if moves < known.at_least || moves >= known.at_most {
            return moves >= known.at_most;
        }
        let mover = self.game.to_act(state);
        let wins = self.has_good_action(state, mover, moves) == (mover == self.attacker);
        if wins {
            known.at_most = moves;
        } else {
            known.at_least = moves + 1;
        }
        self.table.put(hash, state, known);
        wins
    }

    /// Whether the attacker has an action that wins in time, or the defender one that prevents it.
    fn has_good_action(&mut self, state: &G::State, mover: Player, moves: u8) -> bool {
        let base = self.stack.len();
        self.push_in_order(state, mover, moves);
        let attacking = mover == self.attacker;
        let found = (base..self.stack.len()).find(|&index| {
            let next = self.game.apply(state, self.stack[index].1);
            let spent = attacking && !self.game.mid_turn(&next);
            self.wins(&next, moves - u8::from(spent)) == attacking
        });
        if let Some(index) = found {
            let count = &mut self.history[mover.index()][history_index(self.stack[index].1)];
            *count = count.saturating_add(u32::from(moves).pow(2));
        }
        self.stack.truncate(base);
        found.is_some()
    }

    /// Fewest replies first, since a forcing action leaves the smallest tree to prove; then by history.
    /// On Sivakumar's Maya problem that visits a seventeenth of the states that history alone does, and
    /// putting killers or the last iteration's action first visits ten times as many.
    fn push_in_order(&mut self, state: &G::State, mover: Player, moves: u8) {
        let base = self.stack.len();
        self.scratch.clear();
        self.game.actions(state, &mut self.scratch);
        self.stack.extend(self.scratch.drain(..).map(|action| (0, action)));
        // The attacker's last turn usually fails whatever the order.
        if mover == self.attacker && moves == 1 {
            return;
        }
        for (cost, action) in &mut self.stack[base..] {
            *cost = u64::from(!self.history[mover.index()][history_index(*action)]);
            if moves > 1 {
                *cost |= self.game.count_turns(&self.game.apply(state, *action), &mut self.scratch) << 32;
            }
        }
        self.stack[base..].sort_unstable();
    }
}
