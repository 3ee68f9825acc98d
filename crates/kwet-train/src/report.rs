//! What a run says of each generation.

use std::collections::BTreeMap;
use std::time::Duration;

use kwet_game::{Game, Player};
use kwet_model::Experience;
use kwet_net::Losses;
use kwet_selfplay::{Outcome, Record};
use serde::{Deserialize, Serialize};

/// The work since the last report.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    games: u64,
    decisive: u64,
    capped: u64,
    plies: u64,
    positions: u64,
    simulations: u64,
    endings: BTreeMap<&'static str, u64>,
    first_score: Average,
    setup_score: Average,
    selfplay: Duration,
    pub samples: u64,
    pub training: Duration,
}

#[derive(Clone, Copy, Debug, Default)]
struct Average {
    sum: f64,
    count: f64,
}

impl Average {
    fn add(&mut self, value: Option<f64>) {
        value
            .into_iter()
            .for_each(|value| *self = Average { sum: self.sum + value, count: self.count + 1.0 });
    }

    fn value(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }
}

impl Tally {
    pub fn add_games<G: Game>(&mut self, rules: &G, games: &[Record], took: Duration) {
        self.selfplay += took;
        for game in games {
            let digest = game.digest(rules);
            *self.endings.entry(digest.ending).or_default() += 1;
            self.first_score.add(digest.first_score);
            let of_chooser =
                |(score, side): (f64, Player)| if side == Player::First { score } else { 1.0 - score };
            self.setup_score.add(digest.first_score.zip(digest.chooser).map(of_chooser));
            self.games += 1;
            self.decisive += u64::from(matches!(game.outcome(), Outcome::Won(_)));
            self.capped += u64::from(game.outcome() == Outcome::Capped);
            self.plies += u64::from(game.plies());
            self.positions += game.positions();
            self.simulations += game.simulations();
        }
    }

    /// A generation with the figures of these games, and nothing measured yet.
    pub fn report(&self, experience: Experience) -> Generation {
        let share = |(&ending, &games): (&&str, &u64)| (ending.into(), games as f64 / self.games as f64);
        Generation {
            generation: experience.generations,
            games: experience.games,
            positions: experience.positions,
            activity: self.activity(),
            endings: self.endings.iter().map(share).collect(),
            first_player_score: self.first_score.value(),
            setup_score: self.setup_score.value(),
            unfinished: true,
            ..Generation::default()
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// For the opponents `earlier` and `previous`, its generation.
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
    /// How many pairs of games gave the model 0, 0.5, 1, 1.5 and 2 points.
    pub pairs: Option<[u64; 5]>,
    /// The score and Elo, with 95% intervals.
    #[serde(flatten)]
    pub estimate: kwet_stats::Estimate,
}

/// One line of `metrics.jsonl`. Those of kwet 0.1 lack many of these figures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Generation {
    /// From 1.
    pub generation: u64,
    /// Self-play games in the whole run.
    pub games: u64,
    /// Searched positions in the whole run.
    pub positions: u64,
    /// Processor time in the whole run, on this machine.
    pub cpu_seconds: Option<f64>,
    /// Elo above [`Self::rating_zero`], by all the run's matches so far.
    pub rating: Option<f64>,
    /// The lower end of its 95% interval; `None` if unbounded.
    pub rating_low: Option<f64>,
    /// The upper end.
    pub rating_high: Option<f64>,
    /// Who is rated 0: generation 0, unless no match links the model to that.
    pub rating_zero: Option<String>,
    /// This generation's work; after a resume, the part since then.
    #[serde(flatten)]
    pub activity: Activity,
    /// The share of its games that ended for each reason.
    #[serde(default)]
    pub endings: BTreeMap<String, f64>,
    /// In those that began at the start. One that was cut short counts as search last judged it.
    pub first_player_score: Option<f64>,
    /// The same for a side that chose its set-up, against one that arranged at random.
    pub setup_score: Option<f64>,
    /// That of the last training step.
    pub learning_rate: Option<f32>,
    /// The bits in the network's choice of a move, on positions in the replay window.
    pub policy_entropy: Option<f64>,
    /// The bits in a pair of set-ups from the set-up head.
    pub setup_entropy: Option<f64>,
    /// On positions in the replay window.
    pub loss: Option<Losses>,
    /// On positions of the same age from games that are never trained on.
    pub held_out_loss: Option<Losses>,
    /// Half the width of the 95% interval of each of those.
    pub held_out_margin: Option<Losses>,
    /// The games that they come from.
    pub held_out_games: Option<u64>,
    /// The time that these figures took to measure, with that of any report since the last.
    pub evaluation_seconds: Option<f64>,
    /// One for each of `evaluation.opponents`.
    pub matches: Vec<Strength>,
    /// Whether a stop cut its matches or losses short. The run's next call measures them again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
}
