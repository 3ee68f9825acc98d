//! The weights under the names and shapes that they have in every exported file.

use kwet_model::{Part, Shape, Weights};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

const SPARSE: &[&str] = &[
    "hidden = clamp(features @ input + input_bias, 0, 1) ** 2",
    WDL,
    HEADS,
    "logits[a] = hidden @ (rows[actions[a][0]] + rows[actions[a][1]]) + kinds[actions[a][2]]",
];
const RESIDUAL: &[&str] = &[
    "local, globals = features[:64 * planes].reshape(planes, 8, 8), features[64 * planes:]",
    "board = relu(conv2d(local, plane_input) + (globals @ global_input).reshape(width, 1, 1) + square_bias)",
    "for each block N from 0: pooled = conv2d(board.mean((1, 2), keepdim=True), blockN_pooling) if it has that \
     tensor, else 0",
    "    inner = relu(conv2d(board, blockN_first, blockN_first_bias, padding=1) + pooled)",
    "    board = relu(conv2d(inner, blockN_second, blockN_second_bias, padding=1) + board)",
    "hidden = relu(board.mean((1, 2)) @ summary + summary_bias)",
    WDL,
    HEADS,
    "scores = (rows @ board.reshape(width, 64)).flatten()",
    "logits[a] = scores[actions[a][0]] + scores[actions[a][1]] + kinds[actions[a][2]]",
];
const WDL: &str = "wdl = softmax(value @ hidden + value_bias + [1, 0, -1] * (features @ skip))";
const HEADS: &str = "rows, kinds = (play_rows, play_kinds) if phase == 0 else (setup_rows, setup_kinds)";

/// How the tensors of `model.safetensors` give the outputs, for one position.
pub(crate) fn formulae(shape: &Shape) -> &'static [&'static str] {
    if shape.is_residual() { RESIDUAL } else { SPARSE }
}

pub(crate) struct Named {
    pub name: String,
    pub shape: Vec<usize>,
    pub numbers: Vec<f32>,
}

fn tensor(name: &str, shape: &[usize], numbers: &[f32]) -> Named {
    Named { name: name.into(), shape: shape.to_vec(), numbers: numbers.to_vec() }
}

/// From kwet's order, which is tap, input, output, to the usual output, input, tap.
fn filter(name: &str, shape @ [outputs, inputs, ranks, files]: [usize; 4], numbers: &[f32]) -> Named {
    let taps = ranks * files;
    let number = |index: usize| {
        numbers[(index % taps * inputs + index / taps % inputs) * outputs + index / taps / inputs]
    };
    Named {
        name: name.into(),
        shape: shape.to_vec(),
        numbers: (0..outputs * inputs * taps).map(number).collect(),
    }
}

fn tower(weights: &Weights) -> Vec<Named> {
    let &Shape { ref layout, width, .. } = weights.shape();
    let (planes, globals) = weights[Part::Input].split_at(usize::from(layout.planes) * width);
    let (summary, summary_bias) = weights[Part::Summary].split_at(width * width);
    let mut tensors = vec![
        filter("plane_input", [width, layout.planes.into(), 1, 1], planes),
        tensor("global_input", &[layout.globals.into(), width], globals),
        Named {
            shape: vec![width, 8, 8],
            ..filter("square_bias", [width, 1, 8, 8], &weights[Part::InputBias])
        },
        tensor("summary", &[width, width], summary),
        tensor("summary_bias", &[width], summary_bias),
    ];
    for (layer, numbers) in weights[Part::Filters].chunks((9 * width + 1) * width).enumerate() {
        let (block, (taps, bias)) = (layer / 2, numbers.split_at(9 * width * width));
        let name = format!("block{block}_{}", ["first", "second"][layer % 2]);
        tensors.extend([
            filter(&name, [width, width, 3, 3], taps),
            tensor(&format!("{name}_bias"), &[width], bias),
        ]);
        if let Some(pool) = Shape::pool_of(block).filter(|_| layer % 2 == 0) {
            let numbers = &weights[Part::Pooling][pool * width * width..];
            tensors.push(filter(&format!("block{block}_pooling"), [width, width, 1, 1], numbers));
        }
    }
    tensors
}

/// Every tensor that has any weights. A game without a set-up has no set-up head.
pub(crate) fn named(weights: &Weights) -> Vec<Named> {
    let matrix = |part, name| tensor(name, &weights.shape().of(part), &weights[part]);
    let vector = |part, name| tensor(name, &[weights[part].len()], &weights[part]);
    let mut all = match weights.shape().is_residual() {
        true => tower(weights),
        false => vec![matrix(Part::Input, "input"), vector(Part::InputBias, "input_bias")],
    };
    all.extend([
        vector(Part::Skip, "skip"),
        matrix(Part::Value, "value"),
        vector(Part::ValueBias, "value_bias"),
        matrix(Part::PlayRows, "play_rows"),
        vector(Part::PlayKinds, "play_kinds"),
        matrix(Part::SetupRows, "setup_rows"),
        vector(Part::SetupKinds, "setup_kinds"),
    ]);
    all.retain(|tensor| !tensor.numbers.is_empty());
    all
}

pub(crate) fn little_endian(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub(crate) fn safetensors(shape: &Shape, tensors: &[Named]) -> Vec<u8> {
    let data: Vec<_> = tensors.iter().map(|tensor| little_endian(&tensor.numbers)).collect();
    let views = tensors.iter().zip(&data).map(|(tensor, bytes)| {
        (
            &tensor.name,
            TensorView::new(Dtype::F32, tensor.shape.clone(), bytes).expect("weights fit their shape"),
        )
    });
    // The metadata is written in a hash map's order, so a second key would make the bytes vary.
    let metadata = [("layout".to_owned(), shape.layout.name.clone())];
    safetensors::serialize(views, Some(metadata.into())).expect("the header is small")
}
