//! Playing worse on purpose.

/// A level of play, from 0 for a beginner to [`Skill::FULL`].
///
/// A lower level searches less, and minds less which of the turns that it tried is best. The lowest five also
/// play some turns without looking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skill(u8);

impl Default for Skill {
    fn default() -> Skill {
        Skill::FULL
    }
}

impl Skill {
    /// Level 20, which holds nothing back.
    pub const FULL: Skill = Skill(20);

    /// That level, if there is one.
    pub fn new(level: u8) -> Option<Skill> {
        (level <= Skill::FULL.0).then_some(Skill(level))
    }

    /// Its number.
    pub fn level(self) -> u8 {
        self.0
    }

    /// The most nodes for one turn: 8 at level 0, and four times as many every three levels.
    pub fn nodes(self) -> Option<u64> {
        (self < Skill::FULL).then(|| (8.0 * (f64::from(self.0) * 2.0 / 3.0).exp2()).round() as u64)
    }

    pub(crate) fn chance_of_not_looking(self) -> f64 {
        0.06 * f64::from(5_u8.saturating_sub(self.0))
    }

    /// A turn whose lead is this much below another's is e times less likely.
    pub(crate) fn tolerance(self) -> f32 {
        0.2 * (1.0 - f32::from(self.0) / f32::from(Skill::FULL.0)).powi(2)
    }
}
