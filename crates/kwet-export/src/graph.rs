//! The network as an ONNX graph.
//!
//! The inputs are what a `Batch` holds and the outputs what `Predictions` does, so they say nothing of the
//! network between them, and another architecture can keep them.

use kwet_game::{Layout, Phase, Rules};
use kwet_model::Shape;
use prost::Message;
use serde::Serialize;

use crate::onnx::{Attribute, Dimension, Element, Graph, Model, Node, OperatorSet, Tensor, ValueInfo};
use crate::tensors::{Named, little_endian};

/// Old enough for any runtime in use, and with the IR version that came with it.
pub(crate) const OPSET: i64 = 13;
const IR_VERSION: i64 = 7;

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(crate) enum Extent {
    Fixed(usize),
    Free(&'static str),
}

/// An input or output.
pub(crate) struct Port {
    pub name: &'static str,
    pub element: Element,
    pub shape: Vec<Extent>,
    pub meaning: &'static str,
}

const BATCH: Extent = Extent::Free("batch");
const ACTIONS: Extent = Extent::Free("actions");

pub(crate) fn inputs(layout: &Layout) -> [Port; 3] {
    [
        Port {
            name: "features",
            element: Element::Float32,
            shape: vec![BATCH, Extent::Fixed(layout.features())],
            meaning: "How many times each feature applies. Start from zeros, and add 1 whenever a block of \
                features says so. A feature on a square is 0 or 1; one that belongs to no square can apply several \
                times, and counts as often.",
        },
        Port {
            name: "actions",
            element: Element::Int32,
            shape: vec![BATCH, ACTIONS, Extent::Fixed(3)],
            meaning: "The code of each legal action, in any order: `from` and `to` from the head's rows, then \
                `kind` from its kinds. Pad to the longest list of the batch, and to at least one, with any valid \
                code such as [0, 0, 0]. Padding changes no other output.",
        },
        Port {
            name: "phase",
            element: Element::Int32,
            shape: vec![BATCH],
            meaning: "The head that scores the actions: 0 for play, and 1 for the set-up in a game that has one.",
        },
    ]
}

pub(crate) fn outputs() -> [Port; 2] {
    [
        Port {
            name: "wdl",
            element: Element::Float32,
            shape: vec![BATCH, Extent::Fixed(3)],
            meaning: "The chances of a win, a draw and a loss for the player to act. The network does not know \
                whether the game is over.",
        },
        Port {
            name: "logits",
            element: Element::Float32,
            shape: vec![BATCH, ACTIONS],
            meaning: "One for each action. The policy is their softmax, with the padding left out.",
        },
    ]
}

impl Port {
    fn value_info(&self) -> ValueInfo {
        let dimension = |extent: &Extent| match *extent {
            Extent::Fixed(size) => Dimension { dim_value: Some(size as i64), dim_param: None },
            Extent::Free(name) => Dimension { dim_value: None, dim_param: Some(name.into()) },
        };
        ValueInfo::new(self.name, self.element, self.shape.iter().map(dimension).collect(), self.meaning)
    }
}

impl Graph {
    fn constant(&mut self, name: &str, element: Element, shape: &[usize], raw_data: Vec<u8>) {
        let dims = shape.iter().map(|&size| size as i64).collect();
        self.initializer.push(Tensor { dims, data_type: element as i32, name: name.into(), raw_data });
    }

    fn floats(&mut self, name: &str, shape: &[usize], numbers: &[f32]) {
        self.constant(name, Element::Float32, shape, little_endian(numbers));
    }

    fn integers(&mut self, name: &str, shape: &[usize], numbers: &[usize]) {
        let bytes = numbers.iter().flat_map(|&number| (number as i32).to_le_bytes()).collect();
        self.constant(name, Element::Int32, shape, bytes);
    }

    fn apply(&mut self, output: &str, operator: &str, inputs: &[&str], attributes: &[(&str, i64)]) {
        self.node.push(Node {
            input: inputs.iter().map(|&input| input.into()).collect(),
            output: vec![output.into()],
            name: output.into(),
            op_type: operator.into(),
            attribute: attributes.iter().map(|&(name, value)| Attribute::integer(name, value)).collect(),
        });
    }

    fn hidden_layer(&mut self) {
        self.floats("floor", &[], &[0.0]);
        self.floats("ceiling", &[], &[1.0]);
        self.apply("sums", "Gemm", &["features", "input", "input_bias"], &[]);
        self.apply("clamped", "Clip", &["sums", "floor", "ceiling"], &[]);
        self.apply("hidden", "Mul", &["clamped", "clamped"], &[]);
    }

    fn reshape(&mut self, output: &str, input: &str, each: &[usize]) {
        let (name, sizes) =
            (format!("{output}_shape"), [-1].into_iter().chain(each.iter().map(|&size| size as i64)));
        self.constant(&name, Element::Int64, &[1 + each.len()], sizes.flat_map(i64::to_le_bytes).collect());
        self.apply(output, "Reshape", &[input, &name], &[]);
    }

    /// Makes `board0`.
    fn embedding(&mut self, Shape { layout, width, .. }: &Shape) {
        let planes = usize::from(layout.planes);
        for (name, index) in
            [("first", 0), ("border", 64 * planes), ("last", layout.features()), ("columns", 1)]
        {
            self.integers(name, &[1], &[index]);
        }
        self.apply("flat_local", "Slice", &["features", "first", "border", "columns"], &[]);
        self.apply("globals", "Slice", &["features", "border", "last", "columns"], &[]);
        self.reshape("local", "flat_local", &[planes, 8, 8]);
        self.apply("own", "Conv", &["local", "plane_input"], &[]);
        self.apply("flat_shared", "MatMul", &["globals", "global_input"], &[]);
        self.reshape("shared", "flat_shared", &[*width, 1, 1]);
        self.apply("embedded", "Sum", &["own", "shared", "square_bias"], &[]);
        self.apply("board0", "Relu", &["embedded"], &[]);
    }

    /// `relu(filter * input + bias + extra)`
    fn convolution(&mut self, output: &str, filter: &str, input: &str, extra: Option<&str>) {
        let mut sums = format!("{filter}_sums");
        self.apply(&sums, "Conv", &[input, filter, &format!("{filter}_bias")], &[]);
        self.node
            .last_mut()
            .into_iter()
            .for_each(|node| node.attribute.push(Attribute::integers("pads", &[1; 4])));
        if let Some(extra) = extra {
            let partial = std::mem::replace(&mut sums, format!("{filter}_total"));
            self.apply(&sums, "Add", &[&partial, extra], &[]);
        }
        self.apply(output, "Relu", &[&sums], &[]);
    }

    /// Makes `hidden`, and the `squares` that the policy scores.
    fn tower(&mut self, shape: &Shape) {
        self.embedding(shape);
        for block in 0..shape.blocks {
            let (board, name) = (format!("board{block}"), |part| format!("block{block}_{part}"));
            let pooled = Shape::pool_of(block).map(|_| name("pooled"));
            if let Some(pooled) = &pooled {
                self.apply(&name("mean"), "GlobalAveragePool", &[&board], &[]);
                self.apply(pooled, "Conv", &[&name("mean"), &name("pooling")], &[]);
            }
            self.convolution(&name("inner"), &name("first"), &board, pooled.as_deref());
            self.convolution(&format!("board{}", block + 1), &name("second"), &name("inner"), Some(&board));
        }
        let board = format!("board{}", shape.blocks);
        self.apply("mean", "GlobalAveragePool", &[&board], &[]);
        self.apply("flat_mean", "Flatten", &["mean"], &[]);
        self.apply("sums", "Gemm", &["flat_mean", "summary", "summary_bias"], &[]);
        self.apply("hidden", "Relu", &["sums"], &[]);
        self.reshape("squares", &board, &[shape.width, 64]);
    }

    fn value_head(&mut self) {
        self.floats("signs", &[3, 1], &[1.0, 0.0, -1.0]);
        self.apply("signed_skip", "Mul", &["signs", "skip"], &[]);
        self.apply("direct", "Gemm", &["features", "signed_skip", "value_bias"], &[("transB", 1)]);
        self.apply("wdl_logits", "Gemm", &["hidden", "value", "direct"], &[("transB", 1)]);
        self.apply("wdl", "Softmax", &["wdl_logits"], &[("axis", 1)]);
    }

    /// The heads are laid end to end, and the phase moves each code to its own.
    fn policy_heads(&mut self, shape: &Shape) {
        let layout = &shape.layout;
        let (rows, kinds) = (layout.rows(Phase::Play), layout.kinds(Phase::Play));
        let heads = if layout.setup_planes == 0 { 1 } else { 2 };
        self.apply("rows", "Concat", &["play_rows", "setup_rows"][..heads], &[("axis", 0)]);
        self.apply("kinds", "Concat", &["play_kinds", "setup_kinds"][..heads], &[("axis", 0)]);
        self.integers("head_starts", &[heads, 1, 3], &[0, 0, 0, rows, rows, kinds][..3 * heads]);
        self.apply("starts", "Gather", &["head_starts", "phase"], &[("axis", 0)]);
        self.apply("codes", "Add", &["actions", "starts"], &[]);
        for (column, name) in ["from", "to", "kind"].into_iter().enumerate() {
            let constant = format!("{name}_column");
            self.integers(&constant, &[], &[column]);
            self.apply(name, "Gather", &["codes", &constant], &[("axis", 2)]);
        }
        if shape.is_residual() {
            self.apply("plane_scores", "MatMul", &["rows", "squares"], &[]);
            self.apply("row_scores", "Flatten", &["plane_scores"], &[]);
        } else {
            self.apply("row_scores", "Gemm", &["hidden", "rows"], &[("transB", 1)]);
        }
        self.apply("from_scores", "GatherElements", &["row_scores", "from"], &[("axis", 1)]);
        self.apply("to_scores", "GatherElements", &["row_scores", "to"], &[("axis", 1)]);
        self.apply("kind_scores", "Gather", &["kinds", "kind"], &[("axis", 0)]);
        self.apply("end_scores", "Add", &["from_scores", "to_scores"], &[]);
        self.apply("logits", "Add", &["end_scores", "kind_scores"], &[]);
    }
}

pub(crate) fn onnx(rules: &Rules, shape: &Shape, tensors: &[Named]) -> Vec<u8> {
    let layout = &shape.layout;
    let mut graph = Graph {
        name: layout.name.clone(),
        input: inputs(layout).iter().map(Port::value_info).collect(),
        output: outputs().iter().map(Port::value_info).collect(),
        ..Graph::default()
    };
    tensors.iter().for_each(|tensor| graph.floats(&tensor.name, &tensor.shape, &tensor.numbers));
    if shape.is_residual() {
        graph.tower(shape);
    } else {
        graph.hidden_layer();
    }
    graph.value_head();
    graph.policy_heads(shape);
    let model = Model {
        ir_version: IR_VERSION,
        producer_name: "kwet".into(),
        producer_version: env!("CARGO_PKG_VERSION").into(),
        doc_string: format!("A network for {}. manifest.json describes its indices.", rules.resolved()),
        graph,
        opset_import: vec![OperatorSet { domain: String::new(), version: OPSET }],
    };
    model.encode_to_vec()
}
