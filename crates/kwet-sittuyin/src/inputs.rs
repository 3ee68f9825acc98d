//! Features and policy indices. Everything is seen from the mover's side, turned by 180° for Black.

use kwet_game::{Action, ActionCode, Layout, Player};

use crate::board::{Role, Square, attacks, squares, steps};
use crate::options::Options;
use crate::state::State;
use crate::threats::Reach;
use crate::turn::Move;

// Feature planes come in sets of twelve: the mover's six roles, then the opponent's. The first set holds
// every man. An attacked man is also in one of the other three.
const UNDEFENDED: u16 = 12;
const ATTACKED_BY_CHEAPER: u16 = 24;
const DEFENDED: u16 = 36;
const PLANES: u16 = 48;

// Global features.
/// By side, role other than the king, and number owned from 1 to 15.
const OWNED: u16 = PLANES * 64;
/// By side, role, and whether one or more are held.
const HELD: u16 = OWNED + 2 * 5 * 16;
/// By the plies left before a clock draws, in steps of 8 up to 96.
const CLOCK: u16 = HELD + 2 * 6 * 2;
const COUNTING: u16 = CLOCK + 13;
/// The sides differ only while they arrange.
const ARRANGING_AS_BLACK: u16 = COUNTING + 1;
/// By whether the mover may still lift a piece.
const OPEN_SETUP: u16 = ARRANGING_AS_BLACK + 1;
const FEATURES: u16 = OPEN_SETUP + 2;

// Policy rows in play: six planes of origins, six of arrivals, then promotions and lifts.
const ARRIVALS: u16 = 6;
const PROMOTED: u16 = 12;
const LIFTED: u16 = 13;

/// A step's kind is its role (6), victim (6), safety on arrival (3), whether it flees (2) and threat (3).
const STEP_KINDS: u16 = 6 * 6 * 3 * 2 * 3;
/// A promotion's kind is where the Ne goes (4) and whether the new piece is attacked (2).
const LIFT_KIND: u16 = STEP_KINDS + 8;

pub(crate) fn layout() -> Layout {
    Layout {
        name: "sittuyin-1".into(),
        planes: PLANES,
        globals: FEATURES - OWNED,
        play_planes: LIFTED + 1,
        play_kinds: LIFT_KIND + 1,
        setup_planes: 7,
        setup_kinds: 12,
    }
}

#[inline]
pub(crate) fn features(state: &State, options: &Options, out: &mut Vec<u16>) {
    let us = state.mover;
    let reach = [Reach::of(state, us), Reach::of(state, us.other())];
    // 32 men twice over, and the globals.
    let mut list = [0; 128];
    let mut len = 0;
    let mut push = |feature: u16| {
        list[len % 128] = feature;
        len += 1;
    };
    for (side, player) in [us, us.other()].into_iter().enumerate() {
        let (own, enemy, hand) = (&reach[side], &reach[1 - side], state.hand(player));
        for role in Role::ALL {
            let plane = side as u16 * 6 + role as u16;
            let mut owned = hand.count(role) as u16;
            if owned > 0 {
                push(HELD + plane * 2 + u16::from(owned > 1));
            }
            for square in squares(state.men(player, role)) {
                push(plane * 64 + square.seen_by(us));
                owned += 1;
            }
            if role != Role::Mingyi && owned > 0 {
                push(OWNED + (side as u16 * 5 + role as u16) * 16 + owned);
            }
        }
        for square in squares(state.side(player) & enemy.once) {
            let role = role_index(state, square);
            let set = if enemy.by_cheaper[usize::from(role)] & square.bit() != 0 {
                ATTACKED_BY_CHEAPER
            } else if own.once & square.bit() == 0 {
                UNDEFENDED
            } else {
                DEFENDED
            };
            push((set + side as u16 * 6 + role) * 64 + square.seen_by(us));
        }
    }
    let mut plies_left = options.quiet_plies.saturating_sub(state.quiet);
    if let Some(count) = state.count {
        plies_left = plies_left.min(count.limit.saturating_sub(count.plies));
        push(COUNTING);
    }
    push(CLOCK + plies_left.min(96) / 8);
    if us == Player::Second && state.is_arranging() {
        push(ARRANGING_AS_BLACK);
    }
    if let Some(open) = state.open {
        push(OPEN_SETUP + u16::from(open.lifts_left[us.index()] > 0));
    }
    out.extend_from_slice(&list[..len]);
}

/// The number of the role on `square`, or 0 if it is empty, found without branching.
#[inline]
fn role_index(state: &State, square: Square) -> u16 {
    let [_, sitke, sin, myin, yattah, mingyi] = state.roles;
    let bit = |set: u64| (set >> square.index() & 1) as u16;
    bit(sitke | myin | mingyi) + 2 * bit(sin | myin) + 4 * bit(yattah | mingyi)
}

pub(crate) fn material_prior(feature: u16) -> f32 {
    if !(OWNED..HELD).contains(&feature) {
        return 0.0;
    }
    let (group, owned) = ((feature - OWNED) / 16, (feature - OWNED) % 16);
    let sign = if group < 5 { 1.0 } else { -1.0 };
    sign * f32::from(owned) * Role::ALL[usize::from(group % 5)].worth() as f32 / 100.0
}

/// What makes the steps of one role differ in kind.
#[derive(Clone, Copy)]
struct Outlook {
    /// Where it would be lost on arrival.
    unsafe_arrivals: u64,
    /// Where it is in danger as it stands.
    unsafe_origins: u64,
    checks: u64,
    /// Where it would give check, or attack a dearer or undefended man.
    threats: u64,
}

impl Outlook {
    #[inline]
    fn of(state: &State, role: Role, own: &Reach, enemy: &Reach) -> Outlook {
        let them = state.mover.other();
        let dearer = match role {
            Role::Ne => !state.all(Role::Ne),
            Role::Sitke => !(state.all(Role::Ne) | state.all(Role::Sitke)),
            Role::Sin | Role::Myin => state.all(Role::Yattah),
            Role::Yattah | Role::Mingyi => 0,
        };
        let prey = state.side(them) & !state.all(Role::Mingyi) & (dearer | !enemy.once);
        let checks = state.king(them).map_or(0, |king| attacks(role, them, king, state.occupied()));
        let threats = match role {
            Role::Yattah => {
                squares(prey).fold(0, |set, man| set | attacks(role, them, man, state.occupied()))
            }
            _ => steps(role, them, prey),
        };
        // A piece attacks its own arrival square, so it takes a second attacker to defend that.
        let defended = if role == Role::Ne { own.twice | own.once & !state.occupied() } else { own.twice };
        Outlook {
            unsafe_arrivals: enemy.danger(role, defended),
            unsafe_origins: enemy.danger(role, own.once),
            checks,
            threats: threats | checks,
        }
    }
}

#[inline]
pub(crate) fn action_codes(state: &State, actions: &[Action], out: &mut Vec<ActionCode>) {
    let us = state.mover;
    let (own, enemy) = (Reach::of(state, us), Reach::of(state, us.other()));
    let outlooks = Role::ALL.map(|role| Outlook::of(state, role, &own, &enemy));
    let row = |plane: u16, square: Square| plane * 64 + square.seen_by(us);
    let has = |set: u64, square: Square| (set >> square.index() & 1) as u16;
    out.extend(actions.iter().map(|&action| match Move::of(action) {
        Move::Step { role, from, to } => {
            let (outlook, role) = (&outlooks[role as usize], role as u16);
            let victim = has(state.occupied(), to) + role_index(state, to);
            let safety = has(enemy.once, to) + has(outlook.unsafe_arrivals, to);
            let threat = has(outlook.threats, to) + has(outlook.checks, to);
            let kind =
                (((role * 6 + victim) * 3 + safety) * 2 + has(outlook.unsafe_origins, from)) * 3 + threat;
            ActionCode { from: row(role, from), to: row(ARRIVALS + role, to), kind }
        }
        Move::Promote { from, to, place } => {
            // 0 when it stands, and 1 to 3 for the squares ahead.
            let direction = (to.seen_by(us) - from.seen_by(us)).saturating_sub(6);
            let kind = STEP_KINDS + direction * 2 + has(enemy.once, place);
            ActionCode { from: row(Role::Ne as u16, from), to: row(PROMOTED, place), kind }
        }
        Move::Lift { role, from } => {
            ActionCode { from: row(role as u16, from), to: row(LIFTED, from), kind: LIFT_KIND }
        }
        Move::Drop { role, to } => {
            let role = role as u16;
            ActionCode { from: 6 * 64 + role, to: row(role, to), kind: role * 2 + has(state.occupied(), to) }
        }
    }));
}
