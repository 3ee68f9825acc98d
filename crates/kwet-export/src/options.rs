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
}

impl Default for Options {
    fn default() -> Options {
        Options { examples: 16, seed: 1, force: false }
    }
}
