//! Features of the hunt for a bare king. Such a mate takes dozens of exact moves, and depends on where each man stands
//! relative to him.

use kwet_game::Player;

use crate::board::{DARK, Role, Square, squares, usual_steps};
use crate::features;
use crate::state::State;

/// A man is up to this many files or ranks from the king, either way, or counts as that far.
const FARTHEST: u16 = 4;
pub(crate) const OFFSET_VALUES: u16 = 2 * FARTHEST + 1;
pub(crate) const ROOM_VALUES: u16 = 40;

// Each block is first by whether the bare king is to move.
/// By his square, and whether a Sit-ke stands on each colour.
pub(crate) const QUARRY: u16 = features::HUNT;
/// By the squares that he could walk to if nothing else moved.
pub(crate) const ROOM: u16 = QUARRY + 2 * 32 * 4;
/// For each hunter: by role and square.
pub(crate) const HUNTERS: u16 = ROOM + 2 * ROOM_VALUES;
/// For each hunter: by role, and ranks and files from him.
pub(crate) const OFFSETS: u16 = HUNTERS + 2 * 6 * 64;
pub(crate) const END: u16 = OFFSETS + 2 * 6 * OFFSET_VALUES * OFFSET_VALUES;

/// `attacked` has the squares that the hunters attack.
#[inline(never)]
pub(crate) fn features(state: &State, hunted: Player, attacked: u64, out: &mut Vec<u16>) {
    let (hunter, king, flees) = (hunted.other(), state.side(hunted), u16::from(state.mover == hunted));
    // The hunter's view, mirrored so that the king is on the left.
    let mirror = if Square::first(king).seen_by(hunter) % 8 < 4 { 0 } else { 7 };
    let seen = |square: Square| square.seen_by(hunter) ^ mirror;
    let target = seen(Square::first(king));

    let own_colour = if king & DARK == 0 { !DARK } else { DARK };
    let [same, other] =
        [own_colour, !own_colour].map(|colour| u16::from(state.all(Role::Sitke) & colour != 0));
    out.push(QUARRY + ((flees * 32 + target / 8 * 4 + target % 8) * 2 + same) * 2 + other);
    out.push(ROOM + flees * ROOM_VALUES + room(king, !attacked).min(ROOM_VALUES) - 1);
    for square in squares(state.side(hunter)) {
        let (man, place) = (6 * flees + state.role_number(square), seen(square));
        let offset = |own: u16, his: u16| (own + FARTHEST).saturating_sub(his).min(OFFSET_VALUES - 1);
        let (ranks, files) = (offset(place / 8, target / 8), offset(place % 8, target % 8));
        out.push(HUNTERS + man * 64 + place);
        out.push(OFFSETS + (man * OFFSET_VALUES + ranks) * OFFSET_VALUES + files);
    }
}

/// The king's own square, and those that he can reach through `safe` ones.
fn room(king: u64, safe: u64) -> u16 {
    let mut reached = king;
    loop {
        let grown = reached | usual_steps(Role::Mingyi, Player::First, reached) & safe;
        if grown == reached {
            return reached.count_ones() as u16;
        }
        reached = grown;
    }
}
