//! Kyar Kwet's huffs and jumps as steps.

use kwet_game::{Game, Player};
use kwet_kyarkwet::{KyarKwet, State};

use super::Playable;
use crate::step::{Board, Square, Step, Way};

impl Playable for KyarKwet {
    fn ways(&self, state: &State) -> Vec<Way> {
        let (board, side) = (Board::of(self, state), self.to_act(state));
        let mut ways = Vec::new();
        for turn in self.turns(state) {
            let (mut before_move, mut huffed) = (*state, None);
            if turn.text.starts_with('h') {
                before_move = self.apply(state, turn.actions[0]);
                // The low bits of a huff are its square, as the mover sees the board.
                let square = (turn.actions[0].0 % 64) as u8;
                huffed = Some(Square(if side == Player::First { square } else { 63 - square }));
            }
            let huff = huffed.map(|square| Step::Huff { square });
            let Some(&action) = turn.actions.get(usize::from(huffed.is_some())) else {
                ways.push(Way { r#move: turn.text, steps: Vec::from_iter(huff) });
                continue;
            };
            for path in self.paths(&before_move, action) {
                let start = Square(path[0]);
                let is_in_the_way =
                    |square| board.on(square).is_some() && square != start && Some(square) != huffed;
                let leg = |ends: &[u8]| Step::To {
                    square: Square(ends[1]),
                    over: between(Square(ends[0]), Square(ends[1])).find(|&square| is_in_the_way(square)),
                };
                let steps =
                    huff.into_iter().chain([Step::From { square: start }]).chain(path.windows(2).map(leg));
                ways.push(Way { r#move: turn.text.clone(), steps: steps.collect() });
            }
        }
        ways
    }
}

/// The squares strictly between two on one diagonal.
fn between(a: Square, b: Square) -> impl Iterator<Item = Square> {
    let stride = a.0.abs_diff(b.0) / a.rank().abs_diff(b.rank());
    (a.0.min(b.0)..a.0.max(b.0)).step_by(stride.into()).skip(1).map(Square)
}
