//! Summing a table's rows for each position's active features, as an operation with its own backward pass.

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::{Autodiff, Flex};
use burn::tensor::backend::Backend;
use burn::tensor::{DType, IndexingUpdateOp, Int, Tensor, TensorPrimitive};

use super::convolution::GROUPS;

/// Columns on each side of those in a [`Bag`], which take the other features and keep the rows aligned.
const MARGIN: usize = 64;

/// The features that use one table. From place `first` on, each of the `squares` has one for each of the table's `rows`.
#[derive(Clone, Debug)]
pub(crate) struct Bag<B: Backend> {
    /// Of all the active features of each position.
    pub places: Tensor<B, 2, Int>,
    pub first: usize,
    pub squares: usize,
    pub rows: usize,
    /// Of the sums. A table and its gradient are always in single precision.
    pub precision: DType,
}

impl<B: Backend> Bag<B> {
    /// How often each row is used, as `[group, square of a position, row]`.
    fn counts(&self) -> Tensor<B, 3> {
        let (count, [positions, _]) = (self.squares * self.rows, self.places.dims());
        let columns =
            (self.places.clone() + (MARGIN as i32 - self.first as i32)).clamp(0, (MARGIN + count) as i32);
        let options = (&self.places.device(), self.precision);
        let ones = Tensor::ones(self.places.shape(), options);
        let all = Tensor::<B, 2>::zeros([positions, count + 2 * MARGIN], options);
        let groups = if self.squares > 1 { GROUPS } else { 1 };
        all.scatter(1, columns, ones, IndexingUpdateOp::Add).narrow(1, MARGIN, count).reshape([
            groups,
            positions * self.squares / groups,
            self.rows,
        ])
    }
}

pub(crate) trait Embedding: Backend {
    /// The sums of each position, square after square.
    fn embed(bag: &Bag<Self>, table: Tensor<Self, 2>) -> Tensor<Self, 2> {
        let shape = [bag.places.dims()[0], bag.squares * table.dims()[1]];
        bag.counts().matmul(table.cast(bag.precision).unsqueeze()).reshape(shape)
    }

    /// The table's gradient, from that of the sums.
    fn spread(bag: &Bag<Self>, gradient: Tensor<Self, 2>) -> Tensor<Self, 2> {
        let counts = bag.counts();
        let ([groups, each, _], width) = (counts.dims(), gradient.dims()[1] / bag.squares);
        let partial = counts.transpose().matmul(gradient.reshape([groups, each, width]));
        partial.cast(DType::F32).sum_dim(0).squeeze_dim(0)
    }
}

impl Embedding for Flex {}

/// Its input is the table.
#[derive(Debug)]
struct EmbeddingOperation;

impl<B: Embedding> Backward<B, 1> for EmbeddingOperation {
    type State = Bag<B>;

    fn backward(self, ops: Ops<Bag<B>, 1>, grads: &mut Gradients, _: &mut Checkpointer) {
        let gradient = Tensor::from_primitive(TensorPrimitive::Float(grads.consume::<B>(&ops.node)));
        if let [Some(table)] = ops.parents {
            grads.register::<B>(table.id, B::spread(&ops.state, gradient).into_primitive().tensor());
        }
    }
}

impl<B: Embedding> Embedding for Autodiff<B> {
    fn embed(bag: &Bag<Self>, table: Tensor<Self, 2>) -> Tensor<Self, 2> {
        let Bag { places, first, squares, rows, precision } = bag.clone();
        let bag = Bag { places: places.inner(), first, squares, rows, precision };
        let sums = B::embed(&bag, table.clone().inner()).into_primitive().tensor();
        let nodes = [table.into_primitive().tensor().node];
        let prepared = Backward::<B, 1>::prepare::<NoCheckpointing>(EmbeddingOperation, nodes);
        Tensor::from_primitive(TensorPrimitive::Float(match prepared.compute_bound().stateful() {
            OpsKind::Tracked(prepared) => prepared.finish(bag, sums),
            OpsKind::UnTracked(prepared) => prepared.finish(sums),
        }))
    }
}
