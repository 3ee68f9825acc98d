//! The list of squares that gives a set-up in book notation: `Sin (Si): D2, F3 / C6, E7`.

use kwet_core::Board;
use kwet_game::Player;

use crate::draft::{Draft, Listed};
use crate::error::{Problem, ReadError};
use crate::scanner::Spanned;
use crate::token::Token;

const NAMES: [(char, &str); 6] =
    [('K', "Min-gyi"), ('F', "Sit-ke"), ('S', "Sin"), ('N', "Myin"), ('R', "Yattah"), ('P', "Ne")];

pub(crate) enum Item {
    /// The squares of this piece follow.
    Piece(char),
    Man(Player, Listed),
}

/// The piece and the side whose squares are being listed. A list may run over lines.
#[derive(Default)]
pub(crate) struct Listing(Option<(char, Player)>);

impl Listing {
    /// Takes the list out of a line's tokens, with any words before it.
    pub fn take(&mut self, tokens: &mut Vec<Spanned>, line: u64) -> Vec<Item> {
        let first = tokens.iter().position(|(token, _)| matches!(token, Token::ListOf(_)));
        let is_after_words =
            |&first: &usize| !tokens[..first].iter().any(|(token, _)| matches!(token, Token::Move { .. }));
        let (mut items, mut end) = (Vec::new(), 0);
        for (at, (token, _)) in tokens.iter().enumerate().skip(first.filter(is_after_words).unwrap_or(0)) {
            match (token, self.0) {
                (&Token::ListOf(letter), _) => {
                    items.push(Item::Piece(letter));
                    self.0 = Some((letter, Player::First));
                }
                (Token::Move { text, .. }, Some((letter, side))) if text.len() == 2 => {
                    items.push(Item::Man(side, Listed { letter, square: text.to_ascii_lowercase(), line }));
                }
                // The list is checked when the game is replayed.
                (Token::Garbled(text), Some((letter, side))) => {
                    items.push(Item::Man(side, Listed { letter, square: text.to_ascii_lowercase(), line }));
                }
                (Token::Sign('/'), Some((letter, Player::First))) => self.0 = Some((letter, Player::Second)),
                (Token::Sign(_) | Token::Word("and" | "AND"), Some(_)) => {}
                _ => {
                    self.0 = None;
                    break;
                }
            }
            end = at + 1;
        }
        tokens.drain(..end);
        items
    }
}

fn refusal(side: Player, man: &Listed, reason: &str) -> ReadError {
    let name = NAMES.iter().find(|(letter, _)| *letter == man.letter).map_or("man", |(_, name)| name);
    let (colour, square) = (["red", "black"][side.index()], man.square.to_ascii_uppercase());
    Problem::Syntax(format!("the list puts a {colour} {name} on {square:.40}, but {reason}")).at(man.line)
}

/// Makes the drops that the list describes. The Ne need not be listed, since they always start on the same squares.
pub(crate) fn arrange(board: &mut Board, draft: &Draft) -> Result<(), ReadError> {
    let of_side = |side: Player, is_ne: bool| {
        Vec::from_iter(draft.setup[side.index()].iter().filter(|man| (man.letter == 'P') == is_ne))
    };
    let pieces = Player::BOTH.map(|side| of_side(side, false));
    let [red, black] = pieces.each_ref().map(Vec::len);
    if (red, black) != (8, 8) {
        let problem = format!("the list gives {red} squares for Red and {black} for Black; each needs 8");
        return Err(Problem::Syntax(problem).at(draft.line));
    }
    let mut drops = pieces.map(Vec::into_iter);
    while let Some(man) = drops[board.to_act().index()].next() {
        let side = board.to_act();
        board
            .play(&format!("{}@{}", man.letter, man.square))
            .map_err(|error| refusal(side, man, &error.reason))?;
    }
    for (side, letter) in Player::BOTH.into_iter().zip(['P', 'p']) {
        let mut standing = board.pieces().unwrap_or_default();
        standing.retain(|piece| piece.letter == letter);
        for man in of_side(side, true) {
            let place = standing.iter().position(|piece| piece.square.to_string() == man.square);
            standing.swap_remove(place.ok_or_else(|| refusal(side, man, "the start has none there"))?);
        }
        if let (Some(first), Some(left_out)) = (of_side(side, true).first(), standing.first()) {
            let problem = format!("the list of Ne leaves out the one that starts on {}", left_out.square);
            return Err(Problem::Syntax(problem).at(first.line));
        }
    }
    Ok(())
}
