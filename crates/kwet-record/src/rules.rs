//! Which rules a record was played under.

use kwet_core::notation::{PieceList, is_dash, numbered_path, split_board};
use kwet_core::{AnyGame, Registry, preset_name};
use kwet_game::same_name;

use crate::draft::{Draft, Placed};
use crate::epd::is_draughts_fen;
use crate::error::{Problem, ReadError, quoted};

/// The tag that holds the rules. Those too long for one tag go on in `KwetRules2`, and so on.
pub(crate) const RULES_TAG: &str = "KwetRules";

/// What people mean by a `Variant`, besides what engines do.
const VARIANTS: [(&str, &str); 8] = [
    ("burmese", "sittuyin-modern"),
    ("standard", "chess"),
    ("from position", "chess"),
    ("maya chess", "maya"),
    ("kyar kwet", "kyarkwet"),
    ("spanish", "kyarkwet-spanish"),
    ("portuguese", "kyarkwet-spanish"),
    ("spanish draughts", "kyarkwet-spanish"),
];

/// Games that kwet does not play, whose moves may pass for those of one that it does.
const OTHER_GAMES: [&str; 16] = [
    "antichess",
    "antidraughts",
    "bughouse",
    "chess960",
    "crazyhouse",
    "fischerandom",
    "frysk",
    "janggi",
    "makruk",
    "ouk",
    "poddavki",
    "shashki",
    "shatranj",
    "shogi",
    "xiangqi",
    "шашки",
];

/// Words that name another game as a `Variant`, and in a title before `checkers` or `draughts`.
const OTHER_KINDS: [&str; 19] = [
    "american",
    "asean",
    "frisian",
    "giveaway",
    "suicide",
    "atomic",
    "brazilian",
    "cambodian",
    "canadian",
    "czech",
    "english",
    "horde",
    "international",
    "italian",
    "polish",
    "pool",
    "russian",
    "thai",
    "turkish",
];

/// PDN's number for Portuguese draughts, which has the moves and the numbering of Spanish.
const PORTUGUESE: &str = "28";

pub(crate) struct Chooser {
    registry: Registry,
    pub forced: Option<AnyGame>,
    pub fallback: Option<AnyGame>,
    /// Whether a title that names another game outranks the forced rules.
    pub believes_titles: bool,
    /// The games of a file mostly share their rules, and parsing them costs as much as a short game.
    last: Option<(String, AnyGame)>,
}

fn name_of(game: &AnyGame) -> &'static str {
    game.rules().book().game
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Whether a title names a game that kwet does not play, and none that it does.
fn names_other_game(title: &str) -> bool {
    let words = words(title);
    let is_draughts =
        |two: &[String]| OTHER_KINDS.contains(&&*two[0]) && ["checkers", "draughts"].contains(&&*two[1]);
    let has = |names: &[&str]| words.iter().any(|word| names.contains(&&**word));
    (has(&OTHER_GAMES) || words.windows(2).any(is_draughts))
        && !has(&["sittuyin", "burmese", "myanmar", "myanma", "maya", "kyar", "kyarkwet", "spanish"])
}

impl Chooser {
    pub fn new(registry: &Registry) -> Chooser {
        Chooser {
            registry: registry.clone(),
            forced: None,
            fallback: None,
            believes_titles: false,
            last: None,
        }
    }

    /// Whether the moves that follow the tags so far may be any words.
    pub fn takes_any_word(&mut self, draft: &Draft) -> bool {
        // Only a game of the user's own has such moves, and kwet names its rules among the first tags.
        let is_named = draft.tags.len() < 100;
        let declared = is_named.then(|| self.declared(draft).ok().flatten()).flatten().map(|(game, _)| game);
        let game = self.forced.as_ref().or(declared.as_ref()).or(self.fallback.as_ref());
        game.is_some_and(|game| game.board().has_own_notation())
    }

    /// The rules, and whether they are only assumed.
    pub fn choose(&mut self, draft: &Draft) -> Result<(AnyGame, bool), ReadError> {
        if let Some((game, line)) = self.declared(draft)? {
            return match &self.forced {
                None => Ok((game, false)),
                Some(forced) if name_of(forced) == name_of(&game) => Ok((forced.clone(), false)),
                Some(forced) => {
                    Err(Problem::WrongGame { found: name_of(&game), wanted: name_of(forced) }.at(line))
                }
            };
        }
        let mut titles =
            ["Event", "Game", "Rules"].into_iter().filter_map(|tag| draft.tag(tag)).chain(&draft.heading);
        if (self.forced.is_none() || self.believes_titles)
            && let Some(Placed { text, line }) = titles.find(|title| names_other_game(&title.text))
        {
            return Err(Problem::OtherGame(format!("the game of {}", quoted(text))).at(*line));
        }
        if let Some(forced) = &self.forced {
            return Ok((forced.clone(), false));
        }
        let (apparent, fallback) = (apparent_game(draft), self.fallback.clone());
        let mut parse = |name| self.parse(name).map_err(|problem| problem.at(draft.line));
        let fits = |game: &AnyGame| draft.tag("FEN").is_some_and(|fen| game.board_at(&fen.text).is_ok());
        let game = match (apparent, fallback) {
            (_, Some(game)) if apparent.is_none_or(|name| name == name_of(&game)) => game,
            // Sittuyin's PGN comes from programs that play the modern rules, and so do set-ups that only those allow.
            (Some("sittuyin"), _) => match parse("sittuyin")? {
                game if draft.is_position && fits(&game) => game,
                _ => parse("sittuyin-modern")?,
            },
            _ => parse(apparent.unwrap_or("chess"))?,
        };
        Ok((game, true))
    }

    /// The rules that the record names. The forced rules outrank a name that kwet does not know.
    fn declared(&mut self, draft: &Draft) -> Result<Option<(AnyGame, u64)>, ReadError> {
        let other = |name: &str, tag: &Placed| {
            Problem::OtherGame(format!("{name} {}", quoted(&tag.text))).at(tag.line)
        };
        if let Some(tag) = draft.tag(RULES_TAG) {
            let further = (2..10).map_while(|part| draft.tag(&format!("{RULES_TAG}{part}")));
            let text = further.fold(tag.text.trim().to_owned(), |text, part| text + &part.text);
            return self
                .parse(&text)
                .map(|game| Some((game, tag.line)))
                .map_err(|problem| problem.at(tag.line));
        }
        if let Some(tag) = draft.tag("Variant") {
            let known = VARIANTS.iter().find(|(variant, _)| same_name(variant, &tag.text));
            let is_other = |word: &String| OTHER_GAMES.iter().chain(&OTHER_KINDS).any(|name| name == word);
            match self.parse(known.map_or(preset_name(tag.text.trim()), |&(_, preset)| preset)) {
                Ok(game) => return Ok(Some((game, tag.line))),
                Err(_) if self.forced.is_none() || words(&tag.text).iter().any(is_other) => {
                    return Err(other("Variant", tag));
                }
                Err(_) => {}
            }
        }
        if let Some(tag) = draft.tag("GameType") {
            // The standard gives these numbers to other games.
            let is_other =
                matches!(tag.text.split(',').next().map(|number| number.trim().parse()), Some(Ok(0..=41_u8)));
            match self.by_game_type(&tag.text) {
                Some(game) => return Ok(Some((game, tag.line))),
                None if self.forced.is_none() || is_other => return Err(other("GameType", tag)),
                None => {}
            }
        }
        if !draft.has_list() {
            return Ok(None);
        }
        self.parse("sittuyin").map(|game| Some((game, draft.line))).map_err(|problem| problem.at(draft.line))
    }

    fn by_game_type(&self, given: &str) -> Option<AnyGame> {
        let given =
            given.trim().strip_prefix(PORTUGUESE).map_or(given.to_owned(), |board| format!("24{board}"));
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

/// The squares of a word that is shaped like a draughts move.
fn numbered_squares(word: &str) -> Option<Vec<u8>> {
    let squares =
        word.split(|c| is_dash(c) || matches!(c, 'x' | 'X' | '×' | ':')).map(|square| square.parse().ok());
    squares.collect::<Option<Vec<_>>>().filter(|squares| squares.len() > 1 && !squares.contains(&0))
}

pub(crate) fn is_numeric_move(word: &str) -> bool {
    numbered_squares(word).is_some()
}

/// The game that a record's FEN or first move gives away.
fn apparent_game(draft: &Draft) -> Option<&'static str> {
    let given = draft.tag("FEN").map_or("", |fen| &fen.text);
    let fen = PieceList::parse(given).and_then(|list| list.fen().ok()).unwrap_or_else(|| given.to_owned());
    let first = draft.moves().next().map_or("", |first| &first.text);
    let board = split_board(&fen).map_or("", |(board, _)| board);
    if is_draughts_fen(&fen) || is_numeric_move(first) {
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

/// Adds to a failure under assumed rules what the record looks like.
pub(crate) fn explain_guess(error: ReadError, draft: &Draft, game: &AnyGame) -> ReadError {
    if !matches!(error.problem, Problem::Move { .. } | Problem::Fen(_)) {
        return error;
    }
    let squares = || draft.moves().filter_map(|written| numbered_squares(&written.text));
    let look = if draft.moves().next().is_some() && draft.moves().all(|it| numbered_path(&it.text).is_some())
    {
        "draughts on lettered squares, such as Russian draughts; kwet plays only the Spanish kind, kyarkwet"
    } else if squares().flatten().any(|square| square > 32) {
        "draughts on a larger board"
    } else if draft.tag("FEN").is_none() && squares().next().is_some_and(|first| first[0] > 20) {
        "draughts in which the men on 21 to 32 move first, such as Italian draughts"
    } else if name_of(game) == "kyarkwet" {
        "draughts, but other kinds such as English checkers have the same numbers"
    } else {
        return Problem::Assumed(error.problem.into(), format!("so {} was assumed", game.rules()))
            .at(error.line);
    };
    let guess = format!("so {} was assumed. It looks like {look}", game.rules());
    Problem::Assumed(error.problem.into(), guess).at(error.line)
}
