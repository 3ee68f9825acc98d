//! Where a study goes, and the settings that pin it.

use std::path::{Path, PathBuf};

use kwet_arena::parse_player;
use kwet_core::{Method, PlayerConfig, PlayerSpec, Registry};
use kwet_study::StudyFolder;
use serde_json::Value;

use crate::failure::Outcome;
use crate::inputs::Inputs;

/// Of `settings.json`. It rises when the same study would get other settings, or other games.
const SETTINGS_FORMAT: u64 = 3;
/// That of a study which kwet 0.1 began, once it has been [`upgraded`].
const RELEASED_FORMAT: u64 = 2;

/// Alpha-beta visits this many nodes in the time of one simulation.
const NODES_A_SIMULATION: u32 = 3;

/// What a study gives a model whose text does not say.
#[derive(Clone, Copy)]
pub struct Defaults {
    /// What `auto` stands for.
    pub search: Method,
    pub table_men: u8,
}

impl Defaults {
    /// Those of kwet 0.1.
    pub const UNNAMED: Defaults = Defaults { search: Method::Mcts, table_men: 0 };

    /// For a new study with this player. The default limit of nodes takes almost no time.
    pub fn of(spec: &PlayerSpec, player: &PlayerConfig) -> Defaults {
        let (limits, men) = (spec.limits(), player.game().usual_table_men());
        let has_own_nodes = spec.is_limited() && limits.nodes.is_some();
        Defaults {
            search: if has_own_nodes {
                Method::Mcts
            } else {
                player.stronger_search(limits.time.unwrap_or_default())
            },
            table_men: if player.takes_default_tables() { men } else { 0 },
        }
    }
}

/// Where a study goes, and what it depends on.
pub struct Plan {
    path: PathBuf,
    settings: Value,
    pub defaults: Defaults,
    /// Whether kwet 0.1 began it. It then keeps that version's defaults.
    pub is_released: bool,
}

impl Plan {
    /// In the folder `out`, or else the one under `studies/` for these settings. If kwet 0.1 has begun the study there, with
    /// the `released` settings, that one goes on.
    pub fn new(
        out: Option<&Path>,
        name: &str,
        released: Option<Value>,
        mut settings: Value,
        wanted: Defaults,
    ) -> Plan {
        let path_for = |settings: &Value| {
            out.map_or_else(|| StudyFolder::default_path(name, settings, upgraded), PathBuf::from)
        };
        if let Some(mut settings) = released {
            settings["format"] = RELEASED_FORMAT.into();
            let path = path_for(&settings);
            if StudyFolder::is_begun_with(&path, &settings, upgraded) {
                return Plan { path, settings, defaults: Defaults::UNNAMED, is_released: true };
            }
        }
        settings["format"] = SETTINGS_FORMAT.into();
        (settings["search"], settings["tables"]) =
            (wanted.search.to_string().into(), wanted.table_men.into());
        Plan { path: path_for(&settings), settings, defaults: wanted, is_released: false }
    }

    /// What its players may search in place of a default number of `simulations`.
    pub fn nodes_for(&self, simulations: u32) -> u32 {
        if self.defaults.search == Method::AlphaBeta { NODES_A_SIMULATION * simulations } else { simulations }
    }

    /// The player of `spec` with the defaults.
    pub fn fit(&self, spec: &PlayerSpec, player: PlayerConfig) -> Outcome<PlayerConfig> {
        let mut limits = player.limits();
        if !spec.is_limited() {
            limits.nodes = limits.nodes.map(|simulations| self.nodes_for(simulations as u32).into());
        }
        Ok(player.with_limits(limits).with_defaults(self.defaults.search, self.defaults.table_men)?)
    }

    pub fn open(&self, inputs: &Inputs) -> Outcome<StudyFolder> {
        inputs.check_folder(&self.path, |name| {
            let has_results = name
                .extension()
                .is_some_and(|end| ["csv", "html", "json", "svg"].iter().any(|ours| end == *ours));
            has_results
                || name.file_prefix().is_some_and(|start| start == "games" || start == "check-games")
                || (self.settings["study"] == "explore"
                    && name.file_prefix().is_some_and(|start| start == "book"))
                || name.starts_with("runs")
        })?;
        Ok(StudyFolder::open(&self.path, &self.settings, upgraded)?)
    }
}

/// A game may have gained options since. Format 1 has no number: it has kwet's version in its place, and names players by
/// their paths.
fn upgraded(mut settings: Value) -> Value {
    let resolve = |text: &mut Value| {
        if let Some(rules) = text.as_str().and_then(|text| Registry::standard().rules(text).ok()) {
            *text = rules.resolved().into();
        }
    };
    match settings.get_mut("rules") {
        Some(Value::Object(variants)) => variants.values_mut().for_each(resolve),
        rules => rules.into_iter().for_each(resolve),
    }
    if settings.get("format").is_some() {
        return settings;
    }
    let places = settings["players"].as_object().into_iter().flat_map(|players| players.keys());
    let mut names = Vec::from_iter(places.map(|place| format!("/players/{place}/name")));
    names.extend(["/player".into(), "/player/name".into()]);
    for name in names {
        if let Some(Value::String(name)) = settings.pointer_mut(&name)
            && let Ok(player) = parse_player(name)
        {
            *name = player.identity();
        }
    }
    settings["format"] = RELEASED_FORMAT.into();
    settings.as_object_mut().map(|settings| settings.remove("version"));
    settings
}
