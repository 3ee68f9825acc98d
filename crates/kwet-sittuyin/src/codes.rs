//! Policy indices. Squares are seen from the mover's side, turned by 180° for Black.

use kwet_game::{Action, ActionCode};

use crate::attacks::Attacks;
use crate::board::{Role, Square, has, squares};
use crate::state::State;
use crate::threats::Reach;
use crate::turn::Move;

// Policy rows in play: six planes of origins, six of arrivals, then promotions and lifts.
pub(crate) const ARRIVALS: u16 = 6;
pub(crate) const PROMOTED: u16 = 12;
pub(crate) const LIFTED: u16 = 13;
pub(crate) const PLAY_PLANES: u16 = LIFTED + 1;

/// A step's kind is its role (6), victim (6), safety on arrival (3), whether it flees (2) and threat (3).
pub(crate) const STEP_KINDS: u16 = 6 * 6 * 3 * 2 * 3;
/// A promotion's kind is where the Ne goes (4) and whether the new piece is attacked (2).
pub(crate) const LIFT_KIND: u16 = STEP_KINDS + 8;
pub(crate) const PLAY_KINDS: u16 = LIFT_KIND + 1;

// The set-up head has six planes of arrivals, and one whose first six rows stand for the roles in hand.
pub(crate) const IN_HAND: u16 = 6 * 64;
pub(crate) const SETUP_PLANES: u16 = 7;
pub(crate) const SETUP_KINDS: u16 = 12;

/// What makes the steps of one role differ in kind.
#[derive(Clone, Copy, Default)]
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
    #[inline(always)]
    fn of(state: &State, attacks: &Attacks, role: Role, own: &Reach, enemy: &Reach) -> Outlook {
        let them = state.mover.other();
        let dearer = match role {
            Role::Ne => !state.all(Role::Ne),
            Role::Sitke => !(state.all(Role::Ne) | state.all(Role::Sitke)),
            Role::Sin | Role::Myin => state.all(Role::Yattah),
            Role::Yattah | Role::Mingyi => 0,
        };
        let prey = state.side(them) & !state.all(Role::Mingyi) & (dearer | !enemy.once);
        let checks = state.king(them).map_or(0, |king| attacks.of(role, them, king, state.occupied()));
        let threats = match role {
            Role::Yattah => {
                squares(prey).fold(0, |set, man| set | attacks.of(role, them, man, state.occupied()))
            }
            _ => attacks.of_all(role, them, prey),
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

#[inline(always)]
pub(crate) fn action_codes(state: &State, attacks: &Attacks, actions: &[Action], out: &mut Vec<ActionCode>) {
    let us = state.mover;
    let (own, enemy) = (Reach::of(state, attacks, us), Reach::of(state, attacks, us.other()));
    let mut outlooks = [Outlook::default(); 6];
    for role in Role::ALL {
        outlooks[role as usize] = Outlook::of(state, attacks, role, &own, &enemy);
    }
    let row = |plane: u16, square: Square| plane * 64 + square.seen_by(us);
    let first = out.len();
    // `extend` would not be inlined, and so would not be compiled for this processor.
    out.resize(first + actions.len(), ActionCode { from: 0, to: 0, kind: 0 });
    for (code, &action) in out[first..].iter_mut().zip(actions) {
        *code = match Move::of(action) {
            Move::Step { role, from, to } => {
                let (outlook, role) = (&outlooks[role as usize], role as u16);
                let victim = has(state.occupied(), to) + state.role_number(to);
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
                ActionCode {
                    from: IN_HAND + role,
                    to: row(role, to),
                    kind: role * 2 + has(state.occupied(), to),
                }
            }
        };
    }
}
