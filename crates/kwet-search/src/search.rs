//! A search in progress, which pauses whenever it needs the network.

use std::sync::Arc;

use kwet_endgame::Tables;
use kwet_game::{
    Action, Batch, Evaluator, Game, Player, Position, Predictions, SeededRng, Value, repeats_in_search,
    softmax,
};

use crate::gumbel::Halving;
use crate::puct::{back_up, select};
use crate::tree::{Proof, ROOT, Tree};
use crate::{Gumbel, Settings};

/// The most actions between two roots for which the tree is kept: a compound turn by each side.
const REUSE_DEPTH: u32 = 4;

/// The distance that stands for a win by the tables, so that any mate in sight is preferred.
const TABLE_DISTANCE: u8 = 128;

#[derive(Clone, Copy, PartialEq)]
enum Awaiting {
    Nothing,
    Value,
    /// A first visit takes the value as well.
    Policy,
}

/// Monte Carlo tree search for one game at a time. Once its buffers have grown, it does not allocate.
pub struct Search<G: Game> {
    pub(crate) game: G,
    settings: Settings,
    tables: Option<Arc<Tables<G>>>,
    pub(crate) tree: Tree,
    pub(crate) root: G::State,
    /// The keys of the game so far, then those of the present descent.
    keys: Vec<u64>,
    root_keys: usize,
    pub(crate) halving: Halving,
    pub(crate) is_gumbel: bool,
    is_eager: bool,
    simulations_left: u32,
    pub(crate) simulations: u64,

    // The present descent.
    awaiting: Awaiting,
    path: Vec<(usize, Player)>,
    node: usize,
    state: G::State,
    actions: Vec<Action>,
    pub(crate) weights: Vec<f32>,
    buffers: (Batch, Predictions),
}

impl<G: Game> Search<G> {
    /// A search at the start of `game`.
    pub fn new(game: &G, settings: Settings) -> Self {
        let root = game.start();
        Search {
            game: game.clone(),
            settings,
            tables: None,
            tree: Tree::new(settings.tree_megabytes),
            root,
            keys: vec![game.key(&root)],
            root_keys: 1,
            halving: Halving::new(),
            is_gumbel: false,
            is_eager: false,
            simulations_left: 0,
            simulations: 0,
            awaiting: Awaiting::Nothing,
            path: Vec::new(),
            node: ROOT,
            state: root,
            actions: Vec::new(),
            weights: Vec::new(),
            buffers: Default::default(),
        }
    }

    /// The same search, which takes the value of a position below the root from `tables` where they have it.
    #[must_use]
    pub fn with_tables(self, tables: Option<Arc<Tables<G>>>) -> Self {
        Search { tables, ..self }
    }

    /// Whether to request a position's policy along with its value, and not on its second visit, which most never
    /// get. [`Self::run`] sets this from [`Evaluator::is_costly`].
    pub fn set_eager(&mut self, is_eager: bool) {
        self.is_eager = is_eager;
    }

    /// Forgets all that was searched.
    pub fn clear(&mut self) {
        self.tree.clear();
        (self.awaiting, self.simulations_left, self.is_gumbel) = (Awaiting::Nothing, 0, false);
    }

    /// Moves to what the mover may see of `position`, keeping the part of the tree that lies below it.
    pub fn set_root(&mut self, position: &Position<G>) {
        let position = position.seen_by_mover();
        let follows = position.keys().starts_with(&self.keys[..self.root_keys]);
        let found = (0..=REUSE_DEPTH)
            .take_while(|_| follows)
            .find_map(|depth| self.find(ROOT, &self.root, position.state(), depth));
        // A node closed without children, as by a first repetition, has no move to offer.
        match found.filter(|&node| self.tree[node].is_expanded()) {
            Some(ROOT) => {}
            Some(node) => self.tree.keep_subtree(node),
            None => self.tree.clear(),
        }
        (self.awaiting, self.simulations_left, self.is_gumbel) = (Awaiting::Nothing, 0, false);
        (self.root, self.simulations) = (*position.state(), 0);
        self.keys.clear();
        self.keys.extend_from_slice(position.keys());
        self.root_keys = self.keys.len();
    }

    fn find(&self, node: usize, state: &G::State, target: &G::State, depth: u32) -> Option<usize> {
        if depth == 0 {
            return (state == target).then_some(node);
        }
        self.tree[node].tried().filter(|&child| self.tree[child].visits > 0).find_map(|child| {
            self.find(child, &self.game.apply(state, self.tree[child].action), target, depth - 1)
        })
    }

    /// Asks for more simulations by PUCT, which is for play. It can be asked again and again.
    pub fn plan(&mut self, simulations: u32) {
        (self.simulations_left, self.is_gumbel) = (simulations, false);
    }

    /// Asks for one Gumbel search, which is for self-play. Below the root it uses PUCT.
    pub fn plan_gumbel(&mut self, budget: Gumbel, rng: &mut SeededRng) {
        let root = self.tree[ROOT];
        let mut actions = root.children().len();
        if !root.is_expanded() {
            self.actions.clear();
            self.game.search_actions(&self.root, &mut self.actions);
            actions = self.actions.len();
        }
        self.halving.reset(budget, actions, rng);
        (self.simulations_left, self.is_gumbel) = (budget.simulations + u32::from(root.visits == 0), true);
    }

    /// Carries out the plan, one evaluation at a time.
    pub fn run(&mut self, evaluator: &mut (impl Evaluator + ?Sized)) {
        self.run_until(evaluator, || false);
    }

    /// As [`Self::run`], but leaves the rest of the plan undone once `stop` says so.
    pub fn run_until(&mut self, evaluator: &mut (impl Evaluator + ?Sized), stop: impl Fn() -> bool) {
        let (mut batch, mut predictions) = std::mem::take(&mut self.buffers);
        self.is_eager = evaluator.is_costly();
        batch.clear();
        while !stop() && self.request(&mut batch) {
            evaluator.evaluate(&batch, &mut predictions);
            self.supply(predictions.values[0], &predictions.logits);
            batch.clear();
        }
        self.buffers = (batch, predictions);
    }

    /// Searches until it needs the network, and adds that position to `batch`; [`Self::supply`] must come
    /// next. Returns `false`, adding nothing, once the plan is done or the root is proven.
    #[inline]
    pub fn request(&mut self, batch: &mut Batch) -> bool {
        loop {
            if self.awaiting == Awaiting::Nothing {
                // The visit count stops short of overflow, after hours on one position.
                let root = &self.tree[ROOT];
                if self.simulations_left == 0 || root.proof != Proof::Open || root.visits >= 1 << 31 {
                    return false;
                }
                self.tree.make_room();
                self.path.clear();
                self.keys.truncate(self.root_keys);
                (self.node, self.state) = (ROOT, self.root);
            }
            self.awaiting = self.descend();
            match self.awaiting {
                Awaiting::Nothing => continue,
                Awaiting::Value => batch.push(&self.game, &self.state, &[]),
                Awaiting::Policy => batch.push(&self.game, &self.state, &self.actions),
            }
            return true;
        }
    }

    /// Takes the network's answer to the last request: the mover's value, and a logit for each action.
    ///
    /// # Panics
    /// If nothing was requested.
    #[inline]
    pub fn supply(&mut self, value: Value, logits: &[f32]) {
        assert!(self.awaiting != Awaiting::Nothing, "nothing was requested");
        if self.awaiting == Awaiting::Policy {
            let cooling = 1.0 / self.settings.policy_temperature;
            self.weights.clear();
            self.weights.extend(logits.iter().map(|logit| logit * cooling));
            softmax(&mut self.weights);
            self.tree.expand(self.node, &self.actions, &self.weights);
        }
        if self.tree[self.node].visits == 0 {
            self.tree[self.node].set_value(value.seen_by(self.game.to_act(&self.state)));
            self.awaiting = self.finish_simulation();
        }
    }

    #[inline]
    fn descend(&mut self) -> Awaiting {
        loop {
            let node = self.tree[self.node];
            let mover = self.game.to_act(&self.state);
            if node.visits == 0 && self.node != ROOT {
                let Some((winner, distance)) = self.result(mover) else { return self.first_request(mover) };
                self.tree[self.node].prove(winner, distance);
                return self.finish_simulation();
            }
            if node.proof != Proof::Open {
                return self.finish_simulation();
            }
            if !node.is_expanded() {
                if self.is_horizon(mover) {
                    return self.finish_simulation();
                }
                self.actions.clear();
                self.game.search_actions(&self.state, &mut self.actions);
                match self.actions.len() {
                    0 => {
                        let winner = self.game.ending(&self.state).and_then(|ending| ending.winner);
                        self.tree[self.node].prove(winner, 0);
                        return self.finish_simulation();
                    }
                    1 if node.visits > 0 => self.tree.expand(self.node, &self.actions, &[1.0]),
                    _ => return Awaiting::Policy,
                }
            }
            self.path.push((self.node, mover));
            self.node = if self.is_gumbel && self.node == ROOT {
                self.tree.try_all(ROOT);
                let children = self.tree[ROOT].children();
                let (root, nodes) = (&self.tree[ROOT], self.tree.slice(children.clone()));
                children.start + self.halving.next(root, nodes, mover, self.simulations_left)
            } else {
                select(&mut self.tree, self.node, mover, &self.settings)
            };
            self.state = self.game.apply(&self.state, self.tree[self.node].action);
            if !self.game.mid_turn(&self.state) {
                self.keys.push(self.game.key(&self.state));
            }
        }
    }

    /// Searching past one's own secret actions would let the opponent answer them.
    #[inline]
    fn is_horizon(&self, mover: Player) -> bool {
        self.game.is_secret(&self.root) && mover != self.game.to_act(&self.root)
    }

    #[inline]
    fn first_request(&mut self, mover: Player) -> Awaiting {
        if !self.is_eager || self.is_horizon(mover) {
            return Awaiting::Value;
        }
        self.actions.clear();
        self.game.search_actions(&self.state, &mut self.actions);
        if self.actions.len() > 1 { Awaiting::Policy } else { Awaiting::Value }
    }

    /// The winner and the distance, if the game is over in the present state or a table knows how it ends.
    #[inline]
    fn result(&self, mover: Player) -> Option<(Option<Player>, u8)> {
        match self.game.ending(&self.state) {
            Some(ending) => Some((ending.winner, 0)),
            None if repeats_in_search(&self.game, &self.state, &self.keys, self.root_keys) => Some((None, 0)),
            None => Some((self.tables.as_ref()?.probe(&self.state)?.winner(mover), TABLE_DISTANCE)),
        }
    }

    #[inline]
    fn finish_simulation(&mut self) -> Awaiting {
        let leaf = &mut self.tree[self.node];
        leaf.visits += 1;
        let draw = leaf.draw;
        for &(node, mover) in self.path.iter().rev() {
            back_up(&mut self.tree, node, mover, draw, &self.settings);
        }
        self.simulations_left = self.simulations_left.saturating_sub(1);
        self.simulations += 1;
        Awaiting::Nothing
    }
}
