//! The constants that shape a search.

use kwet_game::same_name;
use serde::{Deserialize, Serialize};

/// How a search explores. The defaults are for play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// PUCT's constant, for values from -1 to 1.
    pub exploration: f32,
    /// The share by which `exploration` grows each time that a node's visits double, from 64 on.
    pub exploration_growth: f32,
    /// How much worse than its parent an untried action is taken to be.
    pub first_play_penalty: f32,
    /// Added to an action's lead while exploring, over the square root of its visits. Unlike PUCT's term, it
    /// gives a second look to actions that the policy overlooks.
    pub optimism: f32,
    /// Logits are divided by this.
    pub policy_temperature: f32,
    /// How fast a child's weight in the backup of its parent's value grows with its lead. 0 gives the plain mean.
    pub sharpness: f32,
    /// The most memory that the tree may take. A full tree forgets its least visited branches.
    pub tree_megabytes: u32,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            exploration: 0.5,
            exploration_growth: 0.0,
            first_play_penalty: 0.15,
            optimism: 0.08,
            policy_temperature: 1.5,
            sharpness: 6.0,
            tree_megabytes: 256,
        }
    }
}

/// A setting that cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SettingError {
    /// No setting has that name. These are the names.
    Unknown(Vec<&'static str>),
    /// The setting's name, and what it takes.
    BadValue(&'static str, &'static str),
}

enum Field<'a> {
    Number(&'a mut f32),
    Divisor(&'a mut f32),
    Size(&'a mut u32),
}

impl Settings {
    /// Sets a field by its name, as a player's `option.NAME` does.
    ///
    /// # Errors
    /// If there is no such field, or it does not take `value`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), SettingError> {
        let mut fields = [
            ("exploration", Field::Number(&mut self.exploration)),
            ("exploration_growth", Field::Number(&mut self.exploration_growth)),
            ("first_play_penalty", Field::Number(&mut self.first_play_penalty)),
            ("optimism", Field::Number(&mut self.optimism)),
            ("policy_temperature", Field::Divisor(&mut self.policy_temperature)),
            ("sharpness", Field::Number(&mut self.sharpness)),
            ("tree_megabytes", Field::Size(&mut self.tree_megabytes)),
        ];
        let Some((name, field)) = fields.iter_mut().find(|(known, _)| same_name(known, name)) else {
            return Err(SettingError::Unknown(fields.map(|(known, _)| known).into()));
        };
        let number =
            value.parse::<f64>().ok().map(|number| number as f32).filter(|number| number.is_finite());
        let bad = |allowed| SettingError::BadValue(name, allowed);
        match field {
            Field::Number(field) => **field = number.ok_or(bad("a number"))?,
            Field::Divisor(field) => **field = number.filter(|&n| n > 1e-6).ok_or(bad("a number above 0"))?,
            Field::Size(field) => {
                **field = value.parse().ok().filter(|&n| n > 0).ok_or(bad("a whole number above 0"))?
            }
        }
        Ok(())
    }
}
