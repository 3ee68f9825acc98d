//! The quantised network, as self-play and matches run it.

use std::sync::Arc;

use kwet_game::{Batch, Evaluator, Predictions};

#[cfg(target_arch = "x86_64")]
use crate::kernels::Avx2;
use crate::kernels::{DOT_SCALE, Kernels, LANES, Line, Portable};
use crate::weights::value_of_logits;
use crate::{Model, Part};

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
}

/// A model's fast [`Evaluator`]. Clones share the weights, so give one to each thread.
#[derive(Clone)]
pub struct Network {
    tables: Arc<Tables>,
    kernel: Kernel,
    hidden: Vec<Line>,
}

impl Network {
    /// Uses the fastest kernel that this processor has.
    pub fn new(model: &Model) -> Network {
        let portable = Network::portable(model);
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Network { kernel: Kernel::Avx2(avx2), ..portable };
        }
        portable
    }

    /// Uses the kernel for any processor. Its answers are the same, bit for bit.
    pub fn portable(model: &Model) -> Network {
        let lines = |part: &Vec<i16>| {
            let mut lines = vec![Line::default(); part.len().div_ceil(LANES)];
            bytemuck::cast_slice_mut(&mut lines)[..part.len()].copy_from_slice(part);
            lines
        };
        let zero_row = vec![Line::default(); model.shape().width / LANES];
        Network {
            hidden: zero_row.clone(),
            tables: Arc::new(Tables { parts: model.parts().iter().map(lines).collect(), zero_row }),
            kernel: Kernel::Portable,
        }
    }

    /// `avx2` or `portable`.
    pub fn kernel(&self) -> &'static str {
        if matches!(self.kernel, Kernel::Portable) { "portable" } else { "avx2" }
    }

    #[inline(always)]
    fn evaluate_with(&mut self, kernels: impl Kernels, batch: &Batch, out: &mut Predictions) {
        // A known width lets the compiler unroll the rows and keep the hidden layer in registers.
        match self.hidden.len() {
            4 => self.tables.evaluate(kernels, &mut [Line::default(); 4], batch, out),
            8 => self.tables.evaluate(kernels, &mut [Line::default(); 8], batch, out),
            _ => self.tables.evaluate(kernels, &mut self.hidden, batch, out),
        }
    }
}

impl Tables {
    #[inline(always)]
    fn evaluate(&self, kernels: impl Kernels, hidden: &mut [Line], batch: &Batch, out: &mut Predictions) {
        let lines = hidden.len();
        let table = |part: Part| self.parts[part as usize].as_slice();
        let scalars = |part: Part| bytemuck::cast_slice::<Line, i16>(table(part));
        let unit = 1.0 / Part::Skip.scale();
        out.values.clear();
        out.logits.clear();
        for entry in batch.entries() {
            let (input, bias) = (table(Part::Input), table(Part::InputBias));
            for first in (0..lines / 4 * 4).step_by(4) {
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
        match self.kernel {
            Kernel::Portable => self.evaluate_with(Portable, batch, out),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(avx2) => avx2.run(
                #[inline(always)]
                || self.evaluate_with(avx2, batch, out),
            ),
        }
    }
}
