//! The games that kwet plays. This is the one place where a name becomes a type.

use kwet_game::{Game, Position, Rulebook, Rules, RulesError};

use crate::failure::Outcome;

pub const RULEBOOKS: &[&Rulebook] =
    &[kwet_sittuyin::Sittuyin::RULEBOOK, kwet_maya::Maya::RULEBOOK, kwet_kyarkwet::KyarKwet::RULEBOOK];

/// Evaluates `$body` with `$game` bound to the game of `$rules`, of whichever type that is.
macro_rules! with_game {
    ($rules:expr, |$game:ident| $body:expr) => {
        with_game!(@among [kwet_sittuyin::Sittuyin, kwet_maya::Maya, kwet_kyarkwet::KyarKwet] $rules, $game, $body)
    };
    (@among [$($type:ty),*] $rules:expr, $game:ident, $body:expr) => {{
        let rules: kwet_game::Rules = $rules;
        match rules.book().game {
            $(name if name == <$type as kwet_game::Game>::RULEBOOK.game => {
                let $game = <$type as kwet_game::Game>::new(rules)?;
                $body
            })*
            name => unreachable!("{name} has a rulebook and no type"),
        }
    }};
}
pub(crate) use with_game;

pub fn parse_rules(text: &str) -> Result<Rules, RulesError> {
    Rules::parse(text, RULEBOOKS)
}

/// The position at `fen`, which may be in another program's dialect, or else the start.
pub fn position<G: Game>(game: &G, fen: Option<&str>) -> Outcome<Position<G>> {
    let Some(fen) = fen else { return Ok(Position::new(game)) };
    if fen.len() > kwet_game::MAX_LINE_BYTES {
        return Ok(Position::from_fen(game, fen)?);
    }
    Ok(Position::from_fen(game, &kwet_record::standard_fen(game.rules(), fen))?)
}
