//! The syntax of SAN, long algebraic and coordinate moves.

use kwet_game::{MoveKind, Square};

/// Whether `letter` is the hyphen, or what word processors make of it.
pub fn is_dash(letter: char) -> bool {
    matches!(letter, '-' | '\u{2010}'..='\u{2014}' | '−')
}

/// Whether `word` is shaped like a move in SAN, long algebraic or coordinate notation.
pub fn is_algebraic(word: &str) -> bool {
    Written::parse(word).is_some()
}

/// The FEN letter of the piece that `word` names, by its letter, its name, or its label in book notation.
pub fn piece_named(word: &str) -> Option<char> {
    if word.len() > 8 {
        return None;
    }
    Some(match String::from_iter(word.chars().map(plain)).to_ascii_lowercase().as_str() {
        "k" | "king" | "mi" | "mg" | "min-gyi" | "mingyi" => 'K',
        "q" | "queen" => 'Q',
        "r" | "rook" | "ya" | "yattah" | "chariot" => 'R',
        "b" | "bishop" => 'B',
        "n" | "kt" | "knight" | "my" | "myin" | "horse" => 'N',
        "f" | "g" | "sk" | "sit-ke" | "sitke" | "general" => 'F',
        "s" | "e" | "si" | "sin" | "elephant" => 'S',
        "p" | "pawn" | "ne" => 'P',
        _ => return None,
    })
}

/// A move taken apart, before any board is consulted.
pub(crate) struct Written {
    pub kind: MoveKind,
    /// What stands before the last square, in its own letter case: a piece, a file and a rank, or fewer.
    pub prefix: Vec<u8>,
    pub to: Square,
    /// The square is in capitals, so a capital before it may be a file.
    pub in_capitals: bool,
    /// Castling, with `to` on the first rank.
    pub castles: bool,
    pub becomes: Option<char>,
    /// Where a promoted piece is put, if not on `to`.
    pub place: Option<Square>,
    /// Maya's further exchanges, as in `,c8=n,e8=q`.
    pub exchanges: String,
}

fn split_square(text: &[u8]) -> Option<(&[u8], Square)> {
    let (rest, name) = text.split_last_chunk::<2>()?;
    Some((rest, Square::parse(name)?))
}

pub(super) fn plain(letter: char) -> char {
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
            kind: MoveKind::Move,
            prefix: Vec::new(),
            to: Square(0),
            in_capitals: false,
            castles: false,
            becomes: None,
            place: None,
            exchanges: exchanges.to_ascii_lowercase(),
        };
        let mut text = text.trim_end_matches(is_hint).as_bytes();
        if let Some(file) = castling_file(text) {
            return Some(Written { prefix: b"Ke".to_vec(), to: Square(file), castles: true, ..written });
        }
        if let Some(([rest @ .., b'@'], place)) = split_square(text).filter(|_| text.len() > 4) {
            (text, written.place) = (rest, Some(place));
        }
        if let [rest @ .., letter @ (b'a'..=b'z' | b'A'..=b'Z')] = text {
            written.becomes = Some(letter.to_ascii_uppercase().into());
            text = rest.strip_suffix(b"=").or(rest.strip_suffix(b"/")).unwrap_or(rest);
        }
        let (prefix, to) = split_square(text)?;
        let (kind, prefix) = match prefix {
            [b'^'] => (MoveKind::Lift, &[][..]),
            [rest @ .., b'@'] => (MoveKind::Drop, rest),
            [rest @ .., b'x' | b'X' | b'-' | b':'] if !rest.is_empty() => (MoveKind::Move, rest),
            _ => (MoveKind::Move, prefix),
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

/// A draughts move on lettered squares, such as `c3-d4`, with the Spanish numbers in their place. The board may have
/// a1 dark or h1, since its mirror image plays the same.
pub fn numbered_path(text: &str) -> Option<String> {
    let squares =
        text.split(['-', 'x', 'X', '×', ':']).map(|name| Square::parse(name).filter(|_| name.len() == 2));
    let squares = squares.collect::<Option<Vec<_>>>().filter(|squares| squares.len() > 1)?;
    let colour = |square: &Square| (square.file() + square.rank()) % 2;
    let number = |square: &Square| {
        let file = if colour(square) == 0 { square.file() } else { 7 - square.file() };
        (4 * square.rank() + file / 2 + 1).to_string()
    };
    let joint = if text.contains('-') { "-" } else { "x" };
    let is_one_colour = squares.iter().all(|square| colour(square) == colour(&squares[0]));
    is_one_colour.then(|| Vec::from_iter(squares.iter().map(number)).join(joint))
}
