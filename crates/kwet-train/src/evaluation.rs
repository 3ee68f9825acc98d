//! Matches between the new model and its baselines, and the warnings that their results call for.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;

use kwet_arena::{MatchSettings, load_player, parse_player, play_match};
use kwet_core::{AnyGame, PlayerConfig, PlayerError};
use kwet_game::hash_words;
use kwet_model::Model;

use crate::config::Config;
use crate::folder::{Folder, MODELS};
use crate::learner::Stream;
use crate::{Generation, Strength, TrainError};

const EARLIER: &str = "earlier";

pub(crate) struct Baselines {
    game: AnyGame,
    /// `None` stands for the earlier model.
    opponents: Vec<(String, Option<PlayerConfig>)>,
    nodes: u32,
    seed: u64,
}

impl Baselines {
    pub fn new(game: &AnyGame, config: &Config, stop: &AtomicBool) -> Result<Self, TrainError> {
        let opponent = |name: &String| -> Result<_, PlayerError> {
            let enter = || load_player(&parse_player(name)?, game, stop);
            Ok((name.clone(), (name != EARLIER).then(enter).transpose()?))
        };
        Ok(Baselines {
            game: game.clone(),
            opponents: config.evaluation.opponents.iter().map(opponent).collect::<Result<_, _>>()?,
            nodes: config.evaluation.nodes,
            seed: config.seed,
        })
    }

    /// Plays each opponent. A match that cannot be played gets a warning, and does not stop training.
    pub fn meet_all(
        &self,
        model: &Model,
        folder: &Folder,
        games: u32,
        stop: &AtomicBool,
        warn: &mut dyn FnMut(String),
    ) -> Vec<Strength> {
        (0..self.opponents.len())
            .filter_map(|index| self.meet(index, model, folder, games, stop, warn))
            .collect()
    }

    /// Plays the first opponent that is the same for every generation.
    pub fn meet_fixed(
        &self,
        model: &Model,
        folder: &Folder,
        games: u32,
        stop: &AtomicBool,
        warn: &mut dyn FnMut(String),
    ) -> Option<Strength> {
        self.meet(
            self.opponents.iter().position(|(_, player)| player.is_some())?,
            model,
            folder,
            games,
            stop,
            warn,
        )
    }

    fn meet(
        &self,
        index: usize,
        model: &Model,
        folder: &Folder,
        games: u32,
        stop: &AtomicBool,
        warn: &mut dyn FnMut(String),
    ) -> Option<Strength> {
        let ((name, fixed), experience) = (&self.opponents[index], model.experience());
        let seed = hash_words(&[self.seed, Stream::Matches as u64, experience.rounds, games.into()]) >> 32;
        let player = |name, model: &Model| {
            PlayerConfig::of_model(name, model.clone(), self.nodes.into(), &self.game)
                .map_err(|error| error.to_string())
        };
        let play = || -> Result<_, String> {
            let (earlier, mut opponent_generation);
            opponent_generation = None;
            let opponent = match fixed {
                Some(fixed) => fixed,
                None => {
                    let older = folder
                        .numbers(MODELS)
                        .into_iter()
                        .rfind(|&number| number <= experience.generations / 2);
                    let path = folder.file(MODELS, *opponent_generation.insert(older.unwrap_or(0)));
                    earlier = player(EARLIER, &Model::load(&path).map_err(|error| error.to_string())?)?;
                    &earlier
                }
            };
            let players = [&player("model", model)?, opponent];
            let result = play_match(players, &MatchSettings::new(games, seed), stop, |_| {});
            Ok((result.map_err(|error| error.to_string())?, opponent_generation))
        };
        let played = (games > 0).then(play)?;
        let (result, opponent_generation) =
            played.map_err(|problem| warn(format!("no match against {name}: {problem}"))).ok()?;
        if result.forfeits > 0 {
            warn(format!("{name} forfeited {} of {} games", result.forfeits, result.games()));
        }
        Some(Strength {
            opponent: name.clone(),
            opponent_generation,
            nodes: self.nodes,
            opponent_nodes: result.effort[1].nodes_per_turn().map(f64::round),
            seed,
            wins: result.wins,
            draws: result.draws,
            losses: result.losses,
            forfeits: result.forfeits,
            estimate: result.estimate()?,
        })
    }
}

/// Watches for runs that are wasting their time.
#[derive(Default)]
pub(crate) struct Watch {
    /// Recent scores against the earlier model.
    scores: VecDeque<f64>,
    was_drawish: bool,
}

impl Watch {
    /// Generations that are pooled, since one short match says little.
    const SPAN: usize = 5;

    pub fn warnings(&mut self, report: &Generation) -> Vec<String> {
        let earlier = report.matches.iter().find(|result| result.opponent == EARLIER);
        let activity = &report.activity;
        let decisive = (activity.new_games >= 50).then_some(activity.decisive_share);
        [self.stall(earlier.map(|result| result.estimate.score)), self.draws(decisive)]
            .into_iter()
            .flatten()
            .collect()
    }

    fn stall(&mut self, score: Option<f64>) -> Option<String> {
        self.scores.push_back(score?);
        if self.scores.len() > Watch::SPAN {
            self.scores.pop_front();
        }
        let mean = self.scores.iter().sum::<f64>() / Watch::SPAN as f64;
        (self.scores.len() == Watch::SPAN && mean < 0.52).then(|| {
            self.scores.clear();
            format!(
                "learning may have stalled: the last {} generations scored {mean:.2} against models of half their \
                 age. Try more selfplay.simulations, or a new run with a greater network.width",
                Watch::SPAN
            )
        })
    }

    fn draws(&mut self, decisive: Option<f64>) -> Option<String> {
        let decisive = decisive?;
        let was_drawish = std::mem::replace(&mut self.was_drawish, decisive < 0.05);
        (self.was_drawish && !was_drawish).then(|| {
            format!(
                "nearly all games are drawn or cut short ({:.0}% had a winner), so there is little to learn from. \
                 Try a greater selfplay.random_setup_share, selfplay.random_opening or selfplay.quiet_cap",
                100.0 * decisive
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_is_five_generations_without_gain_and_not_one_bad_match() {
        let mut watch = Watch::default();
        let scores = [0.7, 0.4, 0.6, 0.6, 0.55, 0.5, 0.5, 0.45, 0.5, 0.5];
        let warned: Vec<_> = (0..10).filter(|&index| watch.stall(Some(scores[index])).is_some()).collect();
        assert_eq!(warned, [8]);
    }

    #[test]
    fn draws_are_warned_of_once_for_each_spell() {
        let mut watch = Watch::default();
        let warned = [0.3, 0.04, 0.01, 0.2, 0.0].map(|decisive| watch.draws(Some(decisive)).is_some());
        assert_eq!(warned, [false, true, false, false, true]);
    }
}
