//! What this game's searches have learned: which actions refute, and where the network errs.

use kwet_game::{Action, Player};

const BITS: u32 = 16;
const ASPECT_BITS: u32 = 11;
/// A larger error comes of tactics, and says little about like positions.
const LARGEST_ERROR: i32 = 120;
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Actions and aspects are hashed, so a few share their figures.
pub struct History {
    /// How often each action has refuted the opponent's play, on the whole and in reply to each action of theirs.
    actions: Vec<f32>,
    /// By how much search has exceeded the network's score, in states with each aspect (correction history).
    errors: Vec<f32>,
}

/// Where a state's errors are kept.
#[derive(Clone, Copy)]
pub(super) struct Aspects([usize; 3]);

impl Aspects {
    #[inline]
    pub fn new(mover: Player, aspects: [u64; 3]) -> Aspects {
        Aspects(std::array::from_fn(|kind| {
            let hash = (aspects[kind] ^ aspects[kind] >> 29).wrapping_mul(MIXER) >> (64 - ASPECT_BITS);
            (2 * kind + mover.index()) << ASPECT_BITS | hash as usize
        }))
    }
}

impl Default for History {
    fn default() -> History {
        History { actions: vec![0.0; 1 << BITS], errors: vec![0.0; 6 << ASPECT_BITS] }
    }
}

#[inline]
fn places(mover: Player, previous: Action, action: Action) -> [usize; 2] {
    let own = u64::from(action.0) << 1 | mover.index() as u64;
    let hash = |word: u64| (word.wrapping_mul(MIXER) >> (64 - BITS)) as usize;
    [hash(own), hash(own ^ (u64::from(previous.0) + 1).wrapping_mul(0xd6e8_feb8_6659_fd93))]
}

impl History {
    /// From -2 for an action that always fails to 2 for one that always refutes.
    #[inline]
    pub(super) fn get(&self, mover: Player, previous: Action, action: Action) -> f32 {
        places(mover, previous, action).map(|place| self.actions[place]).iter().sum()
    }

    /// Moves its figures `share` of the way towards 1, or towards -1 for a negative `share`.
    #[inline]
    pub(super) fn reward(&mut self, mover: Player, previous: Action, action: Action, share: f32) {
        for place in places(mover, previous, action) {
            self.actions[place] += share - self.actions[place] * share.abs();
        }
    }

    /// What the network's score is likely to lack.
    #[inline]
    pub(super) fn usual_error(&self, aspects: Aspects) -> f32 {
        aspects.0.iter().map(|&place| self.errors[place]).sum::<f32>() / 3.0
    }

    /// Moves the usual error towards `error`, and further for a search of more `depth`.
    #[inline]
    pub(super) fn note_error(&mut self, aspects: Aspects, error: i32, depth: f32) {
        let share = (depth + 1.0).min(12.0) / 100.0;
        for place in aspects.0 {
            self.errors[place] +=
                share * (error.clamp(-LARGEST_ERROR, LARGEST_ERROR) as f32 - self.errors[place]);
        }
    }
}
