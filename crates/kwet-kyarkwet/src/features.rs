//! What the network sees. The state is already turned to the mover's view.

use kwet_game::{Action, ActionCode, Layout};

use crate::board::{Board, FAR_ROW, Movement, WORTH, each};
use crate::moves::{Move, is_huff, same_ends};
use crate::patterns;
use crate::rules::Options;
use crate::state::State;

/// Own men, own kings, enemy men and enemy kings.
pub(crate) const GROUPS: u16 = 4;
/// The groups, then capturable, threatened and marked pieces.
const PLANES: u16 = GROUPS + 3;

/// A FEN may fill the board, so each group has a feature for every count from 0 to 32.
pub(crate) const COUNT_VALUES: u16 = 33;
pub(crate) const STEP_VALUES: u16 = 9;
pub(crate) const CLOCK_VALUES: u16 = 13;

// Where each run of global features starts.
pub(crate) const COUNTS: u16 = PLANES * 64;
pub(crate) const OWN_STEPS: u16 = COUNTS + GROUPS * COUNT_VALUES;
const ENEMY_STEPS: u16 = OWN_STEPS + STEP_VALUES;
pub(crate) const CLOCK: u16 = ENEMY_STEPS + STEP_VALUES;
pub(crate) const MUST_CAPTURE: u16 = CLOCK + CLOCK_VALUES;
pub(crate) const MAY_CAPTURE: u16 = MUST_CAPTURE + 1;
pub(crate) const OPPOSITION: u16 = MAY_CAPTURE + 1;
pub(crate) const HUFFED: u16 = OPPOSITION + 1;
pub(crate) const PATTERNS: u16 = HUFFED + 1;

// Policy planes. Leaving and arriving each have one for men and one for kings.
pub(crate) const LEAVES: u16 = 0;
pub(crate) const ARRIVES: u16 = 2;
pub(crate) const ENDS_CHAIN: u16 = 4;
pub(crate) const IS_HUFFED: u16 = 5;

// Policy kinds. A move has one of 24 sorts and one of 6 consequences.
pub(crate) const HUFF_KINDS: u16 = 24 * 6;
pub(crate) const TWIN_KINDS: u16 = HUFF_KINDS + 2;
pub(crate) const KINDS: u16 = 256;

pub(crate) fn layout(has_patterns: bool) -> Layout {
    let (name, features) =
        if has_patterns { ("kyarkwet-2", patterns::END) } else { ("kyarkwet-1", PATTERNS) };
    Layout {
        name: name.to_owned(),
        planes: PLANES,
        globals: features - COUNTS,
        play_planes: IS_HUFFED + 1,
        play_kinds: KINDS,
        setup_planes: 0,
        setup_kinds: 0,
    }
}

#[inline]
fn index(plane: u16, square: u64) -> u16 {
    plane * 64 + square.trailing_zeros() as u16
}

#[inline]
pub(crate) fn features(options: Options, state: &State, out: &mut Vec<u16>) {
    let board = &state.board;
    let Board { own, enemy, kings } = *board;
    for (group, pieces) in (0..).zip([own & !kings, own & kings, enemy & !kings, enemy & kings]) {
        let before = out.len();
        each(pieces).for_each(|piece| out.push(index(group, piece)));
        out.push(COUNTS + group * COUNT_VALUES + (out.len() - before) as u16);
    }
    let capturable = board.capturable(options.movement);
    for (plane, pieces) in (GROUPS..).zip([capturable, board.threatened(options.movement), state.marked]) {
        each(pieces).for_each(|piece| out.push(index(plane, piece)));
    }

    // Running out of steps loses, and a sum over pieces cannot count them.
    let steps = |squares: u64| ((squares & board.empty()).count_ones() as u16).min(STEP_VALUES - 1);
    let (own_men, enemy_men) = (own & !kings, enemy & !kings);
    out.push(OWN_STEPS + steps(own_men << 7 | own_men << 9));
    out.push(ENEMY_STEPS + steps(enemy_men >> 7 | enemy_men >> 9));
    // Nor can it find a parity. This one says who gives way first when equal numbers of men meet.
    if ((own | enemy) & 0x00ff_00ff_00ff_00ff).count_ones() % 2 == 1 {
        out.push(OPPOSITION);
    }
    if state.quiet > 0 {
        out.push(CLOCK + (state.quiet / 4).min(CLOCK_VALUES - 1));
    }
    if capturable != 0 {
        out.push(if options.may_decline { MAY_CAPTURE } else { MUST_CAPTURE });
    }
    if state.huffed {
        out.push(HUFFED);
    }
}

pub(crate) fn material_prior(feature: u16) -> f32 {
    if !(COUNTS..OWN_STEPS).contains(&feature) {
        return 0.0;
    }
    let (group, count) = ((feature - COUNTS) / COUNT_VALUES, (feature - COUNTS) % COUNT_VALUES);
    let worth = [WORTH[0], WORTH[1], -WORTH[0], -WORTH[1]][usize::from(group)];
    (worth * i32::from(count)) as f32
}

#[inline]
pub(crate) fn action_codes(options: Options, board: &Board, actions: &[Action], out: &mut Vec<ActionCode>) {
    let may_miss = options.may_decline && board.capturable(options.movement) != 0;
    for &action in actions {
        let mut code = code(board, options.movement, action, may_miss);
        // Chains of two jumps or more can share both ends. One that would also share its kind with an earlier
        // twin gets a kind that says only how many twins come before it.
        let taken = Move::of(action).taken;
        if taken & taken.wrapping_sub(1) != 0 {
            let earlier = || actions.iter().filter(|&&other| other < action && same_ends(other, action));
            if earlier().any(|&twin| self::code(board, options.movement, twin, may_miss) == code) {
                code.kind =
                    (usize::from(TWIN_KINDS) + earlier().count() - 1).min(usize::from(KINDS) - 1) as u16;
            }
        }
        out.push(code);
    }
}

#[inline(always)]
fn code(board: &Board, movement: Movement, action: Action, may_miss: bool) -> ActionCode {
    let played = Move::of(action);
    let is_king = u16::from(board.kings & played.from != 0);
    if is_huff(action) {
        let square = index(IS_HUFFED, played.from);
        return ActionCode { from: square, to: square, kind: HUFF_KINDS + is_king };
    }
    // A man, a man being crowned, or a king.
    let mover = if is_king == 1 { 2 } else { u16::from(played.to & FAR_ROW != 0) };
    let (plane, haul) = if played.taken == 0 {
        (ARRIVES + is_king, u16::from(may_miss))
    } else {
        let takes_king = u16::from(played.taken & board.kings != 0);
        (ENDS_CHAIN, 2 * played.taken.count_ones().min(3) as u16 + takes_king)
    };
    let after = board.after(played);
    let threatened = after.threatened(movement);
    let danger = u16::from(threatened != 0) + u16::from(threatened & played.to != 0);
    let consequence = 2 * danger + u16::from(after.capturable(movement) != 0);
    ActionCode {
        from: index(LEAVES + is_king, played.from),
        to: index(plane, played.to),
        kind: (3 * haul + mover) * 6 + consequence,
    }
}
