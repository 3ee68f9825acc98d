//! Whether a variant's models have learned its rules.

use kwet_core::{Limits, PlayerConfig};
use kwet_model::Model;
use kwet_stats::{Arms, Interval, Level, Mean};

use super::variant::Variant;
use crate::Session;
use crate::duel::{duel, score};
use crate::error::Result;

/// How practice is measured, and how much is enough.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PracticeTest {
    /// In each match.
    pub games: u32,
    /// Simulations a move in those games.
    pub nodes: u64,
    /// A model that gained more Elo over the last half of its training is still learning.
    pub most_gain: f64,
    /// Against the best known model.
    pub least_score: f64,
    /// Of training, if no model that learned the rules is known. A shorter run gains little only because it is short.
    pub least_games: u64,
}

/// The test that comparisons use.
pub const PRACTICE: PracticeTest =
    PracticeTest { games: 600, nodes: 50, most_gain: 50.0, least_score: 0.45, least_games: 4000 };

#[derive(Default)]
pub(super) struct Practice {
    /// In Elo, over the last half of training.
    pub gain: Option<Interval>,
    /// Against the best known model.
    pub score: Option<Interval>,
    /// Why they have not learned the rules, as the end of a sentence on `the models`.
    pub lack: Option<String>,
}

/// The games that each of `seeds` players has in each match, in a study of `games` games a variant.
pub(super) fn games_each(games: u64, seeds: usize) -> u32 {
    (games.min(PRACTICE.games.into()) as u32).div_ceil(seeds as u32).next_multiple_of(2).max(4)
}

impl Practice {
    pub fn of(
        variant: &Variant,
        games: u64,
        most_nodes: u32,
        level: Level,
        session: &Session<'_>,
    ) -> Result<Practice> {
        let (games, nodes) =
            (games_each(games, variant.players.len()), PRACTICE.nodes.min(most_nodes.into()));
        let meet = |player: &PlayerConfig, rival: &Option<Model>| -> Result<Option<Mean>> {
            let Some(rival) = rival
                .as_ref()
                .filter(|rival| player.model().is_some_and(|own| own.checksum() != rival.checksum()))
            else {
                return Ok(None);
            };
            let player = player.clone().with_limits(Limits::of_nodes(nodes));
            Ok(score(&duel([&player, &player.clone().replacing_model(rival.clone())?], games, session)?))
        };
        let (mut gains, mut scores) = (Vec::new(), Vec::new());
        for (player, earlier) in variant.players.iter().zip(&variant.earlier) {
            gains.extend(meet(player, earlier)?.map(Mean::as_elo));
            scores.extend(meet(player, &variant.best_known)?);
        }
        let [gain, score] = [gains, scores].map(|means| Arms::new(vec![means]).interval(0, level));
        let mut practice = Practice { gain, score: score.map(|score| score.within(0.0, 1.0)), lack: None };
        practice.lack = practice.lack(variant);
        Ok(practice)
    }

    fn lack(&self, variant: &Variant) -> Option<String> {
        let has_yardstick = variant.best_known.as_ref().is_some_and(|best| variant.game.is_learned_by(best));
        let least_games =
            variant.players.iter().filter_map(|player| Some(player.model()?.experience().games)).min();
        if !variant.players.iter().all(PlayerConfig::knows_the_rules) {
            Some("learned other rules".into())
        } else if let Some(gain) = self.gain.filter(|gain| gain.value > PRACTICE.most_gain) {
            Some(format!(
                "are still learning, and gained {:.0} Elo over the last half of their training",
                gain.value
            ))
        } else if let Some(score) = self.score.filter(|score| score.value < PRACTICE.least_score) {
            Some(format!("score only {:.0}% against the best known model", 100.0 * score.value))
        } else {
            let games = least_games.filter(|&games| games < PRACTICE.least_games && !has_yardstick)?;
            Some(format!("have trained on only {games} games"))
        }
    }
}
