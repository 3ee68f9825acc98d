//! Writing PGN and PDN.

use std::collections::HashSet;

use kwet_core::{Board, variant_name};
use kwet_game::{Phase, Player, Rules, Turn};

use crate::record::{Outcome, Record};
use crate::remarks::{Remark, Remarks};
use crate::rules::RULES_TAG;

const LINE_WIDTH: usize = 79;
/// PGN allows 255 letters on a line, with the tag's name.
const RULES_WIDTH: usize = 240;

/// The tags that every game has, besides its result, with their values when unknown.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

/// The tags that follow from the game itself, so that a caller's are never written.
const DERIVED: [&str; 5] = ["Result", "Variant", "GameType", "SetUp", "FEN"];

/// What to add to one move's remarks.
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
        write_line(self.board.restarted(), self.board.turns(), &self.remarks_with(notes), &mut words);
        // PDN 3.0 ends every game with a star, since a result such as 1-1 looks like a move.
        let is_draughts = self.board.pdn_game_type().is_some();
        words.push(if is_draughts { Outcome::Unfinished } else { self.result }.to_string());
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

    /// The record's own remarks, and after each move's those of its note that it does not have yet.
    fn remarks_with(&self, notes: &[Note]) -> Remarks {
        let mut remarks = self.remarks.clone();
        for (note, plies) in notes.iter().zip(1..) {
            let own = &self.remarks[self.remarks.partition_point(|(before, _)| *before < plies)..];
            let comment = Remark::Comment(comment_words(&note.comment).join(" "));
            let better =
                (!note.better.is_empty()).then(|| Remark::Variation(note.better.clone(), Vec::new()));
            for new in note.nag.map(Remark::Glyph).into_iter().chain([comment]).chain(better) {
                if !own.iter().take_while(|(before, _)| *before == plies).any(|(_, old)| *old == new) {
                    remarks.push((plies, new));
                }
            }
        }
        remarks.sort_by_key(|(plies, _)| *plies);
        remarks
    }

    fn header(&self) -> String {
        let (rules, start) = (self.board.rules(), self.board.start());
        let (result, variant, fen) = (self.result.to_string(), variant(rules), start.fen());
        let mut tags = ROSTER.map(|(name, unknown)| (name, self.tag(name).unwrap_or(unknown))).to_vec();
        tags.push(("Result", &result));
        if let Some(game_type) = start.pdn_game_type() {
            tags.push(("GameType", game_type));
        } else if variant != "chess" {
            tags.push(("Variant", &variant));
        }
        let rules_tags = rules_tags(rules);
        tags.extend(rules_tags.iter().map(|(name, value)| (&**name, &**value)));
        // Other programs need the FEN of a game with a set-up even at the start.
        if !start.is_start() || start.phase() == Phase::Setup {
            tags.extend([("SetUp", "1"), ("FEN", &fen)]);
        }
        let mut text: String = tags.iter().map(|(name, value)| tag_line(name, value)).collect();
        let reserved = DERIVED.iter().chain(ROSTER.iter().map(|(name, _)| name));
        let mut taken: HashSet<_> = reserved.map(|name| name.to_ascii_lowercase()).collect();
        for (name, value) in &self.tags {
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let is_of_rules = name.to_ascii_lowercase().starts_with(&RULES_TAG.to_ascii_lowercase());
            if !name.is_empty() && !is_of_rules && taken.insert(name.to_ascii_lowercase()) {
                text += &tag_line(&name, value);
            }
        }
        text
    }
}

/// What engines call the rules. No other program should take rules of the user's own for a preset.
fn variant(rules: &Rules) -> String {
    let book = rules.book();
    let preset = book.presets.iter().find(|preset| Rules::parse(preset.name, &[book]).as_ref() == Ok(rules));
    preset.map_or(format!("{}-custom", book.game), |preset| variant_name(preset.name).to_owned())
}

fn rules_tags(rules: &Rules) -> Vec<(String, String)> {
    let mut tags = vec![(RULES_TAG.to_owned(), String::new())];
    for part in rules.to_string().split_inclusive(',') {
        match tags.last_mut() {
            Some((_, value)) if value.len() + part.len() <= RULES_WIDTH => *value += part,
            _ => tags.push((format!("{RULES_TAG}{}", tags.len() + 1), part.to_owned())),
        }
    }
    tags
}

fn comment_words(comment: &str) -> Vec<String> {
    let comment = comment.replace('{', "(").replace('}', ")").replace(is_break, " ");
    comment.split_whitespace().map(str::to_owned).collect()
}

fn is_break(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

fn tag_line(name: &str, value: &str) -> String {
    format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\"").replace(is_break, " "))
}

/// Appends the words of a main line or a variation.
fn write_line(mut board: Board, turns: &[Turn], remarks: &[(usize, Remark)], words: &mut Vec<String>) {
    let after = |plies: usize| {
        let from = remarks.partition_point(|(before, _)| *before < plies);
        remarks[from..].iter().take_while(move |(before, _)| *before == plies).map(|(_, remark)| remark)
    };
    after(0).for_each(|remark| write_remark(remark, &board, words));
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

        // Other programs take a glyph only straight after its move.
        let is_glyph = |remark: &&Remark| matches!(remark, Remark::Glyph(_));
        after(ply + 1).filter(is_glyph).for_each(|glyph| write_remark(glyph, &board, words));
        let before = words.len();
        after(ply + 1).filter(|it| !is_glyph(it)).for_each(|remark| write_remark(remark, &board, words));
        is_interrupted = words.len() > before;
        board.push(turn);
    }
}

/// `board` stands before the move that the remark is on.
fn write_remark(remark: &Remark, board: &Board, words: &mut Vec<String>) {
    match remark {
        Remark::Glyph(glyph) => words.push(format!("${glyph}")),
        Remark::Comment(comment) => words.extend(bracketed('{', comment_words(comment), '}')),
        Remark::Variation(turns, remarks) => {
            let mut line = Vec::new();
            write_line(board.continued(), turns, remarks, &mut line);
            words.extend(bracketed('(', line, ')'));
        }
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
