//! The options and presets.

use kwet_game::{OptionSpec, OptionValues, Preset, Rulebook, Rules};

pub(crate) const RULEBOOK: Rulebook = Rulebook {
    game: "maya",
    sides: ["White", "Black"],
    options: &[
        OptionSpec {
            name: "transference",
            values: OptionValues::Choice(&["on", "off"]),
            about: "Whether a supported queen, rook, bishop or knight moves as its supporters do",
        },
        OptionSpec {
            name: "maya_promotion",
            values: OptionValues::Choice(&["new-support", "every-move", "off"]),
            about: "When a piece that a pawn supports on the last rank may be exchanged for another",
        },
    ],
    presets: &[
        Preset {
            name: "maya",
            aliases: &["maya-chess"],
            changes: "",
            about: "Maya Chess, after the MCFI articles of 1993",
        },
        Preset {
            name: "maya-every-move",
            aliases: &[],
            changes: "maya_promotion=every-move",
            about: "Maya Chess in which a standing piece may be exchanged with any move",
        },
        Preset {
            name: "chess",
            aliases: &[],
            changes: "transference=off,maya_promotion=off",
            about: "Orthodox chess",
        },
    ],
};

/// When an officer that a pawn supports on the last rank may be exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MayaPromotion {
    /// When the move creates the support (article 9.1).
    NewSupport,
    /// Then, and also one other piece with any move (article 4.3, read literally).
    EveryMove,
    Off,
}

/// The rules in the form that the hot paths read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub(crate) transference: bool,
    pub(crate) maya_promotion: MayaPromotion,
}

impl Options {
    pub(crate) fn of(rules: &Rules) -> Options {
        Options {
            transference: rules.flag("transference"),
            maya_promotion: match rules.choice("maya_promotion") {
                "new-support" => MayaPromotion::NewSupport,
                "every-move" => MayaPromotion::EveryMove,
                _ => MayaPromotion::Off,
            },
        }
    }
}
