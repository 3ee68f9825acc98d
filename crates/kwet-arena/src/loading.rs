//! Finding the file or the program that a player's name stands for.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use kwet_core::{AnyGame, PlayerConfig, PlayerError, PlayerSpec, Source};
use kwet_game::{Rules, suggestion};
use kwet_model::Model;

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
    PlayerConfig::outside(spec, move || launcher.searcher(), game)
}

/// Loads any player but an outside engine.
///
/// # Errors
/// If there is no such player, or it cannot play `game` as asked.
pub fn load_own_player(spec: &PlayerSpec, game: &AnyGame) -> Result<PlayerConfig, PlayerError> {
    let Some(path) = spec.path() else { return PlayerConfig::new(spec, game) };
    // A bare word that names no file is more likely a slip for one of kwet's players.
    if !path.exists() && path.components().count() == 1 && path.extension().is_none() {
        let name = path.display().to_string();
        let suggestion = suggestion(&name, ["random", "minimax", "builtin", "uci:COMMAND"]);
        return Err(PlayerError::UnknownName { name, suggestion });
    }
    PlayerConfig::with_model(spec, Model::load(&file_in(path))?, game)
}

/// The file behind the `name` of a model or a run folder, which may be quoted as a player's. `None` for `builtin`.
pub fn model_file(name: &Path) -> Option<PathBuf> {
    let spec = name.to_str().and_then(|text| parse_player(text).ok());
    match spec.as_ref().filter(|spec| spec.to_string() == spec.name()).map(PlayerSpec::source) {
        Some(Source::Builtin) => None,
        Some(Source::Path(path)) => Some(file_in(path)),
        _ => Some(file_in(name)),
    }
}

/// The model of a [`model_file`]. `rules` only choose among the built-in ones.
///
/// # Errors
/// If there is no such model.
pub fn load_model(name: &Path, rules: &Rules) -> Result<Model, PlayerError> {
    model_file(name).map_or_else(|| PlayerConfig::builtin_model(rules), |file| Ok(Model::load(&file)?))
}

fn file_in(path: &Path) -> PathBuf {
    if path.is_dir() { path.join("latest.kwet") } else { path.into() }
}
