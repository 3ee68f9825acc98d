//! The changes that a user asks for, from a TOML file or from `--set`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use kwet_draw::shortened;
use kwet_game::{nearest, same_name, suggestion};
use kwet_store::Fault;
use toml::de::DeTable;
use toml::{Table, Value};

use super::Init;
use super::keys::{KEYS, Takes};
use crate::TrainError;

const MAX_BYTES: u64 = 1 << 20;

/// Checked values for some config keys. Keys left out keep the run's values, or the game's defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    pub(super) values: BTreeMap<&'static str, Value>,
    /// The keys from a file that spells out most of the recipe, and so has values that nobody chose.
    pub(super) listed: BTreeSet<&'static str>,
    /// The run whose recipe they began as.
    pub(crate) run: Option<PathBuf>,
}

/// The text of a config file.
pub(super) fn read_text(path: &Path) -> Result<String, Fault> {
    let (mut bytes, mut text) = (Vec::new(), String::new());
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Fault::Unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Fault::Refused("it is over the config limit of 1 MB".into()));
    }
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(&bytes[..]);
    decoder
        .read_to_string(&mut text)
        .map_err(|_| Fault::Refused("it is not text in UTF-8 or UTF-16".into()))?;
    if text.contains('\0') {
        return Err(Fault::Damaged("it has zero bytes in place of text".into()));
    }
    Ok(text)
}

impl Overrides {
    /// Reads a TOML file.
    ///
    /// # Errors
    /// Names the file, the line, the key and what it takes or the nearest valid name.
    pub fn from_file(path: &Path) -> Result<Overrides, TrainError> {
        let read = read_text(path).and_then(|text| Overrides::from_toml(&text).map_err(Fault::Refused));
        Ok(read.map_err(|fault| fault.at(path))?)
    }

    pub(crate) fn from_toml(text: &str) -> Result<Overrides, String> {
        let at = |offset: usize, problem: &str| {
            format!("line {}: {problem}", 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
        };
        let malformed = |error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start.min(text.len()));
            let line = text[text.as_bytes()[..offset]
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(0, |end| end + 1)..]
                .lines()
                .next();
            at(
                offset,
                &format!("{}, in {:?}", shortened(error.message()), shortened(line.unwrap_or_default())),
            )
        };
        let (places, values) = (DeTable::parse(text).map_err(malformed)?, text.parse().map_err(malformed)?);
        let mut overrides = Overrides::default();
        overrides
            .read_table("", places.get_ref(), &values)
            .map_err(|(offset, problem)| at(offset, &problem))?;
        if 2 * overrides.values.len() > KEYS.len() {
            overrides.listed.extend(overrides.values.keys());
        }
        Ok(overrides)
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
        let key = KEYS.iter().find(|key| same_name(key.name, name));
        let key = key
            .ok_or_else(|| format!("there is no config key {:?}; {}", shortened(name), suggest_key(name)))?;
        let value = value(key.takes);
        let refusal =
            || format!("{} cannot be {}; it takes {}", key.name, shortened(&value.to_string()), key.takes);
        self.values.insert(key.name, key.takes.check(&value).ok_or_else(refusal)?);
        self.listed.remove(key.name);
        Ok(())
    }

    /// These, with `later` ones in the place of any for the same keys.
    pub(crate) fn then(mut self, later: &Overrides) -> Overrides {
        self.listed.retain(|name| !later.values.contains_key(name));
        self.listed.extend(&later.listed);
        self.values.extend(later.values.clone());
        Overrides { run: later.run.clone().or(self.run), ..self }
    }

    /// Whether they give every value that `others` do.
    pub(crate) fn include(&self, others: &Overrides) -> bool {
        others.values.iter().all(|(name, value)| self.values.get(name) == Some(value))
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.values.contains_key(key) && !self.listed.contains(key)
    }

    pub(crate) fn is_listing(&self) -> bool {
        !self.listed.is_empty()
    }

    /// The `rules` key.
    pub fn rules(&self) -> Option<&str> {
        self.text("rules")
    }

    /// The `name` key.
    pub fn name(&self) -> Option<&str> {
        self.text("name")
    }

    /// The `threads` key. Training runs on the caller's rayon pool, so the caller applies it.
    pub fn threads(&self) -> Option<usize> {
        self.whole("threads").map(|threads| threads as usize)
    }

    /// The `generations` key.
    pub fn generations(&self) -> Option<u64> {
        self.whole("generations")
    }

    /// `None` if they do not say what a run starts from.
    pub(crate) fn init(&self) -> Option<Init> {
        let [model, checksum] = ["init.model", "init.checksum"].map(|key| self.text(key).map(String::from));
        (model.is_some() || checksum.is_some())
            .then(|| Init { model: model.unwrap_or_default(), checksum: checksum.unwrap_or_default() })
    }

    pub(crate) fn minutes(&self) -> Option<f64> {
        self.values.get("minutes").and_then(Value::as_float)
    }

    /// The whole number that `key` is set to, if it is.
    pub fn whole(&self, key: &str) -> Option<u64> {
        self.values.get(key).and_then(Value::as_integer).map(|whole| whole as u64)
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.values.get(key).and_then(Value::as_str)
    }
}

/// Keys are compared by their last parts first, since a section's name would make all of its keys seem near.
fn suggest_key(name: &str) -> String {
    fn last(name: &str) -> &str {
        name.rsplit('.').next().unwrap_or(name)
    }
    let names = || KEYS.iter().map(|key| key.name);
    let exact = names().map(last).find(|known| same_name(known, last(name)));
    let meant = exact.or_else(|| nearest(last(name), names().map(last)));
    match names().find(|known| Some(last(known)) == meant) {
        Some(meant) => format!("did you mean {meant}?"),
        None if name.contains('.') => suggestion("", names()),
        None => suggestion(name, names()),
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
            assert_eq!(Overrides::from_toml(text).unwrap_err(), message);
        }
        for name in ["lr", "optimiser.lr"] {
            let refusal = Overrides::default().set(&format!("{name}=0.01")).unwrap_err().to_string();
            assert!(
                !refusal.contains("did you mean") && refusal.contains(", optimiser.learning_rate,"),
                "{refusal}"
            );
        }
        assert!(Overrides::from_toml(&"x".repeat(9000)).unwrap_err().len() < 300);
        assert!(Overrides::from_toml("seed = 1\nseed = ").unwrap_err().contains("line 2"));
    }

    #[test]
    fn set_and_toml_say_the_same() {
        let mut overrides = Overrides::default();
        for assignment in
            ["rules=maya:x=1", "Replay.Window = 1e6", "minutes=.5", "evaluation.opponents=minimax,nodes=9"]
        {
            overrides.set(assignment).unwrap();
        }
        let text = "rules = 'maya:x=1'\nminutes = 0.5\nreplay.window = 1_000_000\n[evaluation]\nopponents = ['minimax,nodes=9']";
        assert_eq!(Overrides::from_toml(text), Ok(overrides));
    }
}
