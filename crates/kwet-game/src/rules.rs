//! Presets and options, and the text that names them: `sittuyin-falkener:promotion_squares=far-half`.

use std::fmt;
use std::sync::Arc;

use crate::{same_name, suggestion};

/// The values that an option takes.
#[derive(Debug)]
pub enum OptionValues {
    /// One of these words; the first is the default.
    Choice(&'static [&'static str]),
    /// A whole number.
    Number {
        /// The value unless a preset or the user says otherwise.
        default: u16,
        /// The least value.
        min: u16,
        /// The greatest value.
        max: u16,
    },
    /// Text in a notation of the game's own, which the game packs into a number.
    Coded {
        /// The number unless a preset or the user says otherwise.
        default: u16,
        /// What may be written, in a few words.
        takes: &'static str,
        /// The number for some text, or what is wrong with it.
        read: fn(&str) -> Result<u16, String>,
        /// The one spelling of a number.
        write: fn(u16) -> String,
    },
}

impl fmt::Display for OptionValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            OptionValues::Choice(words) => f.write_str(&words.join(", ")),
            OptionValues::Number { min, max, .. } => write!(f, "{min} to {max}"),
            OptionValues::Coded { takes, .. } => f.write_str(takes),
        }
    }
}

/// One rule that can be changed.
#[derive(Debug)]
pub struct OptionSpec {
    /// In snake case.
    pub name: &'static str,
    /// What it may be set to.
    pub values: OptionValues,
    /// One line for `kwet rules`.
    pub about: &'static str,
}

/// A named set of options.
#[derive(Debug)]
pub struct Preset {
    /// In kebab case.
    pub name: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// How it differs from the defaults, as `option=value,option=value`.
    pub changes: &'static str,
    /// One line for `kwet rules`.
    pub about: &'static str,
}

/// All the rules that one game can be played under.
#[derive(Debug)]
pub struct Rulebook {
    /// The game's name, which is also that of its first preset.
    pub game: &'static str,
    /// What the two sides are called.
    pub sides: [&'static str; 2],
    /// Every option.
    pub options: &'static [OptionSpec],
    /// Every preset.
    pub presets: &'static [Preset],
}

/// Rules that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum RulesError {
    #[error("there are no rules called {name:?}; {suggestion}")]
    UnknownPreset { name: String, suggestion: String },
    #[error("{game} has no option {name:?}; {suggestion}")]
    UnknownOption { game: &'static str, name: String, suggestion: String },
    #[error("{0:?} is not of the form option=value")]
    NotAnAssignment(String),
    #[error("{option} cannot be {value:?}; it takes {allowed}")]
    BadValue { option: &'static str, value: String, allowed: String },
    #[error("{0}")]
    Contradiction(&'static str),
}

/// A value for every option of one game. Rules are equal when they play the same, whatever they are called.
#[derive(Clone)]
pub struct Rules {
    book: &'static Rulebook,
    preset: &'static Preset,
    /// For each option, its number or the index of its word.
    values: Vec<u16>,
    name: Option<Arc<str>>,
}

impl Rules {
    /// Reads a preset of one of `books`, with optional overrides after a colon.
    ///
    /// # Errors
    /// Names what is unknown, and the nearest thing that is known.
    pub fn parse(text: &str, books: &[&'static Rulebook]) -> Result<Rules, RulesError> {
        let (name, overrides) = text.split_once(':').unwrap_or((text, ""));
        let presets = || books.iter().flat_map(|&book| book.presets.iter().map(move |preset| (book, preset)));
        let (book, preset) = presets()
            .find(|(_, preset)| {
                preset.aliases.iter().chain([&preset.name]).any(|known| same_name(known, name))
            })
            .ok_or_else(|| RulesError::UnknownPreset {
                name: name.to_owned(),
                suggestion: suggestion(name, presets().map(|(_, preset)| preset.name)),
            })?;
        let mut rules = Rules::of_preset(book, preset);
        rules.assign(overrides)?;
        Ok(rules)
    }

    fn of_preset(book: &'static Rulebook, preset: &'static Preset) -> Rules {
        let defaults = book.options.iter().map(|option| match option.values {
            OptionValues::Choice(_) => 0,
            OptionValues::Number { default, .. } | OptionValues::Coded { default, .. } => default,
        });
        let mut rules = Rules { book, preset, values: defaults.collect(), name: None };
        rules.assign(preset.changes).expect("a preset sets only its own game's options");
        rules
    }

    fn assign(&mut self, assignments: &str) -> Result<(), RulesError> {
        for assignment in assignments.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            let (name, value) = assignment
                .split_once('=')
                .ok_or_else(|| RulesError::NotAnAssignment(assignment.to_owned()))?;
            let options = self.book.options;
            let index = options.iter().position(|option| same_name(option.name, name)).ok_or_else(|| {
                RulesError::UnknownOption {
                    game: self.book.game,
                    name: name.to_owned(),
                    suggestion: suggestion(name, options.iter().map(|option| option.name)),
                }
            })?;
            self.values[index] = read_value(&options[index], value.trim())?;
        }
        Ok(())
    }

    /// The same rules with other values for some options, written as after a preset's colon.
    ///
    /// # Errors
    /// As for [`Self::parse`].
    pub fn with(mut self, assignments: &str) -> Result<Rules, RulesError> {
        self.assign(assignments).map(|()| self)
    }

    /// The same rules, under a name that their author has given them.
    #[must_use]
    pub fn named(self, name: &str) -> Rules {
        Rules { name: Some(name.into()), ..self }
    }

    /// What a report calls them: their author's name for them, or else their shortest spelling.
    pub fn title(&self) -> String {
        self.name.as_ref().map_or_else(|| self.to_string(), |name| name.to_string())
    }

    /// The game that these rules belong to.
    pub fn book(&self) -> &'static Rulebook {
        self.book
    }

    fn stored(&self, option: &str) -> (&'static OptionValues, u16) {
        let index = self.book.options.iter().position(|spec| spec.name == option);
        let index = index.unwrap_or_else(|| panic!("{} has no option {option}", self.book.game));
        (&self.book.options[index].values, self.values[index])
    }

    /// The word that a choice is set to.
    ///
    /// # Panics
    /// If the game has no such choice.
    pub fn choice(&self, option: &str) -> &'static str {
        match self.stored(option) {
            (OptionValues::Choice(words), index) => words[usize::from(index)],
            _ => panic!("{option} is a number"),
        }
    }

    /// Whether a choice is `true` or `on`.
    ///
    /// # Panics
    /// If the game has no such choice.
    pub fn flag(&self, option: &str) -> bool {
        truth(self.choice(option)) == Some(true)
    }

    /// The value of a number, or the number of a coded option.
    ///
    /// # Panics
    /// If the game has no such option.
    pub fn number(&self, option: &str) -> u16 {
        self.stored(option).1
    }

    /// Every option with its value, in the rulebook's order.
    pub fn options(&self) -> impl Iterator<Item = (&'static str, String)> + '_ {
        self.book.options.iter().zip(&self.values).map(|(option, &value)| match option.values {
            OptionValues::Choice(words) => (option.name, words[usize::from(value)].to_owned()),
            OptionValues::Number { .. } => (option.name, value.to_string()),
            OptionValues::Coded { write, .. } => (option.name, write(value)),
        })
    }

    /// The options on which `self` differs from `other`, with `self`'s values.
    pub fn differences(&self, other: &Rules) -> Vec<(&'static str, String)> {
        self.options().filter(|mine| !other.options().any(|theirs| theirs == *mine)).collect()
    }

    /// The preset with every option spelled out. This is what files store, so that they never depend on
    /// a default.
    pub fn resolved(&self) -> String {
        self.spelled(self.options().collect())
    }

    /// The same rules, spelled as changes to the game's first preset. Equal rules are then spelled alike, and stay so when
    /// the game gains options.
    #[must_use]
    pub fn canonical(&self) -> Rules {
        Rules { preset: &self.book.presets[0], name: None, ..self.clone() }
    }

    fn spelled(&self, options: Vec<(&'static str, String)>) -> String {
        let assignments: Vec<_> = options.iter().map(|(name, value)| format!("{name}={value}")).collect();
        if assignments.is_empty() {
            self.preset.name.to_owned()
        } else {
            format!("{}:{}", self.preset.name, assignments.join(","))
        }
    }
}

fn truth(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" => Some(true),
        "false" | "off" | "no" => Some(false),
        _ => None,
    }
}

fn read_value(option: &OptionSpec, value: &str) -> Result<u16, RulesError> {
    let refusal = |allowed| RulesError::BadValue { option: option.name, value: value.to_owned(), allowed };
    let read = match option.values {
        OptionValues::Coded { read, takes, .. } => {
            return read(value).map_err(|problem| refusal(format!("{takes}, and {problem}")));
        }
        OptionValues::Choice(words) => words
            .iter()
            .position(|word| same_name(word, value) || (truth(word).is_some() && truth(word) == truth(value)))
            .map(|index| index as u16),
        OptionValues::Number { min, max, .. } => value.parse().ok().filter(|n| (min..=max).contains(n)),
    };
    read.ok_or_else(|| refusal(option.values.to_string()))
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        self.book.game == other.book.game && self.values == other.values
    }
}

/// The preset, followed by only the options that differ from it.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelled(self.differences(&Rules::of_preset(self.book, self.preset))))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static BOOK: Rulebook = Rulebook {
        game: "tiger",
        sides: ["Goats", "Tigers"],
        options: &[
            OptionSpec { name: "long_jumps", values: OptionValues::Choice(&["off", "on"]), about: "" },
            OptionSpec {
                name: "goats",
                values: OptionValues::Number { default: 20, min: 1, max: 24 },
                about: "",
            },
        ],
        presets: &[
            Preset { name: "tiger", aliases: &[], changes: "", about: "" },
            Preset { name: "tiger-leaping", aliases: &["leap"], changes: "long_jumps=on", about: "" },
        ],
    };

    fn parse(text: &str) -> Result<Rules, RulesError> {
        Rules::parse(text, &[&BOOK])
    }

    #[test]
    fn case_hyphens_and_spaces_do_not_matter() {
        let rules = parse("Ti-ger: Long-Jumps = TRUE, goats=7").unwrap();
        assert_eq!(rules.to_string(), "tiger:long_jumps=on,goats=7");
        assert_eq!(rules, parse("leap:goats=7").unwrap());
        assert_ne!(rules, parse("leap").unwrap());
    }

    #[test]
    fn resolved_text_names_every_option_and_reads_back() {
        let rules = parse("tiger-leaping").unwrap();
        assert_eq!(rules.resolved(), "tiger-leaping:long_jumps=on,goats=20");
        assert_eq!(parse(&rules.resolved()).unwrap().to_string(), "tiger-leaping");
    }

    #[test]
    fn mistakes_get_the_nearest_right_name() {
        let message = |text| parse(text).unwrap_err().to_string();
        assert!(message("leaping").ends_with("did you mean tiger-leaping?"));
        assert!(message("tigre").ends_with("did you mean tiger?"));
        assert!(message("tiger:gaots=3").ends_with("did you mean goats?"));
        assert!(message("tiger:goats=25").ends_with("it takes 1 to 24"));
        assert!(message("tiger:goats").contains("option=value"));
    }
}
