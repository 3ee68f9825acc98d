//! What the network sees of a position.
//!
//! Black sees the board with its ranks flipped. Wherever planes or globals come in two halves, the
//! mover's come first. Changing the meaning of any index here or in `codes` needs a new layout name.

use std::hint::select_unpredictable;

use kwet_game::{Layout, Player};

use crate::attacks;
use crate::board::Role;
use crate::codes;
use crate::powers::{Army, Powers, Support};
use crate::rules::Options;
use crate::square::{Square, squares};
use crate::state::State;
use crate::threats::{Threats, checking_squares};

/// By side and role: the pieces that move just as their role does.
pub(crate) const PLAIN: usize = 0;
/// By side and officer: the pieces that move otherwise. They are kept out of `PLAIN`, so that one sum of
/// rows can take a piece's own powers away as well as give it others.
pub(crate) const ALTERED: usize = PLAIN + 2 * 6;
/// By side and role: the altered pieces that move as that role.
pub(crate) const BORROWED: usize = ALTERED + 2 * 4;
/// By side and danger, which is the first that applies of: attacked by a cheaper piece; attacked and
/// undefended; attacked and defended.
pub(crate) const ATTACKED: usize = BORROWED + 2 * 6;
pub(crate) const UNMOVED: usize = ATTACKED + 2 * 3;
pub(crate) const EN_PASSANT: usize = UNMOVED + 1;
pub(crate) const ON_OFFER: usize = EN_PASSANT + 1;
const PLANES: usize = ON_OFFER + 1;

/// No game gives a side more pieces of one role. A position composed with more is seen as having this many.
pub(crate) const MOST_PIECES: usize = 15;
/// The least count of quiet plies in each bucket. The last is wide because self-play seldom gets further.
pub(crate) const QUIET_BUCKETS: [u16; 8] = [0, 1, 2, 4, 8, 16, 24, 32];

/// By side, role other than king, and number of pieces from 1.
pub(crate) const COUNTS: usize = PLANES * 64;
/// By stage of the turn, side, role, and either of the first two dangers: some such piece is attacked.
/// The stages are apart because in mid-turn it is the opponent who can capture next.
pub(crate) const EN_PRISE: usize = COUNTS + 2 * 5 * MOST_PIECES;
/// By side, the king's flights up to 4, and the attacked squares beside it that only it defends, up to 4.
pub(crate) const SHELTER: usize = EN_PRISE + 2 * 2 * 6 * 2;
/// By side, and the attacks on squares beside the king: at most two for a square, and ten in all.
pub(crate) const PRESSURE: usize = SHELTER + 2 * 5 * 5;
/// By the king's side, an officer's role and safety: an enemy officer attacks a square that is in the pattern of
/// an enemy of that role, and from which the role checks. That covers borrowed powers and its own, roughly.
pub(crate) const CHECKS: usize = PRESSURE + 2 * 11;
/// By side and role, for each altered piece that moves as that role.
pub(crate) const BORROWERS: usize = CHECKS + 2 * 4 * 2;
pub(crate) const QUIET: usize = BORROWERS + 2 * 6;
/// In mid-turn: some fresh exchange is on offer; some standing one is.
pub(crate) const STAGE: usize = QUIET + QUIET_BUCKETS.len();
const FEATURES: usize = STAGE + 2;

pub(crate) fn layout() -> Layout {
    Layout {
        name: "maya-2".to_owned(),
        planes: PLANES as u16,
        globals: (FEATURES - COUNTS) as u16,
        play_planes: codes::PLANES,
        play_kinds: codes::KINDS,
        setup_planes: 0,
        setup_kinds: 0,
    }
}

pub(crate) fn material_prior(feature: u16) -> f32 {
    let feature = usize::from(feature);
    if !(COUNTS..EN_PRISE).contains(&feature) {
        return 0.0;
    }
    let (group, count) = ((feature - COUNTS) / MOST_PIECES, (feature - COUNTS) % MOST_PIECES + 1);
    let worth = (Role::ALL[group % 5].value() * count as i32) as f32;
    if group < 5 { worth } else { -worth }
}

/// Each piece with six powers twice over and a danger, and room for the rest.
const MOST_ACTIVE: usize = 64 * 14 + 128;

/// Gathers features on the stack, where one can be written first and kept or not without a branch.
struct Writer<'a> {
    viewer: Player,
    buffer: &'a mut [u16; MOST_ACTIVE],
    len: usize,
}

impl Writer<'_> {
    #[inline(always)]
    fn write_if(&mut self, wanted: bool, feature: usize) {
        self.buffer[self.len] = feature as u16;
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    fn square_if(&mut self, wanted: bool, plane: usize, square: Square) {
        self.write_if(wanted, plane * 64 + square.seen_by(self.viewer).index());
    }

    #[inline(always)]
    fn plane(&mut self, plane: usize, set: u64) {
        for square in squares(set) {
            self.square_if(true, plane, square);
        }
    }

    /// Writes one side's pieces and powers, and returns what they attack.
    #[inline(always)]
    fn pieces(&mut self, half: usize, army: &Army<'_>, support: &Support) -> Threats {
        let powers = Powers::given(army, support);
        let altered =
            Role::ALL.iter().fold(0, |all, &role| all | powers.moving_as(role) & !army.board.role(role));
        self.plane(PLAIN + 6 * half, army.role(Role::Pawn));
        self.plane(PLAIN + 6 * half + Role::King.index(), army.role(Role::King));
        // One byte for each role.
        let mut counts = u64::from(army.role(Role::Pawn).count_ones());
        for square in squares(army.officers()) {
            let role = army.board.role_on(square).index();
            counts += 1 << (8 * role);
            let plane = select_unpredictable(square.is_in(altered), ALTERED + 4 * half - 1, PLAIN + 6 * half);
            self.square_if(true, plane + role, square);
        }
        for (role, &count) in counts.to_le_bytes()[..5].iter().enumerate() {
            let count = MOST_PIECES.min(count.into());
            self.write_if(count > 0, COUNTS + (5 * half + role) * MOST_PIECES + count - 1);
        }
        for square in squares(altered) {
            for role in Role::ALL {
                let (borrows, group) = (square.is_in(powers.moving_as(role)), 6 * half + role.index());
                self.square_if(borrows, BORROWED + group, square);
                self.write_if(borrows, BORROWERS + group);
            }
        }
        Threats::new(army, &powers)
    }

    #[inline(always)]
    fn king(&mut self, half: usize, army: &Army<'_>, threats: &[Threats; 2], enemy_patterns: [u64; 6]) {
        let (own, enemy, king) = (&threats[half], &threats[1 - half], army.board.king(army.side));
        let ring = attacks::king(king);
        let count = |set: u64| (ring & set).count_ones() as usize;
        let (flights, weak) = (count(!army.pieces & !enemy.all), count(enemy.all & !own.twice));
        self.write_if(true, SHELTER + (half * 5 + flights.min(4)) * 5 + weak.min(4));
        self.write_if(true, PRESSURE + half * 11 + (count(enemy.all) + count(enemy.twice)).min(10));

        let arrivals = enemy.by_officers & (army.pieces | !army.occupied);
        let safe = !own.all | ring & enemy.twice & !own.twice;
        let checking = checking_squares(army.side.other(), king, army.occupied);
        for (index, role) in Role::OFFICERS.into_iter().enumerate() {
            let checks = arrivals & enemy_patterns[role.index()] & checking[role.index()];
            self.write_if(checks != 0, CHECKS + (half * 4 + index) * 2 + usize::from(checks & safe != 0));
        }
    }

    #[inline(always)]
    fn dangers(&mut self, state: &State, threats: &[Threats; 2]) {
        let (board, stage) = (&state.board, usize::from(state.mid_turn()));
        let (own, enemy) = (board.side(state.mover), board.side(state.mover.other()));
        let defended = own & threats[0].all | enemy & threats[1].all;
        let mut written = 0u32;
        for square in squares(own & threats[1].all | enemy & threats[0].all) {
            let (half, role) = (usize::from(square.is_in(enemy)), board.role_on(square));
            let by_equal = !square.is_in(threats[1 - half].by_cheaper_than(role));
            let danger = usize::from(by_equal) + usize::from(by_equal & square.is_in(defended));
            self.square_if(true, ATTACKED + 3 * half + danger, square);
            let index = (6 * half + role.index()) * 2 + danger;
            let is_new = (danger < 2) & (written >> index & 1 == 0);
            self.write_if(is_new, EN_PRISE + 24 * stage + index);
            written |= u32::from(is_new) << index;
        }
    }
}

#[inline(always)]
pub(crate) fn features(state: &State, options: Options, out: &mut Vec<u16>) {
    let mut writer = Writer { viewer: state.mover, buffer: &mut [0; MOST_ACTIVE], len: 0 };
    let armies = [Army::new(&state.board, state.mover, options), state.enemy(options)];
    let supports = [Support::new(&armies[0]), Support::new(&armies[1])];
    let threats = [writer.pieces(0, &armies[0], &supports[0]), writer.pieces(1, &armies[1], &supports[1])];
    writer.king(0, &armies[0], &threats, supports[1].with_all_officers(&armies[1]));
    writer.king(1, &armies[1], &threats, supports[0].with_all_officers(&armies[0]));
    writer.dangers(state, &threats);
    writer.plane(UNMOVED, state.board.unmoved);
    writer.plane(EN_PASSANT, state.en_passant.map_or(0, Square::bit));
    let bucket = QUIET_BUCKETS[1..].iter().filter(|&&least| state.quiet_plies >= least).count();
    writer.write_if(true, QUIET + bucket);
    if state.mid_turn() {
        writer.plane(ON_OFFER, state.on_offer());
        writer.write_if(state.offers.fresh != 0, STAGE);
        writer.write_if(state.offers.standing != 0, STAGE + 1);
    }
    out.extend_from_slice(&writer.buffer[..writer.len]);
}
