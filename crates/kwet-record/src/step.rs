//! What SAN needs to know about the actions of the chess-like games. Their encodings are permanent, and reading
//! them here is many times quicker than spelling every legal turn.

use kwet_game::{Action, Game};
use kwet_maya::Maya;
use kwet_sittuyin::Sittuyin;

use crate::written::Kind;

/// The first action of a turn. Pieces are upper-case FEN letters.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub kind: Kind,
    pub piece: u8,
    pub from: u8,
    pub to: u8,
    pub becomes: Option<u8>,
    /// Where a promoted piece is put, if not on `to`.
    pub place: Option<u8>,
    /// A Ne that promotes with a diagonal step, and takes nothing.
    pub sidesteps: bool,
}

pub(crate) trait Chesslike: Game {
    /// The letter and name of each kind of man.
    const MEN: [(u8, &'static str); 6];

    fn step(&self, state: &Self::State, action: Action) -> Step;

    fn is_check(&self, state: &Self::State) -> bool;
}

fn square(action: Action, field: u32) -> u8 {
    (action.0 >> (6 * field) & 63) as u8
}

impl Chesslike for Maya {
    const MEN: [(u8, &'static str); 6] =
        [(b'P', "pawn"), (b'N', "knight"), (b'B', "bishop"), (b'R', "rook"), (b'Q', "queen"), (b'K', "king")];

    #[inline]
    fn step(&self, state: &Self::State, action: Action) -> Step {
        let (from, to, role) = (square(action, 0), square(action, 1), square(action, 2));
        let piece = self.piece_at(state, from % 8, from / 8).expect("a legal move has a piece");
        let becomes = (role > 0).then(|| Self::MEN[usize::from(role)].0);
        let piece = piece.to_ascii_uppercase() as u8;
        Step { kind: Kind::Move, piece, from, to, becomes, place: None, sidesteps: false }
    }

    fn is_check(&self, state: &Self::State) -> bool {
        self.in_check(state)
    }
}

impl Chesslike for Sittuyin {
    const MEN: [(u8, &'static str); 6] =
        [(b'P', "Ne"), (b'F', "Sit-ke"), (b'S', "Sin"), (b'N', "Myin"), (b'R', "Yattah"), (b'K', "Min-gyi")];

    #[inline]
    fn step(&self, _state: &Self::State, action: Action) -> Step {
        let (from, to, place) = (square(action, 0), square(action, 1), square(action, 2));
        let piece = Self::MEN[(action.0 >> 18 & 7) as usize].0;
        let step = Step { kind: Kind::Move, piece, from, to, becomes: None, place: None, sidesteps: false };
        match action.0 >> 21 {
            0 => step,
            1 => {
                let becomes =
                    Some(if self.rules().choice("promotion_piece") == "sitke" { b'F' } else { b'R' });
                if from == to && place != to && self.rules().choice("promotion_placement") == "diagonal" {
                    Step { to: place, becomes, sidesteps: true, ..step }
                } else {
                    Step { becomes, place: (place != to).then_some(place), ..step }
                }
            }
            2 => Step { kind: Kind::Drop, from: to, ..step },
            _ => Step { kind: Kind::Lift, to: from, ..step },
        }
    }

    fn is_check(&self, state: &Self::State) -> bool {
        self.in_check(state)
    }
}
