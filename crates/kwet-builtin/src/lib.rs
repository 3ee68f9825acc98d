//! The models that the player `builtin` stands for. `docs/models.md` gives the command and strength of each.

use std::path::{Path, PathBuf};

use kwet_game::Rules;
use kwet_model::Model;

kwet_builtin_sittuyin::shipped!([
    "maya",
    "maya-every-move",
    "chess",
    "kyarkwet",
    "kyarkwet-spanish",
    "kyarkwet-huffing"
]);

fn presets() -> impl Iterator<Item = &'static str> {
    kwet_builtin_sittuyin::PRESETS.iter().chain(PRESETS).copied()
}

fn nearest(rules: &Rules, is_at_hand: impl Fn(&str) -> bool) -> Option<&'static str> {
    let distance =
        |preset| Some((Rules::parse(preset, &[rules.book()]).ok()?.differences(rules).len(), preset));
    let candidates = presets().filter(|preset| is_at_hand(preset)).filter_map(distance);
    candidates.min_by_key(|&(distance, _)| distance).map(|(_, preset)| preset)
}

/// The preset that [`model`] learned. Its file is `PRESET.kwet`.
pub fn preset(rules: &Rules) -> Option<&'static str> {
    nearest(rules, |_| true)
}

/// The shipped model that learned `rules`, or else the one of that game whose rules differ least.
pub fn model(rules: &Rules) -> Option<Model> {
    let (nearest, files) = (preset(rules)?, kwet_builtin_sittuyin::FILES.iter().chain(FILES));
    let (_, bytes) = presets().zip(files).find(|&(preset, _)| preset == nearest)?;
    Some(Model::from_bytes(bytes).expect("a shipped model is sound"))
}

/// The file that [`model`] would choose if it had only those in `folder`, such as the models of an earlier release.
pub fn file_in(folder: &Path, rules: &Rules) -> Option<PathBuf> {
    let file = |preset: &str| folder.join(format!("{preset}.kwet"));
    nearest(rules, |preset| file(preset).exists()).map(file)
}
