//! Features of several pieces at once, which a sum over single pieces cannot see. The first layout had none.

use crate::board::{Board, DIAGONALS, FAR_ROW, Movement, shift, slide};
use crate::features::{self, STEP_VALUES};

/// A crown is 1 to 4 safe steps away, or else 0.
pub(crate) const RUN_VALUES: u16 = 5;
/// The lead in men, from -4 to 4.
pub(crate) const LEAD_VALUES: u16 = 9;
pub(crate) const KING_VALUES: u16 = 4;
/// The stage of the game, by the men of the side that has fewer.
const STAGES: [u16; 7] = [0, 1, 2, 3, 3, 3, 4];
pub(crate) const STAGE_VALUES: u16 = 5;
/// The first file of each region. A region has three files and four ranks, and so six squares in play.
const REGION_FILES: [u16; 3] = [0, 2, 5];
/// Three squares, each empty or with a man of either side.
pub(crate) const TRIPLES: u16 = 27;

pub(crate) const SAFE_STEPS: u16 = features::PATTERNS;
pub(crate) const RUNS: u16 = SAFE_STEPS + STEP_VALUES * STEP_VALUES;
pub(crate) const BALANCE: u16 = RUNS + RUN_VALUES * RUN_VALUES;
pub(crate) const REGIONS: u16 = BALANCE + LEAD_VALUES * KING_VALUES * KING_VALUES * STAGE_VALUES;
pub(crate) const END: u16 = REGIONS + 3 * 3 * TRIPLES * TRIPLES;

#[inline]
pub(crate) fn features(movement: Movement, board: &Board, out: &mut Vec<u16>) {
    let [(own_steps, own_run), (enemy_steps, enemy_run)] =
        [freedom(movement, board), freedom(movement, &board.turned())];
    out.push(SAFE_STEPS + own_steps * STEP_VALUES + enemy_steps);
    out.push(RUNS + own_run * RUN_VALUES + enemy_run);
    out.push(BALANCE + balance(board));
    regions(board, out);
}

/// How many safe steps the own men have, and how few of them would crown one if nothing else moved.
#[inline(always)]
fn freedom(movement: Movement, board: &Board) -> (u16, u16) {
    let (empty, kings) = (board.empty(), board.enemy & board.kings);
    let runway = if movement.kings_fly { empty } else { 0 };
    let reached = DIAGONALS.map(|direction| {
        let men = if direction < 0 || movement.men_capture_backwards { board.enemy } else { 0 };
        shift(men | if kings == 0 { 0 } else { slide(kings, runway, direction) }, direction)
    });
    let exposed = (0..4).fold(0, |all, way| all | reached[way] & shift(empty, -DIAGONALS[way]));
    // A man that walks toward an enemy leaves it a square to land on.
    let [left, right] = [reached[2], reached[3]].map(|head_on| empty & !exposed & !head_on);
    let mut men = board.own & !board.kings;
    let steps = (men << 7 & left).count_ones() + (men << 9 & right).count_ones();
    let run = (1..RUN_VALUES).find(|_| {
        men = men << 7 & left | men << 9 & right;
        men & FAR_ROW != 0
    });
    ((steps as u16).min(STEP_VALUES - 1), run.unwrap_or(0))
}

#[inline(always)]
fn balance(board: &Board) -> u16 {
    let sides = [board.own, board.enemy];
    let [own, enemy] = sides.map(|pieces| (pieces & !board.kings).count_ones() as u16);
    let kings = sides.map(|pieces| ((pieces & board.kings).count_ones() as u16).min(KING_VALUES - 1));
    let lead = (own + LEAD_VALUES / 2).saturating_sub(enemy).min(LEAD_VALUES - 1);
    let stage = STAGES[usize::from(own.min(enemy)).min(STAGES.len() - 1)];
    ((lead * KING_VALUES + kings[0]) * KING_VALUES + kings[1]) * STAGE_VALUES + stage
}

#[inline(always)]
fn regions(board: &Board, out: &mut Vec<u16>) {
    const IN_BASE_3: [u16; 8] = [0, 1, 3, 4, 9, 10, 12, 13];
    // In a pair of ranks each file has one square in play, so the pair folds into one.
    let [own, enemy] = [board.own, board.enemy].map(|pieces| pieces & !board.kings).map(|men| men | men >> 8);
    for (column, file) in (0..).zip(REGION_FILES) {
        let triples = [0, 16, 32, 48].map(|pair: u16| {
            let digits = |men: u64| IN_BASE_3[(men >> (pair + file) & 7) as usize];
            digits(own) + 2 * digits(enemy)
        });
        for (row, halves) in (0..).zip(triples.windows(2)) {
            let pattern = halves[1] * TRIPLES + halves[0];
            if pattern != 0 {
                out.push(REGIONS + (3 * row + column) * TRIPLES * TRIPLES + pattern);
            }
        }
    }
}
