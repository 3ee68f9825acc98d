//! The games of a file, one at a time.

use std::collections::VecDeque;
use std::io::Read;

use kwet_core::notation::Letters;
use kwet_core::{AnyGame, Registry};
use kwet_game::{MAX_LINE_BYTES, MoveError};

use crate::epd::{Epd, is_position};
use crate::error::{Problem, ReadError};
use crate::lines::{Line, Lines, is_blank};
use crate::long::{Long, is_long_notation};
use crate::pgn::{self, Pgn};
use crate::record::{Draft, Drafts, Outcome, Placed, Record};
use crate::rules::Chooser;

/// How much prose may come before the line that shows a file's format.
const LOOKAHEAD_BYTES: usize = 256 << 10;

enum Format {
    Pgn(Pgn),
    Long(Long),
    Epd(Epd),
}

impl Format {
    fn shown_by(line: &str) -> Option<Format> {
        let line = line.trim_start_matches(is_blank);
        if pgn::tag(line).is_some() {
            Some(Format::Pgn(Pgn::default()))
        } else if is_position(line) {
            Some(Format::Epd(Epd::default()))
        } else {
            is_long_notation(line).then(|| Format::Long(Long::default()))
        }
    }
}

/// Streams the games of a PGN, PDN, book-notation, EPD or FEN file, telling the format from the text.
///
/// A bad game gives one error, and the games after it are still read. A file with no game gives an error too.
/// Memory does not grow with the file.
pub struct Reader<R> {
    lines: Lines<R>,
    ahead: VecDeque<Result<Line, ReadError>>,
    format: Option<Format>,
    drafts: Drafts,
    chooser: Chooser,
    has_yielded: bool,
    is_finished: bool,
}

impl<R: Read> Reader<R> {
    /// A reader of `input`, which needs no buffer of its own, for the games of `registry`.
    pub fn new(input: R, registry: &Registry) -> Self {
        Reader {
            lines: Lines::new(input),
            ahead: VecDeque::new(),
            format: None,
            drafts: Drafts::new(),
            chooser: Chooser::new(registry),
            has_yielded: false,
            is_finished: false,
        }
    }

    /// Reads every game under the rules of `game`, whatever preset its tags name. A record of another game is an error.
    #[must_use]
    pub fn with_rules(mut self, game: &AnyGame) -> Self {
        self.chooser.forced = Some(game.clone());
        self
    }

    /// Uses `game` for the records that name none, unless they are plainly of another game.
    #[must_use]
    pub fn with_default_rules(mut self, game: &AnyGame) -> Self {
        self.chooser.fallback = Some(game.clone());
        self
    }

    /// Moves without tags show nothing, and are PGN or PDN.
    fn detect(&mut self) -> Format {
        let mut bytes = 0;
        for line in self.lines.by_ref() {
            let text = line.as_ref().map_or("", |line| &line.text);
            bytes += text.len() + 1;
            let format = Format::shown_by(&text[..text.floor_char_boundary(LOOKAHEAD_BYTES)]);
            self.ahead.push_back(line);
            match format {
                Some(format) => return format,
                None if bytes > LOOKAHEAD_BYTES => break,
                None => {}
            }
        }
        Format::Pgn(Pgn::default())
    }

    pub(crate) fn next_draft(&mut self) -> Option<Result<Draft, ReadError>> {
        if self.format.is_none() {
            self.format = Some(self.detect());
        }
        let (format, out) = (self.format.as_mut()?, &mut self.drafts);
        while out.is_empty() && !self.is_finished {
            let line = self.ahead.pop_front().or_else(|| self.lines.next());
            self.is_finished = !matches!(line, Some(Ok(_)));
            match (line, &mut *format) {
                (Some(Ok(line)), Format::Pgn(pgn)) => pgn.feed(&line, out),
                (Some(Ok(line)), Format::Long(long)) => long.feed(&line, out),
                (Some(Ok(line)), Format::Epd(epd)) => epd.feed(&line, out),
                // The game in progress may be incomplete, so the error stands in its place.
                (Some(Err(error)), _) => out.push_back(Err(error)),
                (None, Format::Pgn(pgn)) => pgn.finish(out),
                (None, Format::Long(long)) => long.finish(out),
                (None, Format::Epd(_)) => {}
            }
        }
        let is_first = !std::mem::replace(&mut self.has_yielded, true);
        out.pop_front().or_else(|| is_first.then(|| Err(Problem::NoGames.at(1))))
    }

    /// Checks a game against its rules.
    pub(crate) fn replay(&mut self, draft: Draft) -> Result<Record, ReadError> {
        let game = self.chooser.choose(&draft, matches!(self.format, Some(Format::Pgn(_))))?;
        let refuse =
            |error: MoveError, line| Problem::Move { error, rules: game.rules().to_string() }.at(line);
        let fen = draft.tag("FEN");
        let mut board = match fen {
            None => game.board(),
            Some(fen) if fen.text.len() > MAX_LINE_BYTES => {
                return Err(Problem::Limit("64 KB for a FEN").at(fen.line));
            }
            Some(fen) => game.board_at(&fen.text).map_err(|error| Problem::Fen(error).at(fen.line))?,
        };

        if draft.setup.iter().any(|drops| !drops.is_empty()) {
            let [red, black] = draft.setup.each_ref().map(Vec::len);
            if (red, black) != (8, 8) {
                let problem =
                    format!("the list gives {red} squares for Red and {black} for Black; each needs 8");
                return Err(Problem::Syntax(problem).at(draft.line));
            }
            let mut drops = draft.setup.each_ref().map(|drops| drops.iter());
            while let Some(Placed { text, line }) = drops[board.to_act().index()].next() {
                board.play_written(text).map_err(|error| refuse(error, *line))?;
            }
            board = board.continued();
        }

        let letters =
            Letters::of(fen.map_or("", |fen| &fen.text), draft.moves.iter().map(|placed| &*placed.text));
        for Placed { text, line } in &draft.moves {
            board.play_written_in(text, letters).map_err(|error| refuse(error, *line))?;
        }

        let stated = [draft.result, draft.tag("Result").and_then(|tag| Outcome::parse(&tag.text))];
        let result = match stated {
            [None | Some(Outcome::Unfinished), Some(result)] | [Some(result), _] => result,
            [None, None] => board.ending().into(),
        };
        let tags = draft.tags.into_iter().map(|(name, value)| (name, value.text)).collect();
        Ok(Record { tags, board, result, line: draft.line })
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_draft()?.and_then(|draft| self.replay(draft)))
    }
}
