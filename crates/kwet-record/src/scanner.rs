//! Cuts lines into tokens, and gathers the comments and asides, which may run over lines.

use std::ops::Range;

use crate::error::{MAX_NESTING, MAX_RECORD_BYTES, Problem, ReadError};
use crate::lines::is_blank;
use crate::token::{Token, bracketed_number, token};

/// A token, and where it stands in its line.
pub(crate) type Spanned<'a> = (Token<'a>, Range<usize>);

/// A comment or an aside that has begun.
struct Open {
    bracket: char,
    line: u64,
    text: String,
    depth: u32,
    in_comment: bool,
    is_too_deep: bool,
}

impl Open {
    fn new(bracket: char, line: u64) -> Open {
        let in_comment = bracket == '{';
        Open {
            bracket,
            line,
            text: String::new(),
            depth: (!in_comment).into(),
            in_comment,
            is_too_deep: false,
        }
    }

    /// Takes text up to the closing bracket, and returns what follows that, if it is on this line.
    fn take<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let mut last = ' ';
        for (at, letter) in line.char_indices() {
            match letter {
                '}' => self.in_comment = false,
                _ if self.in_comment => {}
                '{' => self.in_comment = true,
                '(' | '[' => self.depth = self.depth.saturating_add(1),
                ')' | ']' => self.depth -= 1,
                // PGN's other comment. In print, a semicolon follows its word with no space.
                ';' if is_blank(last) => break,
                _ => {}
            }
            self.is_too_deep |= self.depth > MAX_NESTING;
            if self.depth == 0 && !self.in_comment {
                self.text += &line[..at];
                return Some(&line[at + 1..]);
            }
            last = letter;
        }
        if self.text.len() <= MAX_RECORD_BYTES {
            self.text.extend([line, "\n"]);
        }
        None
    }
}

#[derive(Default)]
pub(crate) struct Scanner {
    open: Option<Open>,
    /// Found since the last call of [`Self::fault`].
    fault: Option<ReadError>,
}

impl Scanner {
    pub fn is_inside(&self) -> bool {
        self.open.is_some()
    }

    pub fn fault(&mut self) -> Option<ReadError> {
        self.fault.take()
    }

    /// Gives up a comment or an aside that was never closed.
    pub fn abandon(&mut self) -> Option<ReadError> {
        let open = self.open.take()?;
        let problem = match open.bracket {
            '{' => "the comment that starts here has no closing }",
            '(' => "the variation that starts here has no closing )",
            _ => "the bracket that opens here has no closing ]",
        };
        Some(Problem::syntax(problem).at(open.line))
    }

    fn closed(&mut self, open: Open) -> Token<'static> {
        if open.is_too_deep {
            self.fault = Some(Problem::Limit("100 nested variations").at(open.line));
        }
        if open.bracket == '{' { Token::Comment(open.text) } else { Token::Aside(open.text) }
    }

    /// With `any_word`, a move may be any word.
    pub fn scan<'a>(&mut self, line: &'a str, number: u64, any_word: bool) -> Vec<Spanned<'a>> {
        let (mut tokens, mut rest) = (Vec::new(), line);
        // Prose does not always close its brackets, so there they hold no more than the line.
        let (mut is_prose, mut has_brackets) = (false, true);
        loop {
            let start = line.len() - rest.len();
            if let Some(mut open) = self.open.take() {
                match open.take(rest) {
                    Some(after) => {
                        rest = after;
                        tokens.push((self.closed(open), start.saturating_sub(1)..line.len() - rest.len()));
                    }
                    None if is_prose => has_brackets = false,
                    None => {
                        self.open = Some(open);
                        return tokens;
                    }
                }
            }
            rest = rest.trim_start_matches(is_blank);
            if rest.is_empty() {
                return tokens;
            }
            let (start, mut after_number) = (line.len() - rest.len(), rest);
            let token = match bracketed_number(&mut after_number).ok().filter(|_| tokens.is_empty()) {
                Some(number) => {
                    rest = after_number;
                    Token::Number(number)
                }
                None => token(&mut rest, any_word),
            };
            match token {
                Token::Sign(bracket @ ('{' | '(' | '[')) if has_brackets => {
                    self.open = Some(Open::new(bracket, number));
                }
                token => {
                    is_prose |=
                        token == Token::Sign(';') || (tokens.is_empty() && matches!(token, Token::Word(_)));
                    tokens.push((token, start..line.len() - rest.len()));
                }
            }
        }
    }
}
