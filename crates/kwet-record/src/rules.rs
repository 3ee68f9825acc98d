//! Which rules a record was played under.

use kwet_core::notation::split_board;
use kwet_core::{AnyGame, Registry};
use kwet_game::same_name;

use crate::epd::is_draughts_fen;
use crate::error::{Problem, ReadError, quoted};
use crate::pgn::is_numeric_move;
use crate::record::Draft;

/// The tag that holds the resolved rules.
pub(crate) const RULES_TAG: &str = "KwetRules";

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

pub(crate) struct Chooser {
    registry: Registry,
    pub forced: Option<AnyGame>,
    pub fallback: Option<AnyGame>,
    /// The games of a file mostly share their rules, and parsing them costs as much as a short game.
    last: Option<(String, AnyGame)>,
}

fn name_of(game: &AnyGame) -> &'static str {
    game.rules().book().game
}

impl Chooser {
    pub fn new(registry: &Registry) -> Chooser {
        Chooser { registry: registry.clone(), forced: None, fallback: None, last: None }
    }

    /// `is_pgn` because Sittuyin's PGN comes from programs that play the modern rules.
    pub fn choose(&mut self, draft: &Draft, is_pgn: bool) -> Result<AnyGame, ReadError> {
        if let Some((game, line)) = self.declared(draft)? {
            return match &self.forced {
                None => Ok(game),
                Some(forced) if name_of(forced) == name_of(&game) => Ok(forced.clone()),
                Some(forced) => {
                    Err(Problem::WrongGame { found: name_of(&game), wanted: name_of(forced) }.at(line))
                }
            };
        }
        if let Some(forced) = &self.forced {
            return Ok(forced.clone());
        }
        let apparent = apparent_game(draft);
        let name = match (apparent, &self.fallback) {
            (_, Some(game)) if apparent.is_none_or(|name| name == name_of(game)) => return Ok(game.clone()),
            (Some("sittuyin"), _) if is_pgn => "sittuyin-modern",
            _ => apparent.unwrap_or("chess"),
        };
        self.parse(name).map_err(|problem| problem.at(draft.line))
    }

    fn declared(&mut self, draft: &Draft) -> Result<Option<(AnyGame, u64)>, ReadError> {
        let (rules, line) = if let Some(tag) = draft.tag(RULES_TAG) {
            (self.parse(tag.text.trim()), tag.line)
        } else if let Some(tag) = draft.tag("Variant") {
            let known = VARIANTS.iter().find(|(variant, _)| same_name(variant, &tag.text));
            let rules = self.parse(known.map_or(tag.text.trim(), |&(_, preset)| preset));
            (rules.map_err(|_| Problem::OtherGame(format!("Variant {}", quoted(&tag.text)))), tag.line)
        } else if let Some(tag) = draft.tag("GameType") {
            let other = || Problem::OtherGame(format!("GameType {}", quoted(&tag.text)));
            (self.by_game_type(&tag.text).ok_or_else(other), tag.line)
        } else if !draft.setup[0].is_empty() {
            (self.parse("sittuyin"), draft.line)
        } else {
            return Ok(None);
        };
        rules.map(|rules| Some((rules, line))).map_err(|problem| problem.at(line))
    }

    fn by_game_type(&self, given: &str) -> Option<AnyGame> {
        // The fields after the first describe the board, and another numbering would be misread.
        let agrees = |ours: &str| {
            given
                .split(',')
                .zip(ours.split(','))
                .take(5)
                .all(|(given, ours)| given.trim().eq_ignore_ascii_case(ours))
        };
        let books = self.registry.rulebooks();
        let mut games = books.iter().filter_map(|book| self.registry.game(book.game).ok());
        games.find(|game| game.board().pdn_game_type().is_some_and(agrees))
    }

    fn parse(&mut self, text: &str) -> Result<AnyGame, Problem> {
        if let Some((_, game)) = self.last.as_ref().filter(|(last, _)| last == text) {
            return Ok(game.clone());
        }
        let game = self.registry.game(text)?;
        self.last = Some((text.to_owned(), game.clone()));
        Ok(game)
    }
}

/// The game that a record's FEN or first move gives away.
fn apparent_game(draft: &Draft) -> Option<&'static str> {
    let fen = draft.tag("FEN").map_or("", |fen| &fen.text);
    let first = draft.moves.first().map_or("", |first| &first.text);
    let board = split_board(fen).map_or("", |(board, _)| board);
    if is_draughts_fen(fen) || is_numeric_move(first) {
        Some("kyarkwet")
    } else if first.contains('@')
        || board.matches('/').count() > 7
        || board.contains(|c| "[SsFfGgEe".contains(c))
    {
        Some("sittuyin")
    } else {
        None
    }
}
