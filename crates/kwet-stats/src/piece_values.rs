//! What pieces are worth, from how games went after each balance of material.
//!
//! The first player's expected result, from -1 to 1, is `tanh(w · leads + bias)`, as in Tomašev, Paquet,
//! Hassabis and Kramnik (2020). That is a logistic regression of the score. All positions of a game share one
//! result, so the uncertainty comes from each game's whole influence on the fit: the sandwich variance, which
//! is what resampling by game tends to.

use nalgebra::{DMatrix, DVector};

use crate::{Mean, logistic};

/// The sandwich variance runs low when fewer games than this carry the information.
const LEAST_GAMES: usize = 30;
/// A ratio's interval is sound only if its denominator is this many standard errors from zero.
const UNIT_CERTAINTY: f64 = 4.0;
/// A faint pull towards zero, which keeps the weight of a piece that always wins finite.
const RIDGE: f64 = 0.01;

/// One distinct game.
#[derive(Clone, Copy, Debug)]
pub struct MaterialGame<'a> {
    /// The first player's lead in each kind of piece, for one position after another.
    pub leads: &'a [i8],
    /// The first player's score: 0, 0.5 or 1.
    pub score: f64,
    /// The times that it was played.
    pub copies: u64,
}

/// The value of each kind of piece under one set of rules, with the first kind as 1.
///
/// The games of all models are fitted together, since one model may have few decisive ones. A model's own value is
/// the common one plus the mean pull of its games, so that the spread between models still shows.
#[derive(Clone, Debug)]
pub struct PieceValues(Option<Fit>);

impl PieceValues {
    /// Fits the values of `kinds` kinds to the games of each model.
    pub fn fit(kinds: usize, models: &[Vec<MaterialGame<'_>>]) -> PieceValues {
        PieceValues(Fit::of(kinds, models))
    }

    /// A kind's value by each model that has games. Empty if too few games were decisive, had that kind unbalanced,
    /// or tell what the first kind is worth.
    pub fn value(&self, kind: usize) -> Vec<Mean> {
        self.ratio(kind, 0)
    }

    /// The same for the lead of kind `a` over kind `b`, as a share of b's value. This is far surer than the
    /// difference of their values, which carries all the doubt about the pawn.
    pub fn lead(&self, a: usize, b: usize) -> Vec<Mean> {
        self.ratio(a, b).into_iter().map(|ratio| Mean { value: ratio.value - 1.0, ..ratio }).collect()
    }

    /// By the delta method.
    fn ratio(&self, kind: usize, base: usize) -> Vec<Mean> {
        let Some(fit) = self.0.as_ref().filter(|fit| fit.is_measured[kind] && fit.is_measured[base]) else {
            return Vec::new();
        };
        let unit = fit.weights[base];
        let doubt = Mean::of(fit.influences.iter().flatten().map(|(pulls, copies)| (pulls[base], *copies)));
        if doubt.is_none_or(|doubt| unit <= UNIT_CERTAINTY * doubt.variance.sqrt()) {
            return Vec::new();
        }
        let ratio = fit.weights[kind] / unit;
        let of_game =
            |(pulls, copies): &Influence| (ratio + (pulls[kind] - ratio * pulls[base]) / unit, *copies);
        fit.influences.iter().filter_map(|games| Mean::of(games.iter().map(of_game))).collect()
    }
}

/// A distinct game's pull on each weight, and its copies.
type Influence = (Vec<f64>, u64);

/// The regression of all the games.
#[derive(Clone, Debug)]
struct Fit {
    weights: Vec<f64>,
    /// By model.
    influences: Vec<Vec<Influence>>,
    /// For each kind, whether enough games had a lead in it.
    is_measured: Vec<bool>,
}

impl Fit {
    fn of(kinds: usize, models: &[Vec<MaterialGame<'_>>]) -> Option<Fit> {
        let games = models.concat();
        if kinds == 0 || games.iter().filter(|game| game.score != 0.5).count() < LEAST_GAMES {
            return None;
        }
        let (weights, covariance) = maximise(kinds, &games)?;
        let total = games.iter().map(|game| game.copies).sum::<u64>() as f64;
        let influence = |game: &MaterialGame<'_>| {
            let slope = slope(game, &weights, |_, _| {});
            ((&covariance * slope * total).data.into(), game.copies)
        };
        let has_lead =
            |kind: usize, game: &MaterialGame<'_>| game.leads.chunks(kinds).any(|row| row[kind] != 0);
        let is_measured = |kind| games.iter().filter(|game| has_lead(kind, game)).count() >= LEAST_GAMES;
        Some(Fit {
            influences: models.iter().map(|games| games.iter().map(influence).collect()).collect(),
            is_measured: (0..kinds).map(is_measured).collect(),
            weights: weights.data.into(),
        })
    }
}

/// The slope of one game's log-likelihood. `visit` gets each position's inputs and the variance of its score.
fn slope(
    game: &MaterialGame<'_>,
    weights: &DVector<f64>,
    mut visit: impl FnMut(&DVector<f64>, f64),
) -> DVector<f64> {
    // The last input stays 1, for the first player's advantage.
    let (mut slope, mut inputs) = (DVector::zeros(weights.len()), DVector::repeat(weights.len(), 1.0));
    for leads in game.leads.chunks(weights.len() - 1) {
        inputs.iter_mut().zip(leads).for_each(|(input, &lead)| *input = lead.into());
        let expected = logistic(weights.dot(&inputs));
        slope.axpy(game.score - expected, &inputs, 1.0);
        visit(&inputs, expected * (1.0 - expected));
    }
    slope
}

/// Newton's method. Returns the weights and the inverse of the information, if it settles.
fn maximise(kinds: usize, games: &[MaterialGame<'_>]) -> Option<(DVector<f64>, DMatrix<f64>)> {
    let mut weights = DVector::zeros(kinds + 1);
    for _ in 0..100 {
        let mut total = &weights * -RIDGE;
        let mut information = DMatrix::from_diagonal_element(kinds + 1, kinds + 1, RIDGE);
        for game in games {
            let copies = game.copies as f64;
            let slope = slope(game, &weights, |inputs, variance| {
                information.ger(copies * variance, inputs, inputs, 1.0)
            });
            total.axpy(copies, &slope, 1.0);
        }
        let covariance = information.lu().try_inverse()?;
        let step = &covariance * total;
        let length = step.norm();
        if length < 1e-8 {
            return Some((weights, covariance));
        }
        // A whole step can overshoot where the curve is flat.
        weights += step / length.max(1.0);
    }
    None
}
