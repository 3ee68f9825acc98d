//! What a search is asked for, and what it finds.

use kwet_game::Value;

use crate::Skill;

/// One search's task. The default is one line at full strength, until the watcher stops it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The most new simulations, over all threads together.
    pub simulations: Option<u64>,
    /// How many variations to report; always at least one.
    pub variations: usize,
    /// The turns to choose among, or none for all. Those that are not legal are ignored.
    pub only: Vec<String>,
    /// Turns that are searched, but neither reported nor chosen while there is any other.
    pub avoided: Vec<String>,
    /// How well to play.
    pub skill: Skill,
    /// Decides, with the position, where a skill level errs.
    pub seed: u64,
}

/// One side's prospects.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The chances of a win and of a draw.
    pub value: Value,
    /// In a proven game, the winner's turns to the end: negative if the winner is the other side, and 0 once it is over.
    pub mate: Option<i32>,
}

impl Score {
    pub(crate) fn of(value: Value) -> Score {
        Score { value, mate: None }
    }

    pub(crate) fn of_centipawns(lead: i32) -> Score {
        Score::of(Value { lead: (lead as f32 * std::f32::consts::LN_10 / 800.0).tanh(), draw: 0.0 })
    }

    /// The Elo difference that would give this expected score, so 100 stands for 64%. Networks know chances and
    /// not pawns, and this is on much the same scale as other engines' centipawns.
    pub fn centipawns(self) -> i32 {
        let lead = self.value.lead.clamp(-0.99999, 0.99999);
        (400.0 * ((1.0 + lead) / (1.0 - lead)).log10()).round() as i32
    }

    /// The chances of a win, a draw and a loss, in thousandths that add up to 1,000.
    pub fn per_mille(self) -> [u32; 3] {
        let [win, _, loss] = self.value.wdl().map(|chance| (chance * 1000.0).round() as u32);
        let loss = loss.min(1000 - win);
        [win, 1000 - win - loss, loss]
    }

    /// The other side's prospects.
    #[must_use]
    pub fn flipped(self) -> Score {
        Score { value: Value { lead: -self.value.lead, ..self.value }, mate: self.mate.map(|turns| -turns) }
    }
}

/// A turn, with the play that search expects after it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    /// At least one whole turn, in the game's coordinate notation.
    pub turns: Vec<String>,
    /// For the player to move.
    pub score: Score,
    /// The simulations spent on it, those kept from earlier searches included.
    pub visits: u64,
}

/// The state of a search.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Thought {
    /// Best first; none if there is no legal turn.
    pub variations: Vec<Variation>,
    /// What to play, which below full skill need not be the best.
    pub choice: Option<Variation>,
    /// The new simulations, over all threads.
    pub simulations: u64,
    /// The memory that the trees take.
    pub tree_bytes: usize,
    /// The simulations that would be needed to change the best turn. `None` while a well-tried rival looks better.
    pub(crate) margin: Option<u64>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn centipawns_are_elo_and_chances_add_up() {
        let score = |lead, draw| Score::of(Value { lead, draw });
        assert_eq!(score(0.28, 0.3).centipawns(), 100);
        assert_eq!(score(0.28, 0.3).flipped().centipawns(), -100);
        assert_eq!(score(0.28, 0.3).per_mille(), [490, 300, 210]);
        assert_eq!(Score::of_centipawns(-350).centipawns(), -350);
        assert!((2000..2200).contains(&score(1.0, 0.0).centipawns()));
        for step in -2000..=2000 {
            assert_eq!(score(step as f32 / 2000.0, 0.0).per_mille().iter().sum::<u32>(), 1000);
        }
    }
}
