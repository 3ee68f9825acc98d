//! Counting the members of a named opening, so that one can be drawn drop by drop.

use kwet_game::{Action, Game, Player};

use crate::board::{PAWN_LINE, Role, east, for_side, squares, west};
use crate::openings::{Men, SALIN, men_of, only};
use crate::options::Options;
use crate::{NamedOpening, Sittuyin, State};

impl NamedOpening {
    /// Those of [`Game::search_actions`] that can still lead the side to move to a member of this opening, each
    /// with the number of members that it leads to. Drops drawn in proportion to these numbers make every member
    /// equally likely. A member displaces no Ne. The list is empty if no member is within reach.
    pub fn drops(self, game: &Sittuyin, state: &State) -> Vec<(Action, u64)> {
        let player = state.mover;
        let mut actions = Vec::new();
        if !state.hand(player).is_empty() {
            game.search_actions(state, &mut actions);
        }
        let features = self.features(game.options.area(Role::Myin, Player::First) & !PAWN_LINE);
        let members = |action| {
            let next = game.apply(state, action);
            features.iter().map(|feature| completions(feature, &next, player, &game.options)).sum()
        };
        actions.into_iter().map(|action| (action, members(action))).filter(|&(_, count)| count > 0).collect()
    }

    /// Every way to show the main feature within `area`, using only the pieces that it speaks of. A member has
    /// exactly one of them.
    fn features(self, area: u64) -> Vec<Men> {
        let each = || squares(area).map(|square| square.bit());
        let pairs = || each().flat_map(|a| each().filter(move |&b| b > a).map(move |b| a | b));
        let mut features: Vec<Men> = match self {
            NamedOpening::SalinKwetPyaung => vec![SALIN],
            NamedOpening::MinGyiPone => {
                each().map(|king| only(king, 0, east(king) | west(king), 0)).collect()
            }
            NamedOpening::SinShinMyinKhwa => each()
                .flat_map(|myin| each().map(move |sin| (sin | east(sin), myin | east(east(myin)))))
                .filter(|(sin, myin)| sin & myin == 0)
                .map(|(sin, myin)| only(0, 0, sin, myin))
                .collect(),
            _ => pairs().map(|myin| only(0, 0, 0, myin)).collect(),
        };
        features.retain(|feature| self.is_shown(feature));
        features
    }
}

/// The number of ways for `player` to empty their hand so that `feature` stands on the board.
fn completions(feature: &Men, state: &State, player: Player, options: &Options) -> u64 {
    let (men, hand) = (men_of(state, player), state.hand(player));
    let area = |role| options.area(role, Player::First) & !PAWN_LINE;
    let mut free = !for_side(state.occupied(), player);
    let mut others = Vec::new();
    for role in [Role::Mingyi, Role::Sitke, Role::Sin, Role::Myin] {
        let (wanted, placed) = (feature[role as usize], men[role as usize]);
        let missing = wanted & !placed;
        if wanted == 0 {
            others.push(hand.count(role));
        } else if missing.count_ones() != hand.count(role) || missing & !(free & area(role)) != 0 {
            return 0;
        }
        free &= !missing;
    }
    if hand.count(Role::Ne) > 0 {
        return 0;
    }
    // A Yattah on a square that the others may use leaves them one fewer.
    let (yattahs, room) = (hand.count(Role::Yattah), free & area(Role::Myin));
    let [apart, among] = [!room, room].map(|part| (free & area(Role::Yattah) & part).count_ones());
    let with_yattahs_among = |taken: u32| {
        let start = (choose(apart, yattahs - taken) * choose(among, taken), room.count_ones() - taken);
        let place =
            |(ways, left), &count: &u32| (choose(left, count).saturating_mul(ways), left - count.min(left));
        others.iter().fold(start, place).0
    };
    (0..=yattahs.min(among)).map(with_yattahs_among).sum()
}

pub(crate) fn choose(from: u32, count: u32) -> u64 {
    (0..count).fold(1, |ways, taken| ways * u64::from(from.saturating_sub(taken)) / u64::from(taken + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first drop is a Yattah, and each member has two.
    fn members(opening: NamedOpening, game: &Sittuyin) -> u64 {
        opening.drops(game, &game.start()).iter().map(|(_, count)| count).sum::<u64>() / 2
    }

    #[test]
    fn the_counts_are_those_of_the_rules() {
        let game = Sittuyin::named("sittuyin").unwrap();
        let counts = Vec::from_iter(NamedOpening::ALL.iter().map(|&opening| members(opening, &game)));
        assert_eq!(counts, [423_360, 705_600, 42_336, 28, 282_240, 564_480, 81_536]);
    }

    #[test]
    fn the_counts_agree_with_trying_every_drop_where_the_back_rank_is_shared() {
        fn walk(opening: NamedOpening, game: &Sittuyin, state: &State) -> u64 {
            if state.hand(Player::First).is_empty() {
                return NamedOpening::of(state, Player::First).unwrap().contains(&opening).into();
            }
            let mut actions = Vec::new();
            game.search_actions(state, &mut actions);
            actions.iter().map(|&action| walk(opening, game, &game.apply(state, action))).sum()
        }
        let game = Sittuyin::named("sittuyin:back_rank=shared,file_restriction=false").unwrap();
        let state = game.parse_fen("8/8/4pppp/pppp4/4PPPP/PPPPF3/5K2/3R4[SSRNNkssfrrnn] w").unwrap();
        for &opening in NamedOpening::ALL {
            let counted: u64 = opening.drops(&game, &state).iter().map(|(_, count)| count).sum();
            // The walk meets each member with its Sin, and its Myin, in both orders.
            assert_eq!(counted * 4, walk(opening, &game, &state), "{opening}");
        }
    }
}
