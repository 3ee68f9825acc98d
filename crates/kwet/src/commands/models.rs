//! The models that commands name.

use std::path::Path;

use kwet_core::{AnyGame, PlayerSpec};
use kwet_game::Rules;
use kwet_model::Model;

use crate::context::Context;
use crate::failure::{Failure, Outcome};

/// `builtin`, a model's file or a run's folder, to be trained on or exported under `rules`.
pub fn load_model(path: &Path, rules: &Rules, context: &Context<'_>) -> Outcome<Model> {
    let model = kwet_arena::load_model(path, rules)?;
    let checked = context.registry.typed(rules)?.check_model(&model);
    checked.map_err(|problem| Failure::bad_input(format!("{}: {problem}", path.display())))?;
    Ok(model)
}

/// The game under the rules that were named, or else those that the player's model learned, or else the first
/// that is registered.
pub fn first_game(named: Option<&str>, player: &PlayerSpec, context: &Context<'_>) -> Outcome<AnyGame> {
    let first = context.registry.games().rulebooks().first().map_or("", |book| book.game);
    named.map_or_else(
        || context.stored_game(learned_rules(player).as_deref().unwrap_or(first)),
        |rules| context.game(rules),
    )
}

/// A model that cannot be read is reported when it is loaded to play.
fn learned_rules(player: &PlayerSpec) -> Option<String> {
    let model = Model::load(&kwet_arena::model_file_of(player)?).ok()?;
    Some(model.rules().to_owned())
}
