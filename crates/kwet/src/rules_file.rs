//! Rules as the user gives them: typed out, or in a TOML file with a name. A training config is such a file too.

use std::path::Path;

use kwet_core::{AnyGame, Registry};
use kwet_train::Overrides;

use crate::failure::{Failure, Outcome};

/// In letters.
const LONGEST_NAME: usize = 200;

/// The name of some rules never means a file.
pub fn is_one(registry: &Registry, text: &str) -> bool {
    let path = Path::new(text);
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    registry.rules(text).is_err() && (is_toml || path.is_file())
}

pub fn game(registry: &Registry, text: &str) -> Outcome<AnyGame> {
    if is_one(registry, text) {
        game_of(registry, &Overrides::from_file(text.as_ref())?).map_err(|failure| failure.within(text))
    } else {
        Ok(registry.game(text)?)
    }
}

/// The game that a file's keys name.
pub fn game_of(registry: &Registry, keys: &Overrides) -> Outcome<AnyGame> {
    let no_rules = || Failure::bad_input("it names no rules; add a line such as rules = \"sittuyin\"");
    let mut rules = registry.rules(keys.rules().ok_or_else(no_rules)?)?;
    let name = Vec::from_iter(keys.name().unwrap_or_default().split_whitespace()).join(" ");
    if name.chars().count() > LONGEST_NAME {
        return Err(Failure::bad_input(format!("the name is over the limit of {LONGEST_NAME} letters")));
    } else if !name.is_empty() {
        rules = rules.named(&kwet_draw::plain(&name));
    }
    Ok(registry.game_under(&rules)?)
}
