//! Who attacks what, as the network's inputs describe it.

use kwet_game::Player;

use crate::board::{Role, attacks, east, forward, squares, steps, west};
use crate::state::State;

/// The squares that one side attacks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    pub once: u64,
    pub twice: u64,
    /// For each role, the squares attacked by something clearly cheaper. Sin and Myin count as equals.
    pub by_cheaper: [u64; 6],
}

impl Reach {
    #[inline]
    pub fn of(state: &State, player: Player) -> Reach {
        let mut reach = Reach::default();
        let fronts = forward(state.men(player, Role::Ne), player);
        reach.add(east(fronts));
        reach.add(west(fronts));
        let by_ne = reach.once;
        reach.add(steps(Role::Sitke, player, state.men(player, Role::Sitke)));
        let by_sitke = reach.once;
        reach.add_each(state, player, Role::Sin);
        reach.add_each(state, player, Role::Myin);
        let by_minor = reach.once;
        reach.add_each(state, player, Role::Yattah);
        reach.add_each(state, player, Role::Mingyi);
        reach.by_cheaper = [0, by_ne, by_sitke, by_sitke, by_minor, reach.once];
        reach
    }

    #[inline]
    fn add(&mut self, set: u64) {
        self.twice |= self.once & set;
        self.once |= set;
    }

    #[inline]
    fn add_each(&mut self, state: &State, player: Player, role: Role) {
        for from in squares(state.men(player, role)) {
            self.add(attacks(role, player, from, state.occupied()));
        }
    }

    /// Where an enemy `role` would be lost, if only `defended` squares were defended.
    #[inline]
    pub fn danger(&self, role: Role, defended: u64) -> u64 {
        self.by_cheaper[role as usize] | self.once & !defended
    }
}
