//! A game as a file holds it.

use std::fmt;

use kwet_game::{Ending, Player, Rules};

use crate::error::ReadError;
use crate::lines::is_dash;

/// The result of a recorded game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    /// `1-0`
    FirstWins,
    /// `0-1`
    SecondWins,
    /// `1/2-1/2`
    Draw,
    /// `*`: unfinished, or not known.
    #[default]
    Unfinished,
}

impl Outcome {
    /// Draughts files often give two points for a win.
    pub(crate) fn parse(text: &str) -> Option<Outcome> {
        if text.trim() == "*" {
            return Some(Outcome::Unfinished);
        }
        let (first, second) = text.split_once(is_dash)?;
        match (first.trim(), second.trim()) {
            ("1" | "2", "0") => Some(Outcome::FirstWins),
            ("0", "1" | "2") => Some(Outcome::SecondWins),
            ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") | ("1", "1") => Some(Outcome::Draw),
            _ => None,
        }
    }
}

impl From<Option<Ending>> for Outcome {
    fn from(ending: Option<Ending>) -> Outcome {
        match ending.map(|ending| ending.winner) {
            Some(Some(Player::First)) => Outcome::FirstWins,
            Some(Some(Player::Second)) => Outcome::SecondWins,
            Some(None) => Outcome::Draw,
            None => Outcome::Unfinished,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::FirstWins => "1-0",
            Outcome::SecondWins => "0-1",
            Outcome::Draw => "1/2-1/2",
            Outcome::Unfinished => "*",
        })
    }
}

/// One game. Those that a [`Reader`](crate::Reader) gives have been replayed, so every move is legal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// Names and values, in the file's order.
    pub tags: Vec<(String, String)>,
    /// The rules that it was played under.
    pub rules: Rules,
    /// The position before the first move.
    pub start_fen: String,
    /// The main line, in the game's coordinate notation.
    pub moves: Vec<String>,
    /// The result that the file gives, or failing that the one on the board.
    pub result: Outcome,
    /// The line of the file on which it starts; 0 if it comes from no file.
    pub line: u64,
}

impl Record {
    /// A game without tags.
    pub fn new(rules: Rules, start_fen: String, moves: Vec<String>, result: Outcome) -> Record {
        Record { tags: Vec::new(), rules, start_fen, moves, result, line: 0 }
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Adds a tag, or replaces its value.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.into(),
            None => self.tags.push((name.to_owned(), value.into())),
        }
    }
}

/// Text, and the line that it stands on.
#[derive(Clone)]
pub(crate) struct Placed {
    pub text: String,
    pub line: u64,
}

/// A game that has been cut out of its file, and not yet replayed.
#[derive(Default)]
pub(crate) struct Draft {
    pub line: u64,
    pub tags: Vec<(String, Placed)>,
    /// Each side's drops, where the file gives the set-up as a list of squares.
    pub setup: [Vec<Placed>; 2],
    pub moves: Vec<Placed>,
    pub result: Option<Outcome>,
}

impl Draft {
    /// A tag that says something.
    pub fn tag(&self, name: &str) -> Option<&Placed> {
        let (_, value) = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value).filter(|value| !matches!(value.text.trim(), "" | "?"))
    }
}

/// The games that the lines so far have completed.
pub(crate) type Drafts = std::collections::VecDeque<Result<Draft, ReadError>>;
