//! The long notation of Nicolaus (2002): a list of squares, then moves such as `4. (Ne) F5XE6 (Ne)`, among prose.

use kwet_core::notation::is_dash;
use kwet_game::MAX_LINE_BYTES;

use crate::error::{MAX_RECORD_BYTES, Problem};
use crate::lines::{Line, is_blank};
use crate::record::{Draft, Drafts, Outcome, Placed};

const LABELS: [(&str, char); 7] =
    [("mi", 'K'), ("mg", 'K'), ("sk", 'F'), ("si", 'S'), ("my", 'N'), ("ya", 'R'), ("ne", 'P')];

#[derive(Clone, Copy, PartialEq)]
enum Atom<'a> {
    /// A man's label in brackets, as its FEN letter.
    Man(char),
    Square(&'a str),
    Number(usize),
    Word(&'a str),
    /// Any other sign. Dashes and capture signs are all `-`.
    Sign(char),
}

use Atom::{Man, Number, Sign, Square, Word};

fn man(label: &str) -> Option<char> {
    LABELS.iter().find(|(known, _)| *known == label).map(|&(_, letter)| letter)
}

/// Splits a line that is in lower case.
fn atoms(line: &str) -> Vec<Atom<'_>> {
    let is_square = |text: &str| matches!(text.as_bytes(), [b'a'..=b'h', b'1'..=b'8']);
    let (mut atoms, mut rest) = (Vec::new(), line.trim_start_matches(is_blank));
    while let Some(first) = rest.chars().next() {
        let word = &rest[..rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len())];
        if word.is_empty() {
            atoms.push(Sign(if is_dash(first) || first == '×' { '-' } else { first }));
        } else if word.split('x').all(|part| part.is_empty() || is_square(part)) {
            for part in word.split_inclusive('x') {
                atoms.extend(part.get(..2).map(Square));
                atoms.extend(part.ends_with('x').then_some(Sign('-')));
            }
        } else {
            atoms.push(word.parse().map_or(Word(word), Number));
        }
        if let [.., Sign('('), Word(label), Sign(')')] = *atoms
            && let Some(letter) = man(label)
        {
            atoms.truncate(atoms.len() - 3);
            atoms.push(Man(letter));
        }
        rest = rest[word.len().max(first.len_utf8())..].trim_start_matches(is_blank);
    }
    atoms
}

/// Whether a line could come from no other format.
pub(crate) fn is_long_notation(line: &str) -> bool {
    let is_telling =
        |three: &[Atom]| matches!(three, [Man(_), Sign(':'), Square(_)] | [Man(_), Square(_), Sign('-')]);
    line.contains('(') && atoms(&line.to_lowercase()).windows(3).any(is_telling)
}

/// The move that `atoms` start with, as long algebraic text, and the atoms after it and its hints.
fn split_move<'a, 'b>(atoms: &'a [Atom<'b>]) -> Option<(String, &'a [Atom<'b>])> {
    let (mut text, rest) = match atoms {
        [Man(letter), rest @ ..] => (letter.to_string(), rest),
        _ => (String::new(), atoms),
    };
    let mut rest = match rest {
        [Square(from), Sign('-' | ':'), Square(to), rest @ ..] => {
            text += &format!("{from}-{to}");
            rest
        }
        [Square(on), Sign('='), ..] => {
            text += &format!("{on}-{on}");
            &rest[1..]
        }
        _ => return None,
    };
    loop {
        rest = match rest {
            [Sign('='), Man(letter), rest @ ..] => {
                text += &format!("={letter}");
                rest
            }
            // A label before a square, even a misprinted one, belongs to the next move.
            [Man(_), Square(_), ..] | [Man(_), Word(_), Sign('-'), Square(_), ..] => {
                return Some((text, rest));
            }
            [Man(_) | Sign('+' | '#' | '!' | '?' | ',' | ';'), rest @ ..] => rest,
            _ => return Some((text, rest)),
        };
    }
}

fn split_number<'a, 'b>(atoms: &'a [Atom<'b>]) -> Option<(usize, &'a [Atom<'b>])> {
    let [Number(number), rest @ ..] = atoms else { return None };
    let dots = rest.iter().take_while(|atom| matches!(atom, Sign('.' | '…'))).count();
    Some((*number, &rest[dots..]))
}

/// The result, if that is all that `atoms` say.
fn outcome(atoms: &[Atom]) -> Option<Outcome> {
    let words = atoms.iter().filter(|atom| !matches!(atom, Sign(_) | Word("and"))).take(5);
    match *words.copied().collect::<Vec<_>>() {
        [Word("black"), Word("resigns" | "resigned")] | [Word("red" | "white"), Word("wins")] => {
            Some(Outcome::FirstWins)
        }
        [Word("red" | "white"), Word("resigns" | "resigned")] | [Word("black"), Word("wins")] => {
            Some(Outcome::SecondWins)
        }
        [Number(1), Number(0)] => Some(Outcome::FirstWins),
        [Number(0), Number(1)] => Some(Outcome::SecondWins),
        [Word("draw" | "drawn")] | [Word("draw"), Word("agreed")] | [Word("½"), Word("½")] => {
            Some(Outcome::Draw)
        }
        [Number(1), Number(2), Number(1), Number(2)] => Some(Outcome::Draw),
        _ => None,
    }
}

#[derive(Default)]
pub(crate) struct Long {
    draft: Draft,
    bytes: usize,
    failed: bool,
    /// The last line of prose, which titles the next game.
    heading: Option<Placed>,
    /// The man and the side whose squares are being listed. A list may run over lines.
    listing: Option<(char, usize)>,
}

impl Long {
    pub fn feed(&mut self, line: &Line, out: &mut Drafts) {
        self.bytes += if self.draft.line == 0 { 0 } else { line.text.len() + 1 };
        if line.text.len() > MAX_LINE_BYTES {
            return self.fault(Problem::Limit("64 KB for a line of book notation"), line.number, out);
        }
        if self.bytes > MAX_RECORD_BYTES {
            self.fault(Problem::record_too_long(), self.draft.line, out);
        }
        let lower = line.text.to_lowercase();
        let atoms = atoms(&lower);
        let is_prose =
            !self.read_setup(&atoms, line.number, out) && !self.read_moves(&atoms, line.number, out);
        if is_prose && atoms.iter().any(|atom| matches!(atom, Word(word) if word.len() > 2)) {
            self.heading =
                Some(Placed { text: line.text.trim_matches(is_blank).to_owned(), line: line.number });
        }
    }

    pub fn finish(&mut self, out: &mut Drafts) {
        let draft = std::mem::take(&mut self.draft);
        if !std::mem::take(&mut self.failed) && draft.line != 0 {
            out.push_back(Ok(draft));
        }
        self.bytes = 0;
    }

    fn fault(&mut self, problem: Problem, line: u64, out: &mut Drafts) {
        if !std::mem::replace(&mut self.failed, true) {
            out.push_back(Err(problem.at(line)));
        }
    }

    /// Reads lists such as `Sin (Si): D2, F3 / C6, E7`, and says whether there were any.
    fn read_setup(&mut self, atoms: &[Atom], line: u64, out: &mut Drafts) -> bool {
        let mut listed = false;
        for (index, &atom) in atoms.iter().enumerate() {
            self.listing = match (atom, self.listing) {
                (Man(letter), _)
                    if matches!(atoms[index + 1..], [Sign(':')] | [Sign(':'), Square(_), ..]) =>
                {
                    let is_known = self.draft.setup[0].iter().any(|drop| drop.text.starts_with(letter));
                    if is_known || self.draft.line == 0 || !self.draft.moves.is_empty() {
                        self.finish(out);
                        self.draft.line = line;
                        self.draft.tags.extend(self.heading.take().map(|title| ("Event".to_owned(), title)));
                    }
                    listed = true;
                    Some((letter, 0))
                }
                (Square(square), Some((letter, side))) => {
                    if !self.failed {
                        self.draft.setup[side].push(Placed { text: format!("{letter}@{square}"), line });
                    }
                    listed = true;
                    self.listing
                }
                (Sign('/'), Some((letter, 0))) => Some((letter, 1)),
                (Sign(':' | ',') | Word("and"), listing) => listing,
                _ => None,
            };
        }
        listed
    }

    /// Reads the moves that a line starts with, and says whether there were any. Prose quotes moves too, so a
    /// move counts only with the number that is due, or as Black's reply on a line without prose.
    fn read_moves(&mut self, atoms: &[Atom], line: u64, out: &mut Drafts) -> bool {
        let (mut rest, before) = (atoms, self.draft.moves.len());
        let has_prose = atoms.iter().any(|atom| matches!(atom, Word(_)));
        while !self.failed {
            let (plies, follows_move) = (self.draft.moves.len(), self.draft.moves.len() > before);
            let (due, black_is_due) = (plies / 2 + 1, plies % 2 == 1);
            let (number, unnumbered) = split_number(rest).map_or((None, rest), |(n, rest)| (Some(n), rest));
            if let Some(result) = outcome(rest).or_else(|| outcome(unnumbered)).filter(|_| plies > 0) {
                self.draft.result.get_or_insert(result);
                return true;
            }
            let found = split_move(unnumbered);
            let is_bare = !has_prose || found.as_ref().is_some_and(|(_, after)| outcome(after).is_some());
            let is_due = number.map_or(black_is_due && (follows_move || is_bare), |number| number == due);
            let name = || format!("{}'s move {due}", if black_is_due { "Black" } else { "Red" });
            let problem = match found {
                Some(_) if self.draft.line == 0 && is_bare => {
                    "no list of squares comes before the moves".to_owned()
                }
                Some((text, after)) if is_due && self.draft.line != 0 => {
                    self.draft.moves.push(Placed { text, line });
                    rest = after;
                    continue;
                }
                Some(_) if is_bare && number.is_none_or(|number| number > due) => {
                    format!("{} is missing, or wrongly numbered", name())
                }
                None if is_due
                    && matches!(unnumbered, [Man(_) | Square(_), ..] | [Sign('('), _, Sign(')'), ..]) =>
                {
                    format!("{} is not of the form (My) C2-D4", name())
                }
                _ => break,
            };
            self.fault(Problem::Syntax(problem), line, out);
        }
        self.draft.moves.len() > before
    }
}
