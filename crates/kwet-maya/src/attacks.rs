//! The squares that orthodox pieces attack.
//!
//! Sliders use Gerd Isenberg's kindergarten bitboards. Their tables take 10 KB where magic bitboards take
//! about 800 KB, which leaves the cache to the network.

use kwet_game::Player;

use crate::square::{FILE_A, FILE_H, Square, forward};

type Steps = [(i32, i32)];

const RANK: &Steps = &[(1, 0), (-1, 0)];
const FILE: &Steps = &[(0, 1), (0, -1)];
const RISING: &Steps = &[(1, 1), (-1, -1)];
const FALLING: &Steps = &[(1, -1), (-1, 1)];
const STRAIGHT: &Steps = &[(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: &Steps = &[(1, 1), (-1, -1), (1, -1), (-1, 1)];
const AROUND: &Steps = &[(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];
const LEAPS: &Steps = &[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// Repeats each step until it leaves the board or meets an occupied square. Every table comes from this.
const fn walk(from: usize, steps: &Steps, occupied: u64) -> u64 {
    let mut reached = 0;
    let mut index = 0;
    while index < steps.len() {
        let (mut file, mut rank) = (from as i32 % 8, from as i32 / 8);
        loop {
            file += steps[index].0;
            rank += steps[index].1;
            if file < 0 || file > 7 || rank < 0 || rank > 7 {
                break;
            }
            let bit = 1 << (rank * 8 + file);
            reached |= bit;
            if occupied & bit != 0 {
                break;
            }
        }
        index += 1;
    }
    reached
}

const fn walks(steps: &Steps, occupied: u64) -> [u64; 64] {
    let mut table = [0; 64];
    let mut from = 0;
    while from < 64 {
        table[from] = walk(from, steps, occupied);
        from += 1;
    }
    table
}

static KNIGHT: [u64; 64] = walks(LEAPS, !0);
static KING: [u64; 64] = walks(AROUND, !0);
static RANK_LINE: [u64; 64] = walks(RANK, 0);
static RISING_LINE: [u64; 64] = walks(RISING, 0);
static FALLING_LINE: [u64; 64] = walks(FALLING, 0);
static STRAIGHT_LINES: [u64; 64] = walks(STRAIGHT, 0);
static DIAGONAL_LINES: [u64; 64] = walks(DIAGONAL, 0);

/// Gathers files b to g of a line that has one square on each file.
#[inline]
const fn inner_files(line: u64) -> usize {
    (line.wrapping_mul(FILE_A << 1) >> 58) as usize
}

/// Gathers a2 to a7.
#[inline]
const fn inner_ranks(file_a: u64) -> usize {
    (file_a.wrapping_mul(0x0080_4020_1008_0400) >> 58) as usize
}

/// By the slider's file and the occupied inner files: the whole files that it reaches.
static ACROSS: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut index = 0;
    while index < 8 * 64 {
        let (file, occupied) = (index / 64, (index as u64 % 64) << 1);
        table[file][inner_files(occupied)] = walk(file, RANK, occupied) * FILE_A;
        index += 1;
    }
    table
};

/// By the slider's rank and the occupied inner ranks: the squares that it reaches on the a-file.
static ALONG: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut index = 0;
    while index < 8 * 64 {
        let mut occupied = 0;
        let mut inner = 0;
        while inner < 6 {
            occupied |= (index as u64 >> inner & 1) << (8 * inner + 8);
            inner += 1;
        }
        table[index / 64][inner_ranks(occupied)] = walk(index / 64 * 8, FILE, occupied);
        index += 1;
    }
    table
};

static BETWEEN: [[u64; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let (from, step) = (index / 8, &[AROUND[index % 8]]);
        let mut ray = walk(from, step, 0);
        while ray != 0 {
            let to = ray.trailing_zeros() as usize;
            table[from][to] = walk(from, step, 1 << to) ^ 1 << to;
            ray &= ray - 1;
        }
        index += 1;
    }
    table
};

#[inline]
fn across(from: Square, lines: &[u64; 64], occupied: u64) -> u64 {
    let line = lines[from.index()];
    line & ACROSS[usize::from(from.file())][inner_files(occupied & line)]
}

/// A bishop's attacks, line by line.
#[inline]
pub(crate) fn diagonals(from: Square, occupied: u64) -> [u64; 2] {
    [across(from, &RISING_LINE, occupied), across(from, &FALLING_LINE, occupied)]
}

/// A rook's attacks, line by line.
#[inline]
pub(crate) fn straights(from: Square, occupied: u64) -> [u64; 2] {
    let along = ALONG[usize::from(from.rank())][inner_ranks(occupied >> from.file() & FILE_A)];
    [across(from, &RANK_LINE, occupied), along << from.file()]
}

#[inline]
pub(crate) fn bishop(from: Square, occupied: u64) -> u64 {
    let [rising, falling] = diagonals(from, occupied);
    rising | falling
}

#[inline]
pub(crate) fn rook(from: Square, occupied: u64) -> u64 {
    let [rank, file] = straights(from, occupied);
    rank | file
}

#[inline]
pub(crate) fn knight(from: Square) -> u64 {
    KNIGHT[from.index()]
}

#[inline]
pub(crate) fn king(from: Square) -> u64 {
    KING[from.index()]
}

/// The captures of a set of pawns towards the a-file, and towards the h-file.
#[inline]
pub(crate) fn pawn_sides(side: Player, pawns: u64) -> [u64; 2] {
    let ahead = forward(side, pawns);
    [(ahead & !FILE_A) >> 1, (ahead & !FILE_H) << 1]
}

#[inline]
pub(crate) fn pawns(side: Player, pawns: u64) -> u64 {
    let [left, right] = pawn_sides(side, pawns);
    left | right
}

/// A rook's squares on an empty board.
#[inline]
pub(crate) fn straight_lines(from: Square) -> u64 {
    STRAIGHT_LINES[from.index()]
}

/// A bishop's squares on an empty board.
#[inline]
pub(crate) fn diagonal_lines(from: Square) -> u64 {
    DIAGONAL_LINES[from.index()]
}

/// The squares strictly between two on one line; nothing if they share no line.
#[inline]
pub(crate) fn between(a: Square, b: Square) -> u64 {
    BETWEEN[a.index()][b.index()]
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::square::squares;

    #[test]
    fn slider_tables_agree_with_walking_the_board() {
        let mut rng = kwet_game::seeded_rng(0, &[]);
        for _ in 0..2000 {
            let occupied = rng.next_u64() & rng.next_u64();
            for from in squares(!0) {
                assert_eq!(rook(from, occupied), walk(from.index(), STRAIGHT, occupied));
                assert_eq!(bishop(from, occupied), walk(from.index(), DIAGONAL, occupied));
            }
        }
    }
}
