//! The forward pass. `kwet_model::Weights` gives the formulae.

use burn::tensor::activation::relu;
use burn::tensor::backend::Backend;
use burn::tensor::{DType, Tensor};
use kwet_model::Shape;

use super::arrangement::{Arrangement, Parameters, Tower, VALUE_COLUMNS};
use super::convolution::{Filter, GROUPS, Layer};
use super::embedding::Bag;
use super::inputs::Padded;

type Matrix<B> = Tensor<B, 2>;

/// Parameters in the precision and the form that they are used in.
pub(super) struct Network<B: Backend> {
    parameters: Parameters<Matrix<B>>,
    filters: Vec<Filter<B>>,
    precision: DType,
}

pub(super) struct Outputs<B: Backend> {
    /// The logits of a win, a draw and a loss, and padding.
    pub wdl: Matrix<B>,
    /// The score of each of [`Padded::ends`].
    pub ends: Matrix<B>,
}

/// Cuts the tensors out of their elements, and passes each through `finish`.
pub(super) fn split<B: Backend, T>(
    arrangement: &Arrangement,
    flat: &Tensor<B, 1>,
    mut finish: impl FnMut(Matrix<B>) -> T,
) -> Parameters<T> {
    let mut end = 0;
    arrangement.parameters(|[rows, columns], _| {
        let start = end;
        end = start + rows * columns;
        finish(flat.clone().narrow(0, start, rows * columns).reshape([rows, columns]))
    })
}

fn grouped<B: Backend>(matrix: Matrix<B>) -> Tensor<B, 3> {
    let [rows, columns] = matrix.dims();
    matrix.reshape([GROUPS, rows / GROUPS, columns])
}

/// One copy of `row` for each group, so that its gradient is summed in two stages.
fn for_groups<B: Backend>(row: &Matrix<B>) -> Tensor<B, 3> {
    row.clone().unsqueeze::<3>().expand([GROUPS, 1, row.dims()[1]])
}

fn add_to_rows<B: Backend>(matrix: Matrix<B>, row: &Matrix<B>) -> Matrix<B> {
    let shape = matrix.shape();
    (grouped(matrix) + for_groups(row)).reshape(shape)
}

/// Multiplies the channels of each square, where a row of `boards` has all 64.
fn on_each_square<B: Backend>(boards: Matrix<B>, matrix: &Matrix<B>) -> Matrix<B> {
    let ([positions, _], [inputs, outputs]) = (boards.dims(), matrix.dims());
    let squares = boards.reshape([GROUPS, 64 * positions / GROUPS, inputs]);
    squares.matmul(matrix.clone().unsqueeze()).reshape([positions, 64 * outputs])
}

impl<B: Layer> Network<B> {
    pub fn new(mut parameters: Parameters<Matrix<B>>, precision: DType) -> Self {
        let precision = if parameters.tower.is_some() { precision } else { DType::F32 };
        let mut signs = [0.0_f32; VALUE_COLUMNS];
        (signs[0], signs[2]) = (1.0, -1.0);
        let Parameters { bias, skip, rows, tower, .. } = &mut parameters;
        *skip = skip.clone() * Tensor::from_data([signs], (&skip.device(), DType::F32));
        let (mut halved, mut filters) = (vec![bias, rows], Vec::new());
        if let Some(tower) = tower {
            filters.extend(tower.filters.drain(..).map(|weights| Filter::new(weights, precision)));
            halved.extend(&mut tower.pools);
        }
        halved.into_iter().for_each(|matrix| *matrix = matrix.clone().cast(precision));
        Network { parameters, filters, precision }
    }

    pub fn forward(&self, arrangement: &Arrangement, batch: &Padded<'_>) -> Outputs<B> {
        let Parameters { globals, bias, skip, value, value_bias, rows, tower, .. } = &self.parameters;
        let device = &bias.device();
        let (places, ends) = (batch.features(arrangement, device), batch.ends(arrangement, device));
        let embed = |table: &Matrix<B>, first, squares, precision| {
            let bag = Bag { places: places.clone(), first, squares, rows: table.dims()[0], precision };
            B::embed(&bag, table.clone())
        };
        let shared = embed(globals, 64 * arrangement.planes, 1, self.precision);
        let (hidden, scores) = match tower {
            Some(tower) => {
                let own = add_to_rows(embed(&tower.planes, 0, 64, self.precision), bias);
                let width = arrangement.shape.width;
                let boards = relu(own.reshape([batch.positions, 64, width]) + shared.unsqueeze_dim(1));
                let boards = self.climb(tower, boards);
                let summary = mean(&boards).cast(DType::F32).matmul(tower.summary.clone());
                (relu(add_to_rows(summary, &tower.summary_bias)), on_each_square(boards.flatten(1, 2), rows))
            }
            None => {
                let hidden = add_to_rows(shared, bias).clamp(0.0, 1.0).square();
                (hidden.clone(), hidden.matmul(rows.clone()))
            }
        };
        let direct = embed(skip, 0, 1, DType::F32);
        Outputs {
            wdl: add_to_rows(hidden.matmul(value.clone()) + direct, value_bias),
            ends: scores.gather(1, ends).cast(DType::F32),
        }
    }

    fn climb(&self, tower: &Tower<Matrix<B>>, boards: Tensor<B, 3>) -> Tensor<B, 3> {
        self.filters.chunks(2).enumerate().fold(boards, |boards, (block, filters)| {
            let pooled = Shape::pool_of(block).map(|pool| mean(&boards).matmul(tower.pools[pool].clone()));
            let inner = B::layer(boards.clone(), &filters[0], pooled.map(|pooled| pooled.unsqueeze_dim(1)));
            B::layer(inner, &filters[1], Some(boards))
        })
    }

    /// The logit of each action, from the outputs of [`Self::forward`].
    pub fn logits(&self, arrangement: &Arrangement, batch: &Padded<'_>, ends: Matrix<B>) -> Matrix<B> {
        let (kinds, each) = (&self.parameters.kinds, batch.positions / GROUPS);
        let places = batch.kinds::<B>(arrangement, &kinds.device()).reshape([GROUPS, each, batch.actions]);
        let biases = for_groups(kinds).expand([GROUPS, each, kinds.dims()[1]]).gather(2, places);
        let scores = ends.reshape([batch.positions, 2, batch.actions]).sum_dim(1);
        scores.squeeze_dim(1) + biases.flatten(0, 1)
    }
}

fn mean<B: Backend>(boards: &Tensor<B, 3>) -> Matrix<B> {
    boards.clone().sum_dim(1).squeeze_dim(1) / 64.0
}
