//! Counting a match.

use std::collections::{BTreeMap, HashMap, HashSet};

use kwet_core::Termination;
use kwet_game::Player;
use kwet_stats::{Estimate, Level, Pairs, Sprt, Verdict};

use crate::{Effort, Playout};

/// A match in which more than one pair in this many has a forfeit gets no estimate.
const PAIRS_PER_FORFEIT: u64 = 10;
/// After this many pairs running with a forfeit, playing on would only waste time.
const HOPELESS_PAIRS: u32 = 10;

/// A finished game of a match.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayedGame {
    /// Its place in the match, from 0. Games 0 and 1 are a pair, and so on.
    pub index: u64,
    /// The side that the first-named player had.
    pub side: Player,
    /// Its place in the book, if there is one.
    pub opening: Option<usize>,
    /// How it went. The first-named player's effort is first.
    pub playout: Playout,
}

impl PlayedGame {
    /// The first-named player's result: 0, 1 or 2.
    pub fn half_points(&self) -> usize {
        self.playout.ending.half_points(self.side)
    }
}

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
    /// Games that ended because both players agreed on the result.
    pub adjudicated: u64,
    /// Games that differ in their start or their moves.
    pub distinct_games: u64,
    /// The pairs that give the score: all those without a forfeit.
    pub pairs: Pairs,
    /// Pairs left out because of a forfeit, scored with each forfeit as a loss.
    pub forfeited_pairs: Pairs,
    /// The number of games that ended for each reason.
    pub endings: BTreeMap<&'static str, u64>,
    /// Turns in all games, not counting set-ups and openings.
    pub plies: u64,
    /// What the first-named player searched, and the other.
    pub effort: [Effort; 2],
    /// The test that could end it early.
    pub sprt: Option<Sprt>,
    /// The hypothesis that the sequential test accepted, both without the forfeits and with them as losses.
    pub verdict: Option<Verdict>,
    /// Whether the sequential test ended without a verdict, because forfeits had a say in it.
    pub is_contested: bool,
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
        let level = if self.sprt.is_some() { Level::SEQUENTIAL } else { Level::NINETY_FIVE };
        let clean = self.pairs.estimate_at(level).filter(|_| !self.is_spoiled())?;
        Some(clean.holding(&self.pairs_with_forfeits().estimate_at(level)?))
    }

    /// All the pairs, with each forfeit as a loss.
    pub fn pairs_with_forfeits(&self) -> Pairs {
        self.pairs + self.forfeited_pairs
    }
}

/// A result, with the games that it has seen.
#[derive(Default)]
pub(crate) struct Tally {
    pub result: MatchResult,
    games: HashSet<u64>,
    /// How often each pair has been played. The key says whether it had a forfeit, and how it went.
    pairs: HashMap<(bool, [u64; 2]), u64>,
    forfeited_in_a_row: u32,
}

impl Tally {
    pub fn new(sprt: Option<Sprt>) -> Tally {
        Tally { result: MatchResult { sprt, ..MatchResult::default() }, ..Tally::default() }
    }

    /// Whether no more pairs are wanted.
    pub fn is_closed(&self) -> bool {
        self.result.verdict.is_some() || self.result.is_contested || self.result.is_abandoned
    }

    pub fn add(&mut self, pair: &[PlayedGame; 2]) {
        pair.iter().for_each(|game| self.add_game(game));
        let result = &mut self.result;
        let is_forfeited = pair.iter().any(|game| game.playout.termination.forfeit().is_some());
        self.forfeited_in_a_row = if is_forfeited { self.forfeited_in_a_row + 1 } else { 0 };
        result.is_abandoned = self.forfeited_in_a_row >= HOPELESS_PAIRS;

        let times = self
            .pairs
            .entry((is_forfeited, pair.each_ref().map(|game| game.playout.fingerprint)))
            .or_default();
        let counts = if is_forfeited { &mut result.forfeited_pairs } else { &mut result.pairs };
        counts.count(pair.iter().map(PlayedGame::half_points).sum(), *times);
        *times += 1;

        let verdict = |pairs: Pairs| result.sprt?.verdict(&pairs);
        if let Some(clean) = verdict(result.pairs)
            && let Some(strict) = verdict(result.pairs_with_forfeits())
        {
            result.is_contested = clean != strict || result.is_spoiled();
            result.verdict = (!result.is_contested).then_some(clean);
        }
    }

    fn add_game(&mut self, game: &PlayedGame) {
        let result = &mut self.result;
        match (game.half_points(), game.playout.termination.forfeit()) {
            (half_points, Some(_)) => {
                result.forfeits += 1;
                result.forfeits_by[usize::from(half_points > 0)] += 1;
            }
            (0, None) => result.losses += 1,
            (1, None) => result.draws += 1,
            (_, None) => result.wins += 1,
        }
        result.adjudicated += u64::from(matches!(game.playout.termination, Termination::Adjudication(_)));
        result.distinct_games += u64::from(self.games.insert(game.playout.fingerprint));
        *result.endings.entry(game.playout.ending.reason).or_default() += 1;
        result.plies += game.playout.plies() as u64;
        result.effort.iter_mut().zip(&game.playout.effort).for_each(|(total, &effort)| *total += effort);
    }
}

#[cfg(test)]
mod simulations;
