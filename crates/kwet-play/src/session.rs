//! One game between the user and the opponent.
//!
//! All that is said about the board comes from [`GameSession::seen`], which is how the curtain hides.

use std::borrow::Cow;

use kwet_core::{Board, Setup, Skill, Termination};
use kwet_game::{Phase, Player, Turn, same_name, seeded_rng};
use kwet_record::{Heading, Record};

use crate::opponent::Opponent;
use crate::reply::Refusal;
use crate::view::{Chances, Played, PositionView, View};

/// The share of a turn's time that the bar gets. The user's next move may have to wait for it.
const TIME_FOR_CHANCES: f32 = 0.15;

pub(crate) struct Terms {
    /// The user's.
    pub side: Player,
    pub skill: Skill,
    /// Only the opponent's own turns depend on it.
    pub seed: u64,
    /// As a record has it.
    pub date: Option<String>,
}

pub(crate) struct GameSession {
    /// Rises with every change, so that a page can tell whether it is behind.
    pub version: u32,
    terms: Terms,
    opponent: Opponent,
    board: Board,
    /// One for each turn on the board.
    played: Vec<Played>,
    /// The number of turns before each of the user's decisions that can be taken back.
    marks: Vec<usize>,
}

impl GameSession {
    pub fn new(board: Board, terms: Terms, opponent: Opponent) -> Self {
        GameSession { version: 0, terms, opponent, board, played: Vec::new(), marks: Vec::new() }
    }

    fn seen(&self) -> Cow<'_, Board> {
        self.board.seen_by(self.terms.side)
    }

    fn is_turn_of(&self, side: Player) -> bool {
        self.board.to_act() == side && self.board.ending().is_none()
    }

    fn require_turn_of(&self, side: Player) -> Result<(), Refusal> {
        match self.board.ending() {
            Some(_) => Err(Refusal::conflict("the game is over")),
            None if self.is_turn_of(side) => Ok(()),
            None => {
                let mover = self.board.rules().book().sides[side.other().index()];
                Err(Refusal::conflict(format!("it is {mover}'s turn")))
            }
        }
    }

    fn require_no_curtain(&self) -> Result<(), Refusal> {
        if self.board.is_secret() { Err(Refusal::conflict("the curtain still hangs")) } else { Ok(()) }
    }

    /// Plays the turns of a game that the server has lost. If its `curtain` still hung, they are only the user's.
    pub fn replay(&mut self, moves: &[String], curtain: bool) -> Result<(), Refusal> {
        for text in moves {
            if curtain && self.board.is_secret() {
                self.push_replies();
            }
            let turn =
                self.board.seen_by(self.board.to_act()).parse_turn(text).map_err(Refusal::bad_request)?;
            self.marks.extend((self.board.to_act() == self.terms.side).then_some(self.played.len()));
            self.push(&turn);
        }
        Ok(())
    }

    fn push(&mut self, turn: &Turn) {
        let had_curtain = self.board.is_secret();
        self.played.push(Played::of(&self.board, turn));
        self.board.push(turn);
        // Whoever has seen the other arrangement may not go back and answer it.
        if had_curtain && !self.board.is_secret() {
            self.marks.clear();
        }
    }

    fn push_replies(&mut self) {
        while self.is_turn_of(self.terms.side.other()) {
            let turn = self.opponent.choose(&self.board, self.terms.skill, self.terms.seed);
            self.push(&turn);
        }
    }

    fn own_hand(&self) -> String {
        self.seen().in_hand().chars().filter(|&letter| self.terms.side.letter(letter) == letter).collect()
    }

    /// The named openings that the user can still arrange.
    fn openings(&self) -> Vec<&'static str> {
        let seen = self.seen();
        let mut openings = seen.setup_catalogue().unwrap_or_default().openings;
        openings.retain(|opening| !seen.drops_towards(opening).is_empty());
        openings
    }

    pub fn view(&self, id: &str) -> View {
        let (side, is_to_act) = (self.terms.side, self.is_turn_of(self.terms.side));
        let mut position = PositionView::of(self.opponent.player().game(), &self.seen());
        position.to_act = self.board.to_act().index();
        position.ways.retain(|_| is_to_act);
        let is_seen = |played: &&Played| played.side == side.index() || !self.board.is_secret();
        View {
            id: id.to_owned(),
            version: self.version,
            start: Some(self.board.start())
                .filter(|start| !start.is_start() && !self.board.is_secret())
                .map(|start| start.fen()),
            position,
            side: side.index(),
            level: self.terms.skill.level(),
            player: self.opponent.player().name().to_owned(),
            warnings: self.opponent.player().warnings().to_vec(),
            hand: self.own_hand(),
            curtain: self.board.is_secret(),
            moves: self.played.iter().filter(is_seen).cloned().collect(),
            openings: if is_to_act { self.openings() } else { Vec::new() },
            can_undo: !self.marks.is_empty(),
        }
    }

    /// Plays the user's turn.
    pub fn play(&mut self, text: &str) -> Result<(), Refusal> {
        self.require_turn_of(self.terms.side)?;
        let turn = self.seen().parse_turn(text).map_err(Refusal::bad_request)?;
        self.marks.push(self.played.len());
        self.push(&turn);
        Ok(())
    }

    /// Finishes the user's set-up with the set-up head, letting the opponent take any turns in between.
    pub fn arrange(&mut self, opening: Option<&str>, seed: u64) -> Result<(), Refusal> {
        self.require_turn_of(self.terms.side)?;
        if self.seen().phase() != Phase::Setup {
            return Err(Refusal::conflict("there is nothing to arrange"));
        }
        let setup = opening.map_or(Setup::HEAD, |name| Setup::HEAD.within(name));
        let arranger = self.opponent.adviser().clone().with_setup(&setup).map_err(Refusal::bad_request)?;
        if opening.is_some_and(|name| !self.openings().iter().any(|open| same_name(open, name))) {
            return Err(Refusal::conflict("the pieces already placed rule out that opening"));
        }
        let mut rng = seeded_rng(seed, &[]);
        self.marks.push(self.played.len());
        while self.is_turn_of(self.terms.side) {
            let Some(turn) = arranger.arrange(&self.board, &mut rng) else { break };
            self.push(&turn);
            if self.own_hand().is_empty() {
                break;
            }
            self.push_replies();
        }
        Ok(())
    }

    /// Lets the opponent play, until it is the user's turn.
    pub fn reply(&mut self) -> Result<(), Refusal> {
        self.require_turn_of(self.terms.side.other())?;
        self.push_replies();
        Ok(())
    }

    pub fn undo(&mut self) -> Result<(), Refusal> {
        let kept = self.marks.pop().ok_or_else(|| Refusal::conflict("there is nothing to take back"))?;
        self.board.truncate(kept);
        self.played.truncate(kept);
        Ok(())
    }

    pub fn hint(&self) -> Result<Played, Refusal> {
        self.require_turn_of(self.terms.side)?;
        Ok(Played::of(&self.board, &self.opponent.advise(&self.board, 1.0).turns[0]))
    }

    pub fn chances(&self) -> Result<Chances, Refusal> {
        self.require_no_curtain()?;
        let ([win, draw, loss], mate) = match self.board.ending().map(|ending| ending.winner) {
            Some(None) => ([0, 1000, 0], None),
            Some(Some(winner)) if winner == self.terms.side => ([1000, 0, 0], None),
            Some(Some(_)) => ([0, 0, 1000], None),
            None => {
                let score = self.opponent.advise(&self.board, TIME_FOR_CHANCES).score.unwrap_or_default();
                let score = if self.is_turn_of(self.terms.side) { score } else { score.flipped() };
                (score.per_mille(), score.mate)
            }
        };
        Ok(Chances { win, draw, loss, mate })
    }

    pub fn record(&self) -> Result<Record, Refusal> {
        self.require_no_curtain()?;
        let opponent =
            format!("kwet {}, level {}", self.opponent.player().public_name(), self.terms.skill.level());
        let players = Player::BOTH.map(|side| if side == self.terms.side { "Human" } else { &opponent });
        let heading = Heading { event: "kwet play".into(), players, ..Heading::default() };
        let mut record = Record::of_game(self.board.clone(), &heading, &Termination::Normal);
        self.terms.date.iter().for_each(|date| record.set_tag("Date", date));
        Ok(record)
    }

    /// Frees what memory it can.
    pub fn rest(&mut self) {
        self.opponent.rest();
    }
}
