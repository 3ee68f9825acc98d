//! Other programs' FENs.

use kwet_game::{Algebraic, FenError, Game, Notation};

use super::{PieceList, is_dash};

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

/// Rewrites a FEN from another program, or a list of pieces, in the form that [`Game::parse_fen`] reads. Text that is
/// neither comes back as it was.
///
/// # Errors
/// If a list puts two men on one square.
pub fn standard_fen<G: Game>(game: &G, text: &str) -> Result<String, FenError> {
    let listed = PieceList::parse(text).map(|list| list.fen()).transpose()?;
    // Web addresses have underscores for spaces.
    let fen = listed.as_deref().unwrap_or(text).replace('_', " ");
    let fen = fen.trim_matches(|c: char| c.is_whitespace() || "\"'“”;.".contains(c));
    match (game.notation(), split_board(fen)) {
        (Notation::Algebraic(algebraic), Some((board, tail))) => Ok(chess_fen(algebraic, board, tail)),
        (Notation::Draughts { .. }, _) => Ok(draughts_fen(fen)),
        _ => Ok(text.to_owned()),
    }
}

/// Some programs write the side to move twice, or end on a colon.
fn draughts_fen(fen: &str) -> String {
    let mut fields = Vec::from_iter(fen.split([':', ';']).map(str::trim).filter(|field| !field.is_empty()));
    let lists = fields.iter().skip(1).filter(|field| field.starts_with(['W', 'w', 'B', 'b'])).count();
    if lists == 3 && fields[0].eq_ignore_ascii_case(fields[1]) {
        fields.remove(0);
    }
    fields.join(":")
}

fn chess_fen<S>(algebraic: &dyn Algebraic<S>, board: &str, tail: &str) -> String {
    let mut board: String = board.chars().filter(|&c| !c.is_whitespace() && c != '~').collect();
    let mut fields: Vec<String> = tail.split_whitespace().map(|field| field.replace(is_dash, "-")).collect();
    // The side to move, the en passant square and the seventh field.
    for index in [0, 2, 5] {
        if let Some(field) = fields.get_mut(index) {
            field.make_ascii_lowercase();
        }
    }
    algebraic.translate_fen(&mut board, &mut fields);
    format!("{board} {}", fields.join(" "))
}
