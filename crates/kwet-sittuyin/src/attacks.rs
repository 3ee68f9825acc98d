//! The squares that men attack, under one set of rules.

use std::fmt;

use kwet_game::Player;

use crate::board::{Role, Square, for_side, squares, usual_steps, yattah_attacks};
use crate::leaps::Leaps;

pub(crate) struct Attacks {
    /// Of the Sit-ke, the Sin and the Myin.
    leaps: [Leaps; 3],
    is_usual: bool,
    /// By side, role and square.
    table: [[[u64; 64]; 6]; 2],
}

impl Attacks {
    pub fn new(leaps: [Leaps; 3]) -> Attacks {
        let mut attacks = Attacks { leaps, is_usual: leaps == Leaps::USUAL, table: [[[0; 64]; 6]; 2] };
        for role in Role::ALL {
            for from in 0..64 {
                let reached = |(files, ranks): (i32, i32)| {
                    let (file, rank) = (from as i32 % 8 + files, from as i32 / 8 + ranks);
                    if (0..8).contains(&file) && (0..8).contains(&rank) { 1 << (8 * rank + file) } else { 0 }
                };
                let reds = match attacks.leaps(role) {
                    Some(leaps) => leaps.offsets().map(reached).fold(0, |set, square| set | square),
                    None => usual_steps(role, Player::First, 1 << from),
                };
                attacks.table[0][role as usize][from] = reds;
                attacks.table[1][role as usize][63 - from] = for_side(reds, Player::Second);
            }
        }
        attacks
    }

    /// `None` for a role whose moves no option changes.
    pub fn leaps(&self, role: Role) -> Option<Leaps> {
        self.leaps.get((role as usize).wrapping_sub(Role::Sitke as usize)).copied()
    }

    /// Whether every piece moves as in the presets.
    #[inline]
    pub fn is_usual(&self) -> bool {
        self.is_usual
    }

    /// The squares that one man attacks. Those of the other side's man are the ones that it could be attacked from.
    #[inline]
    pub fn of(&self, role: Role, player: Player, from: Square, occupied: u64) -> u64 {
        match role {
            Role::Yattah => yattah_attacks(from, occupied),
            _ => self.table[player.index()][role as usize][from.index()],
        }
    }

    /// The squares that any `role` of `player`'s on one of `men` attacks. Not for the Yattah, which slides.
    #[inline(always)]
    pub fn of_all(&self, role: Role, player: Player, men: u64) -> u64 {
        if self.is_usual {
            usual_steps(role, player, men)
        } else {
            squares(men).fold(0, |set, from| set | self.table[player.index()][role as usize][from.index()])
        }
    }
}

impl fmt::Debug for Attacks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.leaps.fmt(f)
    }
}
