//! Scores as whole numbers.

use kwet_game::ln;

/// The score of a game that is won. Each ply of delay costs one.
pub(super) const WIN: i32 = 30_000;
/// Any score beyond this is a mate that has been seen.
pub(super) const MATE: i32 = WIN - 400;
/// The score of a win by the endgame tables, whose end is not in sight. Each ply of delay costs one here too.
pub(super) const TABLE_WIN: i32 = WIN - 500;
/// Any score beyond this is a forced result.
pub(super) const DECISIVE: i32 = WIN - 1000;

/// A score is this many times the inverse hyperbolic tangent of the lead.
const SCALE: f32 = 400.0;

/// One side's prospects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(super) i32);

impl Score {
    /// Of a network's lead, which is the chance of a win less that of a loss.
    #[inline]
    pub fn of_lead(lead: f32) -> Score {
        let lead = lead.clamp(-0.999_999, 0.999_999);
        Score((SCALE / 2.0 * ln((1.0 + lead) / (1.0 - lead))) as i32)
    }

    /// A win after `plies` turns.
    pub fn win_in(plies: u32) -> Score {
        Score(WIN - plies as i32)
    }

    /// From -1 to 1.
    pub fn lead(self) -> f32 {
        (self.0 as f32 / SCALE).tanh()
    }

    /// The turns that are left, if one side can force a mate that has been seen.
    pub fn plies_to_end(self) -> Option<u32> {
        (self.0.abs() >= MATE).then(|| (WIN - self.0.abs()) as u32)
    }
}

impl std::ops::Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}

/// Only scores strictly between the two matter. Any other is a bound.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Window = Window { alpha: -WIN - 1, beta: WIN + 1 };

    /// For asking only whether a score is above `alpha`.
    pub fn above(alpha: i32) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    /// Only the main line has an open window.
    pub fn is_open(self) -> bool {
        self.beta - self.alpha > 1
    }
}
