//! Writing PGN and PDN.

use std::collections::HashSet;

use kwet_core::Board;
use kwet_game::{Phase, Player, Rules, Turn};

use crate::record::Record;
use crate::rules::RULES_TAG;

const LINE_WIDTH: usize = 79;

/// The tags that every game has, besides its result, with their values when unknown.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

/// The tags that follow from the game itself, so that a caller's are never written.
const DERIVED: [&str; 6] = ["Result", "Variant", "GameType", RULES_TAG, "SetUp", "FEN"];

/// What to say about one move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// A numeric annotation glyph: 2 for a mistake, 4 for a blunder, 6 for a dubious move.
    pub nag: Option<u8>,
    /// Any text, or none. Braces become round brackets, and line breaks become spaces.
    pub comment: String,
    /// A variation to play in place of the move, or none.
    pub better: Vec<Turn>,
}

impl Record {
    /// The game as PGN, or as PDN for a game of draughts, ending in a blank line so that games can be joined.
    /// `notes` go with the moves in order, and may be fewer.
    ///
    /// # Panics
    /// If a turn of a variation is illegal.
    pub fn to_text(&self, notes: &[Note]) -> String {
        let mut text = self.header();
        let mut words = Vec::new();
        write_line(self.board.restarted(), self.board.turns(), notes, &mut words);
        words.push(self.result.to_string());
        let mut width = 0;
        for word in words {
            // At the start of a line, `%` hides the line and `[` can pass for a tag.
            let must_follow = word.starts_with(['%', '[']);
            let length = word.chars().count();
            let breaks = width == 0 || (width + 1 + length > LINE_WIDTH && !must_follow);
            width = if breaks { length } else { width + 1 + length };
            text.push(if breaks { '\n' } else { ' ' });
            text += &word;
        }
        text + "\n\n"
    }

    /// `pgn` or `pdn`: the format that games on `board` are written in.
    pub fn extension(board: &Board) -> &'static str {
        if board.pdn_game_type().is_some() { "pdn" } else { "pgn" }
    }

    fn header(&self) -> String {
        let (rules, start) = (self.board.rules(), self.board.start());
        let (result, resolved, fen) = (self.result.to_string(), rules.resolved(), start.fen());
        let mut tags = ROSTER.map(|(name, unknown)| (name, self.tag(name).unwrap_or(unknown))).to_vec();
        tags.push(("Result", &result));
        if let Some(game_type) = start.pdn_game_type() {
            tags.push(("GameType", game_type));
        } else if Rules::parse("chess", &[rules.book()]).as_ref() != Ok(rules) {
            tags.push(("Variant", rules.book().game));
        }
        tags.push((RULES_TAG, &resolved));
        // Other programs need the FEN of a game with a set-up even at the start.
        if !start.is_start() || start.phase() == Phase::Setup {
            tags.extend([("SetUp", "1"), ("FEN", &fen)]);
        }
        let mut text: String = tags.iter().map(|(name, value)| tag_line(name, value)).collect();
        let reserved = DERIVED.iter().chain(ROSTER.iter().map(|(name, _)| name));
        let mut taken: HashSet<_> = reserved.map(|name| name.to_ascii_lowercase()).collect();
        for (name, value) in &self.tags {
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            if !name.is_empty() && taken.insert(name.to_ascii_lowercase()) {
                text += &tag_line(&name, value);
            }
        }
        text
    }
}

fn is_break(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

fn tag_line(name: &str, value: &str) -> String {
    format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\"").replace(is_break, " "))
}

/// Appends the words of a main line or a variation.
fn write_line(mut board: Board, turns: &[Turn], notes: &[Note], words: &mut Vec<String>) {
    let mut last_two = [None; 2];
    let mut is_interrupted = true;
    for (ply, turn) in turns.iter().enumerate() {
        let (mover, san) = (board.to_act(), board.san(turn));
        // In a sequential set-up, each side's run of drops has one number.
        let dots = match (mover, last_two) {
            (Player::First, [_, last]) => (is_interrupted || last == Some(Player::Second)).then_some("."),
            (Player::Second, run) => (is_interrupted || run == [Some(Player::First); 2]).then_some("..."),
        };
        words.push(dots.map_or(san.clone(), |dots| format!("{}{dots} {san}", board.move_number())));
        last_two = [last_two[1], Some(mover)];

        is_interrupted = false;
        if let Some(note) = notes.get(ply) {
            words.extend(note.nag.map(|nag| format!("${nag}")));
            let comment = note.comment.replace('{', "(").replace('}', ")").replace(is_break, " ");
            let (comment, mut better) = (comment.split_whitespace().map(str::to_owned).collect(), Vec::new());
            if !note.better.is_empty() {
                write_line(board.continued(), &note.better, &[], &mut better);
            }
            let before = words.len();
            words.extend(bracketed('{', comment, '}').into_iter().chain(bracketed('(', better, ')')));
            is_interrupted = words.len() > before;
        }
        board.push(turn);
    }
}

fn bracketed(open: char, mut words: Vec<String>, close: char) -> Vec<String> {
    if let Some(first) = words.first_mut() {
        first.insert(0, open);
    }
    if let Some(last) = words.last_mut() {
        last.push(close);
    }
    words
}
