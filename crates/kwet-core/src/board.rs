//! A game as far as it has been played.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use kwet_game::{FenError, Game, MoveError, Player, Position, Turn};

use crate::AnyPosition;
use crate::notation::Letters;
use crate::position::OwnedPosition;

/// A start, the turns played from it, and the position that they lead to. It takes only legal turns.
///
/// ```
/// let game = kwet_core::Registry::standard().game("sittuyin-modern")?;
/// let mut board = game.board_at("7k/8/8/3P4/8/8/8/K7[-] w - 0 0 40")?;
/// assert_eq!(board.san(&board.parse_turn("d5c4f")?), "d5c4=F");
/// assert_eq!(board.play_written("c4=F")?.text, "d5c4f");
/// board.undo();
/// assert_eq!(board.legal_turns().len(), 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A draw by a clock, by material or by repetition does not stop a turn, because records go on past draws that
/// nobody claimed.
pub struct Board {
    start: Arc<dyn OwnedPosition>,
    turns: Vec<Turn>,
    position: Box<dyn OwnedPosition>,
}

impl Board {
    /// A board that starts at `position`.
    ///
    /// # Panics
    /// If a turn has been begun there and not finished.
    pub fn new<G: Game>(position: Position<G>) -> Board {
        assert!(!position.game().mid_turn(position.state()), "a board starts between turns");
        Board::at(Box::new(position))
    }

    fn at(position: Box<dyn OwnedPosition>) -> Board {
        Board { start: position.boxed().into(), turns: Vec::new(), position }
    }

    /// The position before the first turn.
    pub fn start(&self) -> &dyn AnyPosition {
        &*self.start
    }

    /// The turns so far.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Their spellings.
    pub fn moves(&self) -> Vec<&str> {
        self.turns.iter().map(|turn| turn.text.as_str()).collect()
    }

    /// Plays the turn that the game's coordinate notation spells `text`.
    ///
    /// # Errors
    /// If it is not legal. The board is then unchanged.
    pub fn play(&mut self, text: &str) -> Result<&Turn, MoveError> {
        let turn = self.parse_turn(text)?;
        Ok(self.apply(turn))
    }

    /// Plays the turn that `text` names in any notation of records, SAN included.
    ///
    /// # Errors
    /// If it names no legal turn, or several. The board is then unchanged.
    pub fn play_written(&mut self, text: &str) -> Result<&Turn, MoveError> {
        self.play_written_in(text, Letters::default())
    }

    /// As [`Self::play_written`], in a record whose writer uses `letters`.
    ///
    /// # Errors
    /// The same.
    pub fn play_written_in(&mut self, text: &str, letters: Letters) -> Result<&Turn, MoveError> {
        let turn = self.read_turn(text, letters)?;
        Ok(self.apply(turn))
    }

    /// Plays a turn that a search or a list of turns gave for this position.
    ///
    /// # Panics
    /// If it is not legal here.
    pub fn push(&mut self, turn: &Turn) {
        let checked = self.turn_of(&turn.actions);
        self.apply(checked.unwrap_or_else(|| panic!("{} is not legal in {}", turn.text, self.fen())));
    }

    fn apply(&mut self, turn: Turn) -> &Turn {
        self.position.apply(&turn);
        self.turns.push_mut(turn)
    }

    /// Takes back the last turn, if there is one.
    pub fn undo(&mut self) -> Option<Turn> {
        let last = self.turns.pop()?;
        self.truncate(self.turns.len());
        Some(last)
    }

    /// Takes back all but the first `plies` turns.
    pub fn truncate(&mut self, plies: usize) {
        self.turns.truncate(plies);
        self.position = self.start.boxed();
        self.turns.iter().for_each(|turn| self.position.apply(turn));
    }

    /// The same start, with no turns.
    #[must_use]
    pub fn restarted(&self) -> Board {
        Board { start: Arc::clone(&self.start), turns: Vec::new(), position: self.start.boxed() }
    }

    /// A board that starts here. It has no turns to copy, but still knows what would be a repetition.
    #[must_use]
    pub fn continued(&self) -> Board {
        Board::at(self.position.recent())
    }

    pub(crate) fn restarted_at(&self, fen: &str) -> Result<Board, FenError> {
        self.position.at_fen(fen).map(Board::at)
    }

    /// The board as `observer` may know it. While it [is secret](AnyPosition::is_secret), that has no turns.
    pub fn seen_by(&self, observer: Player) -> Cow<'_, Board> {
        if self.is_secret() {
            Cow::Owned(Board::at(self.position.seen_by(observer)))
        } else {
            Cow::Borrowed(self)
        }
    }
}

impl Deref for Board {
    type Target = dyn AnyPosition;

    fn deref(&self) -> &Self::Target {
        &*self.position
    }
}

impl Clone for Board {
    fn clone(&self) -> Board {
        Board { start: Arc::clone(&self.start), turns: self.turns.clone(), position: self.position.boxed() }
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        self.rules() == other.rules() && self.turns == other.turns && self.start.fen() == other.start.fen()
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} from {}: {}", self.rules(), self.start.fen(), self.moves().join(" "))
    }
}
