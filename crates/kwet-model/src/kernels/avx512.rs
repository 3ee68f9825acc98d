//! The kernels for AVX-512. They need VNNI too, since the processors without it slow down for wide vectors.
#![allow(unsafe_code, reason = "AVX-512 is chosen at run time")]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Kernels, Line, ONE};

/// Proof that the processor has AVX-512 with BW and VNNI.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        (is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni")).then_some(Avx512(()))
    }

    /// Runs `work` compiled for AVX-512, so that the kernels are inlined into it.
    #[inline]
    pub fn run(self, work: impl FnOnce()) {
        #[target_feature(enable = "avx512bw,avx512vnni")]
        fn with_avx512(work: impl FnOnce()) {
            work();
        }
        // SAFETY: `self` exists only if these features were detected.
        unsafe { with_avx512(work) }
    }
}

impl Kernels for Avx512 {
    const IS_WIDE: bool = true;

    #[inline(always)]
    fn activate<const LINES: usize>(
        self,
        table: &[Line],
        bias: &[Line],
        features: &[u16],
        first: usize,
        hidden: &mut [Line],
    ) {
        let mut sums: [__m512i; LINES] = std::array::from_fn(|line| cast(bias[first + line]));
        // SAFETY: `self` exists only if AVX-512 was detected, and these intrinsics touch no memory.
        unsafe {
            for &feature in features {
                let row = &table[usize::from(feature) * hidden.len() + first..][..LINES];
                for (sum, &weights) in sums.iter_mut().zip(row) {
                    *sum = _mm512_adds_epi16(*sum, cast(weights));
                }
            }
            for (out, sum) in hidden[first..][..LINES].iter_mut().zip(sums) {
                let clamped =
                    _mm512_min_epi16(_mm512_max_epi16(sum, _mm512_setzero_si512()), _mm512_set1_epi16(ONE));
                let raised = _mm512_slli_epi16::<5>(clamped);
                *out = cast(_mm512_mulhi_epi16(raised, raised));
            }
        }
    }

    #[inline(always)]
    fn dot(self, hidden: &[Line], a: &[Line], b: &[Line]) -> i32 {
        // SAFETY: `self` exists only if AVX-512 with VNNI was detected, and these intrinsics touch no memory.
        unsafe {
            let mut sums = _mm512_setzero_si512();
            for ((&units, &a), &b) in hidden.iter().zip(a).zip(b) {
                sums = _mm512_dpwssd_epi32(sums, cast(units), _mm512_add_epi16(cast(a), cast(b)));
            }
            _mm512_reduce_add_epi32(sums)
        }
    }
}
