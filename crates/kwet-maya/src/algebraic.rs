//! What standard algebraic notation needs of Maya Chess.

use kwet_game::{Action, Algebraic, DecodedMove};

use crate::action::Move;
use crate::board::Role;
use crate::{Maya, State};

fn capital(role: Role) -> char {
    role.letter().to_ascii_uppercase()
}

impl Algebraic<State> for Maya {
    fn piece_name(&self, letter: char) -> Option<&'static str> {
        Role::ALL.into_iter().find(|&role| capital(role) == letter).map(Role::name)
    }

    fn decode(&self, state: &State, action: Action) -> DecodedMove {
        let Move { from, to, becomes } = Move::decode(action);
        let plain = DecodedMove::plain(capital(state.board.role_on(from)), from.into(), to.into());
        DecodedMove { becomes: becomes.map(capital), ..plain }
    }

    /// By an enemy piece with its present powers.
    fn is_check(&self, state: &State) -> bool {
        state.checker(self.options).is_some()
    }
}
