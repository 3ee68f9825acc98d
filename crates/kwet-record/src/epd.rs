//! Lists of positions: EPD, or one FEN a line.

use kwet_core::notation::split_board;

use crate::draft::{Draft, Entry, Move, Placed};

/// The tag for the name of a position, or of a line of moves.
pub(crate) const NAME: &str = "Opening";

pub(crate) fn is_draughts_fen(text: &str) -> bool {
    let mut letters = text.chars().take(20).filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_uppercase());
    matches!([letters.next(), letters.next(), letters.next()], [Some('W' | 'B'), Some(':'), Some('W' | 'B')])
}

/// Whether `text` starts with what can only be meant for a FEN, even a faulty one.
pub(crate) fn starts_with_position(text: &str) -> bool {
    let board =
        || text.bytes().take(72).take_while(|byte| byte.is_ascii_alphanumeric() || b"/~".contains(byte));
    let is_rank_next = board().take(17).any(|byte| byte == b'/') && !text.starts_with('/');
    let is_board =
        || board().filter(|&byte| byte == b'/').count() > 4 && board().filter(u8::is_ascii_digit).count() > 2;
    (is_rank_next && is_board()) || (text.starts_with(['W', 'w', 'B', 'b']) && is_draughts_fen(text))
}

/// Whether a line is a position. Its FEN may have stray spaces.
pub(crate) fn is_position(line: &str) -> bool {
    starts_with_position(line) || split_board(line).is_some()
}

/// Adds a line's FEN, name and moves to `draft`.
pub(crate) fn read(text: &str, line: u64, draft: &mut Draft) {
    let placed = |text: &str| Placed { text: text.to_owned(), line };
    let (fen, rest) = text.split_at(fen_length(text));
    let mut counters = [None, None];
    for operation in operations(rest) {
        let (code, operand) = operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
        let operand = operand.trim().trim_matches(['"', '“', '”']);
        match code.to_ascii_lowercase().as_str() {
            "moves" => {
                let words = operand.split_whitespace().take_while(|word| !word.starts_with('#'));
                draft.entries.extend(words.map(|word| Entry::Move(Move::plain(word, line))));
            }
            "hmvc" => counters[0] = Some(operand),
            "fmvn" => counters[1] = Some(operand),
            "id" => draft.tags.push((NAME.to_owned(), placed(operand))),
            "c0" => draft.tags.push(("Event".to_owned(), placed(operand))),
            _ => {}
        }
    }
    let has_four_fields = split_board(fen).is_some_and(|(_, tail)| tail.split_whitespace().count() == 3);
    let fen = match counters {
        [quiet, number] if has_four_fields => {
            format!("{fen} {} {}", quiet.unwrap_or("0"), number.unwrap_or("1"))
        }
        _ => fen.to_owned(),
    };
    draft.tags.push(("FEN".to_owned(), placed(&fen)));
}

/// The parts between semicolons, outside quotes and before any `#` comment.
fn operations(text: &str) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let parts = text.split(move |c| {
        quoted ^= matches!(c, '"' | '“' | '”');
        c == ';' && !quoted
    });
    parts.map(str::trim).take_while(|part| !part.starts_with('#'))
}

/// Where the FEN ends. A word that is neither a field nor an operation stays in it, to be refused by name.
fn fen_length(line: &str) -> usize {
    let line = &line[..line.find([';', '#']).unwrap_or(line.len())];
    let fields = split_board(line).map_or(line, |(_, tail)| tail);
    let mut rest = fields;
    for index in 0.. {
        rest = rest.trim_start();
        let (word, after) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
        let is_named = ["moves", "id"].iter().any(|code| word.eq_ignore_ascii_case(code));
        // Maya's seventh field is a run of squares, and `c1` is also an operation, with a quoted operand.
        let is_squares =
            word.len() % 2 == 0 && word.bytes().skip(1).step_by(2).all(|b| matches!(b, b'1'..=b'8'));
        let is_field = word.len() < 2 || (is_squares && !after.trim_start().starts_with('"'));
        let is_code = word.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_field;
        if word.is_empty() || is_named || (index >= 3 && is_code && !is_draughts_fen(line)) {
            break;
        }
        rest = after;
    }
    line.len() - rest.len()
}
