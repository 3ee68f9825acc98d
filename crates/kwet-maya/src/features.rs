//! What the network sees of a position.
//!
//! Black sees the board with its ranks flipped. Wherever planes or globals come in two halves, the
//! mover's come first. Changing the meaning of any index here or in `codes` needs a new layout name.

use kwet_game::{Layout, Player};

use crate::board::Role;
use crate::codes;
use crate::powers::{Army, Powers};
use crate::rules::Options;
use crate::square::{Square, squares};
use crate::state::State;
use crate::threats::Threats;

/// By side and role: the pieces that move just as their role does.
const PLAIN: usize = 0;
/// By side and officer: the pieces that move otherwise. They are kept out of `PLAIN`, so that one sum of
/// rows can take a piece's own powers away as well as give it others.
const ALTERED: usize = PLAIN + 2 * 6;
/// By side and role: the altered pieces that move as that role.
const BORROWED: usize = ALTERED + 2 * 4;
/// By side and [`Danger`].
const ATTACKED: usize = BORROWED + 2 * 6;
const UNMOVED: usize = ATTACKED + 2 * 3;
const EN_PASSANT: usize = UNMOVED + 1;
const ON_OFFER: usize = EN_PASSANT + 1;
const PLANES: usize = ON_OFFER + 1;

/// No game gives a side more pieces of one role. A position composed with more is seen as having this many.
const MOST_PIECES: usize = 15;
/// The least count of quiet plies in each bucket. The last is wide because self-play seldom gets further.
const QUIET_BUCKETS: [u16; 8] = [0, 1, 2, 4, 8, 16, 24, 32];

/// By side, role other than king, and number of pieces from 1.
const COUNTS: usize = PLANES * 64;
/// By stage of the turn, side, role, and either of the first two dangers: some such piece is attacked.
/// The stages are apart because in mid-turn it is the opponent who can capture next.
const EN_PRISE: usize = COUNTS + 2 * 5 * MOST_PIECES;
const QUIET: usize = EN_PRISE + 2 * 2 * 6 * 2;
/// In mid-turn: some fresh exchange is on offer; some standing one is.
const STAGE: usize = QUIET + QUIET_BUCKETS.len();
const FEATURES: usize = STAGE + 2;

/// How an attacked piece stands. The first that applies is the one.
#[derive(Clone, Copy)]
enum Danger {
    ByCheaper,
    Undefended,
    Defended,
}

pub(crate) fn layout() -> Layout {
    Layout {
        name: "maya-1".to_owned(),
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

struct Writer<'a> {
    viewer: Player,
    out: &'a mut Vec<u16>,
}

impl Writer<'_> {
    #[inline]
    fn global(&mut self, feature: usize) {
        self.out.push(feature as u16);
    }

    #[inline]
    fn square(&mut self, plane: usize, square: Square) {
        self.out.push((plane * 64 + square.seen_by(self.viewer).index()) as u16);
    }

    #[inline]
    fn plane(&mut self, plane: usize, set: u64) {
        for square in squares(set) {
            self.square(plane, square);
        }
    }

    #[inline]
    fn pieces(&mut self, half: usize, army: &Army<'_>, powers: &Powers) {
        let altered =
            Role::ALL.iter().fold(0, |all, &role| all | powers.moving_as(role) & !army.board.role(role));
        let mut counts = [0; 6];
        for square in squares(army.pieces) {
            let role = army.board.role_on(square).index();
            counts[role] += 1;
            let plane = if square.is_in(altered) { ALTERED + 4 * half - 1 } else { PLAIN + 6 * half };
            self.square(plane + role, square);
        }
        for (role, &count) in counts[..5].iter().enumerate().filter(|(_, count)| **count > 0) {
            self.global(COUNTS + (5 * half + role) * MOST_PIECES + MOST_PIECES.min(count) - 1);
        }
        for role in Role::ALL {
            self.plane(BORROWED + 6 * half + role.index(), altered & powers.moving_as(role));
        }
    }

    #[inline]
    fn dangers(&mut self, half: usize, stage: usize, army: &Army<'_>, own: &Threats, enemy: &Threats) {
        let mut en_prise = 0u64;
        for square in squares(army.pieces & enemy.all) {
            let role = army.board.role_on(square);
            let danger = match (square.is_in(enemy.by_cheaper_than(role)), square.is_in(own.all)) {
                (true, _) => Danger::ByCheaper,
                (false, false) => Danger::Undefended,
                (false, true) => Danger::Defended,
            } as usize;
            self.square(ATTACKED + 3 * half + danger, square);
            en_prise |= (1 << danger & 0b11) << (2 * role.index());
        }
        while en_prise != 0 {
            self.global(EN_PRISE + 12 * (2 * stage + half) + en_prise.trailing_zeros() as usize);
            en_prise &= en_prise - 1;
        }
    }
}

pub(crate) fn features(state: &State, options: Options, out: &mut Vec<u16>) {
    let mut writer = Writer { viewer: state.mover, out };
    let armies = [Army::new(&state.board, state.mover, options), state.enemy(options)];
    let threats = [0, 1].map(|half| {
        let powers = Powers::new(&armies[half]);
        writer.pieces(half, &armies[half], &powers);
        Threats::new(&armies[half], &powers)
    });
    let stage = usize::from(state.mid_turn());
    for half in [0, 1] {
        writer.dangers(half, stage, &armies[half], &threats[half], &threats[1 - half]);
    }
    writer.plane(UNMOVED, state.board.unmoved);
    writer.plane(EN_PASSANT, state.en_passant.map_or(0, Square::bit));
    writer.global(QUIET + QUIET_BUCKETS[1..].iter().filter(|&&least| state.quiet_plies >= least).count());
    if state.mid_turn() {
        writer.plane(ON_OFFER, state.on_offer());
        for (index, files) in [state.offers.fresh, state.offers.standing].into_iter().enumerate() {
            if files != 0 {
                writer.global(STAGE + index);
            }
        }
    }
}
