//! The turns that search has tried: pooling them over threads, and choosing among them.

use std::cmp::Ordering;

use kwet_game::{Action, SeededRng, Value};
use kwet_search::lower_confidence_bound;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::Skill;

/// How far a varied turn's value may lag behind the best's, on the scale from -1 to 1: five points of score.
const VARIETY: f32 = 0.1;

/// A way to begin the turn, and what is known about it.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub actions: Vec<Action>,
    /// For the player to act at the root.
    pub value: Value,
    pub visits: u64,
    pub prior: f32,
    pub proven: bool,
}

/// What one worker has found so far.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub candidates: Vec<Candidate>,
    pub is_proven: bool,
    pub tree_bytes: usize,
}

/// Puts proven wins first, the shortest leading, and proven losses last, the shortest trailing.
fn rank<M: PartialOrd>(candidates: &mut [Candidate], merit: impl Fn(&Candidate) -> M) {
    let class = |candidate: &Candidate| {
        let sign = if candidate.proven { candidate.value.lead as i64 } else { 0 };
        (sign, -sign * candidate.actions.len() as i64)
    };
    candidates
        .sort_by(|a, b| (class(b), merit(b)).partial_cmp(&(class(a), merit(a))).unwrap_or(Ordering::Equal));
}

/// Joins searches of different turns, best first. They had equal shares, so their values decide.
pub(crate) fn join_branches(findings: Vec<Findings>) -> Vec<Candidate> {
    let mut all: Vec<_> = findings.into_iter().flat_map(|found| found.candidates).collect();
    rank(&mut all, |candidate| candidate.value.lead);
    all
}

/// Joins searches of the same position, best first: visits add up, values are averaged, and any proof stands.
pub(crate) fn join_wholes(mut findings: Vec<Findings>) -> Vec<Candidate> {
    if let Some(decisive) = findings.iter().position(|found| found.is_proven || findings.len() == 1) {
        return findings.swap_remove(decisive).candidates;
    }
    let mut all: Vec<_> = findings.into_iter().flat_map(|found| found.candidates).collect();
    all.sort_by_key(|candidate| (candidate.actions[0], !candidate.proven, u64::MAX - candidate.visits));
    all.dedup_by(|other, kept| {
        let is_same = other.actions[0] == kept.actions[0];
        if is_same && other.visits > 0 {
            kept.visits += other.visits;
            if !kept.proven {
                kept.value = kept.value.towards(other.value, other.visits as f32 / kept.visits as f32);
            }
        }
        is_same
    });
    let all_visits = all.iter().map(|candidate| candidate.visits).sum();
    rank(&mut all, |&Candidate { value, visits, prior, .. }| {
        (lower_confidence_bound(value.lead, visits, all_visits), visits, prior)
    });
    all
}

/// One of `candidates`, which come best first, as a player of `skill` would choose.
pub(crate) fn by_skill<'a>(
    skill: Skill,
    candidates: &'a [Candidate],
    rng: &mut SeededRng,
) -> Option<&'a Candidate> {
    let best = candidates.first()?;
    if skill == Skill::FULL {
        return Some(best);
    }
    if rng.random_bool(skill.chance_of_not_looking()) {
        return candidates.choose(rng);
    }
    // When every turn keeps a large lead, only a preference for the proven win ends the game.
    if best.proven {
        return Some(best);
    }
    let weight = |candidate: &Candidate| {
        let lag = (best.value.lead - candidate.value.lead).max(0.0);
        // A value that rests on a few visits is mostly noise.
        let is_tried = candidate.visits > best.visits / 16;
        if is_tried { (-lag / skill.tolerance()).exp() } else { 0.0 }
    };
    candidates.choose_weighted(rng, weight).ok().or(Some(best))
}

/// One of the nearly best `candidates` that `is_whole` says are whole turns, drawn by its share of the visits.
pub(crate) fn varied<'a>(
    candidates: &'a [Candidate],
    is_whole: impl Fn(&Candidate) -> bool,
    rng: &mut SeededRng,
) -> Option<&'a Candidate> {
    let least = candidates.first().filter(|best| is_whole(best))?.value.lead - VARIETY;
    let is_searched = candidates.iter().any(|candidate| candidate.visits > 0);
    let near = Vec::from_iter(candidates.iter().filter(|other| other.value.lead >= least && is_whole(other)));
    let weight = |candidate: &&Candidate| if is_searched { candidate.visits as f32 } else { candidate.prior };
    near.choose_weighted(rng, weight).ok().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(lines: &[(u32, f32, u64, bool)]) -> Findings {
        let candidate = |&(action, lead, visits, proven)| Candidate {
            actions: vec![Action(action)],
            value: Value { lead, draw: 0.0 },
            visits,
            prior: 0.0,
            proven,
        };
        Findings { candidates: lines.iter().map(candidate).collect(), ..Findings::default() }
    }

    #[test]
    fn threads_pool_their_visits_and_one_refutation_is_enough() {
        let first = found(&[(1, 0.5, 90, false), (2, 0.0, 10, false), (3, 0.1, 20, false)]);
        let second = found(&[(2, 0.4, 30, false), (3, 0.1, 5, false), (1, -1.0, 5, true)]);
        let joined = join_wholes(vec![first, second]);
        let summary: Vec<_> = joined.iter().map(|line| (line.actions[0].0, line.visits)).collect();
        assert_eq!(summary, [(2, 40), (3, 25), (1, 95)]);
        assert!((joined[0].value.lead - 0.3).abs() < 1e-6 && joined[2].value.lead == -1.0);
    }
}
