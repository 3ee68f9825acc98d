//! Turning the workers' actions into whole turns and scores.

use kwet_game::{Game, Position, SeededRng};
use kwet_model::Network;

use super::candidates::{Candidate, Findings, by_skill, join_branches, join_wholes, varied};
use crate::search::line::WholeTurns;
use crate::{Request, Score, SearchResult, Variation};

pub(crate) struct Reader<'a, G: Game> {
    /// In the feature layout of the network.
    pub game: &'a G,
    pub network: &'a Network,
    pub position: &'a Position<G>,
    pub request: &'a Request,
}

impl<G: Game> Reader<'_, G> {
    /// Those that may be chosen, best first.
    pub fn candidates(&self, findings: Vec<Findings>) -> Vec<Candidate> {
        let mut candidates =
            if self.request.only.is_empty() { join_wholes(findings) } else { join_branches(findings) };
        let is_permitted = |candidate: &Candidate| self.request.permits(&candidate.actions);
        if candidates.iter().any(is_permitted) {
            candidates.retain(is_permitted);
        }
        candidates
    }

    /// Only with `rng` does it choose.
    pub fn result(&self, findings: Vec<Findings>, nodes: u64, rng: Option<&mut SeededRng>) -> SearchResult {
        let memory_bytes = findings.iter().map(|found| found.tree_bytes).sum();
        let candidates = self.candidates(findings);
        let reported = candidates.iter().take(self.request.variations.max(1));
        let variations = Vec::from_iter(reported.map(|candidate| self.variation(candidate)));
        let choice = rng.and_then(|rng| self.choose(&candidates, rng)).map(|chosen| {
            if std::ptr::eq(chosen, &candidates[0]) { variations[0].clone() } else { self.variation(chosen) }
        });
        SearchResult { variations, choice, nodes, depth: None, memory_bytes }
    }

    fn choose<'a>(&self, candidates: &'a [Candidate], rng: &mut SeededRng) -> Option<&'a Candidate> {
        let is_whole = |candidate: &Candidate| {
            !self.game.mid_turn(&self.game.apply(self.position.state(), candidate.actions[0]))
        };
        let drawn = self.request.is_varied.then(|| varied(candidates, is_whole, rng)).flatten();
        drawn.or_else(|| by_skill(self.request.skill, candidates, rng))
    }

    /// The simulations that would be needed to change the best turn. `None` while a well-tried rival looks better.
    pub fn margin(&self, candidates: &[Candidate]) -> Option<u64> {
        let (best, rivals) = candidates.split_first()?;
        let Some(second) = rivals.iter().max_by_key(|rival| rival.visits) else {
            let (game, state) = (self.position.game(), self.position.state());
            let has_more_to_decide =
                self.request.only.is_empty() && game.mid_turn(&game.apply(state, best.actions[0]));
            return Some(if has_more_to_decide { 0 } else { u64::MAX });
        };
        let is_threat =
            |rival: &Candidate| rival.value.lead > best.value.lead && rival.visits > best.visits / 8;
        (!rivals.iter().any(is_threat)).then(|| best.visits.saturating_sub(second.visits))
    }

    fn variation(&self, candidate: &Candidate) -> Variation {
        let whole = WholeTurns::of(self.position, &candidate.actions, self.game, self.network);
        // A full tree may have forgotten the end of a proof, and with it the distance.
        let mate =
            whole.mate.filter(|&turns| candidate.proven && (turns > 0) == (candidate.value.lead > 0.0));
        Variation {
            turns: whole.turns,
            score: Some(Score { mate, ..Score::of(candidate.value) }),
            nodes: candidate.visits,
        }
    }
}
