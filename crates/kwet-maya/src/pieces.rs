//! Maya's pieces for a page, and its moves and exchanges as steps.

use std::collections::BTreeSet;

use kwet_game::{Game, PieceKind, Pieces, Square, Step, Turn, Way};

use crate::action::Move;
use crate::board::Role;
use crate::powers::Army;
use crate::square::{self, squares};
use crate::{Maya, State};

impl Pieces<State> for Maya {
    fn piece_on(&self, state: &State, square: Square) -> Option<char> {
        state.board.letter_on(square::Square::new(square.0.into()))
    }

    fn ways(&self, state: &State) -> Vec<Way> {
        let ends = |turn: &Turn| {
            let Move { from, to, .. } = Move::decode(turn.actions[0]);
            (Square::from(from), Square::from(to))
        };
        let mut ways = Vec::new();
        // Turns are sorted, so those with the same move are together. Each answers for every piece that any of
        // them exchanges, which turns a declined exchange into a step.
        for group in self.turns(state).chunk_by(|a, b| ends(a) == ends(b)) {
            let (from, to) = ends(&group[0]);
            let offers = group.iter().flat_map(exchanges).map(|(square, _)| (square != to, square));
            let offers = BTreeSet::from_iter(offers);
            for turn in group {
                let answer = |&(is_other, square): &(bool, Square)| {
                    let new = exchanges(turn).find(|(exchanged, _)| *exchanged == square);
                    let new = new.map(|(_, role)| state.mover.letter(role.letter()));
                    let old = || self.piece_on(state, if is_other { square } else { from });
                    Some(Step::Become { square, piece: new.or_else(old)? })
                };
                let steps = [Step::From { square: from }, Step::To { square: to, over: None }].into_iter();
                let steps = steps.chain(offers.iter().filter_map(answer)).collect();
                ways.push(Way { r#move: turn.text.clone(), steps });
            }
        }
        ways
    }

    fn kinds_in_words(&self) -> Vec<PieceKind> {
        let names =
            [('K', "king"), ('Q', "queen"), ('R', "rook"), ('B', "bishop"), ('N', "knight"), ('P', "pawn")];
        names.map(|(letter, name)| PieceKind { letter, name, moves: String::new() }).into()
    }

    /// A piece moves as their kinds, or as itself if there are none.
    fn supporters(&self, state: &State, square: Square) -> Vec<Square> {
        let square = square::Square::new(square.0.into());
        let Some((side, _)) = state.board.piece_on(square) else { return Vec::new() };
        let army = Army::new(&state.board, side, self.options);
        let supporters = if square.is_in(army.officers()) { army.supporters(square) } else { 0 };
        squares(supporters).map(Square::from).collect()
    }
}

/// Each change of kind in a turn, with its square.
fn exchanges(turn: &Turn) -> impl Iterator<Item = (Square, Role)> {
    let moves = turn.actions.iter().map(|&action| Move::decode(action));
    moves.filter_map(|Move { to, becomes, .. }| Some((to.into(), becomes?)))
}
