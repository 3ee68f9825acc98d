//! Matches between the new model and its baselines.

use std::sync::atomic::AtomicBool;

use kwet_arena::{MatchSettings, load_player, parse_player, play_match};
use kwet_core::{AnyGame, PlayerConfig, PlayerError};
use kwet_game::hash_words;
use kwet_model::Model;

use crate::config::Config;
use crate::folder::{Folder, MODELS};
use crate::learner::Stream;
use crate::{Strength, TrainError};

pub(crate) const EARLIER: &str = "earlier";
pub(crate) const PREVIOUS: &str = "previous";

pub(crate) struct Baselines {
    game: AnyGame,
    /// `None` stands for an earlier model.
    opponents: Vec<(String, Option<PlayerConfig>)>,
    nodes: u32,
    seed: u64,
}

impl Baselines {
    pub fn new(game: &AnyGame, config: &Config, stop: &AtomicBool) -> Result<Self, TrainError> {
        let opponent = |name: &String| -> Result<_, PlayerError> {
            let enter = || load_player(&parse_player(name)?, game, stop);
            Ok((name.clone(), (![EARLIER, PREVIOUS].contains(&name.as_str())).then(enter).transpose()?))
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
        let seed =
            hash_words(&[self.seed, Stream::Matches as u64, experience.rounds, games.into(), index as u64])
                >> 32;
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
                    let age = experience.generations;
                    let newest = if name == EARLIER { age / 2 } else { age.saturating_sub(1) };
                    let older = folder.numbers(MODELS).into_iter().rfind(|&number| number <= newest);
                    let path = folder.file(MODELS, *opponent_generation.insert(older.unwrap_or(0)));
                    earlier = player(name, &Model::load(&path).map_err(|error| error.to_string())?)?;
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
            pairs: Some(result.pairs.counts()),
            estimate: result.estimate()?,
        })
    }
}
