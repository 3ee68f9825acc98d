//! Who attacks what, as the network's inputs describe it.

use std::hint::select_unpredictable;

use kwet_game::Player;

use crate::attacks::Attacks;
use crate::board::{Role, Square, east, forward, has, west};
use crate::state::State;

/// The squares that one side attacks. A Yattah reaches through the enemy king, who cannot flee along its line.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    pub once: u64,
    pub twice: u64,
    pub by_role: [u64; 6],
    /// For each role, the squares attacked by something clearly cheaper. Sin and Myin count as equals.
    pub by_cheaper: [u64; 6],
}

impl Reach {
    #[inline(always)]
    pub fn of(state: &State, attacks: &Attacks, player: Player) -> Reach {
        let mut reach = Reach::default();
        let fronts = forward(state.men(player, Role::Ne), player);
        reach.add(east(fronts));
        reach.add(west(fronts));
        reach.by_role[0] = reach.once;
        let occupied = state.occupied() & !state.men(player.other(), Role::Mingyi);
        reach.add_each::<1>(state, attacks, player, Role::Sitke, occupied);
        reach.add_each::<2>(state, attacks, player, Role::Sin, occupied);
        reach.add_each::<2>(state, attacks, player, Role::Myin, occupied);
        reach.add_each::<2>(state, attacks, player, Role::Yattah, occupied);
        reach.add_each::<1>(state, attacks, player, Role::Mingyi, occupied);
        let [ne, sitke, sin, myin, ..] = reach.by_role;
        reach.by_cheaper = [0, ne, ne | sitke, ne | sitke, ne | sitke | sin | myin, reach.once];
        reach
    }

    #[inline]
    fn add(&mut self, set: u64) {
        self.twice |= self.once & set;
        self.once |= set;
    }

    /// The first `USUAL` men are dealt with whether they exist or not, which saves a mispredicted branch.
    #[inline(always)]
    fn add_each<const USUAL: usize>(
        &mut self,
        state: &State,
        attacks: &Attacks,
        player: Player,
        role: Role,
        occupied: u64,
    ) {
        let (mut men, mut done) = (state.men(player, role), 0);
        while done < USUAL || men != 0 {
            let attacked =
                select_unpredictable(men != 0, attacks.of(role, player, Square::first(men), occupied), 0);
            self.add(attacked);
            self.by_role[role as usize] |= attacked;
            (men, done) = (men & men.wrapping_sub(1), done + 1);
        }
    }

    /// The number of the cheapest role that attacks `square`, if any does.
    #[inline]
    pub fn cheapest(&self, square: Square) -> u16 {
        let roles = (0..6).fold(0, |roles, role| roles | has(self.by_role[role], square) << role);
        roles.trailing_zeros() as u16
    }

    /// Where an enemy `role` would be lost, if only `defended` squares were defended.
    #[inline]
    pub fn danger(&self, role: Role, defended: u64) -> u64 {
        self.by_cheaper[role as usize] | self.once & !defended
    }
}
