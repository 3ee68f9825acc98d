//! A game as a file holds it.

use std::fmt;

use kwet_core::{Board, Offence, Termination};
use kwet_game::{Ending, Player};
use winnow::Parser;
use winnow::combinator::alt;

use crate::draft::Verdict;
use crate::remarks::Remarks;
use crate::token::{score, verdict};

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
    /// The first player's result, if there is one: 0, 1 or 2.
    pub fn half_points(self) -> Option<usize> {
        [Outcome::SecondWins, Outcome::Draw, Outcome::FirstWins].iter().position(|&known| known == self)
    }

    /// The value of a `Result` tag.
    pub fn parse(text: &str) -> Option<Outcome> {
        match alt((score.map(Verdict::Score), verdict)).parse(text.trim()).ok()? {
            Verdict::Score(outcome) | Verdict::Said(outcome) => Some(outcome),
            Verdict::MoverResigns => None,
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

/// Who played a game, and on what occasion. It has no date, so that a seed gives the same file.
#[derive(Clone, Debug, Default)]
pub struct Heading<'a> {
    /// Such as `kwet, seed 1`.
    pub event: String,
    /// Its place in the event.
    pub round: Option<String>,
    /// In the order of the sides.
    pub players: [&'a str; 2],
    /// The name of its start.
    pub opening: Option<&'a str>,
}

/// One game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// Names and values, in the file's order.
    pub tags: Vec<(String, String)>,
    /// The rules, the start and the main line.
    pub board: Board,
    /// The result that the file gives, or failing that the one on the board.
    pub result: Outcome,
    /// The line of the file on which it starts; 0 if it comes from no file.
    pub line: u64,
    /// The glyphs, comments and variations that the file has.
    pub remarks: Remarks,
    /// Whether neither the file nor the caller named the rules, so that they were chosen by the look of the game.
    pub rules_are_assumed: bool,
}

impl Record {
    /// A game without tags.
    pub fn new(board: Board, result: Outcome) -> Record {
        Record { tags: Vec::new(), board, result, line: 0, remarks: Vec::new(), rules_are_assumed: false }
    }

    /// A game that kwet has played or refereed, with the tags that all such games have.
    pub fn of_game(board: Board, heading: &Heading<'_>, termination: &Termination) -> Record {
        let ending = termination.ending(&board);
        let mut record = Record::new(board, ending.into());
        record.set_tag("Event", &heading.event);
        heading.round.iter().for_each(|round| record.set_tag("Round", round));
        record.set_players(heading.players);
        heading.opening.into_iter().for_each(|opening| record.set_tag("Opening", opening));
        let Some(ending) = ending else { return record };
        // `Termination` takes only the words of the PGN standard, so the reason has a tag of its own.
        let standard = match termination {
            Termination::Normal => "normal",
            Termination::PlyCap | Termination::Adjudication(_) => "adjudication",
            Termination::Forfeit(_, forfeit) => match forfeit.offence {
                Offence::Time => "time forfeit",
                Offence::IllegalMove => "rules infraction",
                _ => "abandoned",
            },
        };
        record.set_tag("Termination", standard);
        let detail = termination.forfeit().map_or(String::new(), |forfeit| format!(": {}", forfeit.detail));
        record.set_tag("Ending", format!("{}{detail}", ending.reason));
        record
    }

    /// Names the players, in the order of the sides.
    pub fn set_players(&mut self, names: [&str; 2]) {
        ["White", "Black"].into_iter().zip(names).for_each(|(tag, name)| self.set_tag(tag, name));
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
