//! Sittuyin's pieces for a page, and its drops, lifts and promotions as steps.

use kwet_game::{Game, PieceKind, Pieces, Player, Square, Step, Turn, Way};

use crate::board::{self, Role};
use crate::fen::hand_text;
use crate::options::{Placement, Promotion};
use crate::turn::Move;
use crate::{Sittuyin, State};

impl Pieces<State> for Sittuyin {
    fn piece_on(&self, state: &State, square: Square) -> Option<char> {
        state.man_at(board::Square::new(square.0.into())).map(|(side, role)| role.letter_of(side))
    }

    fn ways(&self, state: &State) -> Vec<Way> {
        let way = |Turn { text, actions }| Way {
            steps: self.steps(Move::of(actions[0]), state.mover),
            r#move: text,
        };
        let mut ways = Vec::from_iter(self.turns(state).into_iter().map(way));

        // A Ne that could promote on arrival has to say that it does not.
        let promotions = ways.iter().filter(|way| matches!(way.steps.get(2), Some(Step::Become { .. })));
        let arrivals = Vec::from_iter(promotions.map(|way| way.steps[..2].to_vec()));
        for way in ways.iter_mut().filter(|way| arrivals.contains(&way.steps)) {
            if let Step::To { square, .. } = way.steps[1] {
                way.steps.push(Step::Become { square, piece: Role::Ne.letter_of(state.mover) });
            }
        }
        ways
    }

    fn kinds_in_words(&self) -> Vec<PieceKind> {
        let Promotion { role: promoted, squares, .. } = self.options.promotion;
        let promotes = match squares {
            [0, 0] => "It never promotes.".into(),
            _ => format!("It can promote to a {} on the long diagonals.", promoted.name()),
        };
        let kind = |role: Role| {
            let english = ["pawn", "general", "elephant", "horse", "chariot", "king"][role as usize];
            let moves = match (role, self.options.attacks.leaps(role)) {
                (_, Some(leaps)) => format!("moves {}.", leaps.in_words()),
                (Role::Ne, _) => format!("steps forward, and captures diagonally forward. {promotes}"),
                (Role::Yattah, _) => "moves as a chess rook.".into(),
                _ => "moves one step in any direction.".into(),
            };
            PieceKind { letter: role.letter(), name: role.name(), moves: format!("The {english} {moves}") }
        };
        Role::ALL.into_iter().rev().map(kind).collect()
    }

    fn in_hand(&self, state: &State) -> String {
        Player::BOTH.map(|side| hand_text(state, side)).concat()
    }
}

impl Sittuyin {
    fn steps(&self, turn: Move, side: Player) -> Vec<Step> {
        let take = |square: board::Square| Step::From { square: square.into() };
        let put = |square: board::Square| Step::To { square: square.into(), over: None };
        match turn {
            Move::Step { from, to, .. } => vec![take(from), put(to)],
            Move::Drop { role, to } => vec![Step::Hand { piece: role.letter_of(side) }, put(to)],
            Move::Lift { from, .. } => vec![take(from), Step::Lift { square: from.into() }],
            Move::Promote { from, to, place } => {
                let promotion = &self.options.promotion;
                let mut steps = vec![take(from)];
                steps.extend((from != to).then(|| put(to)));
                steps.push(Step::Become { square: to.into(), piece: promotion.role.letter_of(side) });
                if promotion.placement != Placement::Same {
                    steps.push(Step::Place { square: place.into() });
                }
                steps
            }
        }
    }
}
