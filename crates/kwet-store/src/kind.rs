//! The kinds of file that kwet saves.

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A network, ready to play.
    Model,
    /// Self-play games.
    Shard,
    /// The state that a run resumes from.
    Checkpoint,
    /// A piece of a study's finished work.
    Journal,
    /// A run's own copy of its config.
    Recipe,
    /// The exact values of one ending.
    Table,
    /// The positions that a run starts some of its games from.
    Book,
}

impl Kind {
    /// The kind of the file that starts with these bytes, if it is one of kwet's.
    pub fn of_file(start: &[u8]) -> Option<Kind> {
        use Kind::{Book, Checkpoint, Journal, Model, Recipe, Shard, Table};
        [Model, Shard, Checkpoint, Journal, Recipe, Table, Book]
            .into_iter()
            .find(|kind| start.starts_with(kind.magic()))
    }

    /// A lower-case word.
    pub const fn name(self) -> &'static str {
        ["model", "shard", "checkpoint", "journal entry", "recipe", "endgame table", "book"][self as usize]
    }

    pub(crate) const fn magic(self) -> &'static [u8; 8] {
        [b"KWETMODL", b"KWETSHRD", b"KWETCHKP", b"KWETJRNL", b"KWETRCPE", b"KWETENDG", b"KWETBOOK"]
            [self as usize]
    }
}
