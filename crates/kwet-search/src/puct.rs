//! Going down the tree by PUCT (Silver and others, 2017), and bringing values and proofs back up.

use kwet_game::Player;

use crate::Settings;
use crate::tree::{Node, Proof, Tree};

/// The child of an expanded, unproven node to visit next.
#[inline]
pub(crate) fn select(tree: &mut Tree, parent: usize, mover: Player, settings: &Settings) -> usize {
    let node = tree[parent];
    let doublings = (node.visits / 32).max(1).ilog2() as f32;
    let scale =
        settings.exploration * (1.0 + settings.exploration_growth * doublings) * (node.visits as f32).sqrt();
    let (sign, lost) = (mover.sign(), Proof::Won(mover.other()));
    // An untried child is taken to lie between the network's view of the parent and search's.
    let untried_lead = sign * (node.lead + node.own_lead()) / 2.0 - settings.first_play_penalty;

    let next = node.tried().end;
    let (mut best, mut best_score) = (node.children().start, f32::NEG_INFINITY);
    for (index, child) in node.tried().zip(tree.slice(node.tried())) {
        let lead = if child.visits == 0 { untried_lead } else { sign * child.lead };
        let inverse_root_visits = (1.0 + child.visits as f32).sqrt().recip();
        let score =
            lead + (settings.optimism + scale * child.prior * inverse_root_visits) * inverse_root_visits;
        if score > best_score && child.proof != lost {
            (best, best_score) = (index, score);
        }
    }
    if next < node.children().end && untried_lead + settings.optimism + scale * tree[next].prior > best_score
    {
        tree.try_next(parent);
        return next;
    }
    best
}

/// Counts a visit that went through `parent`, and works its value out afresh from its children.
///
/// A running mean would remember every visit to a move since refuted. Here a child that is proven lost
/// has no say, and others have more the further they lead and less the further they lag.
#[inline]
pub(crate) fn back_up(tree: &mut Tree, parent: usize, mover: Player, leaf_draw: f32, settings: &Settings) {
    let node = tree[parent];
    let (sign, lost) = (mover.sign(), Proof::Won(mover.other()));
    let (mut sum, mut weights, mut own_visits, mut has_proof) = (0.0, 0.0, node.visits + 1, false);
    for child in tree.slice(node.tried()) {
        let gap = settings.sharpness * sign * (child.lead - node.lead);
        let weight = child.visits as f32 * (1.0 + gap.max(0.0)) / (1.0 - gap.min(0.0));
        let weight = if child.proof == lost { 0.0 } else { weight };
        sum += weight * child.lead;
        weights += weight;
        own_visits -= child.visits;
        has_proof |= child.proof != Proof::Open;
    }
    let proof = if has_proof { proof(tree.slice(node.children()), mover) } else { None };
    let node = &mut tree[parent];
    node.visits += 1;
    if let Some((winner, distance)) = proof {
        node.prove(winner, distance.saturating_add(1));
    } else {
        node.lead = (sum + own_visits as f32 * node.own_lead()) / (weights + own_visits as f32);
        node.draw += (leaf_draw - node.draw) / node.visits as f32;
    }
}

/// The winner and distance of the child that `mover` should choose, if the children settle the matter.
fn proof(children: &[Node], mover: Player) -> Option<(Option<Player>, u8)> {
    let distances =
        |proof| children.iter().filter(move |child| child.proof == proof).map(|child| child.distance);
    if let Some(shortest) = distances(Proof::Won(mover)).min() {
        return Some((Some(mover), shortest));
    }
    if distances(Proof::Open).next().is_some() {
        return None;
    }
    match distances(Proof::Drawn).min() {
        Some(shortest) => Some((None, shortest)),
        None => distances(Proof::Won(mover.other())).max().map(|longest| (Some(mover.other()), longest)),
    }
}

/// Orders the children of `parent` from worst to best to play: wins by speed, losses by delay, and the rest by
/// [`lower_confidence_bound`].
pub(crate) fn merit(parent: &Node, child: &Node, mover: Player) -> impl PartialOrd + use<> {
    let distance = i64::from(child.distance);
    let class = match child.proof {
        Proof::Won(winner) if winner == mover => (1, -distance),
        Proof::Won(_) => (-1, distance),
        Proof::Open | Proof::Drawn => (0, 0),
    };
    let lead = lower_confidence_bound(mover.sign() * child.lead, child.visits.into(), parent.visits.into());
    (class, lead, child.visits, child.prior)
}

/// What an action is chosen by: its `lead`, less a margin that shrinks with its `visits`. One with under a
/// fiftieth of `all_visits` has none, because among many such the best is merely the luckiest.
pub fn lower_confidence_bound(lead: f32, visits: u64, all_visits: u64) -> Option<f32> {
    (visits > all_visits / 50).then(|| lead - 0.5 / (visits as f32).sqrt())
}
