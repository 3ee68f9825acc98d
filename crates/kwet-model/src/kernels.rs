//! The integer arithmetic of the network, for AVX-512, AVX2, WebAssembly and any other processor. All give the same bits.
//!
//! Sums of inputs have a scale of 512, and saturate. Squaring takes the hidden layer to a scale of 4,096,
//! and heads have a scale of 1,024.

#[cfg(target_arch = "x86_64")]
pub mod avx2;
#[cfg(target_arch = "x86_64")]
pub mod avx512;
#[cfg(target_feature = "simd128")]
pub mod simd128;

/// A dot product's scale.
pub(crate) const DOT_SCALE: f32 = 4096.0 * 1024.0;
const ONE: i16 = 512;

pub(crate) const LANES: usize = 32;

/// A cache line of a row.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [i16; LANES]);

/// `hidden` is as long as one row of `table`.
pub(crate) trait Kernels: Copy {
    /// Whether eight lines of sums fit in the registers.
    const IS_WIDE: bool = false;

    /// Sets `LINES` lines of `hidden`, from line `first` on.
    fn activate<const LINES: usize>(
        self,
        table: &[Line],
        bias: &[Line],
        features: &[u16],
        first: usize,
        hidden: &mut [Line],
    );

    /// `hidden · (a + b)`, wrapping.
    fn dot(self, hidden: &[Line], a: &[Line], b: &[Line]) -> i32;
}

/// Plain loops over fixed lengths, which the compiler turns into NEON or SSE2.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Kernels for Portable {
    #[inline]
    fn activate<const LINES: usize>(
        self,
        table: &[Line],
        bias: &[Line],
        features: &[u16],
        first: usize,
        hidden: &mut [Line],
    ) {
        let mut sums: [Line; LINES] = std::array::from_fn(|line| bias[first + line]);
        for &feature in features {
            let row = &table[usize::from(feature) * hidden.len() + first..][..LINES];
            for (sum, weights) in sums.iter_mut().zip(row) {
                sum.0 = std::array::from_fn(|lane| sum.0[lane].saturating_add(weights.0[lane]));
            }
        }
        for (out, sum) in hidden[first..].iter_mut().zip(sums) {
            out.0 = sum.0.map(|sum| ((i32::from(sum.clamp(0, ONE) << 5).pow(2)) >> 16) as i16);
        }
    }

    #[inline]
    fn dot(self, hidden: &[Line], a: &[Line], b: &[Line]) -> i32 {
        let [hidden, a, b] = [hidden, a, b].map(bytemuck::cast_slice::<Line, i16>);
        let products = hidden
            .iter()
            .zip(a)
            .zip(b)
            .map(|((&unit, &a), &b)| i32::from(unit) * i32::from(a.wrapping_add(b)));
        products.fold(0, i32::wrapping_add)
    }
}
