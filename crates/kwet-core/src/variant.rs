//! What other programs call kwet's presets, in engine protocols and in records.

use kwet_game::same_name;

/// They referee `sittuyin` by Fairy-Stockfish's rules, so kwet's default preset goes by its alias.
const RENAMED: [(&str, &str); 2] = [("sittuyin", "sittuyin-modern"), ("sittuyin-federation", "sittuyin")];

/// What other programs call a preset.
pub fn variant_name(preset: &str) -> &str {
    RENAMED.iter().find(|(_, ours)| *ours == preset).map_or(preset, |(theirs, _)| theirs)
}

/// The preset that another program means by a variant.
pub fn preset_name(variant: &str) -> &str {
    let renamed = RENAMED.iter().chain([&("normal", "chess")]).find(|(theirs, _)| same_name(theirs, variant));
    renamed.map_or(variant, |(_, ours)| ours)
}
