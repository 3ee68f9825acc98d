//! Cuts a file into games.

use kwet_core::Board;
use kwet_core::notation::{Letters, PieceList};
use kwet_game::MAX_LINE_BYTES;

use crate::draft::{Draft, Drafts, Entry, Move, Number, Placed, Standing, Verdict};
use crate::epd;
use crate::error::{MAX_RECORD_BYTES, Problem, ReadError, quoted};
use crate::heading::closing_remarks;
use crate::lines::{Line, is_blank};
use crate::list::{Item, Listing};
use crate::phrase::{Phrase, Phraser, not_a_tag};
use crate::record::Outcome;
use crate::rules::{Chooser, is_numeric_move};
use crate::scanner::{Scanner, Spanned};
use crate::token::{Token, tag};

/// The game in progress. After a fault it is still followed to its end, but nothing more is kept.
#[derive(Default)]
struct Game {
    draft: Draft,
    bytes: usize,
    last_move: Option<Move>,
    is_numbered: bool,
    failed: bool,
    /// The start is a list of pieces, which the next line may continue.
    lists_pieces: bool,
}

impl Game {
    fn is_over(&self) -> bool {
        matches!(self.draft.result, Some((Verdict::Score(_), _)))
    }

    fn is_under_way(&self) -> bool {
        self.last_move.is_some() || self.draft.result.is_some()
    }

    fn has_start(&self) -> bool {
        self.draft.has_list() || self.draft.tag("FEN").is_some()
    }
}

pub(crate) struct Cutter {
    pub chooser: Chooser,
    /// In a book, a line without numbers is an opening of its own if it can be played from here.
    pub book_start: Option<Board>,
    pub drafts: Drafts,
    game: Game,
    scanner: Scanner,
    phraser: Phraser,
    listing: Listing,
    /// Lines of prose that may end this game or head the next.
    prose: Vec<Placed>,
    prose_bytes: usize,
    title: Option<Placed>,
}

impl Cutter {
    pub fn new(chooser: Chooser) -> Cutter {
        Cutter {
            chooser,
            book_start: None,
            drafts: Drafts::new(),
            game: Game::default(),
            scanner: Scanner::default(),
            phraser: Phraser::default(),
            listing: Listing::default(),
            prose: Vec::new(),
            prose_bytes: 0,
            title: None,
        }
    }

    pub fn feed(&mut self, line: &Line) {
        let (number, text) = (line.number, line.text.trim_matches(is_blank));
        if self.scanner.is_inside()
            && !text.contains('}')
            && tag(&mut { text }).is_ok_and(|tag| self.opens_a_game(tag.0))
        {
            self.finish();
        }
        if line.text.len() > MAX_RECORD_BYTES {
            if self.game.is_over() || (text.starts_with('[') && self.game.is_under_way()) {
                self.finish();
            }
            self.scanner.abandon();
            self.fault(Problem::record_too_long().at(number));
            self.game.last_move = (!text.starts_with('[')).then(|| Move::plain("", number));
            return;
        }
        if self.scanner.is_inside() || !self.read_whole_line(text, number) {
            self.read_tokens(text, number);
        }
        self.game.bytes += text.len() + 1;
        if self.game.bytes > MAX_RECORD_BYTES {
            match self.game.draft.line {
                line if line == 0 || self.game.is_over() => self.end_game(),
                line => self.fault(Problem::record_too_long().at(line)),
            }
        }
    }

    /// The file has ended.
    pub fn finish(&mut self) {
        if let Some(error) = self.scanner.abandon() {
            self.stray_fault(error);
        }
        self.keep_prose(self.prose.len());
        self.end_game();
    }

    /// The rest of the file cannot be read, so only a game that has its result is whole.
    pub fn break_off(&mut self, error: ReadError) {
        if self.game.is_over() {
            self.end_game();
        }
        self.drafts.push_back(Err(error));
    }

    /// Reads a line that has no tokens, and says whether this was one.
    fn read_whole_line(&mut self, text: &str, line: u64) -> bool {
        let is_remark = text.starts_with([';', '%'])
            || (self.is_listing_positions() && (text.starts_with('#') || text.starts_with("//")));
        if is_remark {
            if let Some(comment) = text.strip_prefix(';').filter(|_| !self.is_listing_positions()) {
                self.add(Entry::Comment(comment.to_owned()));
            }
        } else if epd::is_position(text) {
            self.position(text, line);
        } else if let Some(list) = PieceList::parse(text).filter(|_| text.len() <= MAX_LINE_BYTES) {
            let continues = self.game.lists_pieces && !self.game.is_under_way();
            let is_whole = |fen: &Placed| {
                fen.text.to_lowercase().contains("black")
                    && text.to_lowercase().starts_with("white")
                    && !list.could_be_moves()
            };
            if continues && !self.game.draft.tag("FEN").is_some_and(is_whole) {
                self.game
                    .draft
                    .tags
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, fen)| fen.text += &format!("; {text}"));
            } else if list.could_be_moves() {
                return false;
            } else {
                self.begin_if(self.game.is_under_way() || self.game.has_start(), line);
                self.game.draft.tags.push(("FEN".to_owned(), Placed { text: text.to_owned(), line }));
                self.game.lists_pieces = true;
            }
        } else {
            return text.is_empty();
        }
        true
    }

    fn is_listing_positions(&self) -> bool {
        self.game.draft.is_position || self.game.draft.line == 0
    }

    fn read_tokens(&mut self, text: &str, line: u64) {
        let may_be_moves = !text.starts_with('[');
        let any_word = may_be_moves && self.chooser.takes_any_word(&self.game.draft);
        let was_inside = self.scanner.is_inside();
        let mut tokens = self.scanner.scan(text, line, any_word);
        if let Some(error) = self.scanner.fault() {
            self.fault(error);
        }
        if self.read_list(&mut tokens, line) && tokens.is_empty() {
            return;
        }
        let is_between_games = self.game.last_move.is_none() || self.game.is_over();
        if is_between_games
            && !was_inside
            && !may_be_moves
            && matches!(tokens[..], [(Token::Aside(_), _), ..])
        {
            return self.stray_fault(Problem::Syntax(not_a_tag(text)).at(line));
        }
        let is_said = |token: &Token| {
            matches!(token, Token::Word(word) if word.chars().count() > 1) || *token == Token::Mark
        };
        let has_words = tokens.iter().any(|(token, _)| is_said(token));
        let phrases = self.phraser.phrases(tokens, text, line);
        let is_remark = |phrase: &Phrase| match phrase {
            Phrase::Entry(Entry::Move(written)) => written.standing == Standing::Quoted,
            Phrase::Position(_) => self.game.last_move.is_some() && self.game.draft.result.is_none(),
            phrase => matches!(phrase, Phrase::Entry(_)),
        };
        let is_prose = has_words && !was_inside && !self.scanner.is_inside() && phrases.iter().all(is_remark);
        if is_prose && self.game.draft.is_position && !self.game.is_under_way() {
            return self.position(text, line);
        }
        for phrase in phrases {
            match phrase {
                Phrase::Position(_) | Phrase::Entry(Entry::Comment(_) | Entry::Aside(_)) if is_prose => {}
                Phrase::Position(text) => self.position(&text, line),
                Phrase::Tag(name, text) => self.tag(name, Placed { text, line }),
                Phrase::Title(text) => self.title = Some(Placed { text, line }),
                Phrase::Entry(Entry::Move(written)) => self.written(written),
                Phrase::Entry(entry) => self.add(entry),
                Phrase::Result(verdict) => self.result(verdict, line),
                Phrase::Fault(problem) => self.stray_fault(Problem::Syntax(problem).at(line)),
            }
        }
        if is_prose && self.prose_bytes <= MAX_RECORD_BYTES {
            self.prose_bytes += text.len() + size_of::<Placed>();
            self.prose.push(Placed { text: text.to_owned(), line });
        }
    }

    /// Says whether the line had any of a list of squares.
    fn read_list(&mut self, tokens: &mut Vec<Spanned>, line: u64) -> bool {
        let items = self.listing.take(tokens, line);
        let has_items = !items.is_empty();
        for item in items {
            match item {
                Item::Piece(letter) => {
                    let is_known = self.game.draft.setup[0].iter().any(|man| man.letter == letter);
                    self.begin_if(is_known || self.game.is_under_way() || self.game.draft.is_position, line);
                }
                // A few more than a side has are enough to refuse the list.
                Item::Man(side, man) if self.game.draft.setup[side.index()].len() < 64 => {
                    self.game.draft.setup[side.index()].push(man);
                }
                Item::Man(..) => {}
            }
        }
        has_items
    }

    fn position(&mut self, text: &str, line: u64) {
        self.begin_if(self.game.is_under_way() || self.game.has_start() || self.game.failed, line);
        self.game.draft.is_position = self.game.draft.tags.is_empty();
        if text.len() > MAX_LINE_BYTES {
            return self.fault(Problem::Limit("64 KB for a FEN line").at(line));
        }
        epd::read(text, line, &mut self.game.draft);
    }

    fn opens_a_game(&self, tag: &str) -> bool {
        tag.eq_ignore_ascii_case(self.game.draft.tags.first().map_or("Event", |(first, _)| first))
    }

    /// A book's games may have tags and nothing else.
    fn tag(&mut self, name: String, value: Placed) {
        let Game { draft, .. } = &self.game;
        let is_start = name.eq_ignore_ascii_case("FEN");
        let repeats =
            (!draft.tags.is_empty() && self.opens_a_game(&name)) || (is_start && self.game.has_start());
        self.begin_if(
            self.game.is_under_way() || repeats || draft.is_position || draft.has_list(),
            value.line,
        );
        if !self.game.failed || self.game.draft.tags.is_empty() {
            self.game.draft.tags.push((name, value));
        }
    }

    fn result(&mut self, verdict: Verdict, line: u64) {
        if self.game.draft.line == 0 {
            return;
        }
        let stated = |verdict| match verdict {
            Verdict::Score(outcome) | Verdict::Said(outcome) => {
                Some(outcome).filter(|&it| it != Outcome::Unfinished)
            }
            Verdict::MoverResigns => None,
        };
        let Some((earlier, _)) = self.game.draft.result else {
            self.game.draft.result = Some((verdict, line));
            return;
        };
        match (stated(earlier), stated(verdict)) {
            (Some(first), Some(second)) if first != second && !self.game.is_over() => {
                self.fault(
                    Problem::Syntax(format!("the result is given as {first} and as {second}")).at(line),
                );
            }
            (_, Some(_)) if !self.game.is_over() => self.game.draft.result = Some((verdict, line)),
            _ => {}
        }
    }

    /// Whether `written` is the first move of another game.
    fn starts_another(&self, written: &Move) -> bool {
        let (game, is_first) = (&self.game, written.number.is_some_and(Number::starts_a_game));
        let Some(last) = &game.last_move else {
            return game.draft.result.is_some() && (is_first || game.is_over());
        };
        let is_untagged = game.draft.tags.iter().all(|(name, _)| name == epd::NAME) && !game.has_start();
        // A sequential set-up is numbered apart from the moves, and some number Black's move as they do White's.
        let is_reply = !written.follows && game.draft.moves().nth(1).is_none() && last.line == written.line;
        match written.number {
            _ if self.title.is_some() => true,
            Some(_) if game.draft.result.is_some() => is_first,
            Some(_) => is_first && is_untagged && !written.follows && !is_reply && !last.text.contains('@'),
            None if game.is_over() => !game.is_numbered || last.line != written.line,
            None => {
                let is_opening = |start: &Board| start.read_turn(&written.text, Letters::default()).is_ok();
                is_untagged
                    && !game.is_numbered
                    && last.line != written.line
                    && self.book_start.as_ref().is_some_and(is_opening)
            }
        }
    }

    fn written(&mut self, written: Move) {
        let line = written.line;
        let is_remark = match written.standing {
            Standing::Plain => false,
            // Before a game and after it, only the first move can begin a line of moves.
            Standing::Leading if self.game.draft.line == 0 || self.game.draft.result.is_some() => {
                !written.number.is_some_and(Number::starts_a_game)
            }
            standing => standing == Standing::Quoted,
        };
        if is_remark {
            if self.game.draft.result.is_some() && written.number.is_some_and(Number::starts_a_game) {
                self.end_game();
            }
            if self.game.draft.result.is_none() && !self.game.failed {
                self.game.draft.entries.push(Entry::Move(Move { standing: Standing::Quoted, ..written }));
            }
            return;
        }
        // 0-0 is castling in chess, and a double forfeit in draughts.
        if written.text == "0-0"
            && self.game.last_move.as_ref().is_some_and(|last| is_numeric_move(&last.text))
        {
            return self.result(Verdict::Score(Outcome::Unfinished), line);
        }
        if self.game.draft.line == 0 {
            self.game.draft.entries.retain(|entry| !matches!(entry, Entry::Move(_)));
        }
        self.begin_if(self.starts_another(&written), line);
        self.game.draft.tags.extend(self.title.take().map(|title| (epd::NAME.to_owned(), title)));
        if let Some((Verdict::Score(outcome), _)) = self.game.draft.result.take()
            && (outcome != Outcome::Unfinished || written.number.is_none())
        {
            self.fault(
                Problem::Syntax(format!("{} follows the result, {outcome}", quoted(&written.text))).at(line),
            );
        }
        self.game.is_numbered |= written.number.is_some() && written.standing == Standing::Plain;
        self.game.last_move = Some(written.clone());
        self.add(Entry::Move(written));
    }

    fn add(&mut self, entry: Entry) {
        let is_in_doubt = matches!(entry, Entry::Unread(_) | Entry::Piece { .. });
        if !is_in_doubt {
            self.keep_prose(self.prose.len());
        }
        let is_outside = self.game.draft.line == 0 || self.game.draft.result.is_some();
        if !(self.game.failed || (is_in_doubt && is_outside)) {
            self.game.draft.entries.push(entry);
        }
    }

    /// Makes comments of the first lines of prose.
    fn keep_prose(&mut self, lines: usize) {
        let comments = self.prose.drain(..lines).map(|line| Entry::Comment(line.text));
        self.game.draft.entries.extend(comments.filter(|_| !self.game.failed));
        self.prose_bytes = 0;
    }

    /// Something at `line` belongs to a game: the present one, or with `is_another` the next.
    fn begin_if(&mut self, is_another: bool, line: u64) {
        if self.game.draft.line == 0 {
            self.refuse_game_in_prose();
        } else if is_another {
            self.keep_prose(closing_remarks(&self.prose));
            self.end_game();
        } else {
            return;
        }
        self.game.draft.line = line;
        self.game.bytes = 0;
        self.game.draft.heading = std::mem::take(&mut self.prose);
    }

    /// Prose between games may talk of moves, but two that start at move 1 may be a game.
    fn refuse_game_in_prose(&mut self) {
        let (entries, mut quotes) = (std::mem::take(&mut self.game.draft.entries), Vec::new());
        for entry in entries {
            match entry {
                Entry::Move(written) => quotes.push(written),
                other => self.game.draft.entries.push(other),
            }
        }
        let start = quotes.windows(2).find(|two| two[0].number.is_some_and(Number::starts_a_game));
        self.drafts.extend(start.map(|two| Err(Problem::in_doubt(&two[0].text).at(two[0].line))));
    }

    fn end_game(&mut self) {
        if self.game.draft.line == 0 {
            self.refuse_game_in_prose();
        }
        let Game { draft, failed, .. } = std::mem::take(&mut self.game);
        if !failed && draft.line != 0 {
            self.drafts.push_back(Ok(draft));
        }
    }

    fn fault(&mut self, error: ReadError) {
        self.begin_if(false, error.line);
        if !std::mem::replace(&mut self.game.failed, true) {
            self.drafts.push_back(Err(error));
        }
    }

    /// A fault that spoils no finished game. Between games it spoils none at all, unless it is in a tag.
    fn stray_fault(&mut self, error: ReadError) {
        let is_tag = error.to_string().contains("is not a tag");
        if self.game.is_over() || (is_tag && self.game.is_under_way()) {
            self.end_game();
        }
        if self.game.draft.line == 0 && !is_tag {
            self.drafts.push_back(Err(error))
        } else {
            self.fault(error)
        }
    }
}
