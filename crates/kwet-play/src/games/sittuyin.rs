//! Sittuyin's drops, lifts and promotions as steps.

use kwet_game::{Game, Player, Turn};
use kwet_sittuyin::{NamedOpening, Sittuyin, State};

use super::{Playable, letter_at};
use crate::step::{Board, Square, Step, Way};

impl Playable for Sittuyin {
    fn ways(&self, state: &State) -> Vec<Way> {
        let (board, side) = (Board::of(self, state), self.to_act(state));
        let has_choice_of_place = self.rules().choice("promotion_placement") != "same";
        let way =
            |Turn { text, .. }| Way { steps: steps(&text, &board, side, has_choice_of_place), r#move: text };
        let mut ways = Vec::from_iter(self.turns(state).into_iter().map(way));

        // A Ne that could promote on arrival has to say that it does not.
        let promotions = ways.iter().filter(|way| matches!(way.steps.get(2), Some(Step::Become { .. })));
        let arrivals = Vec::from_iter(promotions.map(|way| way.steps[..2].to_vec()));
        for way in ways.iter_mut().filter(|way| arrivals.contains(&way.steps)) {
            let ne = board.on(Square::named(&way.r#move, 0));
            way.steps.extend(ne.map(|piece| Step::Become { square: Square::named(&way.r#move, 2), piece }));
        }
        ways
    }

    fn reaches_through_curtain(&self, state: &State) -> bool {
        let (board, start) = (Board::of(self, state), Board::of(self, &self.start()));
        let is_sheltered = |(square, piece): (Square, char)| {
            start.pieces().any(|(home, ne)| match (ne, piece.is_ascii_uppercase()) {
                ('P', true) => home.file() == square.file() && square <= home,
                ('p', false) => home.file() == square.file() && square >= home,
                _ => false,
            })
        };
        let has_wall = start.pieces().all(|(home, ne)| board.on(home) == Some(ne));
        self.is_secret(state) && !(has_wall && board.pieces().all(is_sheltered))
    }

    fn is_in_check(&self, state: &State) -> bool {
        self.in_check(state)
    }

    fn hands(&self, state: &State) -> String {
        self.fen(state).split(['[', ']']).nth(1).unwrap_or_default().to_owned()
    }

    fn openings(&self, state: &State) -> Vec<&'static str> {
        let open = NamedOpening::ALL.iter().filter(|opening| !opening.drops(self, state).is_empty());
        open.map(|opening| opening.name()).collect()
    }

    fn names(state: &State, side: Player) -> Vec<&'static str> {
        NamedOpening::of(state, side).unwrap_or_default().into_iter().map(NamedOpening::name).collect()
    }
}

fn steps(text: &str, board: &Board, side: Player, has_choice_of_place: bool) -> Vec<Step> {
    if text.starts_with('^') {
        let square = Square::named(text, 1);
        return vec![Step::From { square }, Step::Lift { square }];
    }
    let to = Square::named(text, 2);
    let arrival = Step::To { square: to, over: None };
    if let Some(piece) = letter_at(text, 0, side).filter(|_| text[1..].starts_with('@')) {
        return vec![Step::Hand { piece }, arrival];
    }
    let from = Square::named(text, 0);
    let Some(piece) = letter_at(text, 4, side) else { return vec![Step::From { square: from }, arrival] };

    // A Ne goes sideways only to capture, so `e5d6f` to an empty square is a standing promotion.
    let stands = from == to || (from.file() != to.file() && board.on(to).is_none());
    let mut steps = vec![Step::From { square: from }];
    steps.extend((!stands).then_some(arrival));
    steps.push(Step::Become { square: if stands { from } else { to }, piece });
    if has_choice_of_place {
        steps.push(Step::Place { square: if text.contains('@') { Square::named(text, 6) } else { to } });
    }
    steps
}
