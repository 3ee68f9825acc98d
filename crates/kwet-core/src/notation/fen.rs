//! Other programs' FENs.

use kwet_game::{Game, Notation};

/// Splits a chess-like FEN into its board and hands, which may hold stray spaces, and the fields from the side to move onwards.
pub fn split_board(fen: &str) -> Option<(&str, &str)> {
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
pub fn standard_fen<G: Game>(game: &G, fen: &str) -> String {
    let (Notation::Algebraic(algebraic), Some((board, tail))) = (game.notation(), split_board(fen)) else {
        return fen.to_owned();
    };
    let mut board: String = board.chars().filter(|&c| !c.is_whitespace() && c != '~').collect();
    let mut fields: Vec<String> = tail.split_whitespace().map(str::to_owned).collect();
    // The side to move, the en passant square and the seventh field.
    for index in [0, 2, 5] {
        if let Some(field) = fields.get_mut(index) {
            field.make_ascii_lowercase();
        }
    }
    algebraic.translate_fen(&mut board, &mut fields);
    format!("{board} {}", fields.join(" "))
}
