//! What this game's searches have learned about actions, wherever they were taken.

use kwet_game::{Action, Player};

const BITS: u32 = 16;

/// How often each action has refuted the opponent's play, on the whole and in reply to each action of theirs. Actions
/// are hashed, so a few share their figures.
pub struct History(Vec<f32>);

impl Default for History {
    fn default() -> History {
        History(vec![0.0; 1 << BITS])
    }
}

#[inline]
fn places(mover: Player, previous: Action, action: Action) -> [usize; 2] {
    let own = u64::from(action.0) << 1 | mover.index() as u64;
    let hash = |word: u64| (word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BITS)) as usize;
    [hash(own), hash(own ^ (u64::from(previous.0) + 1).wrapping_mul(0xd6e8_feb8_6659_fd93))]
}

impl History {
    /// From -2 for an action that always fails to 2 for one that always refutes.
    #[inline]
    pub(super) fn get(&self, mover: Player, previous: Action, action: Action) -> f32 {
        places(mover, previous, action).map(|place| self.0[place]).iter().sum()
    }

    /// Moves its figures `share` of the way towards 1, or towards -1 for a negative `share`.
    #[inline]
    pub(super) fn reward(&mut self, mover: Player, previous: Action, action: Action, share: f32) {
        for place in places(mover, previous, action) {
            self.0[place] += share - self.0[place] * share.abs();
        }
    }
}
