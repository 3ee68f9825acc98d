//! One line of a tournament's table.

use kwet_arena::Effort;
use kwet_stats::Rating;

use crate::output::elo;

/// Where a player lies on a learning curve.
#[derive(Clone)]
pub struct Stage {
    pub run: String,
    /// The run, as a file for sharing calls it.
    pub public_run: String,
    pub generation: u64,
    /// Along the drawing.
    pub place: f64,
}

/// One line of the table.
pub struct Standing {
    pub name: String,
    pub public_name: String,
    pub stage: Option<Stage>,
    pub rating: Option<Rating>,
    /// Wins, draws and losses.
    pub results: [u64; 3],
    pub forfeits: u64,
    pub effort: Effort,
}

impl Standing {
    pub fn interval(&self) -> String {
        self.rating.map_or("unrated".into(), |rating| {
            let (low, high) = (elo(rating.elo_low, "-inf"), elo(rating.elo_high, "+inf"));
            format!("{} [{low}, {high}]", elo(Some(rating.elo), ""))
        })
    }
}
