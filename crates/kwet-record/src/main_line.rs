//! Finds the moves that were played among those that a text has, and plays them.
//!
//! A move inside prose may have been played, or only talked of. The next move number tells: either the game is whole
//! without it, or it fills the gap. Where no number tells, the game is refused.

use kwet_core::notation::{Letters, numbered_path};
use kwet_core::{Board, Turn};
use kwet_game::{MoveError, Phase, Player};

use crate::draft::{Entry, Move, Number, Standing};
use crate::error::{Problem, ReadError, quoted};

/// How a record is written.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub letters: Letters,
    /// Book notation labels a victim, and writes squares in capitals.
    pub is_book: bool,
}

pub(crate) struct MainLine<'a> {
    board: &'a mut Board,
    entries: &'a [Entry],
    dialect: Dialect,
    /// The number of the next move, once the text has shown it.
    due: Option<u32>,
    /// The side whose moves start a number, or `None` if every ply has its own.
    leader: Option<Player>,
    has_prose: bool,
    /// Where each turn so far stands among the entries.
    played: Vec<usize>,
    /// The first ply since which every move has stood on a line with prose.
    soft_from: usize,
    /// The moves in prose since the last turn, other than lines that branch off earlier.
    quotes: Vec<usize>,
    /// What became of the first move of the present run of moves.
    run: Run,
    /// The first thing since the last move number that may be a move which was not played.
    doubt: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Run {
    Played,
    Quoted,
    Past,
}

impl<'a> MainLine<'a> {
    /// `first_number` is that of the first move, if the start fixes it.
    pub fn new(
        board: &'a mut Board,
        entries: &'a [Entry],
        dialect: Dialect,
        first_number: Option<u32>,
    ) -> Self {
        let moves =
            || entries.iter().filter_map(|entry| if let Entry::Move(it) = entry { Some(it) } else { None });
        let has_prose = moves().any(|written| written.standing != Standing::Plain);
        let number = |written: &Move| written.number.filter(|number| !number.is_reply).map(|it| it.value);
        let leader = match [0, 1].map(|ply| moves().nth(ply).map(number)) {
            [Some(Some(a)), Some(Some(b))]
                if a.checked_add(1) == Some(b)
                    && !has_prose
                    && moves().all(|it| it.number.is_some())
                    && moves().nth(2).is_none_or(|third| number(third) != Some(b)) =>
            {
                None
            }
            // Draughts books often number from whoever moves first.
            [Some(Some(_)), Some(None)] if !has_prose => Some(board.to_act()),
            _ => Some(Player::First),
        };
        let (played, quotes) = (Vec::new(), Vec::new());
        let (due, run) = (first_number, Run::Played);
        MainLine {
            board,
            entries,
            dialect,
            due,
            leader,
            has_prose,
            played,
            soft_from: 0,
            quotes,
            run,
            doubt: None,
        }
    }

    /// Plays up to `max_plies`, and returns where each turn stands among the entries.
    pub fn play(mut self, max_plies: usize) -> Result<Vec<usize>, ReadError> {
        for (at, entry) in self.entries.iter().enumerate() {
            match entry {
                _ if self.played.len() >= max_plies => break,
                Entry::Move(written) => self.consider(written, at)?,
                Entry::Unread(unread) if self.may_be_a_move(unread) => _ = self.doubt.get_or_insert(at),
                _ => {}
            }
        }
        if self.played.len() > max_plies {
            self.played.truncate(max_plies);
            self.board.truncate(max_plies);
        }
        match self.doubt.filter(|_| self.played.len() < max_plies && !self.board.legal_actions().is_empty()) {
            Some(at) => Err(self.doubted(at)),
            None => Ok(self.played),
        }
    }

    fn written(&self, at: usize) -> &'a Move {
        let (Entry::Move(written) | Entry::Unread(written)) = &self.entries[at] else {
            unreachable!("{at} is a move")
        };
        written
    }

    fn doubted(&self, at: usize) -> ReadError {
        let Move { text, line, .. } = self.written(at);
        match self.entries[at] {
            Entry::Move(_) => Problem::in_doubt(text).at(*line),
            _ => Problem::Syntax(format!("cannot read {} as {}", quoted(text), self.name())).at(*line),
        }
    }

    /// Of the move that is due.
    fn name(&self) -> String {
        let side = self.board.rules().book().sides[self.board.to_act().index()];
        self.due.map_or(format!("{side}'s move at ply {}", self.played.len() + 1), |due| {
            format!("{side}'s move {due}")
        })
    }

    fn is_reply_due(&self) -> bool {
        self.leader.is_some_and(|leader| leader != self.board.to_act())
    }

    /// How many plies after the one that is due `number` stands, or before it.
    fn plies_ahead(&self, number: Number) -> Option<i64> {
        let moves = i64::from(number.value) - i64::from(self.due?);
        Some(match self.leader {
            None => moves,
            Some(_) => 2 * moves + i64::from(number.is_reply) - i64::from(self.is_reply_due()),
        })
    }

    fn may_be_a_move(&self, unread: &Move) -> bool {
        match unread.number {
            Some(number) => self.plies_ahead(number).is_none_or(|ahead| matches!(ahead, 0 | 1)),
            None if unread.text.contains(char::is_numeric) => true,
            // A move of book notation always has its squares, and the leader's has its number.
            None => !self.dialect.is_book && (self.is_reply_due() || !self.is_numbered()),
        }
    }

    fn is_numbered(&self) -> bool {
        self.played.iter().rev().take(2).any(|&at| self.written(at).number.is_some())
    }

    /// Whether `number` is later than that of every move so far. In a set-up nothing more can be told of it.
    fn is_new(&self, number: Number) -> bool {
        let last = self.played.iter().rev().find_map(|&at| self.written(at).number);
        last.is_none_or(|last| (last.value, last.is_reply) < (number.value, number.is_reply))
    }

    fn consider(&mut self, written: &'a Move, at: usize) -> Result<(), ReadError> {
        let ahead = written.number.and_then(|number| self.plies_ahead(number));
        if written.standing == Standing::Plain || (written.follows && self.run == Run::Played) {
            self.run = Run::Played;
            return self.take(at);
        }
        if !written.follows {
            let last_line = self.played.last().map(|&last| self.written(last).line);
            let goes_on = |ahead: i64| {
                ahead == 0
                    || (ahead == self.quotes.len() as i64
                        && self.quotes.iter().all(|&at| Some(self.written(at).line) == last_line))
            };
            let is_leading = written.standing == Standing::Leading;
            self.run = match ahead {
                // Of two lines that both start with one move's number, and both have prose, either may be the game.
                Some(..0)
                    if is_leading && ahead >= Some(self.soft_from as i64 - self.played.len() as i64) =>
                {
                    return Err(self.doubted(at));
                }
                Some(..0) => Run::Past,
                _ if is_leading
                    && written.number.is_some_and(|it| ahead.map_or(self.is_new(it), goes_on)) =>
                {
                    Run::Played
                }
                _ => Run::Quoted,
            };
            if self.run == Run::Played {
                return self.take(at);
            } else if self.run == Run::Quoted && (ahead.is_some() || self.read(at).is_ok()) {
                self.doubt.get_or_insert(at);
            }
        }
        if self.run == Run::Quoted {
            self.quotes.push(at);
        }
        Ok(())
    }

    /// Plays a move of the game, after any that its number shows to have stood in prose.
    fn take(&mut self, at: usize) -> Result<(), ReadError> {
        let (written, quotes) = (self.written(at), std::mem::take(&mut self.quotes));
        if let Some(number) = written.number {
            let is_same_move = self.due == Some(number.value);
            match self.plies_ahead(number) {
                Some(gap @ 1..) if gap == quotes.len() as i64 => {
                    quotes.into_iter().try_for_each(|at| self.take(at))?
                }
                Some(1..) if !is_same_move || self.doubt.is_some() => {
                    let missing = format!("{} is missing, or wrongly numbered", self.name());
                    return Err(self
                        .doubt
                        .map_or(Problem::Syntax(missing).at(written.line), |at| self.doubted(at)));
                }
                // With no prose about, a number that falls back is a slip, and hides nothing.
                Some(..=-1) if self.has_prose && !(is_same_move && self.soft_from == self.played.len()) => {
                    let problem = format!("move {} comes again, where {} is due", number.value, self.name());
                    return Err(Problem::Syntax(problem).at(written.line));
                }
                None if self.doubt.is_some() && !self.played.is_empty() => {
                    return Err(self.doubted(self.doubt.unwrap_or(at)));
                }
                _ => {}
            }
            (self.due, self.doubt) = (Some(number.value), None);
        }
        let rules = || self.board.rules().to_string();
        let turn = self.read(at).map_err(|error| match self.doubt {
            Some(doubt) if written.standing != Standing::Quoted && self.written(doubt).number.is_some() => {
                self.doubted(doubt)
            }
            _ => Problem::Move { place: self.name(), error, rules: rules() }.at(written.line),
        })?;
        let (mover, was_arranging) = (self.board.to_act(), self.board.phase() == Phase::Setup);
        self.board.push(&turn);
        self.played.push(at);
        if written.standing == Standing::Plain {
            self.soft_from = self.played.len();
        }
        // Programs number a set-up in many ways.
        let is_regular = !was_arranging && self.board.to_act() != mover;
        self.due =
            self.due.filter(|_| is_regular).map(|due| due.saturating_add((!self.is_reply_due()).into()));
        Ok(())
    }

    /// The piece that is named next to a move, and whether it is in brackets.
    fn piece_among(written: &Move, entries: impl Iterator<Item = &'a Entry>) -> Option<(char, bool)> {
        entries.take_while(|entry| !matches!(entry, Entry::Move(_))).find_map(|entry| match *entry {
            Entry::Piece { letter, is_bracketed, line } if is_bracketed || line == written.line => {
                Some((letter, is_bracketed))
            }
            _ => None,
        })
    }

    /// The turn that the move at `at` means here. A piece that is named beside it may change that.
    fn read(&self, at: usize) -> Result<Turn, MoveError> {
        let (written, board) = (self.written(at), &*self.board);
        let is_in_capitals =
            self.dialect.is_book && written.text.len() == 5 && written.text.as_bytes()[1].is_ascii_digit();
        let text = if is_in_capitals { &written.text.to_ascii_lowercase() } else { &written.text };
        let read = |text: &str| board.read_turn(text, self.dialect.letters);
        let either = |a: &Turn, b: &Turn| {
            MoveError::new(text, format!("it is ambiguous: it could be {} or {}", board.san(a), board.san(b)))
        };
        let plain = read(text);
        if board.pdn_game_type().is_some() || numbered_path(text).is_some_and(|path| path.len() > 5) {
            return plain;
        }
        let before = Self::piece_among(written, self.entries[..at].iter().rev());
        if let Some((letter, false)) = before.filter(|_| written.number.is_none())
            && let Ok(moved) = read(&format!("{letter}{}", text.to_ascii_lowercase()))
        {
            return match plain {
                Ok(plain) if plain != moved => Err(either(&plain, &moved)),
                _ => Ok(moved),
            };
        }
        let Some((letter, is_bracketed)) = Self::piece_among(written, self.entries[at + 1..].iter()) else {
            return plain;
        };
        let takes = |turn: &Turn| board.san(turn).contains('x');
        match (plain, read(&format!("{text}={letter}"))) {
            (Ok(plain), Ok(promoted)) if plain == promoted || (self.dialect.is_book && takes(&plain)) => {
                Ok(plain)
            }
            (Ok(plain), Ok(promoted)) if !is_bracketed || self.is_victim(&plain, letter) => {
                Err(either(&plain, &promoted))
            }
            (_, Ok(promoted)) => Ok(promoted),
            // N is also for a novelty.
            (Ok(plain), Err(error))
                if is_bracketed
                    && !self.dialect.is_book
                    && letter != 'N'
                    && !takes(&plain)
                    && !text.contains('=') =>
            {
                Err(error)
            }
            (plain, Err(_)) => plain,
        }
    }

    fn is_victim(&self, turn: &Turn, letter: char) -> bool {
        let is_taken = |square: String| turn.text.get(2..4) == Some(&square);
        let mut pieces = self.board.pieces().unwrap_or_default().into_iter();
        pieces.any(|piece| piece.letter.eq_ignore_ascii_case(&letter) && is_taken(piece.square.to_string()))
    }
}
