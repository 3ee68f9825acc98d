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
/// Each model's games are fitted apart, so that their spread shows. The unit comes from all of them, because
/// one model's weight for a pawn is too unsure to divide by.
#[derive(Clone, Debug)]
pub struct PieceValues(Vec<Fit>);

impl PieceValues {
    /// Fits the values of `kinds` kinds to the games of each model. One with too few decisive games is left out.
    pub fn fit(kinds: usize, models: &[Vec<MaterialGame<'_>>]) -> PieceValues {
        PieceValues(models.iter().filter_map(|games| Fit::of(kinds, games)).collect())
    }

    /// A kind's value by each model that had it unbalanced often enough. Empty if the games are too few to
    /// tell what the first kind is worth.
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
        let fits = Vec::from_iter(self.0.iter().filter(|fit| fit.is_measured[kind] && fit.is_measured[base]));
        let games: f64 = fits.iter().map(|fit| fit.games).sum();
        let pooled =
            |of: &dyn Fn(&Fit) -> f64| fits.iter().map(|fit| fit.games / games * of(fit)).sum::<f64>();
        let unit = pooled(&|fit| fit.weights[base]);
        let unit_variance = pooled(&|fit| fit.games / games * fit.spread(|pulls| pulls[base]).variance);
        if unit <= UNIT_CERTAINTY * unit_variance.sqrt() {
            return Vec::new();
        }
        let ratio = pooled(&|fit| fit.weights[kind]) / unit;
        let departure = |weights: &[f64]| (weights[kind] - ratio * weights[base]) / unit;
        fits.iter()
            .map(|fit| Mean { value: ratio + departure(&fit.weights), ..fit.spread(departure) })
            .collect()
    }
}

/// The regression of one model's games.
#[derive(Clone, Debug)]
struct Fit {
    weights: Vec<f64>,
    games: f64,
    /// Each distinct game's pull on each weight, and its copies.
    influences: Vec<(Vec<f64>, u64)>,
    /// For each kind, whether enough games had a lead in it.
    is_measured: Vec<bool>,
}

impl Fit {
    fn of(kinds: usize, games: &[MaterialGame<'_>]) -> Option<Fit> {
        if kinds == 0 || games.iter().filter(|game| game.score != 0.5).count() < LEAST_GAMES {
            return None;
        }
        let (weights, covariance) = maximise(kinds, games)?;
        let total = games.iter().map(|game| game.copies).sum::<u64>() as f64;
        let influence = |game: &MaterialGame<'_>| {
            let slope = slope(game, &weights, |_, _| {});
            ((&covariance * slope * total).data.into(), game.copies)
        };
        let has_lead =
            |kind: usize, game: &MaterialGame<'_>| game.leads.chunks(kinds).any(|row| row[kind] != 0);
        let is_measured = |kind| games.iter().filter(|game| has_lead(kind, game)).count() >= LEAST_GAMES;
        Some(Fit {
            influences: games.iter().map(influence).collect(),
            is_measured: (0..kinds).map(is_measured).collect(),
            weights: weights.data.into(),
            games: total,
        })
    }

    /// Has the variance of a linear function of the weights.
    fn spread(&self, linear: impl Fn(&[f64]) -> f64) -> Mean {
        Mean::of(self.influences.iter().map(|(pulls, copies)| (linear(pulls), *copies)))
            .expect("a fit has games")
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
