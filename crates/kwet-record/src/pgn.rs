//! Cuts PGN and PDN, which share their syntax, into games.

use kwet_core::notation::{is_algebraic, is_dash};

use crate::error::{MAX_NESTING, MAX_RECORD_BYTES, Problem, quoted};
use crate::lines::{Line, is_blank};
use crate::record::{Draft, Drafts, Outcome, Placed};

/// The game in progress. After a fault it is still followed to its end, but nothing more is kept.
#[derive(Default)]
pub(crate) struct Pgn {
    draft: Draft,
    bytes: usize,
    in_moves: bool,
    failed: bool,
    /// The line on which the open comment began.
    comment: Option<u64>,
    depth: u32,
    /// The line on which the outermost open variation began.
    variation: u64,
}

impl Pgn {
    pub fn feed(&mut self, line: &Line, out: &mut Drafts) {
        let (number, mut rest) = (line.number, line.text.trim_start_matches(is_blank));
        if self.comment.is_some()
            && !rest.contains('}')
            && tag(rest).is_some_and(|tag| self.opens_a_game(tag.0))
        {
            self.finish(out);
        }
        if line.text.len() > MAX_RECORD_BYTES {
            if rest.starts_with('[') && self.in_moves {
                self.finish(out);
            }
            self.begin(number);
            (self.comment, self.in_moves) = (None, !rest.starts_with('['));
            return self.fault(Problem::record_too_long(), number, out);
        }
        if self.comment.is_none() && rest.starts_with('%') {
            return;
        }
        if self.restarts_numbering(rest) {
            self.finish(out);
        }
        while !rest.is_empty() {
            let after = self.token(rest, number, out).trim_start_matches(is_blank);
            if self.draft.line != 0 {
                self.bytes += rest.len() - after.len() + usize::from(after.is_empty());
            }
            if self.bytes > MAX_RECORD_BYTES {
                self.fault(Problem::record_too_long(), self.draft.line, out);
            }
            rest = after;
        }
    }

    pub fn finish(&mut self, out: &mut Drafts) {
        if let Some(line) = self.comment {
            self.fault(Problem::syntax("the comment that starts here has no closing }"), line, out);
        } else if self.depth > 0 {
            self.fault(
                Problem::syntax("the variation that starts here has no closing )"),
                self.variation,
                out,
            );
        }
        let Pgn { draft, failed, .. } = std::mem::take(self);
        if !failed && (!draft.tags.is_empty() || !draft.moves.is_empty()) {
            out.push_back(Ok(draft));
        }
    }

    fn fault(&mut self, problem: Problem, line: u64, out: &mut Drafts) {
        if !std::mem::replace(&mut self.failed, true) {
            out.push_back(Err(problem.at(line)));
        }
    }

    fn opens_a_game(&self, tag: &str) -> bool {
        tag.eq_ignore_ascii_case(self.draft.tags.first().map_or("Event", |(first, _)| first))
    }

    /// Lists of openings have neither tags nor results, only a `1.` on each line. A sequential set-up is the
    /// one place where a game has two of those.
    fn restarts_numbering(&self, line: &str) -> bool {
        self.draft.tags.is_empty()
            && (self.comment, self.depth) == (None, 0)
            && self.draft.moves.last().is_some_and(|last| !last.text.contains('@'))
            && line.strip_prefix("1.").is_some_and(|rest| !rest.trim_start().starts_with(['.', '…']))
    }

    fn begin(&mut self, line: u64) {
        if self.draft.line == 0 {
            self.draft.line = line;
        }
    }

    /// Takes one token off `text`, and returns the rest.
    fn token<'a>(&mut self, text: &'a str, line: u64, out: &mut Drafts) -> &'a str {
        if self.comment.is_some() {
            let Some((_, rest)) = text.split_once('}') else { return "" };
            self.comment = None;
            return rest;
        }
        match text.as_bytes()[0] {
            b';' => return "",
            b'[' => return self.read_tag(text, line, out),
            b'{' => self.comment = Some(line),
            b'(' => {
                self.variation = if self.depth == 0 { line } else { self.variation };
                self.depth = self.depth.saturating_add(1);
                if self.depth > MAX_NESTING {
                    self.fault(Problem::Limit("100 nested variations"), line, out);
                }
            }
            b')' if self.depth > 0 => self.depth -= 1,
            b')' | b'}' | b']' => {
                self.fault(Problem::syntax(format!("this {} closes nothing", &text[..1])), line, out);
            }
            _ => return self.read_word(text, line, out),
        }
        &text[1..]
    }

    fn read_tag<'a>(&mut self, text: &'a str, line: u64, out: &mut Drafts) -> &'a str {
        let found = tag(text);
        // A book's games may have tags and nothing else.
        let repeats = |name| !self.draft.tags.is_empty() && self.opens_a_game(name);
        // A stray bracket among the moves spoils its own game, not the next.
        let starts_game = match &found {
            Some((name, ..)) => self.in_moves || repeats(name),
            None => self.in_moves && text.contains('"'),
        };
        if starts_game || self.draft.line == 0 {
            self.finish(out);
        }
        self.begin(line);
        let Some((name, value, rest)) = found else {
            let problem = format!("{} is not a tag of the form [Name \"value\"]", quoted(text));
            self.fault(Problem::Syntax(problem), line, out);
            return "";
        };
        if !self.failed || self.draft.tags.is_empty() {
            self.draft.tags.push((name.to_owned(), Placed { text: value, line }));
        }
        rest
    }

    fn read_word<'a>(&mut self, text: &'a str, line: u64, out: &mut Drafts) -> &'a str {
        let (word, rest) = split_word(text);
        if self.depth > 0 {
            return rest;
        }
        // 0-0 is castling in chess, and a double forfeit in draughts.
        let is_draughts = || self.draft.moves.first().is_some_and(|first| is_numeric_move(&first.text));
        let forfeit = (word == "0-0" && is_draughts()).then_some(Outcome::Unfinished);
        if let Some(result) = Outcome::parse(word).or(forfeit) {
            self.draft.result = Some(result);
            self.finish(out);
            return rest;
        }
        if self.draft.line == 0 && !self.failed && is_prose(text) {
            return "";
        }
        self.begin(line);
        self.in_moves = true;
        if !self.failed && !is_decoration(word) {
            self.draft.moves.push(Placed { text: word.to_owned(), line });
        }
        rest
    }
}

/// The name and value of the tag that `text` starts with, and what follows it.
pub(crate) fn tag(text: &str) -> Option<(&str, String, &str)> {
    let text = text.strip_prefix('[')?.trim_start();
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
    let mut letters = rest.trim_start().chars();
    let closer = match letters.next().filter(|_| !name.is_empty())? {
        '"' => '"',
        '“' => '”',
        _ => return None,
    };
    // Many writers escape nothing, so a quote ends the value only before the bracket, and `\"]` ends it
    // when the line does.
    let mut value = String::new();
    loop {
        let (letter, rest) = (letters.next()?, letters.as_str());
        if letter == '\\' && rest.starts_with(['\\', '"']) && rest.strip_prefix("\"]").is_none_or(has_text) {
            value.extend(letters.next());
        } else if let Some(rest) = (letter == closer).then(|| rest.trim_start().strip_prefix(']')).flatten() {
            return Some((name, value, rest));
        } else {
            value.push(letter);
        }
    }
}

fn has_text(text: &str) -> bool {
    !text.trim_start().is_empty()
}

fn after_digits(text: &str) -> Option<&str> {
    Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < text.len())
}

fn is_joint(c: char) -> bool {
    is_dash(c) || matches!(c, 'x' | 'X' | '×' | ':')
}

/// Splits off a move number, a move, a glyph or a result.
fn split_word(text: &str) -> (&str, &str) {
    let mut rest = text;
    if let Some(after) = after_digits(text) {
        if after.starts_with(['.', '…']) && !text.starts_with("0.5") {
            return text.split_at(text.len() - after.trim_start_matches(['.', '…']).len());
        }
        // Draughts moves and results are often padded: `10 - 14`, `1x 5`, `1/2 - 1/2`.
        rest = after;
        while let Some(after) = rest
            .trim_start()
            .strip_prefix(|c| is_joint(c) || c == '/')
            .and_then(|r| after_digits(r.trim_start()))
        {
            rest = after;
        }
    } else if let Some(after) = text.strip_prefix('$') {
        return text.split_at(text.len() - after_digits(after).unwrap_or(after).len());
    }
    let rest = rest.trim_start_matches(|c| !is_blank(c) && !"{}()[];$".contains(c));
    text.split_at(text.len() - rest.len())
}

/// Move numbers and annotation glyphs. `--` is a null move, which has to be refused.
fn is_decoration(word: &str) -> bool {
    let is_symbol = |c| ".…!?+-−=/#~±∓⩲⩱∞□".contains(c);
    let number = after_digits(word.strip_prefix('$').unwrap_or(word));
    number.is_some_and(|rest| rest.chars().all(|c| matches!(c, '.' | '…')))
        || (word != "--" && word.chars().all(is_symbol))
        || word.eq_ignore_ascii_case("e.p.")
}

/// Whether a word is shaped like a draughts move.
pub(crate) fn is_numeric_move(word: &str) -> bool {
    let mut squares = word.trim_end_matches(['!', '?', '*']).split(is_joint).map(str::trim);
    word.contains(is_joint) && squares.all(|square| square.parse().is_ok_and(|n: u8| (1..=50).contains(&n)))
}

/// Whether the rest of a line between games is a heading or a remark.
fn is_prose(text: &str) -> bool {
    let (first, _) = split_word(text);
    let is_move = |word: &str| is_algebraic(word) || (is_numeric_move(word) && !word.contains(':'));
    let is_numbered = after_digits(first).is_some_and(|dots| dots.starts_with(['.', '…']));
    !is_numbered && !text.split_whitespace().take(3).any(is_move) && !is_numeric_move(first)
}
