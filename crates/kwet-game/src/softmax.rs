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

/// Replaces logits with their probabilities, none of which is zero.
#[inline]
pub fn softmax(logits: &mut [f32]) {
    let highest =
        logits.iter().fold(f32::MIN, |highest, &logit| if logit > highest { logit } else { highest });
    logits.iter_mut().for_each(|logit| *logit = exp(*logit - highest));
    let scale = 1.0 / logits.iter().sum::<f32>();
    logits.iter_mut().for_each(|weight| *weight *= scale);
}

#[cfg(test)]
mod tests {
    use super::*;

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
