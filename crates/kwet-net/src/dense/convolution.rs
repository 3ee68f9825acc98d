//! One layer of a residual tower, `relu(filter * boards + bias + extra)`, as an operation with its own backward pass.
//!
//! Boards are `[position, square, channel]`. `extra` has a row for each square, or one for them all.

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::{Autodiff, Flex};
use burn::tensor::activation::relu;
use burn::tensor::backend::Backend;
use burn::tensor::{DType, Tensor, TensorPrimitive, s};

use super::embedding::Embedding;

/// A batch is padded to a multiple of this. Sums over a batch are split this many ways, since a GPU would
/// otherwise give each to one thread.
pub(crate) const GROUPS: usize = 32;

pub(crate) type Boards<B> = Tensor<B, 3>;

#[derive(Clone, Debug)]
pub(crate) struct Filter<B: Backend> {
    /// In single precision, laid out as [`kwet_model::Part::Filters`] says.
    pub weights: Tensor<B, 2>,
    /// The same for the backend's own kernels, if it has any for this size and precision.
    #[cfg_attr(not(feature = "cuda"), allow(dead_code))]
    pub packed: Option<Tensor<B, 1>>,
}

impl<B: Layer> Filter<B> {
    pub fn new(weights: Tensor<B, 2>, precision: DType) -> Self {
        Filter { packed: B::pack(&weights, precision), weights }
    }
}

/// The forward pass.
pub(crate) trait Layer: Embedding {
    fn pack(_weights: &Tensor<Self, 2>, _precision: DType) -> Option<Tensor<Self, 1>> {
        None
    }

    fn layer(boards: Boards<Self>, filter: &Filter<Self>, extra: Option<Boards<Self>>) -> Boards<Self> {
        plain_layer(boards, filter, extra)
    }
}

/// The backward pass.
pub(crate) trait Kernels: Layer {
    /// From the gradient of a layer's output.
    fn pull_back(pass: Pass<Self>, gradient: Boards<Self>) -> Pulled<Self> {
        plain_pull_back(pass, gradient)
    }
}

impl Layer for Flex {}
impl Kernels for Flex {}

/// What the backward pass needs of the forward one.
#[derive(Clone, Debug)]
pub(crate) struct Pass<B: Backend> {
    pub boards: Boards<B>,
    pub filter: Filter<B>,
    pub output: Boards<B>,
}

/// Gradients.
pub(crate) struct Pulled<B: Backend> {
    pub boards: Boards<B>,
    pub weights: Tensor<B, 2>,
    /// Of the sums that the ReLU takes.
    pub sums: Boards<B>,
}

/// For each rank step, the channels of each square's three neighbours on that rank, in [`GROUPS`] groups.
fn neighbours<B: Backend>(boards: Boards<B>) -> impl Iterator<Item = Tensor<B, 3>> {
    let [positions, _, width] = boards.dims();
    let zeros = Tensor::<B, 4>::zeros([positions, 10, 10, width], (&boards.device(), boards.dtype()));
    let bordered = zeros.slice_assign(s![.., 1..9, 1..9], boards.reshape([positions, 8, 8, width]));
    let wide = Tensor::cat((0..3).map(|file| bordered.clone().narrow(2, file, 8)).collect(), 3);
    (0..3).map(move |rank| {
        wide.clone().narrow(1, rank, 8).reshape([GROUPS, 64 * positions / GROUPS, 3 * width])
    })
}

/// `taps` is a filter without its biases.
fn convolve<B: Backend>(boards: Boards<B>, taps: Tensor<B, 2>) -> Boards<B> {
    let (shape, taps) = (boards.shape(), taps.cast(boards.dtype()).unsqueeze::<3>());
    let products = neighbours(boards).zip(taps.chunk(3, 1)).map(|(inputs, taps)| inputs.matmul(taps));
    products.reduce(|sum, product| sum + product).expect("there are three ranks").reshape(shape)
}

pub(super) fn plain_layer<B: Backend>(
    boards: Boards<B>,
    filter: &Filter<B>,
    extra: Option<Boards<B>>,
) -> Boards<B> {
    let (weights, taps) = (filter.weights.clone(), filter.weights.dims()[0] - 1);
    let bias = weights.clone().narrow(0, taps, 1).cast(boards.dtype()).unsqueeze();
    let sums = convolve(boards, weights.narrow(0, 0, taps)) + bias;
    relu(extra.into_iter().fold(sums, Tensor::add))
}

pub(super) fn plain_pull_back<B: Backend>(
    Pass { boards, filter, output }: Pass<B>,
    gradient: Boards<B>,
) -> Pulled<B> {
    let [positions, _, width] = boards.dims();
    let sums = gradient.mask_fill(output.lower_equal_elem(0.0), 0.0);
    let mirrored =
        filter.weights.narrow(0, 0, 9 * width).reshape([9, width, width]).flip([0]).swap_dims(1, 2);
    let grouped = sums.clone().reshape([GROUPS, 64 * positions / GROUPS, width]);
    let mut rows: Vec<_> =
        neighbours(boards).map(|inputs| inputs.transpose().matmul(grouped.clone())).collect();
    rows.push(sums.clone().sum_dim(1).reshape([GROUPS, positions / GROUPS, width]).sum_dim(1));
    Pulled {
        boards: convolve(sums.clone(), mirrored.reshape([9 * width, width])),
        weights: Tensor::cat(rows, 1).cast(DType::F32).sum_dim(0).squeeze_dim(0),
        sums,
    }
}

/// Its inputs are the boards, the filter and, if `N` is 3, the extra term.
#[derive(Debug)]
struct LayerOperation {
    is_extra_shared: bool,
}

impl<B: Kernels, const N: usize> Backward<B, N> for LayerOperation {
    type State = Pass<B>;

    fn backward(self, ops: Ops<Pass<B>, N>, grads: &mut Gradients, _: &mut Checkpointer) {
        let gradient = Tensor::from_primitive(TensorPrimitive::Float(grads.consume::<B>(&ops.node)));
        let Pulled { boards, weights, sums } = B::pull_back(ops.state, gradient);
        let extra = if self.is_extra_shared { sums.sum_dim(1) } else { sums };
        let gradients = [boards.into_primitive(), weights.into_primitive(), extra.into_primitive()];
        for (parent, gradient) in ops.parents.into_iter().zip(gradients) {
            if let Some(parent) = parent {
                grads.register::<B>(parent.id, gradient.tensor());
            }
        }
    }
}

impl<B: Kernels> Layer for Autodiff<B> {
    fn layer(boards: Boards<Self>, filter: &Filter<Self>, extra: Option<Boards<Self>>) -> Boards<Self> {
        let plain = Filter::new(filter.weights.clone().inner(), boards.dtype());
        let output = B::layer(boards.clone().inner(), &plain, extra.clone().map(Tensor::inner));
        let pass = Pass { boards: boards.clone().inner(), filter: plain, output: output.clone() };
        let operation =
            LayerOperation { is_extra_shared: extra.as_ref().is_some_and(|extra| extra.dims()[1] == 1) };
        let [boards, weights] = [boards.into_primitive(), filter.weights.clone().into_primitive()]
            .map(|input| input.tensor().node);
        macro_rules! record {
            ($nodes:expr) => {
                match Backward::<B, _>::prepare::<NoCheckpointing>(operation, $nodes)
                    .compute_bound()
                    .stateful()
                {
                    OpsKind::Tracked(prepared) => prepared.finish(pass, output.into_primitive().tensor()),
                    OpsKind::UnTracked(prepared) => prepared.finish(output.into_primitive().tensor()),
                }
            };
        }
        Tensor::from_primitive(TensorPrimitive::Float(match extra {
            Some(extra) => record!([boards, weights, extra.into_primitive().tensor().node]),
            None => record!([boards, weights]),
        }))
    }
}
