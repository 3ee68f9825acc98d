//! What the page needs to know of a game beyond [`Game`].

mod kyarkwet;
mod maya;
mod sittuyin;

use kwet_game::{Game, Player, Rulebook, Rules, RulesError};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_sittuyin::Sittuyin;

use crate::opponent::Opponent;
use crate::step::{Square, Way};
use crate::table::{Sitting, Table, Terms};
use crate::{Options, PlayError};

pub(crate) const RULEBOOKS: [&Rulebook; 3] = [Sittuyin::RULEBOOK, Maya::RULEBOOK, KyarKwet::RULEBOOK];

pub(crate) trait Playable: Game {
    /// At least one way to make each legal turn.
    fn ways(&self, state: &Self::State) -> Vec<Way>;

    /// Whether a hidden piece could bear on the other side's set-up, which only an entered position allows.
    fn reaches_through_curtain(&self, _state: &Self::State) -> bool {
        false
    }

    fn is_in_check(&self, _state: &Self::State) -> bool {
        false
    }

    /// The pieces that lend their powers to the one on `square`.
    fn supporters(&self, _state: &Self::State, _square: Square) -> Vec<Square> {
        Vec::new()
    }

    /// The FEN letters of both sides' pieces in hand.
    fn hands(&self, _state: &Self::State) -> String {
        String::new()
    }

    /// The named openings that the mover can still arrange.
    fn openings(&self, _state: &Self::State) -> Vec<&'static str> {
        Vec::new()
    }

    /// The names of `side`'s arrangement, if it is complete.
    fn names(_state: &Self::State, _side: Player) -> Vec<&'static str> {
        Vec::new()
    }
}

/// A new game under `rules`.
pub(crate) fn table(rules: Rules, terms: Terms, options: &Options) -> Result<Box<dyn Table>, PlayError> {
    fn of<G: Playable>(game: &G, terms: Terms, options: &Options) -> Result<Box<dyn Table>, PlayError> {
        Ok(Box::new(Sitting::new(game, terms, Opponent::new(game, options)?)))
    }
    match rules.book().game {
        name if name == Sittuyin::RULEBOOK.game => of(&Sittuyin::new(rules)?, terms, options),
        name if name == Maya::RULEBOOK.game => of(&Maya::new(rules)?, terms, options),
        name if name == KyarKwet::RULEBOOK.game => of(&KyarKwet::new(rules)?, terms, options),
        _ => Err(RulesError::Contradiction("the page has no board for this game").into()),
    }
}

/// `side`'s FEN letter for the letter at byte `at` of a legal turn's spelling.
fn letter_at(text: &str, at: usize, side: Player) -> Option<char> {
    let letter = text.as_bytes().get(at).copied().filter(u8::is_ascii_alphabetic).map(char::from)?;
    Some(if side == Player::First { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() })
}
