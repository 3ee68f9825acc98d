//! The network's sparse operations, each with its backward pass.
//!
//! With dense products, burn would spend nearly all its time on inactive features and illegal actions.

use std::sync::Arc;

use kwet_game::{ActionCode, softmax, vectorised};
use rayon::prelude::*;

use super::extension::{Matrix, Numbers, record};
use super::lists::{Lists, ROWS_PER_TASK, combine_rows, dot};

/// For each position, its active features.
pub(crate) type Features = Arc<Lists<u16>>;
/// For each position, the `from`, `to` and `kind` of the actions that one head scores.
pub(crate) type Actions = Arc<Lists<[u16; 3]>>;

#[inline]
pub(crate) fn indices(code: &ActionCode) -> [u16; 3] {
    [code.from, code.to, code.kind]
}

/// `clamp(bias + Σ table[feature], 0, 1)²`, a row for each position.
pub(crate) fn hidden_layer(table: &Matrix, bias: &Matrix, features: &Features) -> Matrix {
    let ([rows, width], positions) = (table.dims(), features.len());
    let active = |position| features.get(position).iter().map(|&feature| (usize::from(feature), 1.0));
    let mut hidden = combine_rows(Numbers::of(table).get(), [positions, width], active);
    let biases = Numbers::of(bias);
    hidden.par_chunks_mut(width).with_min_len(4 * ROWS_PER_TASK).for_each(|units| {
        units
            .iter_mut()
            .zip(biases.get())
            .for_each(|(unit, bias)| *unit = (*unit + bias).clamp(0.0, 1.0).powi(2));
    });
    let hidden = Numbers::new(hidden, [positions, width]);

    let (features, output) = (features.clone(), hidden.clone());
    record([table, bias], hidden, move |gradient| {
        let ((of_sums, of_bias), users) = rayon::join(
            || {
                let slope = |unit: f32| if unit < 1.0 { 2.0 * unit.sqrt() } else { 0.0 };
                let of_sums: Vec<_> =
                    gradient.iter().zip(output.get()).map(|(of_unit, &unit)| of_unit * slope(unit)).collect();
                let of_bias =
                    combine_rows(&of_sums, [1, width], |_| (0..positions).map(|position| (position, 1.0)));
                (of_sums, of_bias)
            },
            || {
                Lists::grouped(rows, |add| {
                    for position in 0..positions {
                        features
                            .get(position)
                            .iter()
                            .for_each(|&feature| add(feature.into(), position as u32));
                    }
                })
            },
        );
        let users = |row| users.get(row).iter().map(|&position| (position as usize, 1.0));
        [combine_rows(&of_sums, [rows, width], users), of_bias]
    })
}

/// `Σ weights[feature]`, a column with an entry for each position.
pub(crate) fn feature_sums(weights: &Matrix, features: &Features) -> Matrix {
    let (numbers, rows, features) = (Numbers::of(weights), weights.dims()[0], features.clone());
    let numbers = numbers.get();
    let sum = |position| features.get(position).iter().map(|&feature| numbers[usize::from(feature)]).sum();
    let sums = Numbers::new((0..features.len()).map(sum).collect(), [features.len(), 1]);
    record([weights], sums, move |gradient| {
        let mut of_weights = vec![0.0; rows];
        for (position, of_sum) in gradient.iter().enumerate() {
            features.get(position).iter().for_each(|&feature| of_weights[usize::from(feature)] += of_sum);
        }
        [of_weights]
    })
}

/// `hidden · (rows[from] + rows[to]) + kinds[kind]`, a column with an entry for each action.
pub(crate) fn action_logits(hidden: &Matrix, rows: &Matrix, kinds: &Matrix, actions: &Actions) -> Matrix {
    let ([positions, width], row_count, kind_count) = (hidden.dims(), rows.dims()[0], kinds.dims()[0]);
    let ([units, table, biases], actions) = ([hidden, rows, kinds].map(Numbers::of), actions.clone());
    let mut logits = vec![0.0; actions.items.len()];
    let numbers = [&units, &table, &biases].map(Numbers::get);
    let positions_logits = by_position(&actions, &mut logits).into_par_iter().with_min_len(ROWS_PER_TASK);
    positions_logits.enumerate().for_each(|(position, logits)| {
        let [units, table, biases] = numbers;
        let (units, row) =
            (&units[position * width..][..width], |index: u16| &table[usize::from(index) * width..][..width]);
        vectorised(
            #[inline(always)]
            || {
                for (logit, &[from, to, kind]) in logits.iter_mut().zip(actions.get(position)) {
                    *logit = dot(units, row(from), row(to)) + biases[usize::from(kind)];
                }
            },
        );
    });

    record([hidden, rows, kinds], Numbers::new(logits, [actions.items.len(), 1]), move |gradient| {
        // Actions of one man share their `from` row, so each run of them is one term.
        let (mut terms, mut list) = (Lists::new(), Vec::new());
        let mut of_kinds = vec![0.0; kind_count];
        for position in 0..positions {
            list.clear();
            let (mut origin, mut of_origin) = (u16::MAX, 0.0);
            for (&[from, to, kind], &of_logit) in
                actions.get(position).iter().zip(&gradient[actions.range(position)])
            {
                if from != origin && origin != u16::MAX {
                    list.push((u32::from(origin), std::mem::take(&mut of_origin)));
                }
                (origin, of_origin) = (from, of_origin + of_logit);
                list.push((u32::from(to), of_logit));
                of_kinds[usize::from(kind)] += of_logit;
            }
            list.extend((origin != u16::MAX).then_some((u32::from(origin), of_origin)));
            terms.push(&list);
        }
        let weighted = |table: &Numbers, lists: &Lists<(u32, f32)>| {
            combine_rows(table.get(), [lists.len(), width], |list| {
                lists.get(list).iter().map(|&(row, weight)| (row as usize, weight))
            })
        };
        let users = || {
            Lists::grouped(row_count, |add| {
                for position in 0..positions {
                    terms
                        .get(position)
                        .iter()
                        .for_each(|&(row, weight)| add(row as usize, (position as u32, weight)));
                }
            })
        };
        let (of_hidden, of_rows) = rayon::join(|| weighted(&table, &terms), || weighted(&units, &users()));
        [of_hidden, of_rows, of_kinds]
    })
}

fn by_position<'a>(actions: &Actions, mut column: &'a mut [f32]) -> Vec<&'a mut [f32]> {
    let take =
        |position| column.split_off_mut(..actions.range(position).len()).expect("an entry for each action");
    (0..actions.len()).map(take).collect()
}

/// The cross-entropy of each position's softmax against `targets`, summed over the positions.
pub(crate) fn cross_entropy(logits: &Matrix, targets: &[f32], actions: &Actions) -> Matrix {
    let mut errors = Numbers::of(logits).get().to_vec();
    let positions = by_position(actions, &mut errors).into_par_iter().with_min_len(ROWS_PER_TASK).enumerate();
    let losses: Vec<f32> = positions
        .map(|(position, errors)| {
            let (Some(&first), targets) = (errors.first(), &targets[actions.range(position)]) else {
                return 0.0;
            };
            let highest = errors.iter().copied().fold(first, f32::max);
            let shortfall: f32 =
                errors.iter().zip(targets).map(|(logit, target)| target * (highest - logit)).sum();
            softmax(errors);
            let likeliest = errors.iter().copied().fold(0.0, f32::max);
            errors.iter_mut().zip(targets).for_each(|(error, target)| *error -= target);
            shortfall - likeliest.ln()
        })
        .collect();
    record([logits], Numbers::new(vec![losses.iter().sum()], [1, 1]), move |gradient| {
        [errors.iter().map(|error| error * gradient[0]).collect()]
    })
}
