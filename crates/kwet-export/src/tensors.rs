//! The weights under the names and shapes that they have in every exported file.

use kwet_model::{Part, Shape, Weights};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

/// How the tensors of `model.safetensors` give the outputs, for one position.
pub(crate) const FORMULAE: [&str; 4] = [
    "hidden = clamp(features @ input + input_bias, 0, 1) ** 2",
    "wdl = softmax(value @ hidden + value_bias + [1, 0, -1] * (features @ skip))",
    "rows, kinds = (play_rows, play_kinds) if phase == 0 else (setup_rows, setup_kinds)",
    "logits[a] = hidden @ (rows[actions[a][0]] + rows[actions[a][1]]) + kinds[actions[a][2]]",
];

pub(crate) struct Named {
    pub part: Part,
    pub name: &'static str,
    pub shape: Vec<usize>,
}

/// Every part that has any weights. A game without a set-up has no set-up head.
pub(crate) fn named(shape: &Shape) -> Vec<Named> {
    let matrix = |part, name| Named { part, name, shape: shape.of(part).to_vec() };
    let vector = |part, name| Named { part, name, shape: vec![shape.of(part).iter().product()] };
    let all: [Named; Part::ALL.len()] = [
        matrix(Part::Input, "input"),
        vector(Part::InputBias, "input_bias"),
        vector(Part::Skip, "skip"),
        matrix(Part::Value, "value"),
        vector(Part::ValueBias, "value_bias"),
        matrix(Part::PlayRows, "play_rows"),
        vector(Part::PlayKinds, "play_kinds"),
        matrix(Part::SetupRows, "setup_rows"),
        vector(Part::SetupKinds, "setup_kinds"),
    ];
    all.into_iter().filter(|tensor| !tensor.shape.contains(&0)).collect()
}

pub(crate) fn little_endian(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub(crate) fn safetensors(weights: &Weights) -> Vec<u8> {
    let tensors = named(weights.shape());
    let data: Vec<_> = tensors.iter().map(|tensor| little_endian(&weights[tensor.part])).collect();
    let views = tensors.into_iter().zip(&data).map(|(tensor, bytes)| {
        (tensor.name, TensorView::new(Dtype::F32, tensor.shape, bytes).expect("weights fit their shape"))
    });
    // The metadata is written in a hash map's order, so a second key would make the bytes vary.
    let metadata = [("layout".to_owned(), weights.shape().layout.name.clone())];
    safetensors::serialize(views, Some(metadata.into())).expect("the header is small")
}
