//! The kernels for AVX2.
#![allow(unsafe_code, reason = "AVX2 is chosen at run time")]

use std::arch::x86_64::*;

use super::{Kernels, Line, ONE};

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        is_x86_feature_detected!("avx2").then_some(Avx2(()))
    }

    /// Runs `work` compiled for AVX2, so that the kernels are inlined into it.
    #[inline]
    pub fn run(self, work: impl FnOnce()) {
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { with_avx2(work) }
    }
}

#[inline(always)]
fn halves(line: Line) -> [__m256i; 2] {
    bytemuck::cast(line)
}

impl Kernels for Avx2 {
    #[inline(always)]
    fn activate<const LINES: usize>(
        self,
        table: &[Line],
        bias: &[Line],
        features: &[u16],
        first: usize,
        hidden: &mut [Line],
    ) {
        let mut sums: [_; LINES] = std::array::from_fn(|line| halves(bias[first + line]));
        // SAFETY: `self` exists only if AVX2 was detected, and these intrinsics touch no memory.
        unsafe {
            for &feature in features {
                let row = &table[usize::from(feature) * hidden.len() + first..][..LINES];
                for (sum, &weights) in sums.iter_mut().zip(row) {
                    let [low, high] = halves(weights);
                    *sum = [_mm256_adds_epi16(sum[0], low), _mm256_adds_epi16(sum[1], high)];
                }
            }
            for (out, mut sum) in hidden[first..][..LINES].iter_mut().zip(sums) {
                for half in &mut sum {
                    let clamped = _mm256_min_epi16(
                        _mm256_max_epi16(*half, _mm256_setzero_si256()),
                        _mm256_set1_epi16(ONE),
                    );
                    let raised = _mm256_slli_epi16::<5>(clamped);
                    *half = _mm256_mulhi_epi16(raised, raised);
                }
                *out = bytemuck::cast(sum);
            }
        }
    }

    #[inline(always)]
    fn dot(self, hidden: &[Line], a: &[Line], b: &[Line]) -> i32 {
        // SAFETY: `self` exists only if AVX2 was detected, and these intrinsics touch no memory.
        unsafe {
            let mut sums = _mm256_setzero_si256();
            for ((&units, &a), &b) in hidden.iter().zip(a).zip(b) {
                for half in 0..2 {
                    let weights = _mm256_add_epi16(halves(a)[half], halves(b)[half]);
                    sums = _mm256_add_epi32(sums, _mm256_madd_epi16(halves(units)[half], weights));
                }
            }
            let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }
}
