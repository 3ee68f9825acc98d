//! Adds operations of our own to burn's automatic differentiation.

use std::fmt;
use std::sync::Arc;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::{Tensor, TensorData, TensorMetadata, TensorPrimitive};

/// A matrix whose history is recorded.
pub(crate) type Matrix = Tensor<Autodiff<Flex>, 2>;

/// A matrix's numbers, row by row. Clones share them.
#[derive(Clone, Debug)]
pub(crate) struct Numbers(FlexTensor);

impl Numbers {
    pub fn new(numbers: Vec<f32>, shape: [usize; 2]) -> Numbers {
        Numbers(FlexTensor::from_data(TensorData::new(numbers, shape)))
    }

    pub fn of(matrix: &Matrix) -> Numbers {
        Numbers::of_plain(matrix.clone().inner())
    }

    pub fn of_plain(matrix: Tensor<Flex, 2>) -> Numbers {
        Numbers(matrix.into_primitive().tensor().to_contiguous())
    }

    pub fn matrix(&self) -> Matrix {
        Tensor::from_inner(Tensor::from_primitive(TensorPrimitive::Float(self.0.clone())))
    }

    #[inline]
    pub fn get(&self) -> &[f32] {
        self.0.as_slice().expect("the numbers are contiguous")
    }

    /// Copies first if a clone is alive.
    pub fn get_mut(&mut self) -> &mut [f32] {
        self.0.storage_mut()
    }
}

/// From the output's gradient to each input's.
type Pullback<const N: usize> = Arc<dyn Fn(&[f32]) -> [Vec<f32>; N] + Send + Sync>;

#[derive(Clone)]
struct Operation<const N: usize> {
    pullback: Pullback<N>,
    shapes: [[usize; 2]; N],
}

impl<const N: usize> fmt::Debug for Operation<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a sparse operation on {:?}", self.shapes)
    }
}

impl<const N: usize> Backward<Flex, N> for Operation<N> {
    type State = ();

    fn backward(self, ops: Ops<(), N>, grads: &mut Gradients, _: &mut Checkpointer) {
        let gradient = Numbers(grads.consume::<Flex>(&ops.node).to_contiguous());
        let gradients = (self.pullback)(gradient.get());
        for ((parent, gradient), shape) in ops.parents.into_iter().zip(gradients).zip(self.shapes) {
            if let Some(parent) = parent {
                grads.register::<Flex>(parent.id, Numbers::new(gradient, shape).0);
            }
        }
    }
}

/// Records that `output` was computed from `inputs`.
pub(crate) fn record<const N: usize>(
    inputs: [&Matrix; N],
    output: Numbers,
    pullback: impl Fn(&[f32]) -> [Vec<f32>; N] + Send + Sync + 'static,
) -> Matrix {
    let inputs = inputs.map(|input| input.clone().into_primitive().tensor());
    let shapes = inputs.each_ref().map(|input| input.primitive.shape().dims());
    let operation = Operation { pullback: Arc::new(pullback), shapes };
    let nodes = inputs.each_ref().map(|input| input.node.clone());
    let recorded = match operation.prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
        OpsKind::Tracked(prepared) => prepared.finish((), output.0),
        OpsKind::UnTracked(prepared) => prepared.finish(output.0),
    };
    Tensor::from_primitive(TensorPrimitive::Float(recorded))
}
