//! Squares, diagonals and the pieces on them, always from one side's point of view.
//!
//! Bit `8 * rank + file` is a square. A diagonal shift that wraps round an edge lands on the colour that is
//! out of play, so masking with a set of pieces or of empty squares is all the edge test that is needed.

use kwet_game::Player;

/// The 32 squares in play.
pub(crate) const PLAY: u64 = 0x55aa_55aa_55aa_55aa;
/// The row on which a man is crowned.
pub(crate) const FAR_ROW: u64 = 0xff << 56;

pub(crate) const FORWARD: [i32; 2] = [7, 9];
pub(crate) const BACKWARD: [i32; 2] = [-7, -9];
pub(crate) const DIAGONALS: [i32; 4] = [7, 9, -7, -9];

/// What a man and a king are worth to minimax.
pub(crate) const WORTH: [i32; 2] = [1, 3];

#[inline(always)]
pub(crate) fn shift(squares: u64, by: i32) -> u64 {
    if by > 0 { squares << by } else { squares >> -by }
}

/// `from`, and the empty squares that can be reached from it in one direction (a Kogge-Stone fill).
#[inline(always)]
pub(crate) fn slide(mut from: u64, mut empty: u64, direction: i32) -> u64 {
    from |= shift(from, direction) & empty;
    empty &= shift(empty, direction);
    from |= shift(from, 2 * direction) & empty;
    empty &= shift(empty, 2 * direction);
    from | shift(from, 4 * direction) & empty
}

/// Each square of a set, as a set of one.
#[inline]
pub(crate) fn each(mut squares: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = squares & squares.wrapping_neg();
        squares ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The notation's number for a square that `viewer` sees.
pub(crate) fn number(square: u64, viewer: Player) -> u8 {
    let index = square.trailing_zeros() as u8 ^ half_turn(viewer);
    index / 8 * 4 + (7 - index % 8) / 2 + 1
}

/// The square numbered 1 to 32, as `viewer` sees it.
pub(crate) fn square(number: u8, viewer: Player) -> u64 {
    let (rank, place) = ((number - 1) / 4, (number - 1) % 4);
    1 << ((8 * rank + 7 - 2 * place - rank % 2) ^ half_turn(viewer))
}

/// Reads a square's number, with or without leading zeros.
pub(crate) fn read_number(text: &str) -> Result<u8, String> {
    text.parse().ok().filter(|number| (1..=32).contains(number) && !text.starts_with('+')).ok_or_else(|| {
        format!("{:?} is not a square from 1 to 32", text.chars().take(20).collect::<String>())
    })
}

fn half_turn(viewer: Player) -> u8 {
    63 * viewer.index() as u8
}

/// How the pieces move under one set of rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Movement {
    pub men_capture_backwards: bool,
    pub kings_fly: bool,
}

impl Movement {
    /// What a king or a man does.
    pub fn in_words(self, is_king: bool) -> &'static str {
        match is_king {
            true if self.kings_fly => "flies along a diagonal either way, and can capture from afar",
            true => "steps or jumps diagonally, forward or back",
            false if self.men_capture_backwards => "steps diagonally forward, and jumps forward or back",
            false => "steps or jumps diagonally forward",
        }
    }
}

/// The pieces, seen by the side whose men move up the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub own: u64,
    pub enemy: u64,
    pub kings: u64,
}

impl Board {
    #[inline]
    pub fn empty(&self) -> u64 {
        PLAY & !(self.own | self.enemy)
    }

    /// The same pieces as the other side sees them.
    #[inline]
    pub fn turned(&self) -> Board {
        Board {
            own: self.enemy.reverse_bits(),
            enemy: self.own.reverse_bits(),
            kings: self.kings.reverse_bits(),
        }
    }

    #[inline]
    pub fn without(&self, pieces: u64) -> Board {
        Board { own: self.own & !pieces, enemy: self.enemy & !pieces, kings: self.kings & !pieces }
    }

    /// The enemy pieces that a first jump could take.
    #[inline]
    pub fn capturable(&self, movement: Movement) -> u64 {
        self.victims(movement, self.own, self.enemy, FORWARD)
    }

    /// The own pieces that the enemy's first jump could take.
    #[inline]
    pub fn threatened(&self, movement: Movement) -> u64 {
        self.victims(movement, self.enemy, self.own, BACKWARD)
    }

    #[inline(always)]
    fn victims(&self, movement: Movement, attackers: u64, targets: u64, forward: [i32; 2]) -> u64 {
        let (empty, kings) = (self.empty(), attackers & self.kings);
        let jumped = |from, direction: i32| shift(from, direction) & shift(empty, -direction);
        let mut victims = jumped(attackers, forward[0]) | jumped(attackers, forward[1]);
        if movement.men_capture_backwards {
            victims |= jumped(attackers, -forward[0]) | jumped(attackers, -forward[1]);
        }
        if kings != 0 {
            let runway = if movement.kings_fly { empty } else { 0 };
            for direction in DIAGONALS {
                victims |= jumped(slide(kings, runway, direction), direction);
            }
        }
        victims & targets
    }

    /// Whether any step, slide or jump is possible.
    #[inline]
    pub fn can_move(&self, movement: Movement) -> bool {
        let kings = self.own & self.kings;
        (self.own << 7 | self.own << 9 | kings >> 7 | kings >> 9) & self.empty() != 0
            || self.capturable(movement) != 0
    }

    /// The material in `pieces`, in men.
    #[inline]
    pub fn worth(&self, pieces: u64) -> i32 {
        WORTH[0] * (pieces & !self.kings).count_ones() as i32
            + WORTH[1] * (pieces & self.kings).count_ones() as i32
    }
}
