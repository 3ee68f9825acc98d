//! What standard algebraic notation and other programs' FENs need of Sittuyin.

use kwet_game::{Action, Algebraic, DecodedMove, MoveKind};

use crate::board::Role;
use crate::options::Placement;
use crate::turn::Move;
use crate::{Sittuyin, State};

impl Algebraic<State> for Sittuyin {
    fn piece_name(&self, letter: char) -> Option<&'static str> {
        Role::ALL.into_iter().find(|role| role.letter() == letter).map(Role::name)
    }

    fn decode(&self, _state: &State, action: Action) -> DecodedMove {
        let promotion = &self.options.promotion;
        let by_hand = |kind, role: Role, square| DecodedMove {
            kind,
            ..DecodedMove::plain(role.letter(), square, square)
        };
        match Move::of(action) {
            Move::Step { role, from, to } => DecodedMove::plain(role.letter(), from.into(), to.into()),
            Move::Drop { role, to } => by_hand(MoveKind::Drop, role, to.into()),
            Move::Lift { role, from } => by_hand(MoveKind::Lift, role, from.into()),
            Move::Promote { from, to, place } => {
                let sidesteps = from == to && place != to && promotion.placement == Placement::Diagonal;
                let to = if sidesteps { place } else { to };
                DecodedMove {
                    becomes: Some(promotion.role.letter()),
                    place: (place != to).then_some(place.into()),
                    sidesteps,
                    ..DecodedMove::plain(Role::Ne.letter(), from.into(), to.into())
                }
            }
        }
    }

    fn is_check(&self, state: &State) -> bool {
        state.in_check(&self.options.attacks, state.mover)
    }

    fn translate_fen(&self, board: &mut String, fields: &mut Vec<String>) {
        // The federation's letters: General and Elephant.
        for (theirs, ours) in [('G', "F"), ('g', "f"), ('E', "S"), ('e', "s")] {
            *board = board.replace(theirs, ours);
        }
        // PyChess writes the hands as a ninth rank.
        if let Some((ranks, hands)) = board.rsplit_once('/').filter(|_| board.matches('/').count() == 8) {
            *board = format!("{ranks}[{hands}]");
        }
        // Sittuyin has no castling and no en passant, so some leave out one dash or both.
        let is_number = |field: &String| field.bytes().all(|byte| byte.is_ascii_digit());
        while matches!(fields.len(), 3 | 4) && fields[fields.len() - 2..].iter().all(is_number) {
            fields.insert(1, "-".to_owned());
        }
        // cutechess writes a counting limit of 0 where there is none.
        if let Some(limit) = fields.get_mut(2).filter(|limit| limit.parse() == Ok(0_u16)) {
            "-".clone_into(limit);
        }
    }
}
