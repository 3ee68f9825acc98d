//! The changes that a user asks for, from a TOML file or from `--set`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use kwet_game::{nearest, same_name};
use kwet_store::Fault;
use toml::de::DeTable;
use toml::{Table, Value};

use super::keys::{KEYS, Takes};
use crate::TrainError;

const MAX_BYTES: u64 = 1 << 20;

/// Checked values for some config keys. Keys left out keep the run's values, or the game's defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits(pub(super) BTreeMap<&'static str, Value>);

impl Edits {
    /// Reads a TOML file.
    ///
    /// # Errors
    /// Names the file, the line, the key and what it takes or the nearest valid name.
    pub fn from_file(path: &Path) -> Result<Edits, TrainError> {
        let refuse = |problem: String| TrainError::Refused(format!("{}: {problem}", path.display()));
        let (mut bytes, mut text) = (Vec::new(), String::new());
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Fault::Unreadable(error).at(path))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(refuse("it is over the config limit of 1 MB".into()));
        }
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(&bytes[..]);
        decoder.read_to_string(&mut text).map_err(|_| refuse("it is not text in UTF-8 or UTF-16".into()))?;
        Edits::from_toml(&text).map_err(refuse)
    }

    pub(crate) fn from_toml(text: &str) -> Result<Edits, String> {
        let places = DeTable::parse(text).map_err(|error| error.to_string())?;
        let values: Table = text.parse().map_err(|error: toml::de::Error| error.to_string())?;
        let mut edits = Edits::default();
        edits.read_table("", places.get_ref(), &values).map_err(|(offset, problem)| {
            format!("line {}: {problem}", 1 + text[..offset].matches('\n').count())
        })?;
        Ok(edits)
    }

    /// An error comes with the offset of its key.
    fn read_table(
        &mut self,
        prefix: &str,
        places: &DeTable<'_>,
        values: &Table,
    ) -> Result<(), (usize, String)> {
        for (key, place) in places {
            let (name, value) = (format!("{prefix}{}", key.get_ref()), &values[key.get_ref().as_ref()]);
            match place.get_ref().as_table().zip(value.as_table()) {
                Some((places, values)) => self.read_table(&format!("{name}."), places, values)?,
                None => {
                    self.insert(&name, |_| value.clone()).map_err(|problem| (key.span().start, problem))?
                }
            }
        }
        Ok(())
    }

    /// Adds an assignment such as `selfplay.simulations=64`. Text needs no quotes.
    ///
    /// # Errors
    /// Names the key and what it takes, or the nearest valid name.
    pub fn set(&mut self, assignment: &str) -> Result<(), TrainError> {
        let (name, text) = assignment
            .split_once('=')
            .ok_or_else(|| TrainError::Refused(format!("{assignment:?} is not of the form KEY=VALUE")))?;
        let value = |takes| match (takes, text.trim().parse::<Value>()) {
            (Takes::Text, Ok(value @ Value::String(_))) | (Takes::Texts | Takes::Width, Ok(value)) => value,
            (Takes::Whole(..) | Takes::Real(..), Ok(value)) => value,
            // TOML refuses such numbers as .5, which people type.
            (Takes::Real(..), Err(_)) => text.trim().parse::<f64>().map_or_else(|_| text.into(), Value::from),
            _ => text.trim().into(),
        };
        self.insert(name.trim(), value).map_err(TrainError::Refused)
    }

    fn insert(&mut self, name: &str, value: impl FnOnce(Takes) -> Value) -> Result<(), String> {
        let key = KEYS.iter().find(|key| same_name(key.name, name)).ok_or_else(|| {
            // A right name in the wrong section is likelier than a typing slip.
            let last = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
            let names = || KEYS.iter().map(|key| key.name);
            let meant =
                names().find(|known| same_name(&last(known), &last(name))).or_else(|| nearest(name, names()));
            format!("there is no config key {name:?}; did you mean {}?", meant.unwrap_or_default())
        })?;
        let value = value(key.takes);
        let checked = key.takes.check(&value);
        self.0.insert(
            key.name,
            checked.ok_or_else(|| format!("{} cannot be {value}; it takes {}", key.name, key.takes))?,
        );
        Ok(())
    }

    /// The `rules` key.
    pub fn rules(&self) -> Option<&str> {
        self.0.get("rules").and_then(Value::as_str)
    }

    /// The `threads` key. Training runs on the caller's rayon pool, so the caller applies it.
    pub fn threads(&self) -> Option<usize> {
        self.whole("threads").map(|threads| threads as usize)
    }

    pub(crate) fn minutes(&self) -> Option<f64> {
        self.0.get("minutes").and_then(Value::as_float)
    }

    pub(crate) fn whole(&self, key: &str) -> Option<u64> {
        self.0.get(key).and_then(Value::as_integer).map(|whole| whole as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_names_the_line_the_key_and_the_remedy() {
        for (text, message) in [
            (
                "seed = 1\n[selfplay]\nsimulatons = 3",
                "line 3: there is no config key \"selfplay.simulatons\"; did you mean selfplay.simulations?",
            ),
            (
                "[network]\n\n\nbatch = 3",
                "line 4: there is no config key \"network.batch\"; did you mean replay.batch?",
            ),
            ("replay.batch = 0", "line 1: replay.batch cannot be 0; it takes a whole number from 1 to 16384"),
            (
                "network.width = 100",
                "line 1: network.width cannot be 100; it takes a multiple of 32 up to 4096",
            ),
            ("targets.lambda = nan", "line 1: targets.lambda cannot be nan; it takes a number from 0 to 1"),
        ] {
            assert_eq!(Edits::from_toml(text).unwrap_err(), message);
        }
        assert!(Edits::from_toml("seed = 1\nseed = ").unwrap_err().contains("line 2"));
    }

    #[test]
    fn set_and_toml_say_the_same() {
        let mut edits = Edits::default();
        for assignment in
            ["rules=maya:x=1", "Replay.Window = 1e6", "minutes=.5", "evaluation.opponents=minimax,nodes=9"]
        {
            edits.set(assignment).unwrap();
        }
        let text = "rules = 'maya:x=1'\nminutes = 0.5\nreplay.window = 1_000_000\n[evaluation]\nopponents = ['minimax,nodes=9']";
        assert_eq!(Edits::from_toml(text), Ok(edits));
    }
}
