//! Squares, men and the squares that they attack. A set of squares is a `u64` with a1 as bit 0.

use std::fmt;

use kwet_game::Player;

/// a1 is 0, b1 is 1 and h8 is 63.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Square(u8);

impl From<Square> for kwet_game::Square {
    fn from(square: Square) -> kwet_game::Square {
        kwet_game::Square(square.0)
    }
}

impl Square {
    /// Keeps the low six bits.
    #[inline]
    pub const fn new(index: u32) -> Square {
        Square((index & 63) as u8)
    }

    /// The lowest square of a set, or a1 if it is empty.
    #[inline]
    pub const fn first(set: u64) -> Square {
        Square::new(set.trailing_zeros())
    }

    pub fn parse(text: &str) -> Option<Square> {
        match *text.to_ascii_lowercase().as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Square((rank - b'1') * 8 + file - b'a')),
            _ => None,
        }
    }

    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    #[inline]
    pub const fn bit(self) -> u64 {
        1 << self.index()
    }

    #[inline]
    pub const fn file(self) -> u64 {
        FILE_A << (self.0 & 7)
    }

    #[inline]
    pub const fn rank(self) -> u64 {
        0xff << (self.0 & 56)
    }

    /// The number of king's steps to `other`.
    #[inline]
    pub fn distance(self, other: Square) -> u16 {
        (self.0 / 8).abs_diff(other.0 / 8).max((self.0 % 8).abs_diff(other.0 % 8)).into()
    }

    /// The square's number from `player`'s side of the board.
    #[inline]
    pub const fn seen_by(self, player: Player) -> u16 {
        (self.0 ^ (63 * player.index() as u8)) as u16
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.0 % 8), self.0 / 8 + 1)
    }
}

/// The squares of a set, lowest first.
#[inline]
pub(crate) fn squares(mut set: u64) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        (set != 0).then(|| {
            let square = Square::first(set);
            set &= set - 1;
            square
        })
    })
}

/// 1 if `square` is in `set`, and otherwise 0.
#[inline]
pub(crate) const fn has(set: u64, square: Square) -> u16 {
    (set >> square.index() & 1) as u16
}

/// The kinds of men, cheapest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Ne,
    Sitke,
    Sin,
    Myin,
    Yattah,
    Mingyi,
}

impl Role {
    pub const ALL: [Role; 6] = [Role::Ne, Role::Sitke, Role::Sin, Role::Myin, Role::Yattah, Role::Mingyi];

    pub fn from_letter(letter: char) -> Option<Role> {
        Role::ALL.into_iter().find(|role| role.letter() == letter.to_ascii_uppercase())
    }

    pub const fn letter(self) -> char {
        ['P', 'F', 'S', 'N', 'R', 'K'][self as usize]
    }

    /// Upper case for Red and lower case for Black.
    pub const fn letter_of(self, player: Player) -> char {
        match player {
            Player::First => self.letter(),
            Player::Second => self.letter().to_ascii_lowercase(),
        }
    }

    pub const fn name(self) -> &'static str {
        ["Ne", "Sit-ke", "Sin", "Myin", "Yattah", "Min-gyi"][self as usize]
    }

    /// In hundredths of a Ne.
    #[inline]
    pub const fn worth(self) -> i32 {
        [100, 150, 250, 300, 500, 0][self as usize]
    }
}

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;
pub(crate) const DARK: u64 = 0xaa55_aa55_aa55_aa55;
pub(crate) const LONG_DIAGONALS: u64 = 0x8142_2418_1824_4281;

// Areas, as Red's. `for_side` gives Black's.
pub(crate) const BACK_RANK: u64 = 0xff;
pub(crate) const INNER_ZONE: u64 = 0x00f0_ff00;
pub(crate) const PAWN_LINE: u64 = 0xf00f_0000;
pub(crate) const FAR_HALF: u64 = !0 << 32;

/// Red's squares as they are for `player`: the board turned by 180° for Black.
#[inline]
pub(crate) const fn for_side(set: u64, player: Player) -> u64 {
    match player {
        Player::First => set,
        Player::Second => set.reverse_bits(),
    }
}

#[inline]
pub(crate) const fn forward(set: u64, player: Player) -> u64 {
    match player {
        Player::First => set << 8,
        Player::Second => set >> 8,
    }
}

#[inline]
pub(crate) const fn east(set: u64) -> u64 {
    (set & !FILE_H) << 1
}

#[inline]
pub(crate) const fn west(set: u64) -> u64 {
    (set & !FILE_A) >> 1
}

/// The squares that any `role` of `player`'s on one of `men` attacks, unless its leaps are changed. None for the Yattah.
#[inline]
pub(crate) const fn usual_steps(role: Role, player: Player, men: u64) -> u64 {
    let beside = east(men) | west(men);
    let diagonal = beside << 8 | beside >> 8;
    match role {
        Role::Ne => forward(beside, player),
        Role::Sitke => diagonal,
        Role::Sin => diagonal | forward(men, player),
        Role::Myin => {
            let wide = east(east(men)) | west(west(men));
            beside << 16 | beside >> 16 | wide << 8 | wide >> 8
        }
        Role::Mingyi => diagonal | beside | men << 8 | men >> 8,
        Role::Yattah => 0,
    }
}

/// The places on a line of eight that a slider at `from` reaches, given the six inner places' occupancy.
const fn slide(from: usize, inner: usize) -> u8 {
    let occupied = inner << 1;
    let mut reached = 0;
    let mut place = from;
    while place < 7 && (place == from || occupied >> place & 1 == 0) {
        place += 1;
        reached |= 1 << place;
    }
    place = from;
    while place > 0 && (place == from || occupied >> place & 1 == 0) {
        place -= 1;
        reached |= 1 << place;
    }
    reached
}

/// `slide` along rank 1 and along the a-file. These 4.5 KB leave the cache to the network, as magic
/// bitboards would not.
static SLIDES: ([[u8; 64]; 8], [[u64; 64]; 8]) = {
    let mut tables = ([[0; 64]; 8], [[0; 64]; 8]);
    let mut index = 0;
    while index < 8 * 64 * 8 {
        let (from, inner, place) = (index / 512, index / 8 % 64, index % 8);
        let reached = slide(from, inner);
        tables.0[from][inner] = reached;
        tables.1[from][inner] |= ((reached >> place & 1) as u64) << (8 * place);
        index += 1;
    }
    tables
};

#[inline]
pub(crate) fn yattah_attacks(from: Square, occupied: u64) -> u64 {
    let (file, rank) = (from.index() % 8, from.index() / 8);
    let along_rank = SLIDES.0[file][(occupied >> (8 * rank + 1) & 63) as usize];
    // The product gathers the file's eight bits into the top byte, rank 1 lowest.
    let on_file = (occupied >> file & FILE_A).wrapping_mul(0x0102_0408_1020_4080);
    u64::from(along_rank) << (8 * rank) | SLIDES.1[rank][(on_file >> 57 & 63) as usize] << file
}

/// The squares strictly between two squares of one rank or file.
#[inline]
pub(crate) fn between(a: Square, b: Square) -> u64 {
    let line = if a.rank() == b.rank() { a.rank() } else { a.file() };
    (!0 << a.index() ^ !0 << b.index()) & line & !(a.bit() | b.bit())
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn yattah_tables_agree_with_walking_the_board() {
        let mut rng = kwet_game::seeded_rng(1, &[]);
        for from in squares(!0).flat_map(|square| [square; 50]) {
            let occupied = rng.next_u64() & rng.next_u64();
            let mut walked = 0;
            for step in [east, west, |set| set << 8, |set| set >> 8] {
                let mut at = step(from.bit());
                while at != 0 {
                    walked |= at;
                    at = step(at & !occupied);
                }
            }
            assert_eq!(yattah_attacks(from, occupied), walked, "{from} {occupied:x}");
        }
    }
}
