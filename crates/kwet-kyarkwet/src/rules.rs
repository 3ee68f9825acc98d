//! The options and the presets.

use kwet_game::{OptionSpec, OptionValues, Player, Preset, Rulebook, Rules, RulesError};

use crate::board::Movement;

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
        OptionSpec {
            name: "capture",
            values: OptionValues::Choice(&["longest", "any", "optional"]),
            about: "Which capture is owed, if any. A chain that is begun is always finished",
        },
        OptionSpec {
            name: "backward_capture",
            values: OptionValues::Choice(&["off", "on"]),
            about: "Men capture backwards too",
        },
        OptionSpec {
            name: "flying_kings",
            values: OptionValues::Choice(&["on", "off"]),
            about: "A king goes any distance along a diagonal, and not one step or jump",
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub most_kings: bool,
    pub huffing: bool,
    /// Whether a capture may be passed over, at a price or not.
    pub may_decline: bool,
    /// Whether only the greatest captures are legal.
    pub must_take_most: bool,
    pub movement: Movement,
}

impl Options {
    pub fn read(rules: &Rules) -> Result<Options, RulesError> {
        if rules.book().game != RULEBOOK.game {
            return Err(RulesError::Contradiction("these are not rules of Kyar Kwet"));
        }
        let (most_kings, huffing, capture) =
            (rules.flag("most_kings"), rules.flag("huffing"), rules.choice("capture"));
        if most_kings && capture != "longest" {
            return Err(RulesError::Contradiction("most_kings=on needs capture=longest"));
        } else if huffing && capture != "longest" {
            return Err(RulesError::Contradiction("huffing=on needs capture=longest"));
        }
        Ok(Options {
            most_kings,
            huffing,
            may_decline: huffing || capture == "optional",
            must_take_most: !huffing && capture == "longest",
            movement: Movement {
                men_capture_backwards: rules.flag("backward_capture"),
                kings_fly: rules.flag("flying_kings"),
            },
        })
    }
}
