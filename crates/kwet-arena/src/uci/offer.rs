//! The options that an engine offers, and how to set them for a match.

use kwet_core::{PlayerError, PlayerSpec};
use kwet_game::{Rules, same_name, suggestion};

use super::message::message;

const VARIANT: &str = "UCI_Variant";
/// A string option that takes any rules text, as kwet's own engine has.
const RULES: &str = "Rules";

const KINDS: [&str; 5] = ["check", "spin", "combo", "button", "string"];

/// One `option` line.
#[derive(Debug, Default)]
pub(super) struct Offer {
    name: String,
    kind: String,
    min: Option<i64>,
    max: Option<i64>,
    choices: Vec<String>,
}

impl Offer {
    pub fn parse(line: &str) -> Option<Offer> {
        let Some(("option", rest)) = message(line) else { return None };
        let words = Vec::from_iter(rest.split_whitespace().skip_while(|&word| word != "name").skip(1));
        // A name may hold any word, even `type`.
        let is_type = |pair: &[&str]| pair[0] == "type";
        let known = words.windows(2).position(|pair| is_type(pair) && KINDS.contains(&pair[1]));
        let end = known.or_else(|| words.windows(2).rposition(is_type))?;
        let mut offer =
            Offer { name: words[..end].join(" "), kind: words[end + 1].into(), ..Offer::default() };
        // Values may have spaces, so each runs to the next keyword.
        for field in words[end + 2..].chunk_by(|_, next| !["default", "min", "max", "var"].contains(next)) {
            let value = field[1..].join(" ");
            match field[0] {
                "min" => offer.min = value.parse().ok(),
                "max" => offer.max = value.parse().ok(),
                "var" => offer.choices.push(value),
                _ => {}
            }
        }
        Some(offer).filter(|offer| !offer.name.is_empty())
    }

    fn command(&self, value: &str) -> String {
        format!("setoption name {} value {value}", self.name)
    }

    /// Engines ignore a value that they do not like, and the match would then measure something else.
    fn checked_command(&self, value: &str) -> Result<String, PlayerError> {
        let bad = |allowed| PlayerError::BadValue {
            key: format!("option.{}", self.name),
            value: value.into(),
            allowed,
        };
        let one_of =
            |choices: &[String]| match choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)) {
                Some(choice) => Ok(self.command(choice)),
                None => Err(bad(choices.join(", "))),
            };
        let (min, max) = (self.min.unwrap_or(i64::MIN), self.max.unwrap_or(i64::MAX));
        match self.kind.as_str() {
            "spin" if !value.parse().is_ok_and(|number: i64| (min..=max).contains(&number)) => {
                Err(bad(format!("{min} to {max}")))
            }
            "check" => one_of(&["true".into(), "false".into()]),
            "combo" => one_of(&self.choices),
            "button" => Ok(format!("setoption name {}", self.name)),
            _ => Ok(self.command(value)),
        }
    }
}

/// The commands that set `rules` and then the player's options.
pub(super) fn configuration(
    offers: &[Offer],
    spec: &PlayerSpec,
    rules: &Rules,
) -> Result<Vec<String>, PlayerError> {
    let unsuitable = |reason| PlayerError::Unsuitable { player: spec.name().into(), reason };
    let mut commands = Vec::from_iter(rules_command(offers, rules).map_err(unsuitable)?);
    for (key, value) in spec.options() {
        if same_name(key, VARIANT) || same_name(key, RULES) {
            return Err(unsuitable(format!("option.{key} follows from the rules of the match")));
        }
        if offers.is_empty() {
            return Err(unsuitable("it takes no options".into()));
        }
        let offer = find(offers, key).ok_or_else(|| PlayerError::UnknownOption {
            player: spec.name().into(),
            key: key.clone(),
            suggestion: suggestion(key, offers.iter().map(|offer| &*offer.name)),
        })?;
        commands.push(offer.checked_command(value)?);
    }
    Ok(commands)
}

fn find<'a>(offers: &'a [Offer], name: &str) -> Option<&'a Offer> {
    offers.iter().find(|offer| same_name(&offer.name, name))
}

/// `None` for an engine that plays these rules without being told.
fn rules_command(offers: &[Offer], rules: &Rules) -> Result<Option<String>, String> {
    let meaning = |name: &str| Rules::parse(kwet_core::preset_name(name), &[rules.book()]).ok();
    let is_wanted = |name: &str| meaning(name).is_some_and(|meant| meant == *rules);
    let variant = find(offers, VARIANT);
    let plain = ["chess".to_owned()];
    let names = variant.map_or(&plain[..], |variant| &variant.choices);
    if let Some(name) = names.iter().find(|name| is_wanted(name)) {
        return Ok(variant.map(|variant| variant.command(name)));
    }
    if let Some(offer) = find(offers, RULES).filter(|offer| offer.kind == "string") {
        return Ok(Some(offer.command(&rules.to_string())));
    }
    let near: Vec<_> = names.iter().filter_map(|name| Some(meaning(name)?.to_string())).collect();
    Err(match variant {
        None => format!("it does not offer {rules}; without {VARIANT} it plays only chess"),
        Some(_) if near.is_empty() => format!("it does not offer {rules} in {VARIANT}"),
        Some(_) => format!("it does not offer {rules}, only {}", near.join(", ")),
    })
}
