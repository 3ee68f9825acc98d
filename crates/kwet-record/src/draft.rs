//! A game that has been cut out of its file, and not yet replayed.

use crate::error::ReadError;
use crate::record::Outcome;

/// Text, and the line that it stands on.
#[derive(Clone)]
pub(crate) struct Placed {
    pub text: String,
    pub line: u64,
}

/// A move number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number {
    pub value: u32,
    /// It has the dots that stand for the first side's move.
    pub is_reply: bool,
    /// It has no dot or bracket, so it might be any number.
    pub is_bare: bool,
}

impl Number {
    pub fn starts_a_game(self) -> bool {
        self.value == 1 && !self.is_reply
    }
}

/// How a record gives its result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// Such as `1-0`.
    Score(Outcome),
    /// Such as `Black resigns`. If the moves go on, it was only a remark.
    Said(Outcome),
    MoverResigns,
}

/// Where a move stands, which decides whether it was played or is only talked of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    /// On a line without prose.
    Plain,
    /// Before the prose on its line.
    Leading,
    /// Inside prose.
    Quoted,
}

#[derive(Clone)]
pub(crate) struct Move {
    pub text: String,
    pub line: u64,
    pub number: Option<Number>,
    pub standing: Standing,
    /// It follows another move on its line, with no word between.
    pub follows: bool,
    pub is_labelled: bool,
}

impl Move {
    pub fn plain(text: &str, line: u64) -> Move {
        let standing = Standing::Plain;
        Move { text: text.to_owned(), line, number: None, standing, follows: false, is_labelled: false }
    }
}

/// One thing in a game's text.
pub(crate) enum Entry {
    Move(Move),
    /// Something that cannot be read, where a move might stand.
    Unread(Move),
    /// A piece that is named apart from any move. It may be a mover, a victim or a promotion.
    Piece {
        letter: char,
        is_bracketed: bool,
        line: u64,
    },
    Glyph(u8),
    Comment(String),
    /// A variation, or a remark in brackets.
    Aside(String),
}

/// A man in book notation's list of squares.
pub(crate) struct Listed {
    pub letter: char,
    pub square: String,
    pub line: u64,
}

#[derive(Default)]
pub(crate) struct Draft {
    /// 0 until there is a tag, a position or a move.
    pub line: u64,
    pub tags: Vec<(String, Placed)>,
    /// The lines of prose above it.
    pub heading: Vec<Placed>,
    /// Each side's men, where the file gives the set-up as a list of squares.
    pub setup: [Vec<Listed>; 2],
    /// Whether the start is a line of its own, as in a list of positions.
    pub is_position: bool,
    pub entries: Vec<Entry>,
    /// The result that ends the moves, and its line.
    pub result: Option<(Verdict, u64)>,
}

impl Draft {
    /// A tag that says something.
    pub fn tag(&self, name: &str) -> Option<&Placed> {
        let (_, value) = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value).filter(|value| !matches!(value.text.trim(), "" | "?"))
    }

    pub fn has_list(&self) -> bool {
        self.setup.iter().any(|men| !men.is_empty())
    }

    /// Those that are not inside prose.
    pub fn moves(&self) -> impl Iterator<Item = &Move> + Clone {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Move(written) if written.standing != Standing::Quoted => Some(written),
            _ => None,
        })
    }
}

/// The games that the lines so far have completed.
pub(crate) type Drafts = std::collections::VecDeque<Result<Draft, ReadError>>;
