//! Tells the moves of a line from its prose.

use std::ops::Range;

use crate::draft::{Entry, Move, Number, Standing, Verdict};
use crate::error::quoted;
use crate::record::Outcome;
use crate::scanner::Spanned;
use crate::token::Token;

/// One word between two moves is a remark on the first, unless it is one of these or ends in -ing.
const CONDITIONS: [&str; 18] = [
    "or",
    "if",
    "not",
    "nor",
    "then",
    "after",
    "and",
    "but",
    "better",
    "instead",
    "to",
    "takes",
    "threatens",
    "prevents",
    "stops",
    "allows",
    "with",
    "on",
];

/// What a line says.
pub(crate) enum Phrase {
    Tag(String, String),
    Position(String),
    /// The words before the colon in `Sicilian: 1. e4 c5`.
    Title(String),
    Entry(Entry),
    Result(Verdict),
    Fault(String),
}

fn is_move(token: &Token) -> bool {
    matches!(token, Token::Move { .. })
}

/// Whether the tokens hold a sentence, or a part of one.
fn has_prose(tokens: &[Spanned]) -> bool {
    let mut last = None;
    let is_wordy = |token: &Token| {
        matches!(token, Token::Word(_) | Token::Mark | Token::Piece { is_bracketed: false, .. })
    };
    let mut is_first = true;
    tokens.iter().map(|(token, _)| token).filter(|token| !matches!(token, Token::Sign(_))).any(|token| {
        let before = last.replace(token);
        let starts_line = is_first;
        is_first &= is_wordy(token);
        match token {
            Token::Word(word) => {
                let word = word.to_lowercase();
                starts_line
                    || before.is_some_and(is_wordy)
                    || CONDITIONS.contains(&&*word)
                    || word.ends_with("ing")
            }
            _ => is_wordy(token) && matches!(before, Some(Token::Word(_))),
        }
    })
}

/// Where a semicolon starts a comment, as PGN says. Print puts one between moves: after each with no space, or many
/// to a line.
fn comment_start(tokens: &[Spanned]) -> Option<usize> {
    let mut places = (0..tokens.len()).filter(|&at| tokens[at].0 == Token::Sign(';'));
    let is_attached = |at: usize| at > 0 && tokens[at - 1].1.end == tokens[at].1.start;
    let is_bare = !tokens.iter().any(|(token, _)| matches!(token, Token::Word(_)));
    if is_bare && places.clone().count() > 1 { None } else { places.find(|&at| !is_attached(at)) }
}

/// The end of the title in `Sicilian: 1. e4 c5`.
fn title_end(tokens: &[Spanned]) -> Option<usize> {
    let first = tokens.iter().position(|(token, _)| is_move(token))?;
    let is_titled = match &tokens[..first] {
        [(Token::Word(_), _), .., (colon, _), (Token::Number(number), _)] => {
            number.starts_a_game()
                && matches!(colon, Token::Sign(':') | Token::Number(Number { is_bare: false, .. }))
        }
        _ => false,
    };
    (is_titled && !has_prose(&tokens[first..])).then(|| first - 1)
}

/// Reads lines in turn. A move number may end one line, and its move begin the next.
#[derive(Default)]
pub(crate) struct Phraser {
    number: Option<Number>,
}

/// One line, as far as it has been read.
struct Reading<'a> {
    text: &'a str,
    line: u64,
    phrases: Vec<Phrase>,
    standing: Standing,
    has_moves: bool,
    /// The number that is waiting for its move.
    number: Option<Number>,
    follows: bool,
    /// The prose that is not yet among the phrases.
    prose: Option<Range<usize>>,
}

impl Phraser {
    pub fn phrases(&mut self, mut tokens: Vec<Spanned>, text: &str, line: u64) -> Vec<Phrase> {
        let mut phrases = Vec::new();
        if let Some(end) = title_end(&tokens) {
            let title = text[..tokens[end].1.start].trim().trim_end_matches(':');
            phrases.push(Phrase::Title(title.to_owned()));
            tokens.drain(..end);
        }
        let comment = comment_start(&tokens).map_or(Vec::new(), |start| tokens.split_off(start));
        let standing = if has_prose(&tokens) { Standing::Leading } else { Standing::Plain };
        let has_moves = tokens.iter().any(|(token, _)| is_move(token));
        let number = self.number.take();
        let mut reading =
            Reading { text, line, phrases, standing, has_moves, number, follows: false, prose: None };
        reading.read(tokens);
        if reading.number.is_some_and(|number| number.is_bare) {
            reading.drop_number("");
        }
        self.number = reading.number.take().filter(|_| standing == Standing::Plain);
        reading.flush();
        reading.read_comment(comment);
        reading.phrases
    }
}

impl Reading<'_> {
    fn push(&mut self, entry: Entry) {
        self.phrases.push(Phrase::Entry(entry));
    }

    fn flush(&mut self) {
        if let Some(span) = self.prose.take() {
            self.push(Entry::Comment(self.text[span].to_owned()));
        }
    }

    fn written(&mut self, text: String, is_labelled: bool) -> Move {
        let follows = std::mem::replace(&mut self.follows, true);
        Move {
            text,
            line: self.line,
            number: self.number.take(),
            standing: self.standing,
            follows,
            is_labelled,
        }
    }

    /// A number has no move after it, but `next`.
    fn drop_number(&mut self, next: &str) {
        let Some(number) = self.number.take().filter(|_| self.standing != Standing::Quoted) else { return };
        if !number.is_bare && !next.is_empty() {
            self.push(Entry::Unread(Move { number: Some(number), ..Move::plain(next, self.line) }));
        } else if number.is_bare && self.has_moves {
            self.push(Entry::Unread(Move::plain(&number.value.to_string(), self.line)));
        }
    }

    /// The moves in a comment are in doubt like any in prose, but after its first word only from a number on.
    fn read_comment(&mut self, mut tokens: Vec<Spanned>) {
        let Some((_, semicolon)) = tokens.first() else { return };
        let comment = Entry::Comment(self.text[semicolon.end..].trim().to_owned());
        if tokens.get(1).is_some_and(|(first, _)| !is_move(first)) {
            let numbered = tokens.iter().position(|(token, _)| matches!(token, Token::Number(_)));
            tokens.drain(..numbered.unwrap_or(tokens.len()));
        }
        tokens.retain(|(token, _)| matches!(token, Token::Number(_) | Token::Move { .. } | Token::Word(_)));
        (self.standing, self.follows) = (Standing::Quoted, false);
        self.read(tokens);
        self.push(comment);
    }

    fn read(&mut self, tokens: Vec<Spanned>) {
        let (mut tokens, mut is_first) = (tokens.into_iter().peekable(), true);
        while let Some((token, span)) = tokens.next() {
            let (starts_line, source) = (std::mem::take(&mut is_first), &self.text[span.clone()]);
            if self.standing == Standing::Leading && matches!(token, Token::Word(_)) {
                self.drop_number(source);
                self.standing = Standing::Quoted;
                self.prose = Some(if self.phrases.is_empty() { 0 } else { span.start }..span.end);
            }
            let is_quoted = self.standing == Standing::Quoted;
            match token {
                Token::Comment(_) | Token::Aside(_) if span.start > 0 && self.prose.is_some() => {}
                Token::Comment(text) => self.push(Entry::Comment(text)),
                Token::Aside(text) => self.push(Entry::Aside(text)),
                Token::Tag(name, value) => self.phrases.push(Phrase::Tag(name.to_owned(), value)),
                Token::BadTag => self.phrases.push(Phrase::Fault(not_a_tag(source))),
                Token::Position(text) => self.phrases.push(Phrase::Position(text.to_owned())),
                Token::Number(number) => {
                    self.drop_number(if number.is_bare { source } else { "" });
                    self.number = Some(number);
                }
                Token::Move { text, is_labelled } => {
                    let written = self.written(text, is_labelled);
                    self.push(Entry::Move(written));
                }
                Token::Garbled(text) if !is_quoted => {
                    let is_among_moves = self.has_moves || self.number.is_some();
                    let written = self.written(text.to_owned(), false);
                    self.push(if is_among_moves { Entry::Move(written) } else { Entry::Unread(written) });
                }
                // Straight after a number, a piece can only be the mover.
                Token::Piece { letter, is_bracketed } => {
                    let is_mover = !is_quoted && (self.number.is_some() || (starts_line && !is_bracketed));
                    match tokens.next_if(|(next, _)| is_mover && is_move(next)) {
                        Some((Token::Move { text, .. }, _)) => {
                            let written =
                                self.written(format!("{letter}{}", text.to_ascii_lowercase()), false);
                            self.push(Entry::Move(written));
                        }
                        _ => self.push(Entry::Piece { letter, is_bracketed, line: self.line }),
                    }
                }
                Token::Word(word) => {
                    if !is_quoted && self.number.is_none() {
                        self.push(Entry::Unread(Move::plain(word, self.line)));
                    }
                    self.drop_number(word);
                    self.follows = false;
                    if !is_quoted {
                        self.push(Entry::Comment(word.to_owned()));
                    }
                }
                // A star that starts a line is a bullet. After prose, only a score that ends the line is a result.
                Token::Result(verdict) => {
                    let (is_last, is_score) = (tokens.peek().is_none(), matches!(verdict, Verdict::Score(_)));
                    let is_bullet =
                        starts_line && verdict == Verdict::Score(Outcome::Unfinished) && self.has_moves;
                    if !is_bullet && (!is_quoted || (is_last && is_score && self.has_moves)) {
                        self.number = None;
                        self.flush();
                        self.phrases.push(Phrase::Result(verdict));
                    }
                }
                Token::Glyph(glyph) if !is_quoted && (self.has_moves || source.starts_with('$')) => {
                    self.push(Entry::Glyph(glyph));
                }
                Token::Sign(bracket @ (')' | '}' | ']')) if self.standing == Standing::Plain => {
                    self.phrases.push(Phrase::Fault(format!("this {bracket} closes nothing")));
                }
                _ => {}
            }
            self.prose.iter_mut().for_each(|prose| prose.end = span.end);
        }
    }
}

pub(crate) fn not_a_tag(text: &str) -> String {
    format!("{} is not a tag of the form [Name \"value\"]", quoted(text))
}
