//! Maya's moves and exchanges as steps.

use std::collections::BTreeSet;

use kwet_game::{Game, Player};
use kwet_maya::{Maya, State};

use super::{Playable, letter_at};
use crate::step::{Square, Step, Way};

impl Playable for Maya {
    fn ways(&self, state: &State) -> Vec<Way> {
        let (turns, side) = (self.turns(state), self.to_act(state));
        let mut ways = Vec::new();
        // Turns are sorted, so those with the same move are together. Each answers for every piece that any of
        // them exchanges, which turns a declined exchange into a step.
        for group in turns.chunk_by(|a, b| a.text[..4] == b.text[..4]) {
            let (from, to) = (Square::named(&group[0].text, 0), Square::named(&group[0].text, 2));
            let all = group.iter().flat_map(|turn| exchanges(&turn.text, side));
            let offers = BTreeSet::from_iter(all.map(|(square, _)| (square != to, square)));
            for turn in group {
                let answer = |&(is_other, square): &(bool, Square)| {
                    let was_on = if is_other { square } else { from };
                    let new = exchanges(&turn.text, side).find(|exchange| exchange.0 == square);
                    let old = || self.piece_at(state, was_on.file(), was_on.rank());
                    Some(Step::Become { square, piece: new.map(|(_, piece)| piece).or_else(old)? })
                };
                let steps = [Step::From { square: from }, Step::To { square: to, over: None }].into_iter();
                let steps = steps.chain(offers.iter().filter_map(answer)).collect();
                ways.push(Way { r#move: turn.text.clone(), steps });
            }
        }
        ways
    }

    fn is_in_check(&self, state: &State) -> bool {
        self.in_check(state)
    }

    fn supporters(&self, state: &State, square: Square) -> Vec<Square> {
        let supporters = Maya::supporters(self, state, square.file(), square.rank());
        supporters.into_iter().map(|(file, rank)| Square::at(file, rank)).collect()
    }
}

/// The changes of kind in a spelling such as `c3c8q,a8=r`.
fn exchanges(text: &str, side: Player) -> impl Iterator<Item = (Square, char)> {
    let moved = letter_at(text, 4, side).map(|piece| (Square::named(text, 2), piece));
    let other = move |part| Some((Square::named(part, 0), letter_at(part, 3, side)?));
    moved.into_iter().chain(text.split(',').skip(1).filter_map(other))
}
