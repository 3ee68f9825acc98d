//! Maximum-likelihood ratings for a tournament.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use crate::estimate::outer;
use crate::pairs::total;
use crate::{ELO_PER_LOGIT, Pairs, Z, logistic};

/// The drawn pairs that each player is lent, shared among their pairings: one game's worth.
const PRIOR_PAIRS: f64 = 0.5;

/// The games between two players, who are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// The player whose half points `pairs` counts.
    pub first: usize,
    /// The opponent.
    pub second: usize,
    /// The results.
    pub pairs: Pairs,
}

/// What a rating of 0 means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The average player. Where sweeps split the field, the average of its largest part.
    Mean,
    /// This player, whose interval is then 0 to 0.
    Player(usize),
}

/// One player's strength, relative to the anchor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// Logistic Elo. Where an end of the interval is missing, the size of the gap is only the prior's guess.
    pub elo: f64,
    /// The lower end of the 95% interval; `None` if sweeps leave it unbounded.
    pub elo_low: Option<f64>,
    /// The upper end; `None` if sweeps leave it unbounded.
    pub elo_high: Option<f64>,
}

impl Rating {
    /// The same rating, with its interval widened to hold that of `other`.
    #[must_use]
    pub fn holding(self, other: &Rating) -> Rating {
        Rating {
            elo_low: outer(self.elo_low, other.elo_low, f64::min),
            elo_high: outer(self.elo_high, other.elo_high, f64::max),
            ..self
        }
    }
}

/// Results that cannot be rated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RatingError {
    /// The field is too small.
    #[error("ratings need at least two players")]
    TooFewPlayers,
    /// A pairing or the anchor names a player outside the field.
    #[error("there is no player {0}")]
    UnknownPlayer(usize),
    /// A pairing names one player twice.
    #[error("player {0} is paired with themselves")]
    SelfPairing(usize),
    /// The field falls into parts that never met.
    #[error("no games link player {0} with player 0")]
    Unlinked(usize),
}

/// Rates `players` players. The pairings need not be complete or of one length, so long as they link everyone.
///
/// # Errors
/// If they do not, or if a player's number is out of range.
pub fn ratings(players: usize, pairings: &[Pairing], anchor: Anchor) -> Result<Vec<Rating>, RatingError> {
    let once_each = pairings.iter().map(|&pairing| Pairing { pairs: pairing.pairs.once_each(), ..pairing });
    let (all, once) = (rate(players, pairings, anchor)?, rate(players, &Vec::from_iter(once_each), anchor)?);
    Ok(all.into_iter().zip(&once).map(|(all, once)| all.holding(once)).collect())
}

fn rate(players: usize, pairings: &[Pairing], anchor: Anchor) -> Result<Vec<Rating>, RatingError> {
    let edges = edges(players, pairings)?;
    let linked = closure(players, edges.iter().flat_map(|e| [(e.first, e.second), (e.second, e.first)]));
    if let Some(apart) = linked[0].iter().position(|linked| !linked) {
        return Err(RatingError::Unlinked(apart));
    }
    // A player cannot be endlessly weaker than one from whom they took a point, directly or through others.
    let holds = closure(players, edges.iter().flat_map(Edge::scorers));
    let reference = match anchor {
        Anchor::Player(player) if player >= players => return Err(RatingError::UnknownPlayer(player)),
        Anchor::Player(player) => vec![player],
        Anchor::Mean => largest_part(&holds),
    };
    let relative = |values: &[f64], player: usize| {
        values[player] - reference.iter().map(|&other| values[other]).sum::<f64>() / reference.len() as f64
    };

    let strengths = fit(players, &edges);
    let inverse = inverse_information(&edges, &strengths);
    let rate = |player| {
        // The sandwich variance: each pairing's observed scatter, times its pull on this rating.
        let pull: Vec<f64> =
            inverse.column_iter().map(|column| relative(column.as_slice(), player)).collect();
        let variance =
            edges.iter().map(|edge| edge.scatter(&strengths) * edge.gap(&pull).powi(2)).sum::<f64>();
        let elo = ELO_PER_LOGIT * relative(&strengths, player);
        let margin = ELO_PER_LOGIT * Z * variance.sqrt();
        Rating {
            elo,
            elo_low: reference.iter().all(|&other| holds[player][other]).then_some(elo - margin),
            elo_high: reference.iter().all(|&other| holds[other][player]).then_some(elo + margin),
        }
    };
    Ok((0..players).map(rate).collect())
}

/// A pairing that has games, with its share of the prior.
struct Edge {
    first: usize,
    second: usize,
    weights: [f64; 5],
    prior: f64,
}

impl Edge {
    fn gap(&self, values: &[f64]) -> f64 {
        values[self.first] - values[self.second]
    }

    /// Each player who took a point, with their opponent.
    fn scorers(&self) -> impl Iterator<Item = (usize, usize)> {
        let won = (total(self.weights, |score| score) > 0.0).then_some((self.first, self.second));
        let lost = (total(self.weights, |score| 1.0 - score) > 0.0).then_some((self.second, self.first));
        won.into_iter().chain(lost)
    }

    /// The slope of the log-likelihood in the gap.
    fn surplus(&self, strengths: &[f64]) -> f64 {
        let expected = logistic(self.gap(strengths));
        total(self.weights, |score| score - expected) + self.prior * (0.5 - expected)
    }

    /// Its curvature.
    fn information(&self, strengths: &[f64]) -> f64 {
        let expected = logistic(self.gap(strengths));
        (total(self.weights, |_| 1.0) + self.prior) * expected * (1.0 - expected)
    }

    /// The variance of the surplus. The prior's pairs scatter as widely as pairs can, so that even games
    /// that all end alike leave some doubt.
    fn scatter(&self, strengths: &[f64]) -> f64 {
        let expected = logistic(self.gap(strengths));
        total(self.weights, |score| (score - expected).powi(2)) + self.prior / 4.0
    }
}

fn edges(players: usize, pairings: &[Pairing]) -> Result<Vec<Edge>, RatingError> {
    if players < 2 {
        return Err(RatingError::TooFewPlayers);
    }
    let mut played = vec![0.0; players];
    for &Pairing { first, second, pairs } in pairings {
        if first == second {
            return Err(RatingError::SelfPairing(first));
        }
        for player in [first, second] {
            *played.get_mut(player).ok_or(RatingError::UnknownPlayer(player))? +=
                f64::from(!pairs.is_empty());
        }
    }
    let edge = |&Pairing { first, second, pairs }: &Pairing| Edge {
        first,
        second,
        weights: pairs.weights(),
        prior: PRIOR_PAIRS * (1.0 / played[first] + 1.0 / played[second]) / 2.0,
    };
    Ok(pairings.iter().filter(|pairing| !pairing.pairs.is_empty()).map(edge).collect())
}

/// Whether a chain of `links` leads from each player to each other (Warshall's algorithm).
fn closure(players: usize, links: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<bool>> {
    let mut reaches: Vec<Vec<bool>> = (0..players).map(|a| (0..players).map(|b| a == b).collect()).collect();
    links.for_each(|(from, to)| reaches[from][to] = true);
    for via in 0..players {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(cell, onward)| *cell |= onward);
        }
    }
    reaches
}

/// The largest group whose gaps are all bounded, or everyone if no two players form one.
fn largest_part(holds: &[Vec<bool>]) -> Vec<usize> {
    let everyone = 0..holds.len();
    let part = |a: usize| everyone.clone().filter(|&b| holds[a][b] && holds[b][a]).collect::<Vec<_>>();
    let largest = everyone.clone().rev().map(part).max_by_key(Vec::len);
    largest.filter(|part| part.len() > 1).unwrap_or_else(|| everyone.collect())
}

/// Strengths in log-odds, by Newton's method.
fn fit(players: usize, edges: &[Edge]) -> Vec<f64> {
    let mut strengths = vec![0.0; players];
    for _ in 0..500 {
        let inverse = inverse_information(edges, &strengths);
        let mut slope = DVector::zeros(players);
        for edge in edges {
            let surplus = edge.surplus(&strengths);
            slope[edge.first] += surplus;
            slope[edge.second] -= surplus;
        }
        let step = inverse * slope;
        // Over a change of 1 in any gap the curvature varies by at most a factor of e, so such a step
        // always gains likelihood.
        let longest = edges.iter().map(|edge| edge.gap(step.as_slice()).abs()).fold(0.0, f64::max);
        strengths.iter_mut().zip(&step).for_each(|(strength, step)| *strength += step / longest.max(1.0));
        if longest < 1e-9 {
            break;
        }
    }
    strengths
}

/// The information matrix is singular, as only gaps matter. Adding 1 to each entry makes it positive
/// definite without changing any gap.
fn inverse_information(edges: &[Edge], strengths: &[f64]) -> DMatrix<f64> {
    let players = strengths.len();
    let mut matrix = DMatrix::repeat(players, players, 1.0);
    for edge in edges {
        let information = edge.information(strengths);
        for (a, b) in [(edge.first, edge.second), (edge.second, edge.first)] {
            matrix[(a, a)] += information;
            matrix[(a, b)] -= information;
        }
    }
    matrix.lu().try_inverse().expect("games link all the players")
}
