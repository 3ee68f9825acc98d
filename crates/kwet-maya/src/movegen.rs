//! Legal actions.

use kwet_game::Action;

use crate::action::{DECLINE, Move};
use crate::attacks;
use crate::board::Role;
use crate::powers::{Army, Powers};
use crate::rules::Options;
use crate::safety::Safety;
use crate::square::{Square, forward, rank, squares};
use crate::state::State;

/// Why a king may not castle with a rook that it has the right to castle with.
pub(crate) enum Hindrance {
    Occupied(Square),
    Attacked { square: Square, by: Square },
}

/// Where the king lands when it castles with `rook`.
#[inline]
pub(crate) fn castling_target(rook: Square) -> Square {
    Square::at(if rook.file() == 0 { 2 } else { 6 }, rook.rank())
}

/// The enemy's present powers decide this. Castling cannot change them: the only line that crosses its
/// squares is the end rank, and no enemy piece stands beyond the rook.
#[inline]
pub(crate) fn castling_hindrance(enemy: &Army<'_>, king: Square, rook: Square) -> Option<Hindrance> {
    if let Some(square) = squares(attacks::between(king, rook) & enemy.occupied).next() {
        return Some(Hindrance::Occupied(square));
    }
    let to = castling_target(rook);
    squares(king.bit() | attacks::between(king, to) | to.bit())
        .find_map(|square| enemy.attacker(square).map(|by| Hindrance::Attacked { square, by }))
}

/// Where the mover's pawn on `from` can go, en passant and the king's safety aside.
#[inline]
pub(crate) fn pawn_targets(state: &State, from: Square) -> u64 {
    let (side, empty) = (state.mover, !state.board.occupied());
    let step = forward(side, from.bit()) & empty;
    let double_step = forward(side, step & rank(side, 3)) & empty;
    step | double_step | attacks::pawns(side, from.bit()) & state.board.side(side.other())
}

/// The moves of a state between turns.
pub(crate) struct Moves<'a> {
    state: &'a State,
    options: Options,
    safety: Safety<'a>,
}

impl<'a> Moves<'a> {
    #[inline]
    pub(crate) fn new(state: &'a State, options: Options) -> Self {
        Moves { state, options, safety: Safety::new(state.enemy(options)) }
    }

    #[inline]
    pub(crate) fn in_check(&self) -> bool {
        self.safety.in_check
    }

    #[inline(always)]
    fn pawns(&self) -> impl Iterator<Item = Square> {
        squares(self.state.board.pieces(self.state.mover, Role::Pawn))
    }

    #[inline(always)]
    fn pawn_targets(&self, from: Square) -> u64 {
        let targets = self.safety.legal_targets(from, pawn_targets(self.state, from));
        match self.state.en_passant {
            Some(to) if from.is_in(self.state.en_passant_captors(self.options)) => targets | to.bit(),
            _ => targets,
        }
    }

    /// Calls `visit` with each of the mover's officers and its legal targets.
    #[inline(always)]
    fn visit_officers(&self, mut visit: impl FnMut(Square, u64)) {
        let army = Army::new(&self.state.board, self.state.mover, self.options);
        let powers = Powers::new(&army);
        for from in squares(army.officers()) {
            visit(from, self.safety.legal_targets(from, powers.targets(from, army.pieces, army.occupied)));
        }
    }

    #[inline]
    fn king_steps(&self) -> impl Iterator<Item = Square> {
        squares(attacks::king(self.safety.king) & !self.state.board.side(self.state.mover))
            .filter(|&to| self.safety.king_may_step(to))
    }

    #[inline]
    fn king_targets(&self) -> u64 {
        let castlings = squares(self.state.board.castling_rooks(self.state.mover))
            .filter(|&rook| castling_hindrance(&self.safety.enemy, self.safety.king, rook).is_none())
            .map(castling_target);
        self.king_steps().chain(castlings).fold(0, |all, to| all | to.bit())
    }

    /// Whether there is a legal move. A king that may castle may also step towards its rook.
    #[inline]
    pub(crate) fn any(&self) -> bool {
        let mut found =
            self.pawns().any(|from| self.pawn_targets(from) != 0) || self.king_steps().next().is_some();
        if !found {
            self.visit_officers(|_, targets| found |= targets != 0);
        }
        found
    }

    /// The number of legal moves, with each choice of role for the piece that moves.
    #[inline]
    pub(crate) fn count(&self) -> u32 {
        let count = |targets: u64, fourfold: u64| match targets & fourfold {
            0 => targets.count_ones(),
            choices => targets.count_ones() + 3 * choices.count_ones(),
        };
        let (last_rank, exchanges) = (rank(self.state.mover, 8), self.state.exchange_squares(self.options));
        let mut total: u32 = self.pawns().map(|from| count(self.pawn_targets(from), last_rank)).sum();
        self.visit_officers(|_, targets| total += count(targets, exchanges));
        total + self.king_targets().count_ones()
    }

    /// Appends the legal moves, piece by piece.
    #[inline]
    pub(crate) fn list(&self, out: &mut Vec<Action>) {
        let (last_rank, exchanges) = (rank(self.state.mover, 8), self.state.exchange_squares(self.options));
        for from in self.pawns() {
            let targets = self.pawn_targets(from);
            push_moves(from, targets & !last_rank, out);
            push_changes(from, targets & last_rank, Role::Pawn, out);
        }
        self.visit_officers(|from, targets| {
            push_moves(from, targets, out);
            if targets & exchanges != 0 {
                push_changes(from, targets & exchanges, self.state.board.role_on(from), out);
            }
        });
        push_moves(self.safety.king, self.king_targets(), out);
    }
}

#[inline]
fn push_moves(from: Square, targets: u64, out: &mut Vec<Action>) {
    for to in squares(targets) {
        out.push(Move { from, to, becomes: None }.encode());
    }
}

/// Appends each way for a piece of `role` to become some other officer on each of `targets`.
#[inline]
fn push_changes(from: Square, targets: u64, role: Role, out: &mut Vec<Action>) {
    for to in squares(targets) {
        let others = Role::OFFICERS.into_iter().filter(|&other| other != role);
        out.extend(others.map(|other| Move { from, to, becomes: Some(other) }.encode()));
    }
}

/// Appends the actions of a state in mid-turn.
pub(crate) fn list_exchanges(state: &State, out: &mut Vec<Action>) {
    for square in squares(state.on_offer()) {
        push_changes(square, square.bit(), state.board.role_on(square), out);
    }
    out.push(DECLINE);
}

#[cfg(test)]
mod tests {
    use kwet_game::{Game, seeded_rng};

    use super::*;
    use crate::Maya;
    use crate::threats::Threats;

    /// Makes every move that the pieces have, and looks for a check among all the enemy's attacks.
    fn plain_moves(state: &State, options: Options) -> Vec<(usize, usize)> {
        let army = Army::new(&state.board, state.mover, options);
        let mut moves = Vec::new();
        for from in squares(army.pieces) {
            let passed = state.en_passant.map_or(0, Square::bit);
            let targets = match state.board.role_on(from) {
                Role::Pawn => pawn_targets(state, from) | attacks::pawns(army.side, from.bit()) & passed,
                Role::King => attacks::king(from) & !army.pieces,
                _ => Powers::new(&army).targets(from, army.pieces, army.occupied),
            };
            for to in squares(targets) {
                let board = state.after(Move { from, to, becomes: None }.encode(), options).board;
                let enemy = Army::new(&board, army.side.other(), options);
                if !board.king(army.side).is_in(Threats::new(&enemy, &Powers::new(&enemy)).all) {
                    moves.push((from.index(), to.index()));
                }
            }
        }
        moves
    }

    #[test]
    fn the_masks_agree_with_making_every_move() {
        for game in kwet_conformance::presets::<Maya>() {
            let options = Options::of(game.rules());
            let games = (0..200).map(|seed| kwet_conformance::random_game(&game, &mut seeded_rng(seed, &[])));
            for state in games.flatten().filter(|state| !state.mid_turn()) {
                let (moves, mut actions) = (Moves::new(&state, options), Vec::new());
                moves.list(&mut actions);
                assert_eq!(moves.count() as usize, actions.len());
                assert_eq!(moves.any(), !actions.is_empty());
                assert_eq!(moves.in_check(), state.checker(options).is_some());
                let mut found: Vec<_> = (actions.into_iter().map(Move::decode))
                    .filter(|step| !(step.from == moves.safety.king && step.is_castling()))
                    .map(|step| (step.from.index(), step.to.index()))
                    .collect();
                found.sort_unstable();
                found.dedup();
                assert_eq!(found, plain_moves(&state, options), "{}", game.fen(&state));
            }
        }
    }
}
