//! The named set-ups of Nicolaus (2002).

use std::fmt;

use kwet_game::{Player, same_name};

use crate::State;
use crate::board::{BACK_RANK, INNER_ZONE, PAWN_LINE, Role, east, for_side, usual_steps, west};

/// A named way to arrange one side's pieces. A name stands for a main feature, whatever the other pieces do,
/// so an arrangement may have several names or none. Squares below are Red's; turn the board for Black.
///
/// Nicolaus also names Myin Chate and Atwin Sit-ke Pauk, but gives nothing to define them by.
///
/// ```
/// use kwet_game::{Game, Player};
/// use kwet_sittuyin::{NamedOpening, Sittuyin};
///
/// let fen = "4r1r1/2knns2/2sfpppp/pppp4/4PPPP/PPPPFSN1/2S1NK2/1R1R4[] w";
/// let state = Sittuyin::named("sittuyin")?.parse_fen(fen)?;
/// assert_eq!(NamedOpening::of(&state, Player::Second), Some(vec![NamedOpening::MyinShin]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NamedOpening {
    /// The Myin guard each other. The source defines this one.
    MyinSetPyinKwet,
    /// The Myin are side by side on one rank. Generalised from one example.
    MyinShin,
    /// The king is on rank 2, with a Sin directly on each side. Generalised from one example.
    MinGyiPone,
    /// King f2, Sit-ke e3, Sin d2 and f3, Myin c2 and g3. The source shows this layout and states no feature.
    SalinKwetPyaung,
    /// The Myin are adjacent on one file. A reading of the name.
    MyinHtut,
    /// The Myin are on one rank, with one square between. A reading of the name.
    MyinKhwa,
    /// Myin Khwa, with the Sin side by side on one rank. A reading of the name.
    SinShinMyinKhwa,
}

const RANK_2: u64 = BACK_RANK << 8;

const fn square(name: &[u8; 2]) -> u64 {
    1 << (name[0] - b'a' + 8 * (name[1] - b'1'))
}

/// The squares of one side's men for each role, as if they were Red's.
pub(crate) type Men = [u64; 6];

pub(crate) fn men_of(state: &State, player: Player) -> Men {
    // Turning the board twice restores it.
    Role::ALL.map(|role| for_side(state.men(player, role), player))
}

/// Some pieces and nothing else.
pub(crate) const fn only(king: u64, sitke: u64, sin: u64, myin: u64) -> Men {
    [0, sitke, sin, myin, 0, king]
}

pub(crate) const SALIN: Men =
    only(square(b"f2"), square(b"e3"), square(b"d2") | square(b"f3"), square(b"c2") | square(b"g3"));

impl NamedOpening {
    /// Every opening.
    pub const ALL: &[NamedOpening] = &[
        NamedOpening::MyinSetPyinKwet,
        NamedOpening::MyinShin,
        NamedOpening::MinGyiPone,
        NamedOpening::SalinKwetPyaung,
        NamedOpening::MyinHtut,
        NamedOpening::MyinKhwa,
        NamedOpening::SinShinMyinKhwa,
    ];

    /// Its Burmese name, as Nicolaus spells it.
    pub const fn name(self) -> &'static str {
        match self {
            NamedOpening::MyinSetPyinKwet => "Myin Set Pyin Kwet",
            NamedOpening::MyinShin => "Myin Shin",
            NamedOpening::MinGyiPone => "Min Gyi Pone",
            NamedOpening::SalinKwetPyaung => "Salin Kwet Pyaung",
            NamedOpening::MyinHtut => "Myin Htut",
            NamedOpening::MyinKhwa => "Myin Khwa",
            NamedOpening::SinShinMyinKhwa => "Sin Shin Myin Khwa",
        }
    }

    /// What the name means.
    pub const fn gloss(self) -> &'static str {
        match self {
            NamedOpening::MyinSetPyinKwet => "Myin guards Myin",
            NamedOpening::MyinShin => "parallel Myin",
            NamedOpening::MinGyiPone => "hidden king",
            NamedOpening::SalinKwetPyaung => "Salin's change of squares",
            NamedOpening::MyinHtut => "stacked Myin",
            NamedOpening::MyinKhwa => "Myin astride",
            NamedOpening::SinShinMyinKhwa => "parallel Sin, Myin astride",
        }
    }

    /// The opening of that name, whatever the letter case, spaces and hyphens.
    pub fn named(name: &str) -> Option<NamedOpening> {
        Self::ALL.iter().copied().find(|opening| same_name(opening.name(), name))
    }

    /// The names of `player`'s arrangement. `None` unless all sixteen of that side's men stand where a set-up
    /// can put them.
    pub fn of(state: &State, player: Player) -> Option<Vec<NamedOpening>> {
        let at_home = state.side(player) & for_side(BACK_RANK | INNER_ZONE | PAWN_LINE, player);
        let men = men_of(state, player);
        let names = Self::ALL.iter().copied().filter(|opening| opening.is_shown(&men));
        (at_home.count_ones() == 16).then(|| names.collect())
    }

    pub(crate) fn is_shown(self, men: &Men) -> bool {
        let [_, sitke, sin, myin, _, king] = *men;
        match self {
            NamedOpening::MyinSetPyinKwet => usual_steps(Role::Myin, Player::First, myin) & myin != 0,
            NamedOpening::MyinShin => east(myin) & myin != 0,
            NamedOpening::MinGyiPone => king & RANK_2 & east(sin) & west(sin) != 0,
            NamedOpening::SalinKwetPyaung => only(king, sitke, sin, myin) == SALIN,
            NamedOpening::MyinHtut => myin << 8 & myin != 0,
            NamedOpening::MyinKhwa => east(east(myin)) & myin != 0,
            NamedOpening::SinShinMyinKhwa => NamedOpening::MyinKhwa.is_shown(men) && east(sin) & sin != 0,
        }
    }
}

impl fmt::Display for NamedOpening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use kwet_game::Game;
    use serde_json::Value;

    use super::*;
    use crate::Sittuyin;
    use crate::board::squares;

    /// Visits every way to put `roles` on `free`. Equal roles are adjacent, and take rising squares.
    fn arrange(state: State, player: Player, roles: &[Role], free: u64, visit: &mut impl FnMut(&State)) {
        let Some((&role, rest)) = roles.split_first() else { return visit(&state) };
        for square in squares(free).filter(|square| square.bit() > state.men(player, role)) {
            let mut next = state;
            next.put(player, role, square.bit());
            arrange(next, player, rest, free & !square.bit(), visit);
        }
    }

    #[test]
    fn each_name_matches_its_share_of_all_arrangements() {
        // No name looks at the Yattah, so each layout of the other pieces stands for 28 arrangements.
        const YATTAH_PAIRS: u32 = 28;
        let roles = [Role::Mingyi, Role::Sitke, Role::Sin, Role::Sin, Role::Myin, Role::Myin];
        for player in Player::BOTH {
            let mut start = State::EMPTY;
            start.put(player, Role::Ne, for_side(PAWN_LINE, player));
            start.put(player, Role::Yattah, for_side(0b11, player));
            let (mut all, mut counts) = (0, [0; 7]);
            arrange(start, player, &roles, for_side(INNER_ZONE, player), &mut |state| {
                all += YATTAH_PAIRS;
                for name in NamedOpening::of(state, player).unwrap() {
                    counts[name as usize] += YATTAH_PAIRS;
                }
            });
            assert_eq!(all, 4_656_960);
            assert_eq!(counts, [423_360, 705_600, 42_336, 28, 282_240, 564_480, 81_536]);
        }
    }

    #[test]
    fn the_six_championship_set_ups_get_their_names() {
        let game = Sittuyin::named("sittuyin").unwrap();
        let records: Vec<Value> = serde_json::from_str(include_str!("../tests/data/games.json")).unwrap();
        assert_eq!(records.len(), 3);
        for record in records {
            let state = |key: &str| game.parse_fen(record[key].as_str().unwrap()).unwrap();
            for (player, key) in [(Player::First, "red_opening"), (Player::Second, "black_opening")] {
                let name = NamedOpening::named(record[key].as_str().unwrap()).unwrap();
                assert_eq!(NamedOpening::of(&state("start_fen"), player), Some(vec![name]));
                assert_eq!(NamedOpening::of(&state("final_fen"), player), None);
                assert_eq!(NamedOpening::of(&game.start(), player), None);
            }
        }
    }

    #[test]
    fn names_are_read_in_any_spelling() {
        assert_eq!(NamedOpening::named("min-gyi-pone"), Some(NamedOpening::MinGyiPone));
        assert_eq!(NamedOpening::named("Myin Chate"), None);
    }
}
