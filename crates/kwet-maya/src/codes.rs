//! Policy indices.
//!
//! `from` is the role and square that a piece leaves, and `to` the role and square that it arrives with.
//! `kind` holds what a sum of rows is slow to learn: captures, safety, checks and powers on arrival.

use kwet_game::{Action, ActionCode};

use crate::action::{DECLINE, Move};
use crate::attacks;
use crate::board::Role;
use crate::powers::{Army, Powers, Support};
use crate::rules::Options;
use crate::square::{Square, only_if, squares};
use crate::state::State;
use crate::threats::{Threats, checking_squares};

/// Six roles leaving, then six arriving.
pub(crate) const PLANES: u16 = 12;
pub(crate) const ARRIVALS: usize = 6;

/// By role, whether it is en prise, victim (none, or pawn to queen), risk on arrival (not attacked,
/// attacked but guarded, en prise), powers on arrival (three classes), and whether it checks.
pub(crate) const MOVES: usize = 0;
/// By old role (pawn to queen), new role, whether the piece moves, and whether its square is attacked.
pub(crate) const CHANGES: usize = MOVES + 6 * 2 * 6 * 3 * 3 * 2;
/// Short, then long.
pub(crate) const CASTLING: usize = CHANGES + 5 * 4 * 2 * 2;
pub(crate) const DECLINING: usize = CASTLING + 2;
pub(crate) const KINDS: u16 = DECLINING as u16 + 1;

/// What all the actions of one state share.
struct Scene<'a> {
    state: &'a State,
    army: Army<'a>,
    support: Support,
    /// For each square, 0 or one more than the role that can be captured there.
    victims: [u8; 64],
    own: Threats,
    enemy: Threats,
    /// For each role, the squares from which its powers would check.
    checks: [u64; 6],
}

/// What all the moves of one piece share. Each set holds the targets of which something is true.
struct Outlook {
    role: Role,
    en_prise: bool,
    /// Attacked by a cheaper piece, or attacked and not guarded.
    risky: u64,
    /// It would have no power but a pawn's or king's.
    hobbled: u64,
    /// It would move as a rook or a queen.
    strong: u64,
    /// It would itself give check. Checks by other pieces cost too much to find.
    checking: u64,
    /// Going there is castling, a capture en passant, or no move at all.
    unusual: u64,
}

impl<'a> Scene<'a> {
    #[inline(always)]
    fn new(state: &'a State, options: Options) -> Self {
        let (army, enemy) = (Army::new(&state.board, state.mover, options), state.enemy(options));
        let support = Support::new(&army);
        let own = Threats::new(&army, &Powers::given(&army, &support));
        let mut victims = [0; 64];
        for square in squares(own.all & enemy.pieces) {
            victims[square.index()] = 1 + state.board.role_on(square) as u8;
        }
        Scene {
            state,
            army,
            support,
            victims,
            own,
            enemy: Threats::new(&enemy, &Powers::new(&enemy)),
            checks: checking_squares(army.side, state.board.king(enemy.side), army.occupied),
        }
    }

    #[inline(always)]
    fn outlook(&self, from: Square) -> Outlook {
        let (role, side) = (self.state.board.role_on(from), self.army.side);
        let exposed = |guarded: u64| self.enemy.by_cheaper_than(role) | self.enemy.all & !guarded;
        // A piece attacks the squares that it moves to, so a guard is a second attacker. A pawn's step is
        // the exception.
        let steps = only_if(role == Role::Pawn, !attacks::pawns(side, from.bit()));
        let mut outlook = Outlook {
            role,
            en_prise: from.is_in(exposed(self.own.all)),
            risky: exposed(self.own.twice | self.own.all & steps),
            hobbled: !0,
            strong: 0,
            checking: self.checks[role.index()],
            unusual: from.bit()
                | only_if(role == Role::Pawn, self.state.en_passant.map_or(0, Square::bit))
                | only_if(role == Role::King, !attacks::king(from)),
        };
        if role.is_officer() {
            let powers = self.support.on_arrival(&self.army, from);
            let [_, knight, bishop, rook, queen, _] = powers;
            let checks = if from.is_in(self.checks[Role::Queen.index()]) {
                checking_squares(side, self.state.board.king(side.other()), self.army.occupied ^ from.bit())
            } else {
                self.checks
            };
            outlook.hobbled = !(knight | bishop | rook | queen);
            outlook.strong = rook | queen;
            outlook.checking = powers.iter().zip(checks).fold(0, |all, (power, check)| all | power & check);
        }
        outlook
    }

    #[inline(always)]
    fn row(&self, plane: usize, square: Square) -> u16 {
        (plane * 64 + square.seen_by(self.army.side).index()) as u16
    }

    /// The code of a move that keeps its piece's role. `victim` is as in `victims`.
    #[inline(always)]
    fn plain_code(&self, from: Square, to: Square, victim: u8, outlook: &Outlook) -> ActionCode {
        let has = |set: u64| (set >> to.index() & 1) as usize;
        let role = outlook.role.index();
        let mover = role * 2 + usize::from(outlook.en_prise);
        let risk = has(self.enemy.all) + has(outlook.risky);
        let powers = has(!outlook.hobbled) + has(outlook.strong);
        let kind =
            MOVES + (((mover * 6 + usize::from(victim)) * 3 + risk) * 3 + powers) * 2 + has(outlook.checking);
        ActionCode { from: self.row(role, from), to: self.row(ARRIVALS + role, to), kind: kind as u16 }
    }

    /// The code of a change of role, of declining, or of a move to one of [`Outlook::unusual`].
    #[cold]
    fn unusual_code(&self, action: Action, outlook: &Outlook) -> ActionCode {
        let (Move { from, to, becomes }, role) = (Move::decode(action), outlook.role);
        let code = |old: Role, from, new: Role, to, kind: usize| ActionCode {
            from: self.row(old.index(), from),
            to: self.row(ARRIVALS + new.index(), to),
            kind: kind as u16,
        };
        if action == DECLINE {
            // The king standing still, which no other action is.
            let king = self.state.board.king(self.army.side);
            code(Role::King, king, Role::King, king, DECLINING)
        } else if let Some(new) = becomes {
            let change = role.index() * 4 + new.index() - 1;
            let kind =
                CHANGES + (change * 2 + usize::from(from != to)) * 2 + usize::from(to.is_in(self.enemy.all));
            code(role, from, new, to, kind)
        } else if role == Role::King {
            code(role, from, role, to, CASTLING + usize::from(to.file() < from.file()))
        } else {
            self.plain_code(from, to, 1 + Role::Pawn as u8, outlook)
        }
    }
}

#[inline(always)]
pub(crate) fn action_codes(state: &State, options: Options, actions: &[Action], out: &mut Vec<ActionCode>) {
    let scene = Scene::new(state, options);
    let start = out.len();
    out.resize(start + actions.len(), ActionCode { from: 0, to: 0, kind: 0 });
    let (codes, mut index) = (&mut out[start..], 0);
    while index < actions.len() {
        let from = Move::decode(actions[index]).from;
        let outlook = scene.outlook(from);
        while let Some(&action) = actions.get(index).filter(|&&action| Move::decode(action).from == from) {
            let Move { to, becomes, .. } = Move::decode(action);
            codes[index] = if becomes.is_some() || to.is_in(outlook.unusual) {
                scene.unusual_code(action, &outlook)
            } else {
                scene.plain_code(from, to, scene.victims[to.index()], &outlook)
            };
            index += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use kwet_game::{Game, seeded_rng};

    use super::*;
    use crate::Maya;

    #[test]
    fn an_officers_outlook_is_what_the_move_brings() {
        let game = Maya::named("maya").unwrap();
        let options = Options::of(game.rules());
        let games = (0..30).map(|seed| kwet_conformance::random_game(&game, &mut seeded_rng(seed, &[])));
        for state in games.flatten().filter(|state| !state.mid_turn()) {
            let (scene, mut actions) = (Scene::new(&state, options), Vec::new());
            game.actions(&state, &mut actions);
            for step in actions.into_iter().map(Move::decode) {
                let outlook = scene.outlook(step.from);
                if !outlook.role.is_officer() || step.becomes.is_some() {
                    continue;
                }
                let board = state.after(step.encode(), options).board;
                let powers = Powers::new(&Army::new(&board, state.mover, options));
                let checks = board.king(state.mover.other()).is_in(powers.attacks(step.to, board.occupied()));
                let moves_as =
                    |roles: &[Role]| roles.iter().any(|&role| step.to.is_in(powers.moving_as(role)));
                assert_eq!(
                    [outlook.checking, outlook.strong, outlook.hobbled].map(|set| step.to.is_in(set)),
                    [checks, moves_as(&[Role::Rook, Role::Queen]), !moves_as(&Role::OFFICERS)],
                    "{step:?} in {}",
                    game.fen(&state)
                );
            }
        }
    }
}
