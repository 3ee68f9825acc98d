//! Why a game between players stopped.

use kwet_game::{Ending, Player};

use crate::{Board, Forfeit};

/// What stopped a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Termination {
    /// The rules.
    Normal,
    /// A limit on its length. It is a draw.
    PlyCap,
    /// Both players' opinion that this side wins, or that neither does.
    Adjudication(Option<Player>),
    /// The failure of the player on this side.
    Forfeit(Player, Forfeit),
}

impl Termination {
    /// The ending of a game that was cut short.
    pub const PLY_CAP: Ending = Ending::draw("ply cap");

    /// The winner and the reason. `None` if it is for the rules to end the game on `board`, and they have not.
    pub fn ending(&self, board: &Board) -> Option<Ending> {
        match self {
            Termination::Normal => board.ending(),
            Termination::PlyCap => Some(Termination::PLY_CAP),
            Termination::Adjudication(winner) => Some(Ending { winner: *winner, reason: "adjudication" }),
            Termination::Forfeit(side, forfeit) => Some(Ending::win(side.other(), forfeit.offence.reason())),
        }
    }

    /// What the loser did, if it was a forfeit.
    pub fn forfeit(&self) -> Option<&Forfeit> {
        if let Termination::Forfeit(_, forfeit) = self { Some(forfeit) } else { None }
    }
}
