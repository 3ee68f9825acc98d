//! Kyar Kwet's pieces for a page, and its huffs and jumps as steps.

use kwet_game::{Game, PieceKind, Pieces, Player, Square, Step, Way};

use crate::moves::{Move, is_huff};
use crate::{KyarKwet, State, notation};

/// Turns a square as the mover sees it into the same square as Green sees it, or back.
fn turned(square: u8, state: &State) -> u8 {
    if state.mover == Player::First { square } else { 63 - square }
}

impl Pieces<State> for KyarKwet {
    /// `M` is a man, and `K` a king.
    fn piece_on(&self, state: &State, square: Square) -> Option<char> {
        let is_in = |set: u64| set >> turned(square.0, state) & 1 != 0;
        let side = if is_in(state.board.own) { state.mover } else { state.mover.other() };
        let letter = if is_in(state.board.kings) { 'K' } else { 'M' };
        is_in(state.board.own | state.board.enemy).then(|| side.letter(letter))
    }

    fn kinds_in_words(&self) -> Vec<PieceKind> {
        let moves = |letter| format!("It {}.", self.options.movement.in_words(letter == 'K'));
        [('M', "tiger"), ('K', "king")]
            .map(|(letter, name)| PieceKind { letter, name, moves: moves(letter) })
            .into()
    }

    fn ways(&self, state: &State) -> Vec<Way> {
        let mut ways = Vec::new();
        for turn in self.turns(state) {
            let (mut before_move, mut actions, mut huff) = (*state, turn.actions.as_slice(), None);
            if is_huff(actions[0]) {
                let square = Square(turned(Move::of(actions[0]).from.trailing_zeros() as u8, state));
                huff = Some(Step::Huff { square });
                (before_move, actions) = (self.apply(state, actions[0]), &actions[1..]);
            }
            let Some(&action) = actions.first() else {
                ways.push(Way { r#move: turn.text, steps: Vec::from_iter(huff) });
                continue;
            };
            for path in notation::paths(self.options, &before_move, Move::of(action)) {
                let start = Square(path[0]);
                let is_in_the_way =
                    |&square: &Square| square != start && self.piece_on(&before_move, square).is_some();
                let leg = |ends: &[u8]| Step::To {
                    square: Square(ends[1]),
                    over: between(Square(ends[0]), Square(ends[1])).find(is_in_the_way),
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
