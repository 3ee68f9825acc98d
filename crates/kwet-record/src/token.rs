//! The words of a record. PGN, PDN and printed games share one grammar.

use kwet_core::notation::{is_algebraic, is_dash, numbered_path, piece_named, side_named};
use kwet_game::Player;
use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::token::{any, one_of, rest, take_while};
use winnow::{Parser, Result};

use crate::draft::{Number, Verdict};
use crate::epd::starts_with_position;
use crate::lines::is_blank;
use crate::record::Outcome;

type Parsed<T> = Result<T, EmptyError>;

/// PGN's numeric annotation glyphs, by the signs that print them. A longer sign comes before its own start.
const GLYPHS: [(&str, u8); 19] = [
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("!", 1),
    ("?", 2),
    ("□", 7),
    ("∞", 13),
    ("⩲", 14),
    ("+=", 14),
    ("⩱", 15),
    ("=+", 15),
    ("±", 16),
    ("+/-", 16),
    ("∓", 17),
    ("-/+", 17),
    ("+-", 18),
    ("-+", 19),
    ("=", 10),
];

/// Words that may stand among moves, and change none.
const MARKS: [&str; 19] = [
    "ch",
    "check",
    "checkmate",
    "mate",
    "dis",
    "dbl",
    "ep",
    "stalemate",
    "tn",
    "forced",
    "crowned",
    "crowns",
    "move",
    "moves",
    "no",
    "position",
    "startpos",
    "result",
    "etc",
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Tag(&'a str, String),
    /// The rest of the line, from something that starts like a tag.
    BadTag,
    /// The rest of the line, from a FEN on.
    Position(&'a str),
    Number(Number),
    /// A move, without its spaces and marks. Book notation's label has become a letter.
    Move {
        text: String,
        is_labelled: bool,
    },
    /// Shaped like a move, but misprinted.
    Garbled(&'a str),
    Piece {
        letter: char,
        is_bracketed: bool,
    },
    /// `(Mi):`, before that piece's squares.
    ListOf(char),
    Glyph(u8),
    Result(Verdict),
    /// A word such as `check` or `Black`.
    Mark,
    Word(&'a str),
    Sign(char),
    /// What stood between braces. Only a scanner makes these two, since they may run over lines.
    Comment(String),
    /// What stood between round or square brackets.
    Aside(String),
}

fn blanks<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    take_while(0.., is_blank).parse_next(input)
}

/// Burmese writes its vowels as marks, which are not alphabetic.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '\u{300}'..='\u{36f}' | '\u{1000}'..='\u{103f}' | '♔'..='♟')
}

fn word_end(input: &mut &str) -> Parsed<()> {
    not(one_of(is_letter)).parse_next(input)
}

fn is_joint(c: char) -> bool {
    is_dash(c) || matches!(c, 'x' | 'X' | '×' | ':')
}

/// Letters and digits, with the signs that stand inside a move or a name.
fn word<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let letter = preceded(not("e.p."), one_of(|c| is_letter(c) || matches!(c, '@' | '^')));
    let inner_sign = terminated(one_of(|c| is_joint(c) || c == '\''), peek(one_of(is_letter)));
    (not(one_of(|c| is_joint(c) && !is_letter(c))), repeat::<_, _, (), _, _>(1.., alt((letter, inner_sign))))
        .take()
        .parse_next(input)
}

fn square<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    (one_of(('a'..='h', 'A'..='H')), one_of('1'..='8')).take().parse_next(input)
}

fn piece(input: &mut &str) -> Parsed<char> {
    word.verify_map(piece_named).parse_next(input)
}

fn bracketed_piece(input: &mut &str) -> Parsed<char> {
    delimited((one_of(['(', '[']), blanks, opt('='), blanks), piece, (blanks, one_of([')', ']'])))
        .parse_next(input)
}

/// Book notation's `(My)`.
fn label(input: &mut &str) -> Parsed<char> {
    delimited(('(', blanks), word.verify(|name: &str| name.len() == 2).verify_map(piece_named), (blanks, ')'))
        .parse_next(input)
}

/// `Myin (My):`, `(My):` or `Myin:`.
fn list_of(input: &mut &str) -> Parsed<char> {
    let name = take_while(2..=8, |c: char| c.is_alphabetic() || is_dash(c));
    let named = alt((
        preceded(opt((name, blanks)), label),
        take_while(2..=8, |c| c != ':' && !is_blank(c)).verify_map(piece_named),
    ));
    let squares = alt((eof.void(), (square, not(one_of(|c| is_letter(c) || is_dash(c)))).void()));
    terminated(named, (blanks, ':', blanks, peek(squares))).parse_next(input)
}

/// The name and value of a tag. Many writers escape nothing, so a quote ends the value only before the bracket, and
/// `\"]` ends it when the line does.
pub(crate) fn tag<'a>(input: &mut &'a str) -> Parsed<(&'a str, String)> {
    let name = tag_start(input)?;
    let close = || (one_of(['"', '”']), blanks, ']');
    let escaped = preceded(('\\', not(("\"]", blanks, eof))), one_of(['\\', '"']));
    let value =
        terminated(repeat(0.., alt((escaped, preceded(not(close()), any)))), close()).parse_next(input)?;
    Ok((name, value))
}

fn tag_start<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let name = take_while(1.., |c: char| c.is_ascii_alphanumeric() || c == '_');
    delimited(('[', blanks), name, (blanks, one_of(['"', '“']))).parse_next(input)
}

/// PDN's `/FEN "…"/`.
fn setup<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let fen = take_while(0.., |c| !matches!(c, '"' | '”'));
    delimited(('/', blanks, Caseless("FEN"), blanks, one_of(['"', '“'])), fen, (any, blanks, '/'))
        .parse_next(input)
}

pub(crate) fn score(input: &mut &str) -> Parsed<Outcome> {
    let half = || alt(("1/2", "½", "0.5", "0,5"));
    let dash = || (blanks, one_of(|c| is_dash(c) || c == ':'), blanks);
    let outcome = alt((
        (half(), opt((dash(), half()))).value(Outcome::Draw),
        ('1', blanks, one_of(is_dash), blanks, '1').value(Outcome::Draw),
        (one_of(['1', '2']), dash(), '0').value(Outcome::FirstWins),
        ('0', dash(), one_of(['1', '2'])).value(Outcome::SecondWins),
    ));
    terminated(outcome, (word_end, not((one_of(|c| is_joint(c) || c == '/'), digit1)))).parse_next(input)
}

/// A result in words, as a clause of its own: `Red wins a Sin` is none.
pub(crate) fn verdict(input: &mut &str) -> Parsed<Verdict> {
    let said = |words: &'static [&str]| {
        terminated(
            word.verify(|word: &str| words.iter().any(|known| word.eq_ignore_ascii_case(known))),
            blanks,
        )
    };
    let side = || terminated(word.verify_map(side_named), blanks);
    let resigns = || said(&["resigns", "resigned", "resign", "loses", "lost"]);
    let win = |side: Player| Verdict::Said([Outcome::FirstWins, Outcome::SecondWins][side.index()]);
    let clause = alt((
        terminated(side(), resigns()).map(|side| win(side.other())),
        terminated(side(), said(&["wins", "won"])).map(win),
        (said(&["draw", "drawn"]), opt(said(&["agreed", "game"]))).value(Verdict::Said(Outcome::Draw)),
        said(&["resigns", "resigned"]).value(Verdict::MoverResigns),
    ));
    delimited(opt(said(&["and"])), clause, not(one_of(char::is_alphabetic))).parse_next(input)
}

/// A draughts move. Programs pad its numbers, as in `10 - 14` and `1x 5`.
fn numeric_move(input: &mut &str) -> Parsed<String> {
    let number = || digit1.verify(|digits: &str| digits.len() < 3 && matches!(digits.parse(), Ok(1..=50_u8)));
    let huff = (one_of(['h', 'H']), number(), ',');
    let joint = alt(((blanks, one_of(|c| c != ':' && is_joint(c)), blanks).void(), ':'.void()));
    let path = (number(), repeat::<_, _, (), _, _>(1.., (joint, number())));
    let text = terminated((opt(huff), path).take(), (word_end, not((one_of(is_joint), digit1))))
        .parse_next(input)?;
    Ok(text.replace(is_blank, ""))
}

/// `12.`, `12...`, `12. …`, `12)`, `12:` or `12`.
fn number(input: &mut &str) -> Parsed<Number> {
    let value = digit1.verify(|digits: &str| *digits != *"0000").parse_to().parse_next(input)?;
    let dots = repeat::<_, _, (), _, _>(1.., (blanks, one_of(['.', '…']))).take();
    let closer = (one_of([')', ':']), opt((blanks, take_while(1.., ['.', '…'])))).take();
    let bare = (word_end, not((one_of(is_joint), digit1))).take();
    let after: &str = alt((terminated(dots, opt(')')), closer, bare)).parse_next(input)?;
    let is_reply = after.contains('…') || after.matches('.').count() > 1;
    Ok(Number { value, is_reply, is_bare: after.is_empty() })
}

/// `(12)`, which numbers a move only at the start of a line.
pub(crate) fn bracketed_number(input: &mut &str) -> Parsed<Number> {
    preceded(('(', peek((digit1, ')'))), number).parse_next(input)
}

/// What follows a move's last square: `=Q`, `= (Sk)`, `/Q`, `=F@d6`, or Maya's `,c8=N`.
fn promotion(input: &mut &str) -> Parsed<String> {
    let letter = || terminated(one_of(|c: char| c.is_ascii_alphabetic()), word_end);
    let equals = (take_while(0.., '+'), blanks, opt((label, blanks)), '=', blanks);
    let new = alt((preceded(equals, alt((letter(), piece, bracketed_piece))), preceded('/', letter())));
    let new = opt(new.map(|letter| format!("={letter}"))).parse_next(input)?;
    let exchanges = repeat::<_, _, (), _, _>(0.., (',', square, '=', letter()));
    Ok(new.unwrap_or_default() + (opt(('@', square)), exchanges).take().parse_next(input)?)
}

/// A move in SAN, long algebraic or coordinate notation, which may be spaced out as in `e2 - e4` or `R x d5`.
fn lettered_move(input: &mut &str) -> Parsed<String> {
    let onward = (blanks, one_of(|c| c != ':' && is_joint(c)), blanks, square, word_end);
    let mut text = (word, opt(onward)).take().parse_next(input)?.replace(is_blank, "");
    if !is_algebraic(&text) && numbered_path(&text).is_none() {
        return Err(EmptyError);
    }
    text += &promotion(input)?;
    // XBoard's way to say that a Ne stays a Ne.
    opt("=.").parse_next(input)?;
    Ok(text)
}

/// `(My) C2-D4`, also with a misprint, or `My C2-D4`.
fn labelled_move(input: &mut &str) -> Parsed<String> {
    let is_on_squares = |text: &str| text.starts_with(char::is_alphabetic) && text.contains(char::is_numeric);
    let bare_label = terminated(
        word.verify(|name: &str| name.len() == 2).verify_map(piece_named),
        (blanks, peek((square, one_of(is_joint)))),
    );
    let letter = terminated(alt((label, bare_label)), blanks).parse_next(input)?;
    let text = alt((lettered_move, word.verify(is_on_squares).map(str::to_owned))).parse_next(input)?;
    Ok(format!("{letter}{}", text.to_ascii_lowercase()))
}

fn glyph(input: &mut &str) -> Parsed<u8> {
    if let Some((sign, glyph)) = GLYPHS.iter().find(|(sign, _)| input.starts_with(sign)) {
        *input = &input[sign.len()..];
        // A row of signs rules off a table.
        return not(one_of(['=', '-'])).value(*glyph).parse_next(input);
    }
    preceded('$', digit1.parse_to()).parse_next(input)
}

/// A word that is no move, by its look.
fn classified(word: &str) -> Token<'_> {
    let is_long_number = word.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_digit));
    let is_descriptive =
        word.split_once(['x', '×']).is_some_and(|(a, b)| piece_named(a).is_some() && b.len() < 4);
    if let Some(letter) = piece_named(word).filter(|_| word.chars().count() != 2 || word == "Kt") {
        Token::Piece { letter, is_bracketed: false }
    } else if side_named(word).is_some() || MARKS.iter().any(|mark| word.eq_ignore_ascii_case(mark)) {
        Token::Mark
    } else if (word.contains(char::is_numeric) && !is_long_number)
        || is_descriptive
        || matches!(word, "0000" | "@@@@")
    {
        Token::Garbled(word)
    } else {
        Token::Word(word)
    }
}

/// Takes one token off the start of `input`, which is not empty. With `any_word`, a move may be any word.
pub(crate) fn token<'a>(input: &mut &'a str, any_word: bool) -> Token<'a> {
    let unlabelled = |text| Token::Move { text, is_labelled: false };
    let own_move = take_while(1.., |c| !is_blank(c) && !"{}()[];".contains(c)).verify(|_: &str| any_word);
    let position = peek(rest.verify(starts_with_position));
    let framing = alt((
        tag.map(|(name, value)| Token::Tag(name, value)),
        (tag_start, rest).value(Token::BadTag),
        setup.map(|fen| Token::Tag("FEN", fen.to_owned())),
        preceded(position, rest).map(Token::Position),
        score.map(|outcome| Token::Result(Verdict::Score(outcome))),
        ('*', not('*'), word_end).value(Token::Result(Verdict::Score(Outcome::Unfinished))),
    ));
    let moves = alt((
        numeric_move.map(unlabelled),
        number.verify(|number| !any_word || !number.is_bare).map(Token::Number),
        preceded(not('$'), own_move).map(|text: &str| unlabelled(text.to_owned())),
        list_of.map(Token::ListOf),
        labelled_move.map(|text| Token::Move { text, is_labelled: true }),
        lettered_move.map(unlabelled),
    ));
    let others = alt((
        bracketed_piece.map(|letter| Token::Piece { letter, is_bracketed: true }),
        verdict.map(Token::Result),
        Caseless("e.p.").value(Token::Mark),
        word.map(classified),
        ("--", not('-')).take().map(Token::Garbled),
        glyph.map(Token::Glyph),
        alt((take_while(2.., '-'), take_while(2.., '*'), take_while(2.., '='))).value(Token::Sign('-')),
        any.map(Token::Sign),
    ));
    let token = alt((framing, moves, others)).parse_next(input).expect("any letter is a sign");
    if let Token::Move { .. } | Token::Glyph(_) | Token::Piece { .. } | Token::Mark = token {
        // In draughts, a star on a move says that it is the only good one.
        *input = input.trim_start_matches('*');
    }
    token
}
