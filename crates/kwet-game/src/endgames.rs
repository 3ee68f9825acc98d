//! What retrograde analysis needs of a game.

use crate::{Player, Square};

/// The most men in a position that a table can hold.
pub const MOST_MEN: usize = 7;

/// A man on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Man {
    /// Whose it is.
    pub side: Player,
    /// Its place in [`Endgames::kinds`].
    pub kind: u8,
    /// Where it stands.
    pub square: Square,
    /// Whether the last turn left it open to a penalty. Only the side that has just moved has such men.
    pub is_marked: bool,
}

/// A few men and the side to move, with no clocks and no history.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The side to move.
    pub mover: Player,
    men: [Man; MOST_MEN],
    len: u8,
}

impl Placement {
    /// An empty board.
    #[inline]
    pub fn new(mover: Player) -> Placement {
        let nobody = Man { side: mover, kind: 0, square: Square(0), is_marked: false };
        Placement { mover, men: [nobody; MOST_MEN], len: 0 }
    }

    /// The men that `man_on` gives for the squares of `occupied`, in which a1 is bit 0, unless they are too many.
    #[inline]
    pub fn of(mover: Player, mut occupied: u64, man_on: impl Fn(Square) -> Man) -> Option<Placement> {
        let mut placement = Placement::new(mover);
        while occupied != 0 {
            *placement.men.get_mut(usize::from(placement.len))? =
                man_on(Square(occupied.trailing_zeros() as u8));
            placement.len += 1;
            occupied &= occupied - 1;
        }
        Some(placement)
    }

    /// Adds a man.
    ///
    /// # Panics
    /// If there are [`MOST_MEN`] already.
    #[inline]
    pub fn push(&mut self, man: Man) {
        self.men[usize::from(self.len)] = man;
        self.len += 1;
    }

    /// In no set order.
    #[inline]
    pub fn men(&self) -> &[Man] {
        &self.men[..usize::from(self.len)]
    }

    /// The same, to be changed.
    #[inline]
    pub fn men_mut(&mut self) -> &mut [Man] {
        &mut self.men[..usize::from(self.len)]
    }

    /// The squares that the men stand on.
    #[inline]
    pub fn occupied(&self) -> u64 {
        self.men().iter().fold(0, |set, man| set | 1 << man.square.0)
    }
}

/// A kind of man.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// Its letter in the name of an ending, in upper case.
    pub letter: char,
    /// Where the first player's may stand. The second's squares are these turned by 180°.
    pub squares: u64,
    /// The reflections under which it moves alike.
    pub symmetry: Symmetry,
    /// How it comes and goes.
    pub nature: Nature,
}

/// How men of a kind come and go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// Each of its moves resets the draw clock, and none takes it backwards. It is the first kind, and the only such.
    Pawn,
    /// Each side always has exactly one.
    Royal,
    /// Any other. A pawn may become one if `is_promotion`.
    Piece {
        /// Whether a pawn may become one.
        is_promotion: bool,
    },
    /// As a promotion; and while its side has a pawn, a turn may change it for any other of this nature without
    /// resetting the draw clock.
    Exchangeable,
}

/// The reflections of the board that change nothing, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symmetry {
    /// None.
    None,
    /// Left to right.
    Mirror,
    /// All eight of a square's.
    Full,
}

/// Which tables an option of the rules can change. Rules that differ only in other options share those tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    /// None.
    None,
    /// Those of endings with a pawn.
    Pawns,
    /// Those in which a win may be cut short. The option sets a clock or a count.
    Clocks,
    /// Any.
    All,
}

/// A game whose endings can be solved, and whose states are `S`. Its sides alternate, and have the same rules with the
/// board turned by 180°.
pub trait Endgames<S> {
    /// At most eight, from the least to the greatest.
    fn kinds(&self) -> Vec<Kind>;

    /// The men in the tables that studies and `analyse` use by default. They should take seconds to build.
    fn usual_men(&self) -> u8 {
        3
    }

    /// Which tables the option of this name can change.
    fn bearing(&self, _option: &str) -> Bearing {
        Bearing::All
    }

    /// The number of men on the board. Search asks at every node.
    fn men(&self, state: &S) -> u32;

    /// Whether a man may be [marked](Man::is_marked).
    fn has_marks(&self) -> bool {
        false
    }

    /// The state with fresh clocks, if it is legal.
    fn state(&self, placement: &Placement) -> Option<S>;

    /// The men of a state between turns. `None` if they are too many, or if more than they and the clocks matter, as
    /// castling rights do.
    fn placement(&self, state: &S) -> Option<Placement>;

    /// Whether the mover has a legal turn that the placement does not show, and only for now, such as en passant.
    fn has_fleeting_right(&self, _state: &S) -> bool {
        false
    }

    /// Every square from which `man`, who is no pawn, may have come without capturing, and any others.
    fn origins(&self, man: Man, occupied: u64) -> u64;

    /// Whether a clock that no capture resets can run in the endings of these men. Then it can in all that they lead to.
    fn is_counted_to_mate(&self, _placement: &Placement) -> bool {
        false
    }

    /// The most plies that a win may take: to mate if that is counted, and otherwise to the next reset of the clock.
    fn plies_left(&self, state: &S) -> u32;
}
