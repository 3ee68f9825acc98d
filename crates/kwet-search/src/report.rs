//! What a search found.

use std::cmp::Ordering;

use kwet_game::{Action, Game, Player, Value};

use crate::Search;
use crate::puct::merit;
use crate::tree::{Node, Proof, ROOT};

/// One of the root's actions, with the play that search expects after it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The action, then the best replies. The last may leave a turn unfinished.
    pub actions: Vec<Action>,
    /// For the player to act at the root. For an action never visited, it is the root's value.
    pub value: Value,
    /// Simulations that began with this action, those kept from earlier searches included.
    pub visits: u32,
    /// The policy's probability for it.
    pub prior: f32,
    /// Whether `value` is certain.
    pub proven: bool,
}

fn by_merit(parent: &Node, a: &Node, b: &Node, mover: Player) -> Ordering {
    merit(parent, a, mover).partial_cmp(&merit(parent, b, mover)).unwrap_or(Ordering::Equal)
}

impl<G: Game> Search<G> {
    fn children(&self, node: &Node) -> &[Node] {
        self.tree.slice(node.children())
    }

    fn mover(&self) -> Player {
        self.game.to_act(&self.root)
    }

    fn best_child(&self, node: &Node, mover: Player) -> Option<&Node> {
        self.children(node).iter().max_by(|a, b| by_merit(node, a, b, mover))
    }

    /// The simulations since [`Self::set_root`].
    pub fn simulations(&self) -> u64 {
        self.simulations
    }

    /// The memory that the tree takes.
    pub fn tree_bytes(&self) -> usize {
        self.tree.bytes()
    }

    /// Whether more search would change nothing.
    pub fn is_proven(&self) -> bool {
        self.tree[ROOT].proof != Proof::Open
    }

    /// The root's value for the player to act.
    pub fn value(&self) -> Value {
        self.tree[ROOT].value().seen_by(self.mover())
    }

    /// The action to play: `None` before the first simulation, or if there is none.
    pub fn best_action(&self) -> Option<Action> {
        let (root, mover) = (&self.tree[ROOT], self.mover());
        let children = self.children(root);
        let winner =
            (self.is_gumbel && !self.is_proven()).then(|| self.halving.winner(root, children, mover));
        let best = winner.flatten().map(|place| &children[place]).or_else(|| self.best_child(root, mover));
        best.map(|child| child.action)
    }

    /// After a Gumbel search, the targets to train on: the first player's value, and each action's
    /// probability under the improved policy.
    pub fn targets(&mut self) -> (Value, impl Iterator<Item = (Action, f32)>) {
        let (root, mover) = (&self.tree[ROOT], self.mover());
        let children = self.tree.slice(root.children());
        let value = self.halving.improved_policy(root, children, mover, &mut self.weights);
        (value, children.iter().map(|child| child.action).zip(self.weights.iter().copied()))
    }

    /// Up to `count` of the root's actions, best first.
    pub fn lines(&self, count: usize) -> Vec<Line> {
        let (root, mover) = (&self.tree[ROOT], self.mover());
        let mut children: Vec<_> = self.children(root).iter().collect();
        children.sort_by(|a, b| by_merit(root, a, b, mover));
        let line = |child: &Node| Line {
            actions: self.follow(child),
            value: if child.visits > 0 { child.value() } else { root.value() }.seen_by(mover),
            visits: child.visits,
            prior: child.prior,
            proven: child.proof != Proof::Open,
        };
        children.into_iter().rev().take(count).map(line).collect()
    }

    fn follow(&self, first: &Node) -> Vec<Action> {
        let (mut actions, mut state, mut next) = (Vec::new(), self.root, Some(first));
        while let Some(node) = next {
            actions.push(node.action);
            state = self.game.apply(&state, node.action);
            next = self.best_child(node, self.game.to_act(&state)).filter(|child| child.visits > 0);
        }
        actions
    }
}
