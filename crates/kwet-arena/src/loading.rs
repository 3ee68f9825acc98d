//! Finding the file or the program that a player's name stands for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use kwet_core::{AnyGame, PlayerConfig, PlayerError, PlayerSpec, Source};
use kwet_game::{Rules, suggestion};
use kwet_model::Model;

use crate::book::with_book;
use crate::uci::Launcher;

/// Reads a player's text. A comma in a path that exists belongs to the path.
///
/// # Errors
/// If a key or its value is not known.
pub fn parse_player(text: &str) -> Result<PlayerSpec, PlayerError> {
    PlayerSpec::parse_with(text, |start| Path::new(start).exists())
}

/// Loads any player. An outside engine is started once, to see that it offers the rules.
///
/// # Errors
/// If there is no such player, it cannot play `game` as asked, or `stop` is set while an engine starts.
pub fn load_player(
    spec: &PlayerSpec,
    game: &AnyGame,
    stop: &AtomicBool,
) -> Result<PlayerConfig, PlayerError> {
    let Source::Uci(words) = spec.source() else { return load_own_player(spec, game) };
    let launcher = Launcher::probe(words, spec, game.rules(), &|| stop.load(Ordering::Relaxed))?;
    with_book(PlayerConfig::outside(spec, move || launcher.searcher(), game)?, spec)
}

/// Loads any player but an outside engine.
///
/// # Errors
/// If there is no such player, or it cannot play `game` as asked.
pub fn load_own_player(spec: &PlayerSpec, game: &AnyGame) -> Result<PlayerConfig, PlayerError> {
    let Some(path) = spec.path() else { return with_book(PlayerConfig::new(spec, game)?, spec) };
    // A bare word that names no file is more likely a slip for one of kwet's players.
    if !path.exists() && path.components().count() == 1 && path.extension().is_none() {
        let name = path.display().to_string();
        let suggestion = suggestion(&name, ["random", "minimax", "builtin", "uci:COMMAND"]);
        return Err(PlayerError::UnknownName { name, suggestion });
    }
    with_book(
        PlayerConfig::with_model(spec, load_model_file(&file_in(path, spec.generation()))?, game)?,
        spec,
    )
}

/// The file of a player that is a model's file, a run's folder or one of its generations.
pub fn model_file_of(spec: &PlayerSpec) -> Option<PathBuf> {
    Some(file_in(spec.path()?, spec.generation()))
}

/// The same for a `name` that may be quoted as a player's, and may have `generation=`. `None` for `builtin`.
pub fn model_file(name: &Path) -> Option<PathBuf> {
    let spec = name.to_str().and_then(|text| parse_player(text).ok()).filter(PlayerSpec::is_only_a_name);
    match spec {
        Some(spec) if *spec.source() == Source::Builtin => None,
        spec => spec.as_ref().and_then(model_file_of).or_else(|| Some(file_in(name, None))),
    }
}

/// The model of a [`model_file`]. `rules` only choose among the built-in ones.
///
/// # Errors
/// If there is no such model.
pub fn load_model(name: &Path, rules: &Rules) -> Result<Model, PlayerError> {
    model_file(name).map_or_else(|| PlayerConfig::builtin_model(rules), |file| load_model_file(&file))
}

const GENERATION: &str = "generation-";

/// Where the folder `run` keeps the model of a generation.
pub fn generation_file(run: &Path, number: u64) -> PathBuf {
    run.join("models").join(format!("{GENERATION}{number:06}.kwet"))
}

fn file_in(path: &Path, generation: Option<u64>) -> PathBuf {
    match generation {
        Some(number) => generation_file(path, number),
        None if path.is_dir() => path.join("latest.kwet"),
        None => path.into(),
    }
}

/// The model in a [`model_file`].
///
/// # Errors
/// If there is none. A generation that is missing gets the list of those that its run has kept.
pub fn load_model_file(file: &Path) -> Result<Model, PlayerError> {
    let number = |file: &Path| file.file_stem()?.to_str()?.strip_prefix(GENERATION)?.parse::<u64>().ok();
    let Some(wanted) = number(file).filter(|_| !file.exists()) else { return Ok(Model::load(file)?) };
    let siblings = file.parent().into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    let kept = BTreeSet::from_iter(siblings.filter_map(|entry| number(&entry.path())));
    let allowed = match kept.is_empty() {
        true => format!("a generation of a run, and there is no {}", file.display()),
        false => format!("one that the run has kept: {kept:?}"),
    };
    Err(PlayerError::BadValue { key: "generation".into(), value: wanted.to_string(), allowed })
}
