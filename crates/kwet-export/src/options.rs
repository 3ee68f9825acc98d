//! How to export.

/// How to export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many positions go into `examples.json`.
    pub examples: usize,
    /// Decides the games that they come from.
    pub seed: u64,
    /// Whether to replace the export of another model, or files that were edited.
    pub force: bool,
    /// How the model was trained, as lines of text for its card.
    pub lineage: Vec<String>,
}

impl Default for Options {
    fn default() -> Options {
        Options { examples: 16, seed: 1, force: false, lineage: Vec::new() }
    }
}
