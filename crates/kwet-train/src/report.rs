//! What a run says of each generation.

use std::time::Duration;

use kwet_net::Losses;
use kwet_selfplay::{Outcome, Record};
use serde::{Deserialize, Serialize};

/// The work since the last report.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    games: u64,
    decisive: u64,
    capped: u64,
    plies: u64,
    positions: u64,
    simulations: u64,
    selfplay: Duration,
    pub samples: u64,
    pub training: Duration,
}

impl Tally {
    pub fn add_games(&mut self, games: &[Record], took: Duration) {
        self.selfplay += took;
        for game in games {
            self.games += 1;
            self.decisive += u64::from(matches!(game.outcome(), Outcome::Won(_)));
            self.capped += u64::from(game.outcome() == Outcome::Capped);
            self.plies += u64::from(game.plies());
            self.positions += game.positions();
            self.simulations += game.simulations();
        }
    }

    pub fn activity(&self) -> Activity {
        let ratio = |count: u64, whole: f64| if whole > 0.0 { count as f64 / whole } else { 0.0 };
        let (games, selfplay, training) =
            (self.games as f64, self.selfplay.as_secs_f64(), self.training.as_secs_f64());
        Activity {
            new_games: self.games,
            decisive_share: ratio(self.decisive, games),
            capped_share: ratio(self.capped, games),
            mean_plies: ratio(self.plies, games),
            sims_per_second: ratio(self.simulations, selfplay),
            positions_per_second: ratio(self.positions, selfplay),
            train_samples_per_second: ratio(self.samples, training),
            selfplay_seconds: selfplay,
            training_seconds: training,
        }
    }
}

/// A stretch of self-play and training. Each rate is over the time of its own stage, on all threads together.
///
/// The stages overlap. Where they share this machine's threads, self-play's time is that which a thread spends in
/// games, on average, and training has the rest, waiting included. On a GPU or a cluster, each has its time by the clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Activity {
    /// Self-play games.
    pub new_games: u64,
    /// The share of them that someone won.
    pub decisive_share: f64,
    /// The share cut short for lack of progress.
    pub capped_share: f64,
    /// Their mean length, the set-up included.
    pub mean_plies: f64,
    /// Simulations in self-play.
    pub sims_per_second: f64,
    /// Searched positions in self-play.
    pub positions_per_second: f64,
    /// Positions trained on, with the time to replay, draw and encode them.
    pub train_samples_per_second: f64,
    /// Time in self-play.
    pub selfplay_seconds: f64,
    /// Time in training.
    pub training_seconds: f64,
}

/// The model's result against one opponent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strength {
    /// As the config names it.
    pub opponent: String,
    /// For the opponent `earlier`, its generation.
    pub opponent_generation: Option<u64>,
    /// The model's simulations a move.
    pub nodes: u32,
    /// The nodes a move that the opponent counted, on average.
    pub opponent_nodes: Option<f64>,
    /// The match's seed.
    pub seed: u64,
    /// The model's wins.
    pub wins: u64,
    /// Draws.
    pub draws: u64,
    /// The model's losses.
    pub losses: u64,
    /// Games that an outside engine forfeited.
    pub forfeits: u64,
    /// The score and Elo, with 95% intervals.
    #[serde(flatten)]
    pub estimate: kwet_stats::Estimate,
}

/// One line of `metrics.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Generation {
    /// From 1.
    pub generation: u64,
    /// Self-play games in the whole run.
    pub games: u64,
    /// Searched positions in the whole run.
    pub positions: u64,
    /// This generation's work; after a resume, the part since then.
    #[serde(flatten)]
    pub activity: Activity,
    /// On positions in the replay window.
    pub loss: Option<Losses>,
    /// On positions of the same age from games that are never trained on.
    pub held_out_loss: Option<Losses>,
    /// One for each of `evaluation.opponents`.
    pub matches: Vec<Strength>,
    /// Whether a stop cut its matches or losses short. The run's next call measures them again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
}
