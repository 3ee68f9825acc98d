//! The syntax of SAN, long algebraic and coordinate moves.

use crate::lines::is_dash;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Move,
    Drop,
    Lift,
}

/// A move taken apart, before any board is consulted. Squares run from a1 = 0 to h8 = 63.
pub(crate) struct Written {
    pub kind: Kind,
    /// What stands before the last square, in its own letter case: a piece, a file and a rank, or fewer.
    pub prefix: Vec<u8>,
    pub to: u8,
    /// The square is in capitals, so a capital before it may be a file.
    pub in_capitals: bool,
    /// Castling, with `to` on the first rank.
    pub castles: bool,
    pub becomes: Option<u8>,
    /// Where a promoted piece is put, if not on `to`.
    pub place: Option<u8>,
    /// Maya's further exchanges, as in `,c8=n,e8=q`.
    pub exchanges: String,
}

pub(crate) fn square_name(square: u8) -> String {
    [char::from(b'a' + square % 8), char::from(b'1' + square / 8)].iter().collect()
}

fn split_square(text: &[u8]) -> Option<(&[u8], u8)> {
    let (rest, [file, rank]) = text.split_last_chunk()?;
    let (file, rank) = (file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
    (file < 8 && rank < 8).then(|| (rest, 8 * rank + file))
}

fn plain(letter: char) -> char {
    match letter {
        '♔'..='♟' => char::from(b"KQRBNP"[(letter as usize - '♔' as usize) % 6]),
        '×' => 'x',
        _ if is_dash(letter) => '-',
        _ => letter,
    }
}

impl Written {
    pub fn parse(text: &str) -> Option<Written> {
        let text: String = text.chars().map(plain).collect();
        // XBoard ends a move with `=.` or `.` when a Ne reaches the last rank and stays a Ne.
        let is_hint = |c| "+#!?*=.±∓∞□".contains(c);
        let text = text.trim_end_matches(is_hint);
        let text = text.strip_suffix("e.p").or(text.strip_suffix("ep")).unwrap_or(text);
        let (text, exchanges) = text.split_at(text.find(',').unwrap_or(text.len()));
        let mut written = Written {
            kind: Kind::Move,
            prefix: Vec::new(),
            to: 0,
            in_capitals: false,
            castles: false,
            becomes: None,
            place: None,
            exchanges: exchanges.to_ascii_lowercase(),
        };
        let mut text = text.trim_end_matches(is_hint).as_bytes();
        if let Some(file) = castling_file(text) {
            return Some(Written { prefix: b"Ke".to_vec(), to: file, castles: true, ..written });
        }
        if let Some(([rest @ .., b'@'], place)) = split_square(text).filter(|_| text.len() > 4) {
            (text, written.place) = (rest, Some(place));
        }
        if let [rest @ .., letter @ (b'a'..=b'z' | b'A'..=b'Z')] = text {
            written.becomes = Some(letter.to_ascii_uppercase());
            text = rest.strip_suffix(b"=").or(rest.strip_suffix(b"/")).unwrap_or(rest);
        }
        let (prefix, to) = split_square(text)?;
        let (kind, prefix) = match prefix {
            [b'^'] => (Kind::Lift, &[][..]),
            [rest @ .., b'@'] => (Kind::Drop, rest),
            [rest @ .., b'x' | b'X' | b'-' | b':'] if !rest.is_empty() => (Kind::Move, rest),
            _ => (Kind::Move, prefix),
        };
        let in_capitals = text[text.len() - 2].is_ascii_uppercase();
        (prefix.len() <= 3 && prefix.iter().all(u8::is_ascii_alphanumeric)).then(|| Written {
            kind,
            prefix: prefix.to_vec(),
            to,
            in_capitals,
            ..written
        })
    }
}

fn castling_file(text: &[u8]) -> Option<u8> {
    let rings = text.iter().filter(|letter| b"Oo0".contains(letter)).count();
    match (rings, text.iter().all(|letter| b"Oo0-".contains(letter))) {
        (2, true) => Some(6),
        (3, true) => Some(2),
        _ => None,
    }
}
