//! A model as a CPU plays it: a sparse network in integers, or a residual one in floats.

use std::sync::Arc;

use kwet_game::{Batch, Evaluator, Predictions};

#[cfg(target_feature = "simd128")]
use crate::kernels::simd128::Simd128;
use crate::kernels::{DOT_SCALE, Kernels, LANES, Line, Portable};
#[cfg(target_arch = "x86_64")]
use crate::kernels::{avx2::Avx2, avx512::Avx512};
use crate::weights::value_of_logits;
use crate::{Model, Part, Weights};

struct Tables {
    /// Each part, padded to whole lines.
    parts: Vec<Vec<Line>>,
    zero_row: Vec<Line>,
}

#[derive(Clone, Copy)]
enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_feature = "simd128")]
    Simd128,
}

impl Kernel {
    /// The fastest last.
    fn available() -> Vec<Kernel> {
        let kernels = [
            Some(Kernel::Portable),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Kernel::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Kernel::Avx512),
            #[cfg(target_feature = "simd128")]
            Some(Kernel::Simd128),
        ];
        kernels.into_iter().flatten().collect()
    }
}

#[derive(Clone)]
enum Body {
    Sparse { tables: Arc<Tables>, kernel: Kernel, hidden: Vec<Line> },
    Residual(Arc<Weights>),
}

/// A model's fast [`Evaluator`]. Clones share the weights, so give one to each thread.
#[derive(Clone)]
pub struct Network(Body);

impl Network {
    /// Uses the fastest kernel that this processor has.
    pub fn new(model: &Model) -> Network {
        Network::with(model, *Kernel::available().last().expect("one is portable"))
    }

    /// One for each kernel that this processor has, the portable one first. Their answers are the same, bit for bit.
    pub fn with_each_kernel(model: &Model) -> Vec<Network> {
        Kernel::available().into_iter().map(|kernel| Network::with(model, kernel)).collect()
    }

    fn with(model: &Model, kernel: Kernel) -> Network {
        if model.shape().is_residual() {
            return Network(Body::Residual(Arc::new(model.weights())));
        }
        let lines = |part: &Vec<i16>| {
            let mut lines = vec![Line::default(); part.len().div_ceil(LANES)];
            bytemuck::cast_slice_mut(&mut lines)[..part.len()].copy_from_slice(part);
            lines
        };
        let zero_row = vec![Line::default(); model.shape().width / LANES];
        Network(Body::Sparse {
            hidden: zero_row.clone(),
            tables: Arc::new(Tables { parts: model.parts().iter().map(lines).collect(), zero_row }),
            kernel,
        })
    }

    /// `avx512`, `avx2`, `simd128` or `portable`, or `float` for a residual network.
    pub fn kernel(&self) -> &'static str {
        match self.0 {
            Body::Sparse { kernel: Kernel::Portable, .. } => "portable",
            #[cfg(target_arch = "x86_64")]
            Body::Sparse { kernel: Kernel::Avx2(_), .. } => "avx2",
            #[cfg(target_arch = "x86_64")]
            Body::Sparse { kernel: Kernel::Avx512(_), .. } => "avx512",
            #[cfg(target_feature = "simd128")]
            Body::Sparse { kernel: Kernel::Simd128, .. } => "simd128",
            Body::Residual(_) => "float",
        }
    }
}

impl Tables {
    #[inline(always)]
    fn evaluate_with(
        &self,
        kernels: impl Kernels,
        hidden: &mut [Line],
        batch: &Batch,
        out: &mut Predictions,
    ) {
        // A known width lets the compiler unroll the rows and keep the hidden layer in registers.
        match hidden.len() {
            4 => self.evaluate(kernels, &mut [Line::default(); 4], batch, out),
            8 => self.evaluate(kernels, &mut [Line::default(); 8], batch, out),
            _ => self.evaluate(kernels, hidden, batch, out),
        }
    }

    #[inline(always)]
    fn evaluate<K: Kernels>(&self, kernels: K, hidden: &mut [Line], batch: &Batch, out: &mut Predictions) {
        let lines = hidden.len();
        let table = |part: Part| self.parts[part as usize].as_slice();
        let scalars = |part: Part| bytemuck::cast_slice::<Line, i16>(table(part));
        let unit = 1.0 / Part::Skip.scale();
        out.values.clear();
        out.logits.clear();
        for entry in batch.entries() {
            let (input, bias) = (table(Part::Input), table(Part::InputBias));
            let by_eights = if K::IS_WIDE { lines / 8 * 8 } else { 0 };
            for first in (0..by_eights).step_by(8) {
                kernels.activate::<8>(input, bias, entry.features, first, hidden);
            }
            for first in (by_eights..lines / 4 * 4).step_by(4) {
                kernels.activate::<4>(input, bias, entry.features, first, hidden);
            }
            for first in lines / 4 * 4..lines {
                kernels.activate::<1>(input, bias, entry.features, first, hidden);
            }

            let skips = scalars(Part::Skip);
            let skip: i32 =
                entry.features.iter().map(|&feature| i32::from(skips[usize::from(feature)])).sum();
            let mut logits = [0.0; 3];
            for (row, logit) in logits.iter_mut().enumerate() {
                let dot =
                    kernels.dot(hidden, &table(Part::Value)[row * lines..][..lines], &self.zero_row[..lines]);
                *logit = dot as f32 / DOT_SCALE + f32::from(scalars(Part::ValueBias)[row]) * unit;
            }
            out.values.push(value_of_logits(logits, skip as f32 * unit));

            let (rows, kinds) = Part::head(entry.phase);
            let (rows, kinds) = (table(rows), scalars(kinds));
            for code in entry.codes {
                let [from, to] = [usize::from(code.from) * lines, usize::from(code.to) * lines];
                let dot = kernels.dot(hidden, &rows[from..][..lines], &rows[to..][..lines]);
                out.logits.push(dot as f32 / DOT_SCALE + f32::from(kinds[usize::from(code.kind)]) * unit);
            }
        }
    }
}

impl Evaluator for Network {
    fn evaluate(&mut self, batch: &Batch, out: &mut Predictions) {
        match &mut self.0 {
            Body::Sparse { tables, kernel: Kernel::Portable, hidden } => {
                tables.evaluate_with(Portable, hidden, batch, out);
            }
            #[cfg(target_arch = "x86_64")]
            &mut Body::Sparse { ref tables, kernel: Kernel::Avx2(avx2), ref mut hidden } => avx2.run(
                #[inline(always)]
                || tables.evaluate_with(avx2, hidden, batch, out),
            ),
            #[cfg(target_arch = "x86_64")]
            &mut Body::Sparse { ref tables, kernel: Kernel::Avx512(avx512), ref mut hidden } => avx512.run(
                #[inline(always)]
                || tables.evaluate_with(avx512, hidden, batch, out),
            ),
            #[cfg(target_feature = "simd128")]
            Body::Sparse { tables, kernel: Kernel::Simd128, hidden } => {
                tables.evaluate_with(Simd128, hidden, batch, out);
            }
            Body::Residual(weights) => weights.predict(batch, out),
        }
    }

    #[inline]
    fn is_costly(&self) -> bool {
        matches!(self.0, Body::Residual(_))
    }
}
