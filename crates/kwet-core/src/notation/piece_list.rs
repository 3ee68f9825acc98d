//! Positions as problems are printed: `White: Kb6, Rd1, h2. Black: Kb8, h5, g6`, or `White: 9, K10. Black: 23`.

use kwet_game::{FenError, Player, Square};

use super::written::{is_dash, piece_named, plain};

/// Words that may stand in a list, and say nothing.
const FILLERS: [&str; 8] = ["and", "at", "on", "to", "pieces", "man", "men", "with"];

/// The side that `word` names, in any of the games.
pub fn side_named(word: &str) -> Option<Player> {
    match word.to_ascii_lowercase().as_str() {
        "white" | "red" | "green" => Some(Player::First),
        "black" => Some(Player::Second),
        _ => None,
    }
}

/// A list of pieces, or one side's part of it.
#[derive(Default)]
pub struct PieceList {
    /// On lettered squares, each with its FEN letter.
    pieces: Vec<(char, Square)>,
    /// Each side's numbered squares and ranges, as a draughts FEN has them.
    numbered: [Vec<String>; 2],
    mover: Option<Player>,
}

fn words(text: &str) -> Vec<&str> {
    let is_range = |word: &str| word.trim_start_matches('k').starts_with(|c: char| c.is_ascii_digit());
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-()".contains(c));
    // A number in brackets counts the side's men.
    let words = words.filter(|word| !word.starts_with('(')).map(|word| word.trim_matches('-'));
    let parts = words.flat_map(|word| {
        let is_whole = is_range(word) || piece_named(word).is_some();
        word.split(move |c| is_dash(c) && !is_whole)
    });
    parts.filter(|word| !word.is_empty()).collect()
}

impl PieceList {
    /// `None` unless `text` starts with a side, and has only sides, pieces, squares and whose move it is.
    pub fn parse(text: &str) -> Option<PieceList> {
        let mut side = side_named(text.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty())?)?;
        let text = String::from_iter(text.chars().map(plain)).to_lowercase();
        // A piece that is named apart from its square, as in `P-h5, g6`, holds for the squares that follow.
        let (mut list, mut kind, mut in_task) = (PieceList::default(), None, false);
        for word in words(&text) {
            let letter = |side: Player, letter: char| match side {
                Player::First => letter.to_ascii_uppercase(),
                Player::Second => letter.to_ascii_lowercase(),
            };
            let is_number = |text: &str| text.parse().is_ok_and(|n: u8| (1..=50).contains(&n));
            if let Some(named) = side_named(word) {
                (side, kind, in_task) = (named, None, false);
            } else if matches!(word, "move" | "moves" | "play" | "plays") {
                (list.mover, in_task) = (Some(side), true);
            } else if in_task || matches!(word, "mate" | "mates") {
                in_task = true;
            } else if FILLERS.contains(&word) {
                kind = kind.filter(|_| !matches!(word, "man" | "men"));
            } else if let Some(piece) = piece_named(word).or_else(|| piece_named(word.strip_suffix('s')?)) {
                kind = Some(piece);
            } else if word.trim_start_matches('k').split('-').all(is_number) {
                let crown = if kind == Some('K') && !word.starts_with('k') { "K" } else { "" };
                list.numbered[side.index()].push(format!("{crown}{word}"));
            } else {
                let (name, square) = word.split_at_checked(word.len().checked_sub(2)?)?;
                let piece = if name.is_empty() { kind.unwrap_or('P') } else { piece_named(name)? };
                kind = kind.filter(|_| name.is_empty());
                list.pieces.push((letter(side, piece), Square::parse(square.as_bytes())?));
            }
        }
        Some(list).filter(|list| list.pieces.is_empty() || list.numbered.iter().all(Vec::is_empty))
    }

    /// Whether the same text could be a side's move, as `White: Kb6` and `Black: 22-18` could, or lists nobody.
    pub fn could_be_moves(&self) -> bool {
        let has_king = self.pieces.iter().any(|(letter, _)| letter.eq_ignore_ascii_case(&'K'));
        (self.pieces.len() < 2 || !has_king) && self.numbered.iter().flatten().all(|item| item.contains('-'))
    }

    /// The position as a FEN. The first side is to move, unless the list says otherwise.
    ///
    /// # Errors
    /// If it puts two men on one square.
    pub fn fen(&self) -> Result<String, FenError> {
        let mover = ["w", "b"][self.mover.unwrap_or(Player::First).index()];
        if self.pieces.is_empty() {
            return Ok(format!("{mover}:W{}:B{}", self.numbered[0].join(","), self.numbered[1].join(",")));
        }
        let mut board = [['.'; 8]; 8];
        for &(letter, square) in &self.pieces {
            let place = &mut board[7 - usize::from(square.rank())][usize::from(square.file())];
            if std::mem::replace(place, letter) != '.' {
                return Err(FenError::new("board", format!("the list puts two men on {square}")));
            }
        }
        let dotted = board.map(String::from_iter).join("/");
        let ranks =
            (1..=8).rev().fold(dotted, |ranks, run| ranks.replace(&".".repeat(run), &run.to_string()));
        Ok(format!("{ranks} {mover}"))
    }
}
