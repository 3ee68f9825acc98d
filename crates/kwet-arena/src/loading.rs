//! Finding the model that a name stands for.

use std::path::{Path, PathBuf};

use kwet_game::{Rules, suggestion};
use kwet_model::Model;

use crate::spec::Source;
use crate::{PlayerError, PlayerSpec};

/// The file behind the `name` of a model or a run folder, which may be quoted as a player's. `None` for `builtin`.
pub fn model_file(name: &Path) -> Option<PathBuf> {
    let spec = name.to_str().and_then(|text| text.parse::<PlayerSpec>().ok());
    match spec.filter(|spec| spec.to_string() == spec.name).map(|spec| spec.source) {
        Some(Source::Builtin) => None,
        Some(Source::Path(path)) => Some(file_in(&path)),
        _ => Some(file_in(name)),
    }
}

/// The model of a [`model_file`]. `rules` only choose among the built-in ones.
///
/// # Errors
/// If there is no such model.
pub fn load_model(name: &Path, rules: &Rules) -> Result<Model, PlayerError> {
    model_file(name).map_or_else(|| builtin(rules), |file| Ok(Model::load(&file)?))
}

fn file_in(path: &Path) -> PathBuf {
    if path.is_dir() { path.join("latest.kwet") } else { path.into() }
}

pub(crate) fn builtin(rules: &Rules) -> Result<Model, PlayerError> {
    kwet_builtin::model(rules).ok_or_else(|| PlayerError::Unsuitable {
        player: "builtin".into(),
        reason: format!("this kwet has no model of {}", rules.book().game),
    })
}

/// A bare word that names no file is more likely a slip for one of kwet's players.
pub(crate) fn load(path: &Path) -> Result<Model, PlayerError> {
    if !path.exists() && path.components().count() == 1 && path.extension().is_none() {
        let name = path.display().to_string();
        let suggestion = suggestion(&name, ["random", "minimax", "builtin", "uci:COMMAND"]);
        return Err(PlayerError::UnknownName { name, suggestion });
    }
    Ok(Model::load(&file_in(path))?)
}
