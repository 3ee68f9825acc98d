//! Policy indices.
//!
//! `from` is the role and square that a piece leaves, and `to` the role and square that it arrives with.
//! `kind` holds what a sum of rows is slow to learn: captures, safety, checks and powers on arrival.

use kwet_game::{Action, ActionCode, Player};

use crate::action::{DECLINE, Move};
use crate::attacks;
use crate::board::Role;
use crate::powers::{Army, Powers};
use crate::rules::Options;
use crate::square::{Square, only_if};
use crate::state::State;
use crate::threats::Threats;

/// Six roles leaving, then six arriving.
pub(crate) const PLANES: u16 = 12;

/// By role, whether it is en prise, victim (none, or pawn to queen), risk on arrival (not attacked,
/// attacked but guarded, en prise), powers on arrival (three classes), and whether it checks.
const MOVES: usize = 0;
/// By old role (pawn to queen), new role, whether the piece moves, and whether its square is attacked.
const CHANGES: usize = MOVES + 6 * 2 * 6 * 3 * 3 * 2;
/// Short, then long.
const CASTLING: usize = CHANGES + 5 * 4 * 2 * 2;
const DECLINING: usize = CASTLING + 2;
pub(crate) const KINDS: u16 = DECLINING as u16 + 1;

/// What all the actions of one state share.
struct Scene<'a> {
    state: &'a State,
    army: Army<'a>,
    reaches: [u64; 6],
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
}

fn checking_squares(side: Player, king: Square, occupied: u64) -> [u64; 6] {
    let (bishop, rook) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    let pawn = attacks::pawns(side.other(), king.bit());
    [pawn, attacks::knight(king), bishop, rook, bishop | rook, attacks::king(king)]
}

impl<'a> Scene<'a> {
    #[inline]
    fn new(state: &'a State, options: Options) -> Self {
        let (army, enemy) = (Army::new(&state.board, state.mover, options), state.enemy(options));
        let reaches = army.reaches();
        Scene {
            state,
            army,
            reaches,
            own: Threats::new(&army, &Powers::from_reaches(&army, &reaches)),
            enemy: Threats::new(&enemy, &Powers::new(&enemy)),
            checks: checking_squares(army.side, state.board.king(enemy.side), army.occupied),
        }
    }

    #[inline]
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
        };
        if role.is_officer() {
            let powers = self.powers_on_arrival(from, role);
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

    /// For each role, the squares on which the officer now on `from` would move as that role.
    #[inline]
    fn powers_on_arrival(&self, from: Square, role: Role) -> [u64; 6] {
        let rest = self.army.after(from.bit(), 0);
        let mut powers = self.reaches;
        powers[Role::Knight.index()] = rest.reach(Role::Knight);
        for slider in [Role::Bishop, Role::Rook, Role::Queen] {
            if slider == role || from.is_in(powers[slider.index()]) {
                powers[slider.index()] = rest.reach(slider);
            }
        }
        powers[role.index()] |= !powers.iter().fold(0, |all, set| all | set);
        powers
    }

    #[inline]
    fn kind(&self, step: Move, outlook: &Outlook) -> usize {
        let (board, role) = (&self.state.board, outlook.role);
        let has = |set| usize::from(step.to.is_in(set));
        if let Some(new) = step.becomes {
            let change = role.index() * 4 + new.index() - 1;
            return CHANGES + (change * 2 + usize::from(step.from != step.to)) * 2 + has(self.enemy.all);
        }
        if role == Role::King && step.is_castling() {
            return CASTLING + usize::from(step.to.file() < step.from.file());
        }
        // An empty square reads as a pawn, which is right for en passant.
        let captures =
            step.to.is_in(board.occupied()) | (role == Role::Pawn && self.state.en_passant == Some(step.to));
        let victim = usize::from(captures) + board.role_on(step.to).index();
        let risk = has(self.enemy.all) + has(outlook.risky);
        let powers = has(!outlook.hobbled) + has(outlook.strong);
        let mover = role.index() * 2 + usize::from(outlook.en_prise);
        MOVES + (((mover * 6 + victim) * 3 + risk) * 3 + powers) * 2 + has(outlook.checking)
    }
}

pub(crate) fn action_codes(state: &State, options: Options, actions: &[Action], out: &mut Vec<ActionCode>) {
    let scene = Scene::new(state, options);
    let row = |plane: usize, square: Square| (plane * 64 + square.seen_by(state.mover).index()) as u16;
    let code = |step: Move, role: Role, kind: usize| ActionCode {
        from: row(role.index(), step.from),
        to: row(6 + step.becomes.unwrap_or(role).index(), step.to),
        kind: kind as u16,
    };
    // Declining is coded as the king standing still, which no other action is.
    let king = state.board.king(state.mover);
    let declining = code(Move { from: king, to: king, becomes: None }, Role::King, DECLINING);
    for run in actions.chunk_by(|&a, &b| Move::decode(a).from == Move::decode(b).from) {
        let outlook = scene.outlook(Move::decode(run[0]).from);
        out.extend(run.iter().map(|&action| {
            let step = Move::decode(action);
            if action == DECLINE { declining } else { code(step, outlook.role, scene.kind(step, &outlook)) }
        }));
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
