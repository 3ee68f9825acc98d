//! Squares, and sets of them as bitboards.

use std::fmt;

use kwet_game::Player;

pub(crate) const FILE_A: u64 = 0x0101_0101_0101_0101;
pub(crate) const FILE_H: u64 = FILE_A << 7;
pub(crate) const LIGHT_SQUARES: u64 = 0x55aa_55aa_55aa_55aa;

/// From a1 = 0 and b1 = 1 to h8 = 63.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Square(u8);

impl From<Square> for kwet_game::Square {
    fn from(square: Square) -> kwet_game::Square {
        kwet_game::Square(square.0)
    }
}

impl Square {
    /// The square in the low six bits of `index`.
    #[inline]
    pub(crate) const fn new(index: u32) -> Square {
        Square(index as u8 & 63)
    }

    #[inline]
    pub(crate) const fn at(file: u8, rank: u8) -> Square {
        Square(rank * 8 + file)
    }

    /// The lowest square of a set that is not empty.
    #[inline]
    pub(crate) const fn first(set: u64) -> Square {
        Square::new(set.trailing_zeros())
    }

    pub(crate) fn parse(text: &[u8]) -> Option<Square> {
        match *text {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Square::at(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    /// The mask spares every table lookup its bounds check.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize & 63
    }

    #[inline]
    pub(crate) const fn file(self) -> u8 {
        self.0 & 7
    }

    #[inline]
    pub(crate) const fn rank(self) -> u8 {
        self.0 >> 3 & 7
    }

    #[inline]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }

    #[inline]
    pub(crate) const fn is_in(self, set: u64) -> bool {
        set & self.bit() != 0
    }

    /// The square with ranks counted from `side`'s end of the board.
    #[inline]
    pub(crate) const fn seen_by(self, side: Player) -> Square {
        Square(self.0 ^ (56 * side.index() as u8))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The squares of a set, lowest first.
#[inline]
pub(crate) fn squares(mut set: u64) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        let square = (set != 0).then(|| Square::first(set));
        set &= set.wrapping_sub(1);
        square
    })
}

/// `side`'s own rank `number`, from 1 to 8.
#[inline]
pub(crate) const fn rank(side: Player, number: u8) -> u64 {
    0xff << Square::at(0, number - 1).seen_by(side).index()
}

/// Each square one step further from `side`'s end of the board.
#[inline]
pub(crate) const fn forward(side: Player, set: u64) -> u64 {
    match side {
        Player::First => set << 8,
        Player::Second => set >> 8,
    }
}

#[inline]
pub(crate) const fn is_single(set: u64) -> bool {
    set != 0 && set & (set - 1) == 0
}

/// `set` if `wanted`, or else nothing, without a branch.
#[inline]
pub(crate) fn only_if(wanted: bool, set: u64) -> u64 {
    std::hint::select_unpredictable(wanted, set, 0)
}
