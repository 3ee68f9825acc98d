//! The models that the player `builtin` stands for. `docs/models.md` gives the command and strength of each.

use std::path::{Path, PathBuf};

use kwet_game::Rules;
use kwet_model::Model;

macro_rules! shipped {
    ($($preset:literal),*) => {
        /// The presets that have a model. Of those that are equally near to some rules, the first is chosen.
        const PRESETS: &[&str] = &[$($preset),*];
        /// Apart from the names, so that a web page which fetches its model is built without these.
        const FILES: &[&[u8]] = &[$(include_bytes!(concat!("../models/", $preset, ".kwet"))),*];
    };
}

shipped!(
    "sittuyin",
    "sittuyin-falkener",
    "sittuyin-curtain",
    "sittuyin-modern",
    "maya",
    "maya-every-move",
    "chess",
    "kyarkwet",
    "kyarkwet-spanish",
    "kyarkwet-huffing"
);

fn nearest(rules: &Rules, is_at_hand: impl Fn(&str) -> bool) -> Option<usize> {
    let distance = |place: usize| {
        Some((Rules::parse(PRESETS[place], &[rules.book()]).ok()?.differences(rules).len(), place))
    };
    (0..PRESETS.len())
        .filter(|&place| is_at_hand(PRESETS[place]))
        .filter_map(distance)
        .min()
        .map(|(_, place)| place)
}

/// The preset that [`model`] learned. Its file is `PRESET.kwet`.
pub fn preset(rules: &Rules) -> Option<&'static str> {
    nearest(rules, |_| true).map(|place| PRESETS[place])
}

/// The shipped model that learned `rules`, or else the one of that game whose rules differ least.
pub fn model(rules: &Rules) -> Option<Model> {
    let bytes = FILES[nearest(rules, |_| true)?];
    Some(Model::from_bytes(bytes).expect("a shipped model is sound"))
}

/// The file that [`model`] would choose if it had only those in `folder`, such as the models of an earlier release.
pub fn file_in(folder: &Path, rules: &Rules) -> Option<PathBuf> {
    let file = |preset: &str| folder.join(format!("{preset}.kwet"));
    nearest(rules, |preset| file(preset).exists()).map(|place| file(PRESETS[place]))
}
