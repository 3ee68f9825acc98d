//! Sittuyin's named set-ups, for code that plays any game.

use kwet_game::{Action, Game, Player, SetupCatalogue, Setups};

use crate::board::{BACK_RANK, INNER_ZONE, PAWN_LINE, Role, for_side};
use crate::{Arrangement, NamedOpening, Sittuyin, State};

impl Setups<State> for Sittuyin {
    fn catalogue(&self) -> SetupCatalogue {
        let champions = |side| Arrangement::championship(side).map(|setup| setup.drops().collect()).into();
        SetupCatalogue {
            openings: NamedOpening::ALL.iter().map(|opening| opening.name()).collect(),
            glosses: NamedOpening::ALL.iter().map(|opening| opening.gloss()).collect(),
            undefined: &["Myin Chate", "Atwin Sit-ke Pauk"],
            champions: Player::BOTH.map(champions),
            source: "three championship games in Nicolaus (2002): Tun Aung against Thein Zaw in 1983, and Thein Zaw against \
                Maung Maung Latt and against Chit Sein in 1986",
        }
    }

    fn drops_towards(&self, state: &State, opening: &str) -> Vec<(Action, u64)> {
        NamedOpening::named(opening).map_or(Vec::new(), |opening| opening.drops(self, state))
    }

    fn read(&self, text: &str, side: Player) -> Result<Vec<Action>, String> {
        let read = |side| Arrangement::parse(self, side, None, text);
        let setup =
            read(side).or_else(|error| read(side.other()).map(Arrangement::turned).map_err(|_| error));
        Ok(setup.map_err(|error| error.to_string())?.drops().collect())
    }

    fn names(&self, state: &State, side: Player) -> Option<Vec<&'static str>> {
        Some(NamedOpening::of(state, side)?.into_iter().map(NamedOpening::name).collect())
    }

    fn curtain_fault(&self, state: &State) -> Option<&'static str> {
        let is_sheltered = |side: Player| {
            let (wall, home) =
                (for_side(PAWN_LINE, side), for_side(BACK_RANK | INNER_ZONE | PAWN_LINE, side));
            state.men(side, Role::Ne) & wall == wall && state.side(side) & !home == 0
        };
        (self.is_secret(state) && !Player::BOTH.into_iter().all(is_sheltered))
            .then_some("behind the curtain, the Ne must be at home, with the pieces behind them")
    }
}
