//! One game between the user and the opponent.
//!
//! All that is said about the board comes from [`Sitting::seen`], which is how the curtain hides.

use kwet_arena::{Setup, Transcript};
use kwet_engine::Skill;
use kwet_game::{Phase, Player, Position, Turn, seeded_rng};
use kwet_record::{Record, Replay, standard_fen};

use crate::games::Playable;
use crate::opponent::Opponent;
use crate::refusal::{Refusal, Status, bad_request};
use crate::step::Board;
use crate::view::{Chances, Piece, Played, View};

/// The share of a turn's time that the bar gets. The user's next move may have to wait for it.
const TIME_FOR_CHANCES: f32 = 0.15;

#[derive(Clone, Copy)]
pub(crate) struct Terms {
    /// The user's.
    pub side: Player,
    pub skill: Skill,
    /// Only the opponent's own turns depend on it.
    pub seed: u64,
}

/// A game, with its type hidden.
pub(crate) trait Table: Send {
    fn start_at(&mut self, fen: &str) -> Result<(), Refusal>;
    fn view(&self, id: &str) -> View;
    /// Plays the user's turn.
    fn play(&mut self, text: &str) -> Result<(), Refusal>;
    /// Finishes the user's set-up with the set-up head, letting the opponent take any turns in between.
    fn arrange(&mut self, opening: Option<&str>, seed: u64) -> Result<(), Refusal>;
    /// Lets the opponent play, until it is the user's turn.
    fn reply(&mut self) -> Result<(), Refusal>;
    fn undo(&mut self) -> Result<(), Refusal>;
    fn hint(&self) -> Result<Played, Refusal>;
    fn chances(&self) -> Result<Chances, Refusal>;
    /// A file's name and text.
    fn record(&self) -> Result<(String, String), Refusal>;
    /// Frees what memory it can.
    fn rest(&mut self);
}

pub(crate) struct Sitting<G: Playable> {
    terms: Terms,
    opponent: Opponent<G>,
    transcript: Transcript<G>,
    /// One for each turn of the transcript.
    played: Vec<Played>,
    /// The number of turns before each of the user's decisions that can be taken back.
    marks: Vec<usize>,
}

impl<G: Playable> Sitting<G> {
    pub fn new(game: &G, terms: Terms, opponent: Opponent<G>) -> Self {
        let transcript = Transcript::new(game, game.start());
        Sitting { terms, opponent, transcript, played: Vec::new(), marks: Vec::new() }
    }

    fn position(&self) -> &Position<G> {
        self.transcript.position()
    }

    fn game(&self) -> &G {
        self.position().game()
    }

    fn seen(&self) -> G::State {
        self.game().view(self.position().state(), self.terms.side)
    }

    fn has_curtain(&self) -> bool {
        self.game().is_secret(self.position().state())
    }

    fn is_turn_of(&self, side: Player) -> bool {
        self.position().to_act() == side && self.position().ending().is_none()
    }

    fn is_arranging(&self) -> bool {
        self.game().phase(&self.seen()) == Phase::Setup
    }

    fn require_turn_of(&self, side: Player) -> Result<(), Refusal> {
        match self.position().ending() {
            Some(_) => Err(Status::Conflict.because("the game is over")),
            None if self.is_turn_of(side) => Ok(()),
            None => {
                let mover = G::RULEBOOK.sides[side.other().index()];
                Err(Status::Conflict.because(format!("it is {mover}'s turn")))
            }
        }
    }

    fn require_no_curtain(&self) -> Result<(), Refusal> {
        if self.has_curtain() { Err(Status::Conflict.because("the curtain still hangs")) } else { Ok(()) }
    }

    /// A legal turn, as its player sees it.
    fn describe(&self, turn: &Turn) -> Played {
        let (game, mover) = (self.game(), self.position().to_act());
        let before = game.view(self.position().state(), mover);
        let after = turn.actions.iter().fold(before, |state, &action| game.apply(&state, action));
        let replay = Replay::new(game.rules(), Some(&game.fen(&before))).ok();
        let way = game.ways(&before).into_iter().find(|way| way.r#move == turn.text);
        Played {
            side: mover.index(),
            r#move: turn.text.clone(),
            san: replay.and_then(|replay| replay.san(&turn.text).ok()).unwrap_or_else(|| turn.text.clone()),
            steps: way.expect("a legal turn can be made").steps,
            names: if game.phase(&before) == Phase::Setup { G::names(&after, mover) } else { Vec::new() },
        }
    }

    fn push(&mut self, turn: Turn) {
        let had_curtain = self.has_curtain();
        self.played.push(self.describe(&turn));
        self.transcript.push(turn);
        // Whoever has seen the other arrangement may not go back and answer it.
        if had_curtain && !self.has_curtain() {
            self.marks.clear();
        }
    }

    fn push_replies(&mut self) {
        while self.is_turn_of(self.terms.side.other()) {
            let turn = self.opponent.choose(&self.transcript, self.terms.skill, self.terms.seed);
            self.push(turn);
        }
    }

    fn own_hand(&self) -> String {
        let is_own = |letter: &char| letter.is_ascii_uppercase() == (self.terms.side == Player::First);
        self.game().hands(&self.seen()).chars().filter(is_own).collect()
    }
}

impl<G: Playable> Table for Sitting<G> {
    fn start_at(&mut self, fen: &str) -> Result<(), Refusal> {
        let game = self.game();
        let start = game.parse_fen(&standard_fen(game.rules(), fen)).map_err(bad_request)?;
        if game.reaches_through_curtain(&start) {
            return Err(bad_request(
                "behind the curtain, the Ne must be at home, with the pieces behind them",
            ));
        }
        self.transcript = Transcript::new(game, start);
        Ok(())
    }

    fn view(&self, id: &str) -> View {
        let (game, seen, side) = (self.game(), self.seen(), self.terms.side);
        let (fen, ending, is_to_act) = (game.fen(&seen), self.position().ending(), self.is_turn_of(side));
        let piece = |(square, piece)| Piece { square, piece, supporters: game.supporters(&seen, square) };
        let is_seen = |played: &&Played| played.side == side.index() || !self.has_curtain();
        View {
            id: id.to_owned(),
            game: G::RULEBOOK.game,
            rules: game.rules().to_string(),
            sides: G::RULEBOOK.sides,
            side: side.index(),
            level: self.terms.skill.level(),
            player: self.opponent.player().name().to_owned(),
            warnings: self.opponent.player().warnings().to_vec(),
            pieces: Board::of(game, &seen).pieces().map(piece).collect(),
            fen,
            hand: self.own_hand(),
            to_act: self.position().to_act().index(),
            arranging: self.is_arranging(),
            curtain: self.has_curtain(),
            check: game.is_in_check(&seen),
            moves: self.played.iter().filter(is_seen).cloned().collect(),
            ways: if is_to_act { game.ways(&seen) } else { Vec::new() },
            openings: if is_to_act { game.openings(&seen) } else { Vec::new() },
            can_undo: !self.marks.is_empty(),
            outcome: ending.map(|ending| ending.result()),
            reason: ending.map(|ending| ending.reason),
        }
    }

    fn play(&mut self, text: &str) -> Result<(), Refusal> {
        self.require_turn_of(self.terms.side)?;
        let turn = self.game().parse_turn(&self.seen(), text).map_err(bad_request)?;
        self.marks.push(self.played.len());
        self.push(turn);
        Ok(())
    }

    fn arrange(&mut self, opening: Option<&str>, seed: u64) -> Result<(), Refusal> {
        self.require_turn_of(self.terms.side)?;
        if !self.is_arranging() {
            return Err(Status::Conflict.because("there is nothing to arrange"));
        }
        let mut setup = Setup::HEAD;
        if let Some(name) = opening {
            setup = format!("head:{name}").parse().map_err(bad_request)?;
            if !self.game().openings(&self.seen()).iter().any(|open| kwet_game::same_name(open, name)) {
                return Err(Status::Conflict.because("the pieces already placed rule out that opening"));
            }
        }
        let arranger = self.opponent.arranger(setup).expect("a game that is being arranged has a set-up");
        let mut rng = seeded_rng(seed, &[]);
        self.marks.push(self.played.len());
        while self.is_turn_of(self.terms.side) {
            let Some(turn) = arranger.arrange(self.position(), &mut rng) else { break };
            self.push(turn);
            if self.own_hand().is_empty() {
                break;
            }
            self.push_replies();
        }
        Ok(())
    }

    fn reply(&mut self) -> Result<(), Refusal> {
        self.require_turn_of(self.terms.side.other())?;
        self.push_replies();
        Ok(())
    }

    fn undo(&mut self) -> Result<(), Refusal> {
        let kept =
            self.marks.pop().ok_or_else(|| Status::Conflict.because("there is nothing to take back"))?;
        let mut shorter = Transcript::new(self.game(), *self.transcript.start());
        self.transcript.turns()[..kept].iter().for_each(|turn| shorter.push(turn.clone()));
        self.transcript = shorter;
        self.played.truncate(kept);
        Ok(())
    }

    fn hint(&self) -> Result<Played, Refusal> {
        self.require_turn_of(self.terms.side)?;
        let advice = self.opponent.advise(self.position(), 1.0);
        Ok(self.describe(&self.game().parse_turn(&self.seen(), &advice.turns[0]).expect("advice is legal")))
    }

    fn chances(&self) -> Result<Chances, Refusal> {
        self.require_no_curtain()?;
        let ([win, draw, loss], mate) = match self.position().ending().map(|ending| ending.winner) {
            Some(None) => ([0, 1000, 0], None),
            Some(Some(winner)) if winner == self.terms.side => ([1000, 0, 0], None),
            Some(Some(_)) => ([0, 0, 1000], None),
            None => {
                let score = self.opponent.advise(self.position(), TIME_FOR_CHANCES).score;
                let score = if self.is_turn_of(self.terms.side) { score } else { score.flipped() };
                (score.per_mille(), score.mate)
            }
        };
        Ok(Chances { win, draw, loss, mate })
    }

    fn record(&self) -> Result<(String, String), Refusal> {
        self.require_no_curtain()?;
        let (rules, start) = (self.game().rules(), self.game().fen(self.transcript.start()));
        let moves = self.played.iter().map(|played| played.r#move.clone()).collect();
        let mut record = Record::new(rules.clone(), start, moves, self.position().ending().into());
        let opponent =
            format!("kwet {}, level {}", self.opponent.player().public_name(), self.terms.skill.level());
        record.set_tag("Event", "kwet play");
        for (side, tag) in Player::BOTH.into_iter().zip(["White", "Black"]) {
            record.set_tag(tag, if side == self.terms.side { "Human" } else { &opponent });
        }
        let text = record.to_text(&[]).map_err(|problem| Status::Conflict.because(problem))?;
        Ok((format!("{}.{}", G::RULEBOOK.game, Record::extension(rules)), text))
    }

    fn rest(&mut self) {
        self.opponent.rest();
    }
}
