//! The options and the presets.

use kwet_game::{OptionSpec, OptionValues, Player, Preset, Rulebook};

/// The quiet count that draws: 25 king moves each.
pub(crate) const DRAW_PLIES: u16 = 50;

pub(crate) fn side_name(player: Player) -> &'static str {
    RULEBOOK.sides[player.index()]
}

pub(crate) const RULEBOOK: Rulebook = Rulebook {
    game: "kyarkwet",
    sides: ["Green", "Black"],
    options: &[
        OptionSpec {
            name: "most_kings",
            values: OptionValues::Choice(&["off", "on"]),
            about: "Among the longest captures, the mover must choose one that takes the most kings",
        },
        OptionSpec {
            name: "huffing",
            values: OptionValues::Choice(&["off", "on"]),
            about: "Capturing is optional, but the opponent may remove a piece that missed a capture",
        },
    ],
    presets: &[
        Preset { name: "kyarkwet", aliases: &[], changes: "", about: "Myanmar checkers, with flying kings" },
        Preset {
            name: "kyarkwet-spanish",
            aliases: &[],
            changes: "most_kings=on",
            about: "Adds the quality rule of Spanish draughts",
        },
        Preset {
            name: "kyarkwet-huffing",
            aliases: &[],
            changes: "huffing=on",
            about: "The old house rule: a missed capture may cost the piece",
        },
    ],
};
