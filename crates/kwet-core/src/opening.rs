//! A place to start games from.

use kwet_game::Rules;

use crate::Board;

/// A start from a book. If it stops during the set-up, the set-up is finished as in any other game.
#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    /// What messages and records call it.
    pub name: String,
    /// The game as far as the opening goes.
    pub board: Board,
}

impl Opening {
    /// Why no game under `rules` can start here, if that is so.
    pub fn fault(&self, rules: &Rules) -> Option<String> {
        let reason = match self.board.ending() {
            _ if self.board.rules() != rules => format!("it is of {}", self.board.rules()),
            ending => format!("it ends in {}", ending?.reason),
        };
        Some(format!("the opening {} cannot start a game: {reason}", self.name))
    }
}
