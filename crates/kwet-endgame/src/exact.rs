//! The value of a position under perfect play.

use std::cmp::Ordering;

use kwet_game::Player;

/// For the side to move, with the plies to the next reset of the draw clock, or to the end of the game. The winner
/// makes them as few as they can, and the loser as many. Better values are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exact {
    /// They win.
    Win(u16),
    /// Neither side can force a win.
    Draw,
    /// They lose.
    Loss(u16),
}

impl Exact {
    /// `None` in a draw.
    pub fn plies(self) -> Option<u16> {
        match self {
            Exact::Win(plies) | Exact::Loss(plies) => Some(plies),
            Exact::Draw => None,
        }
    }

    /// Who wins, if `mover` is to move.
    pub fn winner(self, mover: Player) -> Option<Player> {
        match self {
            Exact::Win(_) => Some(mover),
            Exact::Draw => None,
            Exact::Loss(_) => Some(mover.other()),
        }
    }

    /// The value, to the other side, of a turn that leads here. After one that `resets` the clock, the plies that follow
    /// are not counted.
    #[must_use]
    pub fn before(self, resets: bool) -> Exact {
        let longer = |plies: u16| if resets { 1 } else { plies + 1 };
        match self {
            Exact::Win(plies) => Exact::Loss(longer(plies)),
            Exact::Draw => Exact::Draw,
            Exact::Loss(plies) => Exact::Win(longer(plies)),
        }
    }

    fn merit(self) -> i32 {
        match self {
            Exact::Win(plies) => i32::MAX - i32::from(plies),
            Exact::Draw => 0,
            Exact::Loss(plies) => i32::MIN + i32::from(plies),
        }
    }
}

impl Ord for Exact {
    fn cmp(&self, other: &Exact) -> Ordering {
        self.merit().cmp(&other.merit())
    }
}

impl PartialOrd for Exact {
    fn partial_cmp(&self, other: &Exact) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
