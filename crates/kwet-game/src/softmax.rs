//! Turning logits into probabilities, with the same bits on every platform.

/// `e^x` for `x <= 0`, within a few parts in a million and never zero. Unlike the library's, it is
/// inlined and vectorised, and search calls it for every action that it scores.
#[inline]
fn exp(x: f32) -> f32 {
    // Adding 1.5 * 2^23 rounds to an integer, and leaves that integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = if x < -60.0 { -60.0 } else { x };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// The natural logarithm of a positive, normal number, within a few parts in a million.
#[inline]
pub fn ln(x: f32) -> f32 {
    // x = 2^exponent * m, with m within a factor of √2 of 1. There the series of 2 atanh converges fast.
    let exponent = (x.to_bits() as i32 - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let m = f32::from_bits((x.to_bits() as i32 - (exponent << 23)) as u32);
    let z = (m - 1.0) / (m + 1.0);
    exponent as f32 * std::f32::consts::LN_2 + z * (2.0 + z * z * (2.0 / 3.0 + z * z * 0.4))
}

/// Replaces logits with the logarithms of their probabilities.
#[inline]
pub fn log_softmax(logits: &mut [f32]) {
    let highest = highest(logits);
    let shift = highest + ln(logits.iter().map(|logit| exp(logit - highest)).sum());
    logits.iter_mut().for_each(|logit| *logit -= shift);
}

#[inline]
fn highest(logits: &[f32]) -> f32 {
    logits.iter().fold(f32::MIN, |highest, &logit| if logit > highest { logit } else { highest })
}

/// Replaces logits with their probabilities, none of which is zero.
#[inline]
pub fn softmax(logits: &mut [f32]) {
    let highest = highest(logits);
    logits.iter_mut().for_each(|logit| *logit = exp(*logit - highest));
    let scale = 1.0 / logits.iter().sum::<f32>();
    logits.iter_mut().for_each(|weight| *weight *= scale);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ln_agrees_with_the_library() {
        for x in (-2000..2000).map(|step| (step as f32 * 0.01).exp()) {
            assert!((ln(x) - x.ln()).abs() < 1e-5, "{x}");
        }
    }

    #[test]
    fn exp_agrees_with_the_library() {
        for x in (0..6000).map(|step| step as f32 * -0.01) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
        }
    }

    #[test]
    fn extreme_logits_give_positive_probabilities_and_nan_is_kept() {
        let mut logits = [1000.0, 1000.0, f32::NEG_INFINITY];
        softmax(&mut logits);
        assert!(logits[0] == 0.5 && logits[2] > 0.0);
        logits[1] = f32::NAN;
        softmax(&mut logits);
        assert!(logits[0].is_nan());
    }
}
