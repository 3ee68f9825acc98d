//! Which rules a record was played under.

use kwet_game::{Game, Rulebook, Rules, same_name};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_sittuyin::Sittuyin;

use crate::error::{Problem, ReadError, quoted};
use crate::fen::{is_draughts_fen, split_board};
use crate::pgn::is_numeric_move;
use crate::record::Draft;

/// The tag that holds the resolved rules.
pub(crate) const RULES_TAG: &str = "KwetRules";
/// Spanish draughts, whose board and numbering Kyar Kwet shares.
pub(crate) const GAME_TYPE: &str = "24,W,8,8,N1,1";

const BOOKS: [&Rulebook; 3] = [Sittuyin::RULEBOOK, Maya::RULEBOOK, KyarKwet::RULEBOOK];

/// What other programs mean by a `Variant`.
const VARIANTS: [(&str, &str); 7] = [
    ("sittuyin", "sittuyin-modern"),
    ("burmese", "sittuyin-modern"),
    ("standard", "chess"),
    ("normal", "chess"),
    ("from position", "chess"),
    ("maya chess", "maya"),
    ("spanish", "kyarkwet-spanish"),
];

#[derive(Default)]
pub(crate) struct Chooser {
    pub forced: Option<Rules>,
    pub fallback: Option<Rules>,
    /// The games of a file mostly share their rules, and parsing them costs as much as a short game.
    last: Option<(String, Rules)>,
}

impl Chooser {
    /// `is_pgn` because Sittuyin's PGN comes from programs that play the modern rules.
    pub fn choose(&mut self, draft: &Draft, is_pgn: bool) -> Result<Rules, ReadError> {
        if let Some((rules, line)) = self.declared(draft)? {
            return match &self.forced {
                None => Ok(rules),
                Some(forced) if forced.book().game == rules.book().game => Ok(forced.clone()),
                Some(forced) => {
                    Err(Problem::WrongGame { found: rules.book().game, wanted: forced.book().game }.at(line))
                }
            };
        }
        if let Some(forced) = &self.forced {
            return Ok(forced.clone());
        }
        let apparent = apparent_game(draft);
        let name = match (apparent, &self.fallback) {
            (_, Some(rules)) if apparent.is_none_or(|game| game == rules.book().game) => {
                return Ok(rules.clone());
            }
            (Some("sittuyin"), _) if is_pgn => "sittuyin-modern",
            _ => apparent.unwrap_or("chess"),
        };
        self.parse(name).map_err(|problem| problem.at(draft.line))
    }

    fn declared(&mut self, draft: &Draft) -> Result<Option<(Rules, u64)>, ReadError> {
        let (rules, line) = if let Some(tag) = draft.tag(RULES_TAG) {
            (self.parse(tag.text.trim()), tag.line)
        } else if let Some(tag) = draft.tag("Variant") {
            let known = VARIANTS.iter().find(|(variant, _)| same_name(variant, &tag.text));
            let rules = self.parse(known.map_or(tag.text.trim(), |&(_, preset)| preset));
            (rules.map_err(|_| Problem::OtherGame(format!("Variant {}", quoted(&tag.text)))), tag.line)
        } else if let Some(tag) = draft.tag("GameType") {
            // The fields after the first describe the board, and another numbering would be misread.
            let mut fields = tag.text.split(',').zip(GAME_TYPE.split(',')).take(5);
            if !fields.all(|(given, ours)| given.trim().eq_ignore_ascii_case(ours)) {
                return Err(Problem::OtherGame(format!("GameType {}", quoted(&tag.text))).at(tag.line));
            }
            (self.parse("kyarkwet"), tag.line)
        } else if !draft.setup[0].is_empty() {
            (self.parse("sittuyin"), draft.line)
        } else {
            return Ok(None);
        };
        rules.map(|rules| Some((rules, line))).map_err(|problem| problem.at(line))
    }

    fn parse(&mut self, text: &str) -> Result<Rules, Problem> {
        if let Some((_, rules)) = self.last.as_ref().filter(|(last, _)| last == text) {
            return Ok(rules.clone());
        }
        let rules = Rules::parse(text, &BOOKS)?;
        self.last = Some((text.to_owned(), rules.clone()));
        Ok(rules)
    }
}

/// The game that a record's FEN or first move gives away.
fn apparent_game(draft: &Draft) -> Option<&'static str> {
    let fen = draft.tag("FEN").map_or("", |fen| &fen.text);
    let first = draft.moves.first().map_or("", |first| &first.text);
    let board = split_board(fen).map_or("", |(board, _)| board);
    if is_draughts_fen(fen) || is_numeric_move(first) {
        Some(KyarKwet::RULEBOOK.game)
    } else if first.contains('@')
        || board.matches('/').count() > 7
        || board.contains(|c| "[SsFfGgEe".contains(c))
    {
        Some(Sittuyin::RULEBOOK.game)
    } else {
        None
    }
}
