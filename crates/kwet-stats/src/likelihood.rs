//! The likeliest distribution of pair scores under one constraint.

/// The point between `inside` and `outside` at which `holds` stops being true.
pub(crate) fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..52 {
        let middle = (inside + outside) / 2.0;
        if holds(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside
}

/// The divisors `1 + θ g` that turn the observed shares into the likeliest distribution under which `g`
/// has mean 0. `g` must take both signs.
///
/// θ is the root of `Σ w g / (1 + θ g)`, which falls as θ grows. Where the root would make a divisor
/// negative, θ stops at that edge, and the missing mass belongs to the empty cell there.
pub(crate) fn divisors(weights: [f64; 5], g: [f64; 5]) -> [f64; 5] {
    // Keeps every divisor positive in spite of rounding.
    const INSIDE: f64 = 1.0 - 1e-14;
    let least = g.into_iter().fold(f64::INFINITY, f64::min);
    let most = g.into_iter().fold(f64::NEG_INFINITY, f64::max);
    let theta = bisect(-INSIDE / most, -INSIDE / least, |theta| {
        weights.iter().zip(g).map(|(weight, g)| weight * g / (1.0 + theta * g)).sum::<f64>() > 0.0
    });
    g.map(|g| 1.0 + theta * g)
}

/// How much log-likelihood is lost by dividing the observed shares by `divisors`.
pub(crate) fn loss(weights: [f64; 5], divisors: [f64; 5]) -> f64 {
    weights.iter().zip(divisors).map(|(weight, divisor)| weight * divisor.ln()).sum()
}
