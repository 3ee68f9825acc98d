//! A run's whole recipe.

mod keys;
mod overrides;
pub(crate) mod saved;

use std::collections::BTreeMap;
use std::fmt::Write;

use kwet_game::{Game, Rules};
use kwet_model::Shape;
use kwet_selfplay::SelfPlay;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::TrainError;
use crate::resources::Resources;
pub use overrides::Overrides;

/// The first line of a run's `config.toml`.
pub(crate) const HEADING: &str = "# The recipe of a kwet run. Any key may be left out.";

/// How each game's recipe differs from the common one.
const RECIPES: &[(&str, &str)] = &[
    ("maya", "selfplay.random_opening = 4"),
    ("kyarkwet", "selfplay.random_opening = 8\nselfplay.candidates = 8"),
];

/// `keys::KEYS` describes each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Config {
    pub rules: String,
    pub seed: u64,
    pub init: Init,
    pub network: Network,
    pub selfplay: kwet_selfplay::Settings,
    pub search: kwet_search::Settings,
    pub targets: kwet_selfplay::Targets,
    pub tables: kwet_selfplay::Endings,
    pub book: BookUse,
    pub replay: Replay,
    pub optimiser: kwet_net::Settings,
    pub generation: Generation,
    pub evaluation: Evaluation,
    pub storage: Storage,
    pub cluster: Cluster,
    pub slurm: Slurm,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Init {
    pub model: String,
    pub checksum: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Network {
    pub blocks: usize,
    pub width: usize,
    pub material_prior: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BookUse {
    pub share: f32,
    pub checksum: String,
}

impl Default for BookUse {
    fn default() -> BookUse {
        BookUse { share: 0.5, checksum: String::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Replay {
    pub window: usize,
    pub window_share: f32,
    pub reuse: f32,
    pub batch: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Generation {
    pub rounds: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Evaluation {
    pub opponents: Vec<String>,
    pub games: u32,
    pub nodes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Storage {
    pub shard_megabytes: u64,
    pub models: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cluster {
    pub tasks: u64,
    pub retries: u64,
    pub wait_minutes: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slurm {
    pub partition: String,
    pub account: String,
    pub cpus_per_task: u64,
    pub task_minutes: u64,
    pub options: Vec<String>,
    pub program: String,
}

impl Config {
    /// The default recipe for `rules`.
    pub fn new(rules: &Rules) -> Config {
        let mut search = kwet_search::Settings::default();
        (search.exploration, search.first_play_penalty, search.optimism) = (0.6, 0.1, 0.0);
        (search.policy_temperature, search.sharpness, search.tree_megabytes) = (1.2, 8.0, 64);
        let common = Config {
            rules: rules.resolved(),
            seed: 1,
            init: Init::default(),
            network: Network { blocks: 0, width: 128, material_prior: 0.2 },
            selfplay: Default::default(),
            search,
            targets: Default::default(),
            tables: Default::default(),
            book: BookUse::default(),
            replay: Replay { window: 400_000, window_share: 0.04, reuse: 1.5, batch: 1024 },
            optimiser: Default::default(),
            generation: Generation { rounds: 64 },
            evaluation: Evaluation {
                opponents: vec!["minimax,nodes=100".into(), "earlier".into(), "previous".into()],
                games: 40,
                nodes: 100,
            },
            storage: Storage { shard_megabytes: 256, models: 32 },
            cluster: Cluster { tasks: 0, retries: 3, wait_minutes: 240.0 },
            slurm: Slurm { task_minutes: 30, ..Slurm::default() },
        };
        let changes =
            RECIPES.iter().find(|(game, _)| *game == rules.book().game).map_or("", |(_, changes)| changes);
        common.edited(&Overrides::from_toml(changes).expect("a built-in recipe is valid"))
    }

    pub fn shape<G: Game>(&self) -> Result<Shape, TrainError> {
        let Network { blocks, width, .. } = self.network;
        Shape::new(G::layout(), blocks, width).ok_or_else(|| {
            let most = Shape::MAX_CHANNELS;
            TrainError::Refused(format!(
                "network.width cannot be {width} in a residual network; it takes up to {most}"
            ))
        })
    }

    pub fn selfplay<G: Game>(&self, game: &G, resources: &Resources<G>) -> SelfPlay<G> {
        resources.equip(SelfPlay::new(game, self.selfplay, self.search, self.seed), &self.tables, &self.book)
    }

    fn table(&self) -> Table {
        // By way of text, so that 0.7 is not widened to 0.699999988.
        toml::to_string(self).ok().and_then(|text| text.parse().ok()).expect("a config is plain data")
    }

    /// The rules are not among the things that overrides change.
    pub fn edited(&self, overrides: &Overrides) -> Config {
        let mut table = self.table();
        for (name, value) in overrides.values.iter().filter(|(name, _)| **name != "rules") {
            if let Some(place) = place_of(&mut table, name) {
                place.clone_from(value);
            }
        }
        table.try_into().expect("each key's range fits its field")
    }

    /// `overrides` without the values that their file only lists, and that are this config's anyway.
    pub fn chosen(&self, overrides: &Overrides) -> Overrides {
        let (mut table, mut chosen) = (self.table(), overrides.clone());
        chosen.values.retain(|name, value| {
            !overrides.listed.contains(name) || place_of(&mut table, name) != Some(value)
        });
        chosen
    }

    /// Each key whose value is another than in `old`, with that value and its own. The parent is left out.
    pub fn changes_from(&self, old: &Config) -> BTreeMap<&'static str, [Value; 2]> {
        let (mut old, mut new) = (old.table(), self.table());
        let names = keys::KEYS.iter().map(|key| key.name).filter(|name| !name.starts_with("init."));
        let values = names.filter_map(|name| {
            Some((name, [place_of(&mut old, name)?.clone(), place_of(&mut new, name)?.clone()]))
        });
        values.filter(|(_, [old, new])| old != new).collect()
    }

    /// With a comment for each key.
    pub fn to_toml(&self) -> String {
        let (mut table, mut text, mut open_section) = (self.table(), format!("{HEADING}\n\n"), "");
        for key in keys::KEYS {
            let Some(value) = place_of(&mut table, key.name) else { continue };
            let (section, name) = key.name.split_once('.').unwrap_or(("", key.name));
            if std::mem::replace(&mut open_section, section) != section {
                let _ = write!(text, "\n[{section}]\n");
            }
            let _ = write!(text, "# {}.\n{name} = {value}\n", key.about);
        }
        text
    }

    /// The rounds in the generation that follows `finished` others. Early ones are short, to show progress soon.
    pub fn rounds_after(&self, finished: u64) -> u64 {
        self.generation.rounds.min(1 << finished.min(32))
    }
}

/// `None` for the keys that belong to one call and not to the run, such as `minutes`.
fn place_of<'a>(table: &'a mut Table, name: &str) -> Option<&'a mut Value> {
    match name.split_once('.') {
        Some((section, name)) => table.get_mut(section)?.get_mut(name),
        None => table.get_mut(name),
    }
}

#[cfg(test)]
mod tests {
    use super::keys::{KEYS, Takes};
    use super::*;

    fn config() -> Config {
        Config::new(kwet_sittuyin::Sittuyin::named("sittuyin").unwrap().rules())
    }

    #[test]
    fn the_written_config_has_every_field_and_reads_back() {
        let text = config().to_toml();
        assert_eq!(text.parse::<Table>().unwrap(), config().table());
        assert_eq!(config().edited(&Overrides::from_toml(&text).unwrap()), config());
    }

    #[test]
    fn both_ends_of_every_range_fit_their_field() {
        for key in KEYS {
            let ends = match key.takes {
                Takes::Whole(least, most) => [least.to_string(), most.to_string()],
                Takes::Real(least, most) => [least.to_string(), most.to_string()],
                _ => continue,
            };
            let [least, most] = ends.map(|end| {
                let mut overrides = Overrides::default();
                overrides.set(&format!("{}={end}", key.name)).unwrap();
                config().edited(&overrides)
            });
            assert_eq!(
                least == most,
                ["minutes", "generations", "threads"].contains(&key.name),
                "{}",
                key.name
            );
        }
    }
}
