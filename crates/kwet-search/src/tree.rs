//! The search tree: nodes in one arena, with each node's children side by side.

use std::ops::{Index, IndexMut, Range};

use kwet_game::{Action, Player, Value};

/// A tree of more nodes asks for all of its memory at once.
const SMALL: usize = 1 << 18;

pub(crate) const ROOT: usize = 0;

/// What is certain about a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proof {
    Open,
    Drawn,
    Won(Player),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// The action that leads here.
    pub action: Action,
    pub prior: f32,
    pub visits: u32,
    /// The first player's lead, as search now sees it.
    pub lead: f32,
    pub draw: f32,
    first_child: u32,
    /// 0 until the second visit: most nodes get only one, and need no policy.
    children: u16,
    /// The children that have been visited come first, then the best of the rest.
    tried: u16,
    /// The first player's lead before any child was visited, in units of `1 / i16::MAX`.
    own_lead: i16,
    pub proof: Proof,
    /// In a proven node, the actions left until the game ends.
    pub distance: u8,
}

const _: () = assert!(size_of::<Node>() == 32);

impl Node {
    #[inline]
    fn new(action: Action, prior: f32) -> Node {
        Node {
            action,
            prior,
            visits: 0,
            lead: 0.0,
            draw: 0.0,
            first_child: 0,
            children: 0,
            tried: 0,
            own_lead: 0,
            proof: Proof::Open,
            distance: 0,
        }
    }

    #[inline]
    pub fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }

    #[inline]
    pub fn tried(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.tried)
    }

    #[inline]
    pub fn is_expanded(&self) -> bool {
        self.children > 0
    }

    /// For the first player.
    #[inline]
    pub fn value(&self) -> Value {
        Value { lead: self.lead, draw: self.draw.min(1.0 - self.lead.abs()) }
    }

    #[inline]
    pub fn own_lead(&self) -> f32 {
        f32::from(self.own_lead) * (1.0 / f32::from(i16::MAX))
    }

    /// Gives a node without children its value for the first player.
    #[inline]
    pub fn set_value(&mut self, value: Value) {
        (self.lead, self.draw) = (value.lead, value.draw);
        self.own_lead = (value.lead * f32::from(i16::MAX)) as i16;
    }

    #[inline]
    pub fn prove(&mut self, winner: Option<Player>, distance: u8) {
        self.set_value(Value::of_result(winner));
        self.proof = winner.map_or(Proof::Drawn, Proof::Won);
        self.distance = distance;
    }
}

pub(crate) struct Tree {
    nodes: Vec<Node>,
    /// Where the part of the tree that is kept gets copied to.
    spare: Vec<Node>,
    capacity: usize,
}

impl Tree {
    pub fn new(megabytes: u32) -> Tree {
        let capacity = ((megabytes.max(1) as usize) << 20) / size_of::<Node>() / 2;
        let mut tree = Tree { nodes: Vec::new(), spare: Vec::new(), capacity: capacity.min(1 << 31) };
        tree.clear();
        tree
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.nodes.push(Node::new(Action::default(), 1.0));
    }

    #[inline]
    pub fn slice(&self, range: Range<usize>) -> &[Node] {
        &self.nodes[range]
    }

    pub fn bytes(&self) -> usize {
        (self.nodes.len() + self.spare.len()) * size_of::<Node>()
    }

    #[inline]
    pub fn expand(&mut self, parent: usize, actions: &[Action], priors: &[f32]) {
        let first_child = self.nodes.len();
        self.nodes.extend(actions.iter().zip(priors).map(|(&action, &prior)| Node::new(action, prior)));
        let node = &mut self.nodes[parent];
        node.first_child = first_child as u32;
        node.children = u16::try_from(actions.len()).expect("a game splits larger choices into actions");
        self.line_up_next(parent);
    }

    /// Counts the first untried child as tried.
    #[inline]
    pub fn try_next(&mut self, parent: usize) {
        self.nodes[parent].tried += 1;
        self.line_up_next(parent);
    }

    /// Lets the children be visited in any order.
    pub fn try_all(&mut self, parent: usize) {
        self.nodes[parent].tried = self.nodes[parent].children;
    }

    /// A step of selection sort. Most nodes try only a few children, so a full sort would be wasted.
    #[inline]
    fn line_up_next(&mut self, parent: usize) {
        let parent = self.nodes[parent];
        let untried = &mut self.nodes[parent.tried().end..parent.children().end];
        // Positive floats order as their bits do, so one integer maximum finds the prior and its place.
        let ranked =
            untried.iter().zip(0..).map(|(node, place)| u64::from(node.prior.to_bits()) << 32 | place);
        if let Some(best) = ranked.max() {
            untried.swap(0, best as u32 as usize);
        }
    }

    /// Makes `root` the root, and frees all that is not below it.
    pub fn keep_subtree(&mut self, root: usize) {
        self.copy_to_spare(root, 0);
        std::mem::swap(&mut self.nodes, &mut self.spare);
        if self.nodes.iter().any(|node| node.proof == Proof::Drawn) {
            self.forget_draws();
        }
    }

    /// A draw may rest on one repetition of a position that now lies before the root, where the rules want more. So
    /// each drawn node becomes a new leaf, and its visits are taken from those above it.
    fn forget_draws(&mut self) {
        let visits_below = |tree: &Tree, node: usize| -> u32 {
            tree.slice(tree[node].tried()).iter().map(|child| child.visits).sum()
        };
        // Parents come before their children.
        for node in 0..self.nodes.len() {
            self[node].visits -= visits_below(self, node);
        }
        for node in (0..self.nodes.len()).rev() {
            if self[node].proof == Proof::Drawn {
                self[node] = Node::new(self[node].action, self[node].prior);
            }
            self[node].visits += visits_below(self, node);
        }
    }

    /// If another expansion might not fit, forgets what lies below the least visited nodes.
    #[inline]
    pub fn make_room(&mut self) {
        if self.nodes.len() + 4096 > self.capacity {
            self.prune();
        } else if self.nodes.len() + 4096 > self.nodes.capacity().max(SMALL) {
            // Growing by steps would copy a large tree again and again. If this is refused, it still does that.
            let _ = self.nodes.try_reserve_exact(self.capacity - self.nodes.len());
        }
    }

    #[cold]
    fn prune(&mut self) {
        let kept = |least_visits: u32| -> usize {
            self.nodes
                .iter()
                .filter(|node| node.visits >= least_visits)
                .map(|node| node.children().len())
                .sum()
        };
        let least_visits = (1..32).map(|power| 1 << power).find(|&least| kept(least) < self.capacity / 2);
        self.copy_to_spare(ROOT, least_visits.unwrap_or(u32::MAX));
        std::mem::swap(&mut self.nodes, &mut self.spare);
    }

    /// Breadth first, so the copy itself is the queue. Children keep their order.
    fn copy_to_spare(&mut self, root: usize, least_visits: u32) {
        self.spare.clear();
        self.spare.push(self.nodes[root]);
        let mut next = 0;
        while next < self.spare.len() {
            let first_child = self.spare.len() as u32;
            let node = &mut self.spare[next];
            if node.is_expanded() && (node.visits >= least_visits || next == ROOT) {
                let children = node.children();
                node.first_child = first_child;
                self.spare.extend_from_slice(&self.nodes[children]);
            } else if node.is_expanded() {
                (node.first_child, node.children, node.tried) = (0, 0, 0);
                node.set_value(node.value());
            }
            next += 1;
        }
    }
}

impl Index<usize> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, index: usize) -> &Node {
        &self.nodes[index]
    }
}

impl IndexMut<usize> for Tree {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Node {
        &mut self.nodes[index]
    }
}
