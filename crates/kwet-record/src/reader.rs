//! The games of a file, one at a time.

use std::io::Read;

use kwet_core::notation::Letters;
use kwet_core::{AnyGame, Board, Registry};
use kwet_game::{MAX_LINE_BYTES, Player};

use crate::cutter::Cutter;
use crate::draft::{Draft, Entry, Verdict};
use crate::error::{Problem, ReadError};
use crate::lines::Lines;
use crate::main_line::{Dialect, MainLine};
use crate::record::{Outcome, Record};
use crate::rules::{Chooser, explain_guess};
use crate::{heading, list, remarks};

/// Streams the games of a PGN, PDN, book-notation, EPD or FEN file, whose formats may even be mixed.
///
/// A game is read whole or gives one error, and the games after it are still read. A file with no game gives an error
/// too. Memory does not grow with the file.
pub struct Reader<R> {
    lines: Lines<R>,
    pub(crate) cutter: Cutter,
    start: Option<Board>,
    has_yielded: bool,
    is_finished: bool,
}

impl<R: Read> Reader<R> {
    /// A reader of `input`, which needs no buffer of its own, for the games of `registry`.
    pub fn new(input: R, registry: &Registry) -> Self {
        let cutter = Cutter::new(Chooser::new(registry));
        Reader { lines: Lines::new(input), cutter, start: None, has_yielded: false, is_finished: false }
    }

    /// Reads every game under the rules of `game`, whatever preset its tags name. A record of another game is an error.
    #[must_use]
    pub fn with_rules(mut self, game: &AnyGame) -> Self {
        self.cutter.chooser.forced = Some(game.clone());
        self
    }

    /// Uses `game` for the records that name none, unless they are plainly of another game.
    #[must_use]
    pub fn with_default_rules(mut self, game: &AnyGame) -> Self {
        self.cutter.chooser.fallback = Some(game.clone());
        self
    }

    /// Reads a list of openings for `game`. The caller has not said that they are of that game, so a title that names
    /// another is believed, and a line without numbers is an opening of its own.
    #[must_use]
    pub fn as_book(mut self, game: &AnyGame) -> Self {
        self.cutter.book_start = Some(game.board());
        self.cutter.chooser.believes_titles = true;
        self.with_rules(game)
    }

    /// Plays the games that give no position from `start`, which is a board of the rules given to [`Self::with_rules`].
    #[must_use]
    pub fn with_start(self, start: &Board) -> Self {
        Reader { start: Some(start.continued()), ..self }
    }

    pub(crate) fn next_draft(&mut self) -> Option<Result<Draft, ReadError>> {
        while self.cutter.drafts.is_empty() && !self.is_finished {
            let line = self.lines.next();
            self.is_finished = !matches!(line, Some(Ok(_)));
            match line {
                Some(Ok(line)) => self.cutter.feed(&line),
                Some(Err(error)) => self.cutter.break_off(error),
                None => self.cutter.finish(),
            }
        }
        let is_first = !std::mem::replace(&mut self.has_yielded, true);
        self.cutter.drafts.pop_front().or_else(|| is_first.then(|| Err(Problem::NoGames.at(1))))
    }

    /// Checks the first `max_plies` of a game against its rules.
    pub(crate) fn replay(&mut self, mut draft: Draft, max_plies: usize) -> Result<Record, ReadError> {
        let (game, rules_are_assumed) = self.cutter.chooser.choose(&draft)?;
        let letters =
            Letters::of(draft.tag("FEN").map_or("", |fen| &fen.text), draft.moves().map(|it| &*it.text));
        let dialect = Dialect { letters, is_book: draft.has_list() };
        let play = || {
            let (mut board, first_number) = self.start(&game, &draft)?;
            let played = MainLine::new(&mut board, &draft.entries, dialect, first_number).play(max_plies)?;
            Ok((board, played))
        };
        let (board, played) = play()
            .map_err(|error| if rules_are_assumed { explain_guess(error, &draft, &game) } else { error })?;
        let result = if played.len() < max_plies { result(&draft, &board)? } else { Outcome::Unfinished };

        if dialect.is_book && draft.tags.is_empty() {
            draft.tags = heading::take_tags(&mut draft.heading);
        }
        let heading = Vec::from_iter(draft.heading.into_iter().map(|line| Entry::Comment(line.text)));
        let mut remarks = remarks::gather(&heading, &[], &board, dialect);
        if played.len() < max_plies {
            remarks.extend(remarks::gather(&draft.entries, &played, &board, dialect));
        }
        let tags = draft.tags.into_iter().map(|(name, value)| (name, value.text)).collect();
        Ok(Record { tags, board, result, line: draft.line, remarks, rules_are_assumed })
    }

    /// The position before the first move, and that move's number if the position fixes it.
    fn start(&self, game: &AnyGame, draft: &Draft) -> Result<(Board, Option<u32>), ReadError> {
        let (mut board, first_number) = match (draft.tag("FEN"), &self.start) {
            (Some(fen), _) if fen.text.len() > MAX_LINE_BYTES => {
                return Err(Problem::Limit("64 KB for a FEN").at(fen.line));
            }
            (Some(fen), _) => {
                (game.board_at(&fen.text).map_err(|error| Problem::Fen(error).at(fen.line))?, None)
            }
            (None, Some(start)) => (start.clone(), None),
            (None, None) => (game.board(), Some(1)),
        };
        if draft.has_list() {
            list::arrange(&mut board, draft)?;
            return Ok((board.continued(), first_number));
        }
        let mut tags = draft.tags.iter();
        let is_start = |name: &str| ["position", "setup", "fen"].contains(&&*name.to_ascii_lowercase());
        if let Some((name, value)) =
            tags.find(|(name, value)| first_number.is_some() && is_start(name) && value.text.len() > 4)
        {
            return Err(Problem::Syntax(format!(
                "a start position belongs in one FEN tag, not in {name:.40}"
            ))
            .at(value.line));
        }
        match draft.moves().next().filter(|first| first.is_labelled && first_number.is_some()) {
            Some(first) => Err(Problem::syntax("no list of squares comes before the moves").at(first.line)),
            None => Ok((board, first_number)),
        }
    }
}

/// The result that the moves, the tag and the board agree on.
fn result(draft: &Draft, board: &Board) -> Result<Outcome, ReadError> {
    let stated = draft.result.map(|(verdict, line)| match (verdict, board.to_act()) {
        (Verdict::Score(outcome) | Verdict::Said(outcome), _) => (outcome, line),
        (Verdict::MoverResigns, Player::First) => (Outcome::SecondWins, line),
        (Verdict::MoverResigns, Player::Second) => (Outcome::FirstWins, line),
    });
    let tagged = draft.tag("Result").and_then(|tag| Some((Outcome::parse(&tag.text)?, tag.line)));
    let mut given = stated.into_iter().chain(tagged).filter(|(outcome, _)| *outcome != Outcome::Unfinished);
    let on_board = Outcome::from(board.ending());
    let Some((result, line)) = given.next() else {
        return Ok(if stated.is_some() { Outcome::Unfinished } else { on_board });
    };
    // Play may go on past a draw that nobody claimed.
    let is_final = |reason: &&str| *reason != "repetition" && board.legal_actions().is_empty();
    let problem = match (given.next(), board.ending().map(|ending| ending.reason).filter(is_final)) {
        (Some((tagged, _)), _) if tagged != result => {
            format!("the result is {result}, but the Result tag says {tagged}")
        }
        (_, Some(reason)) if on_board != result => {
            format!("the result is {result}, but the moves end {on_board}, by {reason}")
        }
        _ => return Ok(result),
    };
    Err(Problem::Syntax(problem).at(line))
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_draft()?.and_then(|draft| self.replay(draft, usize::MAX)))
    }
}
