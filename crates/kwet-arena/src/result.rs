//! Counting a match.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use kwet_stats::{Estimate, Pairs, Verdict};

use crate::PlayedGame;

/// A match in which more than one pair in this many has a forfeit gets no estimate.
const PAIRS_PER_FORFEIT: u64 = 10;
/// After this many pairs running with a forfeit, playing on would only waste time.
const HOPELESS_PAIRS: u32 = 10;

/// The finished pairs of a match, from the first-named player's side.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MatchResult {
    /// Games won over the board.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost over the board.
    pub losses: u64,
    /// Games that either player forfeited. They are in none of the three counts above.
    pub forfeits: u64,
    /// Those that the first-named player forfeited, and the other.
    pub forfeits_by: [u64; 2],
    /// Games that differ in their start or their moves.
    pub distinct_games: u64,
    /// The pairs that count as evidence: those without a forfeit, each only the first time that it is played.
    pub pairs: Pairs,
    /// Pairs left out because they repeat an earlier one.
    pub repeated_pairs: u64,
    /// Pairs left out because of a forfeit, scored with each forfeit as a loss.
    pub forfeited_pairs: Pairs,
    /// The number of games that ended for each reason.
    pub endings: BTreeMap<&'static str, u64>,
    /// Turns in all games, not counting set-ups and openings.
    pub plies: u64,
    /// The nodes that the first-named player spent, and the other.
    pub nodes: [u64; 2],
    /// The same for time.
    pub thinking: [Duration; 2],
    /// The hypothesis that the sequential test accepted, if there was one and it finished.
    pub verdict: Option<Verdict>,
    /// Whether it was given up, because ten pairs running had a forfeit.
    pub is_abandoned: bool,
}

impl MatchResult {
    /// All games, forfeits included.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses + self.forfeits
    }

    /// Whether over a tenth of the pairs had a forfeit, which leaves the rest no fair sample.
    pub fn is_spoiled(&self) -> bool {
        self.forfeited_pairs.len() * PAIRS_PER_FORFEIT > self.games() / 2
    }

    /// The score and Elo of [`Self::pairs`]; `None` if there are none, or the match [`Self::is_spoiled`].
    ///
    /// An engine may fail just when it is losing, so each interval is widened to hold the one that
    /// counting forfeits as losses would give.
    pub fn estimate(&self) -> Option<Estimate> {
        let mut estimate = self.pairs.estimate().filter(|_| !self.is_spoiled())?;
        let strict = self.pairs_with_forfeits().estimate()?;
        let outer = |a: Option<f64>, b: Option<f64>, pick: fn(f64, f64) -> f64| Some(pick(a?, b?));
        estimate.score_low = estimate.score_low.min(strict.score_low);
        estimate.score_high = estimate.score_high.max(strict.score_high);
        estimate.elo_low = outer(estimate.elo_low, strict.elo_low, f64::min);
        estimate.elo_high = outer(estimate.elo_high, strict.elo_high, f64::max);
        estimate.normalised_elo_low = outer(estimate.normalised_elo_low, strict.normalised_elo_low, f64::min);
        estimate.normalised_elo_high =
            outer(estimate.normalised_elo_high, strict.normalised_elo_high, f64::max);
        Some(estimate)
    }

    pub(crate) fn pairs_with_forfeits(&self) -> Pairs {
        let (clean, forfeited) = (self.pairs.counts(), self.forfeited_pairs.counts());
        Pairs::from_counts(std::array::from_fn(|cell| clean[cell] + forfeited[cell]))
    }
}

/// A result, with the games that it has seen.
#[derive(Default)]
pub(crate) struct Tally {
    pub result: MatchResult,
    games: HashSet<u64>,
    pairs: HashSet<[u64; 2]>,
    forfeited_in_a_row: u32,
}

impl Tally {
    pub fn add(&mut self, pair: &[PlayedGame; 2]) {
        let result = &mut self.result;
        for game in pair {
            match (game.half_points(), &game.forfeit) {
                (half_points, Some(_)) => {
                    result.forfeits += 1;
                    result.forfeits_by[usize::from(half_points > 0)] += 1;
                }
                (0, None) => result.losses += 1,
                (1, None) => result.draws += 1,
                (_, None) => result.wins += 1,
            }
            result.distinct_games += u64::from(self.games.insert(game.fingerprint));
            *result.endings.entry(game.ending.reason).or_default() += 1;
            result.plies += (game.turns.len() - game.opening_plies) as u64;
            for seat in 0..2 {
                result.nodes[seat] = result.nodes[seat].saturating_add(game.nodes[seat]);
                result.thinking[seat] += game.thinking[seat];
            }
        }
        let half_points = pair.iter().map(PlayedGame::half_points).sum();
        let is_forfeited = pair.iter().any(|game| game.forfeit.is_some());
        self.forfeited_in_a_row = if is_forfeited { self.forfeited_in_a_row + 1 } else { 0 };
        result.is_abandoned = self.forfeited_in_a_row >= HOPELESS_PAIRS;
        if is_forfeited {
            result.forfeited_pairs.add(half_points);
        } else if self.pairs.insert(pair.each_ref().map(|game| game.fingerprint)) {
            result.pairs.add(half_points);
        } else {
            result.repeated_pairs += 1;
        }
    }
}
