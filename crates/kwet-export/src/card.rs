//! The model card.

use kwet_game::Rules;
use kwet_model::Model;

use crate::graph::{self, Extent, OPSET, Port};
use crate::tensors::Named;

fn table_row(port: &Port) -> String {
    let extent = |extent: &Extent| match extent {
        Extent::Fixed(size) => size.to_string(),
        Extent::Free(name) => (*name).to_owned(),
    };
    let shape = port.shape.iter().map(extent).collect::<Vec<_>>().join(", ");
    format!("| `{}` | {} | [{shape}] | {} |\n", port.name, port.element.name(), port.meaning)
}

pub(crate) fn markdown(
    rules: &Rules,
    learned: &Rules,
    model: &Model,
    tensors: &[Named],
    lineage: &[String],
) -> String {
    let (shape, experience) = (model.shape(), model.experience());
    let warning = if learned.differences(rules).is_empty() {
        String::new()
    } else {
        format!("\n**The model learned `{learned}`, and may play worse under `{rules}`.**\n")
    };
    // Indented lines are code, which no character in them can end.
    let lines = String::from_iter(
        lineage.iter().map(|line| format!("    {}\n", line.replace(char::is_control, " "))),
    );
    let lineage = if lines.is_empty() { lines } else { format!("\n## How it was trained\n\n{lines}") };
    let ports = graph::inputs(&shape.layout).into_iter().chain(graph::outputs());
    format!(
        include_str!("card.md"),
        rules = rules,
        warning = warning,
        version = env!("CARGO_PKG_VERSION"),
        resolved = rules.resolved(),
        layout = shape.layout.name,
        shape = shape,
        weights = tensors.iter().map(|tensor| tensor.numbers.len()).sum::<usize>(),
        generations = experience.generations,
        games = experience.games,
        positions = experience.positions,
        lineage = lineage,
        checksum = model.checksum(),
        opset = OPSET,
        ports = ports.map(|port| table_row(&port)).collect::<String>(),
    )
}
