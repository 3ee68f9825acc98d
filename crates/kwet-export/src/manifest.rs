//! `manifest.json`. Its parts are structs, and not JSON values, so that their keys keep a readable order.

use std::collections::BTreeMap;

use kwet_game::{Block, Game, HeadLegend, Rules};
use kwet_model::{Experience, Model};
use serde::Serialize;

use crate::graph::{self, Extent, Port};
use crate::{examples, tensors};

pub(crate) const FORMAT: &str = "kwet-export";
/// Rises when a key goes or changes its meaning. The meaning of the indices goes by the layout's name.
const FORMAT_VERSION: u32 = 1;

const INDICES: &str = "Features, rows and kinds are each numbered from 0, in blocks. An index is its block's offset \
    plus the sum over the block's axes of value times stride, as its formula spells out. An axis runs from 0 to \
    its size less 1. A block's meaning says when it applies, in the words of `terms`. The first 64 * `planes` \
    features are planes of 8 by 8 squares. Everything is seen by the player to act; see `orientation`.";

#[derive(Serialize)]
struct Manifest<'a> {
    format: &'a str,
    format_version: u32,
    kwet_version: &'a str,
    game: &'a str,
    sides: [&'a str; 2],
    rules: String,
    options: BTreeMap<&'a str, String>,
    learned_rules: &'a str,
    experience: Experience,
    layout: &'a str,
    opset: i64,
    inputs: Vec<Tensor>,
    outputs: Vec<Tensor>,
    indices: &'a str,
    orientation: &'a str,
    terms: BTreeMap<&'a str, &'a str>,
    planes: u16,
    features: Space,
    heads: BTreeMap<&'a str, Head>,
    network: Network,
    examples: &'a str,
}

#[derive(Serialize)]
struct Tensor {
    name: &'static str,
    r#type: &'static str,
    shape: Vec<Extent>,
    meaning: &'static str,
}

impl From<Port> for Tensor {
    fn from(Port { name, element, shape, meaning }: Port) -> Tensor {
        Tensor { name, r#type: element.name(), shape, meaning }
    }
}

#[derive(Serialize)]
struct Network {
    architecture: &'static str,
    width: usize,
    blocks: usize,
    /// The shapes of the float32 tensors in `model.safetensors`.
    tensors: BTreeMap<String, Vec<usize>>,
    formulae: &'static [&'static str],
}

#[derive(Serialize)]
struct Head {
    phase: u8,
    rows: Space,
    kinds: Space,
}

#[derive(Serialize)]
struct Space {
    size: usize,
    blocks: Vec<Run>,
}

#[derive(Serialize)]
struct Run {
    name: &'static str,
    meaning: &'static str,
    offset: usize,
    size: usize,
    formula: String,
    axes: Vec<Coordinate>,
}

#[derive(Serialize)]
struct Coordinate {
    name: &'static str,
    size: usize,
    stride: usize,
    meaning: &'static str,
}

fn run(block: &Block) -> Run {
    let (mut axes, mut stride, mut formula) = (Vec::new(), block.size(), block.offset.to_string());
    for axis in &block.axes {
        stride /= axis.size;
        formula +=
            &if stride == 1 { format!(" + {}", axis.name) } else { format!(" + {stride} * {}", axis.name) };
        axes.push(Coordinate { name: axis.name, size: axis.size, stride, meaning: axis.meaning });
    }
    Run { name: block.name, meaning: block.meaning, offset: block.offset, size: block.size(), formula, axes }
}

fn space(blocks: &[Block]) -> Space {
    Space { size: blocks.iter().map(Block::size).sum(), blocks: blocks.iter().map(run).collect() }
}

pub(crate) fn json<G: Game>(rules: &Rules, model: &Model, named: &[tensors::Named]) -> String {
    let (shape, mut legend) = (model.shape(), G::legend());
    legend.features.retain(|block| block.offset < shape.layout.features());
    let head = |phase, head: &HeadLegend| Head { phase, rows: space(&head.rows), kinds: space(&head.kinds) };
    let heads = [("play", head(0, &legend.play)), ("setup", head(1, &legend.setup))];
    let manifest = Manifest {
        format: FORMAT,
        format_version: FORMAT_VERSION,
        kwet_version: env!("CARGO_PKG_VERSION"),
        game: model.game(),
        sides: rules.book().sides,
        rules: rules.resolved(),
        options: rules.options().collect(),
        learned_rules: model.rules(),
        experience: model.experience(),
        layout: &shape.layout.name,
        opset: graph::OPSET,
        inputs: graph::inputs(&shape.layout).map(Tensor::from).into(),
        outputs: graph::outputs().map(Tensor::from).into(),
        indices: INDICES,
        orientation: legend.orientation,
        terms: legend.terms.iter().copied().collect(),
        planes: shape.layout.planes,
        features: space(&legend.features),
        heads: heads.into_iter().filter(|(_, head)| head.rows.size > 0).collect(),
        network: Network {
            architecture: if shape.is_residual() { "residual" } else { "sparse" },
            width: shape.width,
            blocks: shape.blocks,
            tensors: named.iter().map(|tensor| (tensor.name.clone(), tensor.shape.clone())).collect(),
            formulae: tensors::formulae(shape),
        },
        examples: examples::MEANING,
    };
    serde_json::to_string_pretty(&manifest).expect("a manifest is plain data") + "\n"
}
