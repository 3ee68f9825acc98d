//! Gumbel search at the root, with sequential halving (Danihelka and others, *Policy improvement by
//! planning with Gumbel*, 2022). It improves on the policy even with a few simulations.

use kwet_game::{Player, SeededRng, Value, softmax};
use rand::RngExt;

use crate::tree::{Node, Proof};

/// The paper's `c_visit`.
const VISIT_OFFSET: f32 = 50.0;

/// The budget of one Gumbel search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gumbel {
    /// New simulations.
    pub simulations: u32,
    /// How many actions are sampled to begin with.
    pub candidates: u32,
    /// The paper's `c_scale`: how far values outweigh the policy.
    pub value_scale: f32,
    /// Values are scaled by their range, but by no less than this, so that a dead draw gives no sharp target.
    pub least_range: f32,
    /// If given, the policy is ignored: an action's chance falls e-fold with each such step by which its value trails.
    pub temperature: Option<f32>,
}

impl Gumbel {
    /// A budget with the usual scales.
    pub fn new(simulations: u32, candidates: u32) -> Gumbel {
        Gumbel { simulations, candidates, value_scale: 0.25, least_range: 0.1, temperature: None }
    }

    /// A budget that tries as many actions as it can, and spreads its choice over those that are nearly best.
    pub fn soft(simulations: u32, temperature: f32) -> Gumbel {
        Gumbel { temperature: Some(temperature), ..Gumbel::new(simulations, simulations) }
    }

    fn prior(&self, child: &Node) -> f32 {
        if self.temperature.is_some() { 1.0 } else { child.prior }
    }
}

struct Candidate {
    /// The place among the root's children.
    place: usize,
    /// The logit plus Gumbel noise.
    noise: f32,
    score: f32,
}

/// Shares a budget among the root's children.
pub(crate) struct Halving {
    budget: Gumbel,
    candidates: Vec<Candidate>,
    rounds_left: u32,
    visits_left_in_round: u32,
}

impl Halving {
    pub fn new() -> Halving {
        Halving { budget: Gumbel::new(0, 0), candidates: Vec::new(), rounds_left: 0, visits_left_in_round: 0 }
    }

    /// Draws one noise for each of `actions` children, before their priors are known.
    pub fn reset(&mut self, budget: Gumbel, actions: usize, rng: &mut SeededRng) {
        self.budget = budget;
        self.candidates.clear();
        self.candidates.extend((0..actions).map(|place| {
            let exponential = -rng.random::<f32>().max(f32::MIN_POSITIVE).ln();
            Candidate { place, noise: exponential, score: 0.0 }
        }));
        (self.rounds_left, self.visits_left_in_round) = (u32::MAX, 0);
    }

    /// Samples the candidates without replacement.
    fn sample(&mut self, children: &[Node]) {
        for candidate in &mut self.candidates {
            candidate.score = self.budget.prior(&children[candidate.place]) / candidate.noise;
        }
        self.keep_best(self.budget.candidates.min(self.budget.simulations).max(1) as usize);
        self.candidates.iter_mut().for_each(|candidate| candidate.noise = candidate.score.ln());
        self.rounds_left = self.candidates.len().next_power_of_two().ilog2().max(1);
    }

    fn keep_best(&mut self, count: usize) {
        self.candidates.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.place.cmp(&b.place)));
        self.candidates.truncate(count);
    }

    /// The place of the child to visit next.
    #[inline]
    pub fn next(&mut self, root: &Node, children: &[Node], mover: Player, simulations_left: u32) -> usize {
        if self.visits_left_in_round == 0 {
            if self.rounds_left == u32::MAX {
                self.sample(children);
            } else {
                let sigma = Sigma::new(root, children, mover, &self.budget);
                for candidate in &mut self.candidates {
                    candidate.score = candidate.noise + sigma.of(&children[candidate.place]);
                }
                self.keep_best(self.candidates.len().div_ceil(2).max(2));
            }
            let count = self.candidates.len() as u32;
            self.visits_left_in_round = count * (simulations_left / (self.rounds_left.max(1) * count)).max(1);
            self.rounds_left = self.rounds_left.saturating_sub(1);
        }
        let count = self.candidates.len();
        let turn = (count - self.visits_left_in_round as usize % count) % count;
        self.visits_left_in_round -= 1;
        self.candidates[turn].place
    }

    /// The place of the child to play, unless no candidate was visited or all are lost.
    pub fn winner(&self, root: &Node, children: &[Node], mover: Player) -> Option<usize> {
        let sigma = Sigma::new(root, children, mover, &self.budget);
        let score = |candidate: &Candidate| candidate.noise + sigma.of(&children[candidate.place]);
        let sampled = self.candidates.iter().filter(|_| self.rounds_left != u32::MAX);
        sampled
            .filter(|candidate| children[candidate.place].proof != Proof::Won(mover.other()))
            .max_by(|a, b| score(a).total_cmp(&score(b)))
            .map(|candidate| candidate.place)
    }

    /// Fills `policy` with the improved policy, and returns the first player's value of following it.
    pub fn improved_policy(
        &self,
        root: &Node,
        children: &[Node],
        mover: Player,
        policy: &mut Vec<f32>,
    ) -> Value {
        let sigma = Sigma::new(root, children, mover, &self.budget);
        policy.clear();
        policy.extend(children.iter().map(|child| self.budget.prior(child).ln() + sigma.of(child)));
        softmax(policy);
        let (mut value, mut weights) = (root.value(), 0.0);
        for (child, &weight) in children.iter().zip(policy.iter()).filter(|(child, _)| child.visits > 0) {
            weights += weight;
            value = value.towards(child.value(), weight / weights);
        }
        if root.proof == Proof::Open { value } else { root.value() }
    }
}

/// The paper's σ of the completed Q: what search has learned of a child, as a change to its logit.
struct Sigma {
    mover: Player,
    scale: f32,
    unvisited_lead: f32,
}

impl Sigma {
    fn new(root: &Node, children: &[Node], mover: Player, budget: &Gumbel) -> Sigma {
        let (mut visits, mut most_visits, mut priors, mut sum) = (0, 0, f32::MIN_POSITIVE, 0.0);
        let (mut lowest, mut highest) = (1.0_f32, -1.0_f32);
        for child in children.iter().filter(|child| child.visits > 0) {
            visits += child.visits;
            most_visits = child.visits.max(most_visits);
            priors += budget.prior(child);
            sum += budget.prior(child) * child.lead;
            (lowest, highest) = (lowest.min(child.lead), highest.max(child.lead));
        }
        let range = (highest - lowest).max(budget.least_range);
        let scale = (VISIT_OFFSET + most_visits as f32) * budget.value_scale / range;
        Sigma {
            mover,
            scale: mover.sign() * budget.temperature.map_or(scale, f32::recip),
            unvisited_lead: (root.own_lead() + visits as f32 * sum / priors) / (1 + visits) as f32,
        }
    }

    fn of(&self, child: &Node) -> f32 {
        // A proof outweighs any estimate, however near to 1 that is.
        let certainty = match child.proof {
            Proof::Won(winner) if winner == self.mover => 20.0 - f32::from(child.distance.min(10)),
            Proof::Won(_) => f32::from(child.distance.min(10)) - 20.0,
            Proof::Open | Proof::Drawn => 0.0,
        };
        certainty + self.scale * if child.visits > 0 { child.lead } else { self.unvisited_lead }
    }
}

#[cfg(test)]
mod tests {
    use kwet_game::{Action, seeded_rng};

    use super::*;
    use crate::tree::{ROOT, Tree};

    fn visits(priors: &[f32], budget: Gumbel, seed: u64) -> Vec<u32> {
        let mut tree = Tree::new(1);
        tree.expand(ROOT, &vec![Action(0); priors.len()], priors);
        let mut halving = Halving::new();
        halving.reset(budget, priors.len(), &mut seeded_rng(seed, &[]));
        for left in (1..=budget.simulations).rev() {
            let place = halving.next(&tree[ROOT], tree.slice(tree[ROOT].children()), Player::First, left);
            tree[1 + place].visits += 1;
        }
        tree.slice(tree[ROOT].children()).iter().map(|child| child.visits).collect()
    }

    #[test]
    fn each_round_halves_the_candidates_and_doubles_their_visits() {
        let mut visits = visits(&[0.1; 10], Gumbel::new(24, 8), 1);
        visits.sort_unstable();
        assert_eq!(visits, [0, 0, 1, 1, 1, 1, 3, 3, 7, 7]);
    }

    #[test]
    fn a_soft_search_ignores_the_policy_and_plays_each_action_as_often_as_its_target_says() {
        let (leads, mut wins, mut policy) = ([0.0, 0.10, 0.11, 0.11], [0; 4], Vec::new());
        for seed in 0..2000 {
            let (mut tree, mut halving) = (Tree::new(1), Halving::new());
            tree.expand(ROOT, &[Action(0); 4], &[0.97, 0.01, 0.019, 0.001]);
            halving.reset(Gumbel::soft(16, 0.01), 4, &mut seeded_rng(seed, &[]));
            let children = tree[ROOT].children();
            for left in (1..=16).rev() {
                let place = halving.next(&tree[ROOT], tree.slice(children.clone()), Player::First, left);
                (tree[1 + place].visits, tree[1 + place].lead) = (tree[1 + place].visits + 1, leads[place]);
            }
            wins[halving.winner(&tree[ROOT], tree.slice(children.clone()), Player::First).unwrap()] += 1;
            halving.improved_policy(&tree[ROOT], tree.slice(children), Player::First, &mut policy);
        }
        // The chances are in the ratios of 0, 1/e, 1 and 1.
        for (place, chance) in [0.0, 0.155, 0.422, 0.422].into_iter().enumerate() {
            assert!((policy[place] - chance).abs() < 0.001, "{policy:?}");
            assert!((wins[place] as f32 / 2000.0 - chance).abs() < 0.03, "{wins:?}");
        }
    }

    #[test]
    fn a_single_candidate_is_a_sample_of_the_policy() {
        let firsts: u32 = (0..2000).map(|seed| visits(&[0.7, 0.2, 0.1], Gumbel::new(1, 1), seed)[0]).sum();
        assert!((1340..1460).contains(&firsts), "{firsts}");
    }
}
