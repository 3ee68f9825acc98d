//! Every arrangement that one side may choose, numbered so that threads can share them out.

use kwet_game::{Game, Player};

use crate::arrangement::PIECES;
use crate::basic::restricted_file;
use crate::board::{PAWN_LINE, Role, Square, for_side, squares};
use crate::families::choose;
use crate::{Arrangement, Sittuyin};

/// The arrangements that are open to one side. None displaces a Ne.
///
/// ```
/// use kwet_game::{Game, Player};
/// use kwet_sittuyin::{Arrangements, Sittuyin};
///
/// let all = Arrangements::new(&Sittuyin::named("sittuyin")?, Player::First, None);
/// assert_eq!(all.count(), 4_656_960);
/// assert_eq!(all.get(0).to_string(), "Ka2 Fb2 Sc2 Sd2 Ne2 Nf2 Ra1 Rb1");
/// # Ok::<(), kwet_game::RulesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrangements {
    side: Player,
    /// It lies wholly inside `others` or wholly outside, so every pair of Yattah leaves the same room.
    yattahs: u64,
    others: u64,
}

impl Arrangements {
    /// Those that `side` may choose in the face of `opponent`, who matters only to the file restriction.
    pub fn new(game: &Sittuyin, side: Player, opponent: Option<Arrangement>) -> Arrangements {
        let state = opponent.map_or(game.start(), |opponent| opponent.facing(game, None));
        let area = |role| game.options.area(role, side) & !for_side(PAWN_LINE, side);
        let yattahs = area(Role::Yattah) & !restricted_file(&state, &game.options);
        Arrangements { side, yattahs, others: area(Role::Myin) }
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        let room = self.others.count_ones() - if self.yattahs & self.others == 0 { 0 } else { 2 };
        let king_and_sitke = u64::from(room * (room - 1));
        choose(self.yattahs.count_ones(), 2) * king_and_sitke * choose(room - 2, 2) * choose(room - 4, 2)
    }

    /// The one numbered `index`. The numbers begin again at [`Self::count`].
    pub fn get(&self, mut index: u64) -> Arrangement {
        let (mut placed, mut free) = ([0; 8], !0);
        for (first, count) in [(0, 2), (2, 1), (3, 1), (4, 2), (6, 2)] {
            let room = self.area(PIECES[first]) & free;
            let size = u64::from(room.count_ones());
            let ways = if count == 2 { size * (size - 1) / 2 } else { size };
            let (mut place, mut higher) = (index % ways, 1);
            index /= ways;
            // Pairs are numbered by their higher place, and then by their lower.
            while count == 2 && place >= higher {
                (place, higher) = (place - higher, higher + 1);
            }
            for (piece, place) in (first..first + count).zip([place, higher]) {
                let square = Square::first((0..place).fold(room, |room, _| room & (room - 1)));
                placed[piece] = square.index() as u8;
                free &= !square.bit();
            }
        }
        Arrangement::new(self.side, placed)
    }

    /// Whether `arrangement` is one of them.
    pub fn contains(&self, arrangement: Arrangement) -> bool {
        let is_at_home = |(&role, square): (&Role, u8)| self.area(role) >> square & 1 == 1;
        arrangement.side() == self.side && PIECES.iter().zip(arrangement.squares).all(is_at_home)
    }

    /// Those that differ from `arrangement` by moving one piece, or by swapping two.
    pub fn neighbours(&self, arrangement: Arrangement) -> Vec<Arrangement> {
        let mut found = Vec::new();
        for (piece, &role) in PIECES.iter().enumerate() {
            for to in squares(self.area(role)).map(|square| square.index() as u8) {
                let mut next = arrangement.squares;
                match next.iter().position(|&square| square == to) {
                    Some(other) if other <= piece || PIECES[other] == role => continue,
                    Some(other) => next.swap(piece, other),
                    None => next[piece] = to,
                }
                found.push(Arrangement::new(self.side, next));
            }
        }
        found.retain(|&next| self.contains(next));
        found
    }

    fn area(&self, role: Role) -> u64 {
        if role == Role::Yattah { self.yattahs } else { self.others }
    }
}
