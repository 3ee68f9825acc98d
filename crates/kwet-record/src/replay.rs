//! A game of any of the three kinds, followed move by move.

use kwet_game::{Ending, Game, MAX_LINE_BYTES, MoveError, Player, Position, Rules, Turn};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_sittuyin::Sittuyin;

use crate::error::Problem;
use crate::fen::standard_fen;
use crate::lines::is_dash;
use crate::san::{self, Letters};

#[derive(Clone)]
enum AnyPosition {
    Sittuyin(Position<Sittuyin>),
    Maya(Position<Maya>),
    KyarKwet(Position<KyarKwet>),
}

macro_rules! with_position {
    ($any:expr, $position:ident => $body:expr) => {
        match $any {
            AnyPosition::Sittuyin($position) => $body,
            AnyPosition::Maya($position) => $body,
            AnyPosition::KyarKwet($position) => $body,
        }
    };
}

/// A position that reads moves in every notation, and writes them as records do.
///
/// ```
/// use kwet_game::Game;
///
/// let game = kwet_sittuyin::Sittuyin::named("sittuyin-modern")?;
/// let mut replay = kwet_record::Replay::new(game.rules(), Some("7k/8/8/3P4/8/8/8/K7[-] w - 0 0 40"))?;
/// assert_eq!(replay.san("d5c4f")?, "d5c4=F");
/// assert_eq!(replay.play("c4=F")?.text, "d5c4f");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Replay(AnyPosition);

fn position<G: Game>(rules: &Rules, fen: Option<&str>) -> Result<Position<G>, Problem> {
    let game = G::new(rules.clone())?;
    match fen {
        None => Ok(Position::new(&game)),
        Some(fen) if fen.len() > MAX_LINE_BYTES => Err(Problem::Limit("64 KB for a FEN")),
        Some(fen) => Ok(Position::from_fen(&game, &standard_fen(rules, fen))?),
    }
}

impl Replay {
    /// The position at a FEN of any dialect, or else the start.
    ///
    /// # Errors
    /// If the FEN is invalid, or the rules are those of no game that has a record format.
    pub fn new(rules: &Rules, fen: Option<&str>) -> Result<Replay, Problem> {
        Ok(Replay(match rules.book().game {
            game if game == Sittuyin::RULEBOOK.game => AnyPosition::Sittuyin(position(rules, fen)?),
            game if game == Maya::RULEBOOK.game => AnyPosition::Maya(position(rules, fen)?),
            game if game == KyarKwet::RULEBOOK.game => AnyPosition::KyarKwet(position(rules, fen)?),
            game => return Err(Problem::OtherGame(game.to_owned())),
        }))
    }

    /// Finds the turn that `text` names in SAN, long algebraic or coordinate notation, without playing it.
    ///
    /// # Errors
    /// If it names no legal turn, or several.
    pub fn turn(&self, text: &str) -> Result<Turn, MoveError> {
        self.read(text, Letters::default())
    }

    /// The same turn in SAN. Kyar Kwet's moves are written as they are.
    ///
    /// # Errors
    /// As for [`Self::turn`].
    pub fn san(&self, text: &str) -> Result<String, MoveError> {
        Ok(self.spell(&self.turn(text)?))
    }

    /// Finds a turn and plays it. A draw that nobody claimed does not stop it.
    ///
    /// # Errors
    /// As for [`Self::turn`]; the position is then unchanged.
    pub fn play(&mut self, text: &str) -> Result<Turn, MoveError> {
        let turn = self.turn(text)?;
        self.apply(&turn);
        Ok(turn)
    }

    /// The present FEN, as kwet writes it.
    pub fn fen(&self) -> String {
        with_position!(&self.0, position => position.fen())
    }

    /// Who plays next.
    pub fn to_act(&self) -> Player {
        with_position!(&self.0, position => position.to_act())
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        with_position!(&self.0, position => position.ending())
    }

    pub(crate) fn read(&self, text: &str, letters: Letters) -> Result<Turn, MoveError> {
        let text = text.trim();
        match &self.0 {
            AnyPosition::Sittuyin(position) => san::read(position.game(), position.state(), text, letters),
            AnyPosition::Maya(position) => san::read(position.game(), position.state(), text, letters),
            AnyPosition::KyarKwet(position) => {
                let text = text.trim_end_matches(['!', '?', '*', '+', '#']).replace(is_dash, "-");
                position.game().parse_turn(position.state(), &text)
            }
        }
    }

    pub(crate) fn spell(&self, turn: &Turn) -> String {
        match &self.0 {
            AnyPosition::Sittuyin(position) => san::write(position.game(), position.state(), turn),
            AnyPosition::Maya(position) => san::write(position.game(), position.state(), turn),
            AnyPosition::KyarKwet(_) => turn.text.clone(),
        }
    }

    pub(crate) fn apply(&mut self, turn: &Turn) {
        with_position!(&mut self.0, position => turn.actions.iter().for_each(|&action| position.apply(action)));
    }

    /// The number of the next move. A draughts FEN has none, so those games count from 1.
    pub(crate) fn move_number(&self) -> usize {
        match &self.0 {
            AnyPosition::KyarKwet(position) => 1 + (position.plies() + 1 - position.to_act().index()) / 2,
            _ => self.fen().split(' ').nth(5).and_then(|field| field.parse().ok()).unwrap_or(1),
        }
    }
}
