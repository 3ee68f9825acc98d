//! The kernels for WebAssembly. Whether the portable ones are vectorised there depends on how a module is linked.

use std::arch::wasm32::*;

use super::{Kernels, Line, ONE};

#[derive(Clone, Copy)]
pub(crate) struct Simd128;

#[inline(always)]
fn quarters(line: &Line) -> &[v128; 4] {
    bytemuck::cast_ref(line)
}

#[inline(always)]
fn added([a, b, c, d]: [v128; 4], line: &Line) -> [v128; 4] {
    let &[e, f, g, h] = quarters(line);
    [i16x8_add_sat(a, e), i16x8_add_sat(b, f), i16x8_add_sat(c, g), i16x8_add_sat(d, h)]
}

#[inline(always)]
fn squared(sums: v128) -> v128 {
    let clamped = i16x8_min(i16x8_max(sums, i16x8_splat(0)), i16x8_splat(ONE));
    let (low, high) = (i32x4_extmul_low_i16x8(clamped, clamped), i32x4_extmul_high_i16x8(clamped, clamped));
    i16x8_narrow_i32x4(i32x4_shr(low, 6), i32x4_shr(high, 6))
}

impl Kernels for Simd128 {
    #[inline(always)]
    fn activate<const LINES: usize>(
        self,
        table: &[Line],
        bias: &[Line],
        features: &[u16],
        first: usize,
        hidden: &mut [Line],
    ) {
        // Two lines of sums fit in any processor's registers. An odd line is its own partner.
        for line in (first..first + LINES).step_by(2) {
            let next = (line + 1).min(first + LINES - 1);
            let (mut these, mut those) = (*quarters(&bias[line]), *quarters(&bias[next]));
            for &feature in features {
                let row = usize::from(feature) * hidden.len();
                (these, those) = (added(these, &table[row + line]), added(those, &table[row + next]));
            }
            for (line, [a, b, c, d]) in [(line, these), (next, those)] {
                hidden[line] = bytemuck::cast([squared(a), squared(b), squared(c), squared(d)]);
            }
        }
    }

    #[inline(always)]
    fn dot(self, hidden: &[Line], a: &[Line], b: &[Line]) -> i32 {
        let mut sums = i32x4_splat(0);
        for ((units, a), b) in hidden.iter().zip(a).zip(b) {
            let (units, a, b) = (quarters(units), quarters(a), quarters(b));
            let part = |at: usize| i32x4_dot_i16x8(units[at], i16x8_add(a[at], b[at]));
            sums = i32x4_add(sums, i32x4_add(i32x4_add(part(0), part(1)), i32x4_add(part(2), part(3))));
        }
        bytemuck::cast::<v128, [i32; 4]>(sums).into_iter().fold(0, i32::wrapping_add)
    }
}
