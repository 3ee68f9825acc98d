//! Other programs' FENs.

use kwet_game::{Game, Rules};
use kwet_sittuyin::Sittuyin;

pub(crate) fn is_draughts_fen(text: &str) -> bool {
    let mut letters = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_uppercase());
    matches!([letters.next(), letters.next(), letters.next()], [Some('W' | 'B'), Some(':'), Some('W' | 'B')])
}

/// The board and hands, which may hold stray spaces, and the fields from the side to move onwards.
pub(crate) fn split_board(fen: &str) -> Option<(&str, &str)> {
    let (mut slashes, mut last) = (0, '/');
    let mut after_space = false;
    for (at, letter) in fen.char_indices() {
        if letter.is_whitespace() {
            after_space = true;
            continue;
        }
        // After a slash, a lone `b` is a bishop; but an empty ninth rank is empty hands.
        let is_apart = (after_space || last == ']')
            && fen[at + letter.len_utf8()..].chars().next().is_none_or(char::is_whitespace);
        if is_apart
            && matches!(letter, 'w' | 'b' | 'W' | 'B')
            && (slashes > 7 || (slashes == 7 && last != '/'))
        {
            return Some(fen.split_at(at));
        }
        if !letter.is_ascii_alphanumeric() && !"/[]~-".contains(letter) {
            return None;
        }
        slashes += usize::from(letter == '/');
        (last, after_space) = (letter, false);
    }
    None
}

/// Rewrites a FEN from another program in the form that [`Game::parse_fen`] reads. It checks nothing, and text
/// that is no FEN comes back as it was.
pub fn standard_fen(rules: &Rules, fen: &str) -> String {
    let Some((board, tail)) = split_board(fen) else { return fen.to_owned() };
    let mut board: String = board.chars().filter(|&c| !c.is_whitespace() && c != '~').collect();
    let mut fields: Vec<String> = tail.split_whitespace().map(str::to_owned).collect();
    // The side to move, the en passant square and the seventh field.
    for index in [0, 2, 5] {
        if let Some(field) = fields.get_mut(index) {
            field.make_ascii_lowercase();
        }
    }
    if rules.book().game == Sittuyin::RULEBOOK.game {
        // The federation's letters: General and Elephant.
        for (theirs, ours) in [('G', "F"), ('g', "f"), ('E', "S"), ('e', "s")] {
            board = board.replace(theirs, ours);
        }
        // PyChess writes the hands as a ninth rank.
        if let Some((ranks, hands)) = board.rsplit_once('/').filter(|_| board.matches('/').count() == 8) {
            board = format!("{ranks}[{hands}]");
        }
        // Sittuyin has no castling and no en passant, so some leave out one dash or both.
        let is_number = |field: &String| field.bytes().all(|byte| byte.is_ascii_digit());
        while matches!(fields.len(), 3 | 4) && fields[fields.len() - 2..].iter().all(is_number) {
            fields.insert(1, "-".to_owned());
        }
        // cutechess writes a counting limit of 0 where there is none.
        if let Some(limit) = fields.get_mut(2).filter(|limit| *limit == "0") {
            "-".clone_into(limit);
        }
    }
    format!("{board} {}", fields.join(" "))
}
