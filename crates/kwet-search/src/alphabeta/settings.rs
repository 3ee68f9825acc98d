//! The constants of alpha-beta.

use kwet_game::same_name;

use crate::SettingError;

/// A number that a player's `option.NAME` sets, and that a tuner may vary.
pub struct Constant<'a> {
    /// As the field is called.
    pub name: &'static str,
    /// The field.
    pub value: &'a mut f32,
    /// The values that it takes.
    pub range: std::ops::RangeInclusive<f32>,
    /// A change that is worth a few Elo.
    pub step: f32,
    allowed: &'static str,
}

macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident = $default:literal, $low:literal to $high:literal by $step:literal;)*) => {
        /// How selective a search is. Depths are in plies, and margins in [`Score`](super::Score)s, of which 100 are a
        /// lead of about a quarter.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Settings {
            /// Without this nothing is reduced, extended or left out, and the result is plain minimax's.
            pub is_selective: bool,
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Default for Settings {
            fn default() -> Settings {
                Settings { is_selective: true, $($name: $default,)* }
            }
        }

        impl Settings {
            /// Every number.
            pub fn constants(&mut self) -> Vec<Constant<'_>> {
                vec![$(Constant {
                    name: stringify!($name),
                    value: &mut self.$name,
                    range: $low..=$high,
                    step: $step,
                    allowed: concat!($low, " to ", $high),
                }),*]
            }
        }
    };
}

settings! {
    /// Logits are multiplied by this.
    policy_sharpness = 0.9, 0.2 to 2.0 by 0.15;
    /// An action of probability p is searched `reduction_slope` × ln(1/p) plies less deep, less this.
    reduction_base = 0.2, -2.0 to 4.0 by 0.5;
    /// See `reduction_base`.
    reduction_slope = 1.3, 0.0 to 4.0 by 0.25;
    /// The plies by which reductions are smaller on the main line.
    main_line_relief = 1.25, 0.0 to 4.0 by 0.6;
    /// A reduced action that looks good is searched again, with no more than this reduction.
    second_reduction = 1.0, 0.0 to 4.0 by 0.5;
    /// Actions that would be reduced to this many plies below the horizon are left out.
    pruning_depth = 2.8, 0.0 to 100.0 by 0.8;
    /// A node whose evaluation is above the window by this much for each ply of depth is not searched.
    futility_margin = 21.0, 0.0 to 30000.0 by 9.0;
    /// A pass is searched this many plies less deep, and a quarter of the depth besides.
    pass_reduction = 4.7, 0.0 to 100.0 by 1.5;
    /// The depth that an answer to a check costs, or a choice among captures that are owed.
    forcing_cost = 0.4, 0.1 to 1.0 by 0.25;
    /// No capture is tried at the horizon if the evaluation is this far below the window.
    capture_margin = 140.0, 0.0 to 30000.0 by 80.0;
    /// Half the width of the first window at each depth. 0 gives a full one.
    aspiration = 10.0, 0.0 to 1000.0 by 5.0;
    /// How much the history of an action adds to the logarithm of its probability.
    history_weight = 1.8, 0.0 to 5.0 by 0.5;
    /// The share of its usual error in like positions that is added to the network's score.
    correction_weight = 1.0, 0.0 to 3.0 by 0.4;
    /// A score above the window loses this share of its excess, over one more than the depth.
    softening = 1.0, 0.0 to 1.0 by 0.4;
}

impl Settings {
    /// Sets a number by its name.
    ///
    /// # Errors
    /// If there is no such number, or it does not take `value`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), SettingError> {
        let mut constants = self.constants();
        let Some(constant) = constants.iter_mut().find(|constant| same_name(constant.name, name)) else {
            return Err(SettingError::Unknown(constants.iter().map(|constant| constant.name).collect()));
        };
        let number = value.parse().ok().filter(|number| constant.range.contains(number));
        *constant.value = number.ok_or(SettingError::BadValue(constant.name, constant.allowed))?;
        Ok(())
    }
}
