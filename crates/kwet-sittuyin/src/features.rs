//! What the network sees of a position.
//!
//! Squares are seen from the mover's side, turned by 180° for Black. Side 0 is the mover's, and a *man* is
//! numbered `6 * side + role`. Changing the meaning of any index here or in `codes` needs a new layout name.
//!
//! One hidden layer cannot work out tactics from men on squares, so most features describe attacks. They name no
//! square where they need not, because such features are learned from far fewer games.

use kwet_game::{Layout, Player};

use crate::attacks::Attacks;
use crate::board::{Role, Square, between, forward, has, squares};
use crate::options::Options;
use crate::state::State;
use crate::threats::Reach;
use crate::{codes, hunt};

/// Planes by man.
pub(crate) const MEN: u16 = 0;
/// Planes of attacked men, by side and danger: by a cheaper man; else undefended; else defended.
pub(crate) const ATTACKED: u16 = MEN + 12;
const PLANES: u16 = ATTACKED + 2 * 3;

/// By side, role other than the king, and number owned from 1 to 15.
pub(crate) const OWNED: u16 = PLANES * 64;
/// By man, and whether more than one is held.
pub(crate) const HELD: u16 = OWNED + 2 * 5 * 16;
/// For each attacked man: by man, cheapest attacker, and defence (none, outnumbered or enough).
pub(crate) const EXCHANGE: u16 = HELD + 12 * 2;
/// For each piece within [`NEAR`] steps of the enemy king: by man and steps.
pub(crate) const APPROACH: u16 = EXCHANGE + 12 * 6 * 3;
/// By side, the king's flights up to 4, and the attacked squares beside him that only he defends, up to 4.
pub(crate) const SHELTER: u16 = APPROACH + 12 * NEAR;
/// By side, and the attacks on squares beside the king: at most two for a square, and ten in all.
pub(crate) const PRESSURE: u16 = SHELTER + 2 * 5 * 5;
/// For each role and square from which it could give check next: by the king's side, role, whether the
/// square is safe, and the flights left, up to 2.
pub(crate) const CHECKS: u16 = PRESSURE + 2 * 11;
/// For each man that stands alone between a king and an enemy Yattah: by the king's side, and man.
pub(crate) const SHIELDS: u16 = CHECKS + 2 * 5 * 2 * 3;
/// By the plies left before a clock draws, in steps of 8 up to 96.
pub(crate) const CLOCK: u16 = SHIELDS + 2 * 12;
pub(crate) const COUNTING: u16 = CLOCK + 13;
/// The sides differ only while they arrange.
pub(crate) const ARRANGING_AS_BLACK: u16 = COUNTING + 1;
/// By whether the mover may still lift a piece.
pub(crate) const OPEN_SETUP: u16 = ARRANGING_AS_BLACK + 1;
pub(crate) const HUNT: u16 = OPEN_SETUP + 2;

pub(crate) const NEAR: u16 = 4;
/// Four features for each of 32 men, 35 checks and 4 shields for each king, and the rest. Changed leaps allow more checks,
/// but only a composed position could fill it.
const MOST_ACTIVE: usize = 256;

pub(crate) fn layout(sees_hunt: bool) -> Layout {
    let (name, features) = if sees_hunt { ("sittuyin-3", hunt::END) } else { ("sittuyin-2", HUNT) };
    Layout {
        name: name.into(),
        planes: PLANES,
        globals: features - OWNED,
        play_planes: codes::PLAY_PLANES,
        play_kinds: codes::PLAY_KINDS,
        setup_planes: codes::SETUP_PLANES,
        setup_kinds: codes::SETUP_KINDS,
    }
}

pub(crate) fn material_prior(feature: u16) -> f32 {
    if !(OWNED..HELD).contains(&feature) {
        return 0.0;
    }
    let (group, owned) = ((feature - OWNED) / 16, (feature - OWNED) % 16);
    let sign = if group < 5 { 1.0 } else { -1.0 };
    sign * f32::from(owned) * Role::ALL[usize::from(group % 5)].worth() as f32 / 100.0
}

/// Gathers features on the stack, where one can be written first and kept or not without a branch.
struct Writer<'a> {
    state: &'a State,
    list: [u16; MOST_ACTIVE],
    len: usize,
}

impl Writer<'_> {
    #[inline(always)]
    fn write_if(&mut self, wanted: bool, feature: u16) {
        self.list[self.len % MOST_ACTIVE] = feature;
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    fn write(&mut self, feature: u16) {
        self.write_if(true, feature);
    }

    #[inline(always)]
    fn side_at(&self, square: Square) -> u16 {
        has(self.state.side(self.state.mover.other()), square)
    }

    #[inline(always)]
    fn men(&mut self, players: [Player; 2]) {
        let state = self.state;
        let kings = players.map(|player| state.men(player, Role::Mingyi));
        // Four bits for each man.
        let mut counts = 0_u64;
        for square in squares(state.all(Role::Ne)) {
            let man = 6 * self.side_at(square);
            self.write((MEN + man) * 64 + square.seen_by(state.mover));
            counts += 1 << (4 * man);
        }
        for square in squares(state.occupied() & !state.all(Role::Ne)) {
            let side = self.side_at(square);
            let (man, king) = (6 * side + state.role_number(square), kings[usize::from(1 - side)]);
            self.write((MEN + man) * 64 + square.seen_by(state.mover));
            counts += 1 << (4 * man);
            let steps = square.distance(Square::first(king));
            self.write_if((king != 0) & (steps <= NEAR), APPROACH + man * NEAR + steps - 1);
        }
        if state.is_arranging() {
            for man in 0..12 {
                let held = state.hand(players[man / 6]).count(Role::ALL[man % 6]);
                self.write_if(held > 0, HELD + man as u16 * 2 + u16::from(held > 1));
                counts += u64::from(held) << (4 * man);
            }
        }
        for group in 0..10 {
            let owned = (counts >> (4 * (group + group / 5)) & 15) as u16;
            self.write_if(owned > 0, OWNED + group * 16 + owned);
        }
    }

    #[inline(always)]
    fn attacked(&mut self, players: [Player; 2], reach: &[Reach; 2]) {
        let state = self.state;
        for square in squares(state.side(players[0]) & reach[1].once | state.side(players[1]) & reach[0].once)
        {
            let (side, role) = (self.side_at(square), state.role_number(square));
            let (own, enemy) = (&reach[usize::from(side)], &reach[usize::from(1 - side)]);
            let danger = has(!enemy.by_cheaper[usize::from(role)], square) * (1 + has(own.once, square));
            self.write((ATTACKED + 3 * side + danger) * 64 + square.seen_by(state.mover));
            let defence = has(own.once, square) + has(own.twice | own.once & !enemy.twice, square);
            self.write(EXCHANGE + ((6 * side + role) * 6 + enemy.cheapest(square)) * 3 + defence);
        }
    }

    #[inline(always)]
    fn king(&mut self, attacks: &Attacks, side: u16, player: Player, own: &Reach, enemy: &Reach) {
        let (state, them) = (self.state, player.other());
        let Some(king) = state.king(player) else { return };
        let (ring, occupied) = (own.by_role[Role::Mingyi as usize], state.occupied());
        let count = |set: u64| set.count_ones() as u16;
        let flights = ring & !state.side(player) & !enemy.once;
        self.write(
            SHELTER + (side * 5 + count(flights).min(4)) * 5 + count(ring & enemy.once & !own.twice).min(4),
        );
        self.write(PRESSURE + side * 11 + (count(ring & enemy.once) + count(ring & enemy.twice)).min(10));

        let mut arrivals = enemy.by_role;
        arrivals[0] = arrivals[0] & occupied | forward(state.men(them, Role::Ne), them) & !occupied;
        let safe = !own.once | ring & enemy.twice & !own.twice;
        let checks: [u64; 5] = std::array::from_fn(|role| {
            arrivals[role] & !state.side(them) & attacks.of(Role::ALL[role], player, king, occupied)
        });
        for to in squares(checks.iter().fold(0, |all, set| all | set)) {
            let mut roles = (0..5).fold(0, |roles, role| roles | has(checks[role], to) << role);
            while roles != 0 {
                let role = roles.trailing_zeros() as u16;
                let left =
                    flights & !attacks.of(Role::ALL[usize::from(role)], them, to, occupied & !king.bit());
                let left = u16::from(left != 0) + u16::from(left & left.wrapping_sub(1) != 0);
                self.write(CHECKS + ((side * 5 + role) * 2 + has(safe, to)) * 3 + left);
                roles &= roles - 1;
            }
        }

        for yattah in squares(state.men(them, Role::Yattah) & (king.file() | king.rank())) {
            let shield = between(king, yattah) & occupied;
            let man = 6 * self.side_at(Square::first(shield)) + state.role_number(Square::first(shield));
            self.write_if(shield.is_power_of_two(), SHIELDS + side * 12 + man);
        }
    }

    #[inline(always)]
    fn stage(&mut self, options: &Options) {
        let state = self.state;
        let mut plies_left = options.quiet_plies.saturating_sub(state.quiet);
        if let Some(count) = state.count {
            plies_left = plies_left.min(count.limit.saturating_sub(count.plies));
            self.write(COUNTING);
        }
        self.write(CLOCK + plies_left.min(96) / 8);
        self.write_if(state.is_arranging() & (state.mover == Player::Second), ARRANGING_AS_BLACK);
        if let Some(open) = state.open {
            self.write(OPEN_SETUP + u16::from(open.lifts_left[state.mover.index()] > 0));
        }
    }
}

#[inline(always)]
pub(crate) fn features(state: &State, options: &Options, sees_hunt: bool, out: &mut Vec<u16>) {
    let (players, attacks) = ([state.mover, state.mover.other()], &*options.attacks);
    let reach = [Reach::of(state, attacks, players[0]), Reach::of(state, attacks, players[1])];
    let mut writer = Writer { state, list: [0; MOST_ACTIVE], len: 0 };
    writer.men(players);
    writer.attacked(players, &reach);
    writer.king(attacks, 0, players[0], &reach[0], &reach[1]);
    writer.king(attacks, 1, players[1], &reach[1], &reach[0]);
    writer.stage(options);
    out.extend_from_slice(&writer.list[..writer.len.min(MOST_ACTIVE)]);
    let is_bare = players.map(|player| state.side(player).is_power_of_two());
    if is_bare[0] != is_bare[1] && sees_hunt && !state.is_arranging() {
        let hunted = usize::from(is_bare[1]);
        hunt::features(state, players[hunted], reach[1 - hunted].once, out);
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use kwet_game::Game;

    use super::*;
    use crate::Sittuyin;

    /// The active features of one block, counted from its start.
    fn active(fen: &str, block: Range<u16>) -> Vec<u16> {
        let (game, mut features) = (Sittuyin::named("sittuyin").unwrap(), Vec::new());
        game.features(&game.parse_fen(fen).unwrap(), &mut features);
        features.sort_unstable();
        features
            .iter()
            .filter(|feature| block.contains(feature))
            .map(|feature| feature - block.start)
            .collect()
    }

    #[test]
    fn a_mate_in_one_is_a_safe_check_that_leaves_no_flight() {
        // Rh8 leaves nothing, since b8 lies on its line. Ra1 is out of reach behind the Sin.
        let yattah_mates = ((5 + Role::Yattah as u16) * 2 + 1) * 3;
        assert_eq!(active("k7/8/1K6/8/8/8/8/1S5R[] w", CHECKS..SHIELDS), [yattah_mates]);
        assert_eq!(active("k7/8/1K6/8/8/8/8/7R[] w", CHECKS..SHIELDS), [yattah_mates, yattah_mates + 1]);
    }

    #[test]
    fn an_exchange_names_the_cheapest_attacker_and_counts_each_victim() {
        // Both Ne attack a Myin, and the Yattah behind one of them is dearer. Nothing defends the Myin.
        let myin_by_ne = (6 + Role::Myin as u16) * 6 * 3;
        assert_eq!(active("7k/8/8/1n3n2/P5P1/8/8/1R5K[] w", EXCHANGE..APPROACH), [myin_by_ne; 2]);
    }

    #[test]
    fn a_pin_and_a_discovered_check_differ_by_whose_man_shields_the_king() {
        assert_eq!(active("k7/8/n7/8/8/8/8/R6K[] w", SHIELDS..CLOCK), [12 + 6 + Role::Myin as u16]);
        assert_eq!(active("k7/8/N7/8/8/8/8/R6K[] w", SHIELDS..CLOCK), [12 + Role::Myin as u16]);
        assert!(active("k7/n7/N7/8/8/8/8/R6K[] w", SHIELDS..CLOCK).is_empty());
    }
}
