//! A run's recipe on disk: `config.toml`, which the user may edit, and kwet's own checked copy of it.

use std::io::ErrorKind;
use std::path::Path;

use kwet_store::{Fault, FileError, Format, Kind, write_atomically};

use super::keys::KEYS;
use super::overrides::read_text;
use super::{Config, HEADING, Init};
use crate::folder::Folder;
use crate::{Overrides, TrainError};

/// What a run's files say of its recipe.
#[derive(Default)]
pub(crate) struct Recipe {
    /// Those of `config.toml`, over those of the copy.
    pub overrides: Overrides,
    /// Those of the copy alone, which are what the last call ran with.
    pub last_used: Option<Overrides>,
    /// What the run began from, by the copy. A run of kwet 0.1 has no copy until it resumes.
    pub init: Option<Init>,
    /// What is wrong with either file. The other has made up for it.
    pub damage: Vec<FileError>,
}

impl Recipe {
    /// Changes nothing on disk.
    pub fn read(folder: &Folder) -> Result<Recipe, FileError> {
        let (path, mut recipe) = (folder.config(), Recipe::default());
        let copy = recipe.read_copy(&folder.saved_recipe())?;
        let text = read_text(&path).and_then(|text| match &copy {
            Some(copy) if copy.starts_with(&text) && copy.trim_end().len() > text.len() => {
                Err(Fault::Damaged("it is cut short".into()))
            }
            None if seems_cut(&text) && folder.has_begun() => Err(Fault::Damaged(
                "it seems cut short, and the run has no other copy of its recipe. Put back the missing keys, or to \
                 give them their defaults, remove the first line and keep at least the rules"
                    .into(),
            )),
            _ => Ok(text),
        });
        let is_missing =
            matches!(&text, Err(Fault::Unreadable(error)) if error.kind() == ErrorKind::NotFound);
        match text {
            Ok(text) => {
                let overrides =
                    Overrides::from_toml(&text).map_err(|problem| Fault::Refused(problem).at(&path))?;
                recipe.overrides = recipe.overrides.then(&overrides);
            }
            Err(fault) if copy.is_some() && (is_missing || matches!(fault, Fault::Damaged(_))) => {
                recipe.damage.push(fault.at(&path));
            }
            Err(_) if is_missing && !folder.has_begun() => return Ok(recipe),
            Err(fault) => return Err(fault.at(&path)),
        }
        recipe.overrides.run = Some(folder.0.clone());
        Ok(recipe)
    }

    /// Takes in the copy, and returns its text.
    fn read_copy(&mut self, path: &Path) -> Result<Option<String>, FileError> {
        match path.exists().then(|| load_saved_recipe(path)).transpose() {
            Ok(Some(text)) => {
                self.overrides =
                    Overrides::from_toml(&text).map_err(|problem| Fault::Refused(problem).at(path))?;
                (self.init, self.last_used) = (self.overrides.init(), Some(self.overrides.clone()));
                Ok(Some(text))
            }
            Err(error) if error.fault.is_damage() => {
                self.damage.push(error);
                Ok(None)
            }
            other => other,
        }
    }

    /// Sets aside what was damaged, and saves `config` in both files.
    pub fn replace(
        self,
        config: &Config,
        folder: &Folder,
        warn: &mut dyn FnMut(String),
    ) -> Result<(), FileError> {
        for error in self.damage {
            let problem = if error.path.exists() { folder.set_aside(&error)? } else { error.to_string() };
            warn(format!("{problem}, and the saved recipe is restored"));
        }
        let text = config.to_toml();
        write_atomically(&folder.config(), text.as_bytes())?;
        write_atomically(&folder.saved_recipe(), &kwet_store::encode(&Saved(text)))
    }
}

/// A run's own copy of its config, as TOML.
#[derive(serde::Serialize, serde::Deserialize)]
struct Saved(String);

impl Format for Saved {
    const KIND: Kind = Kind::Recipe;
    const VERSION: u32 = 1;
}

/// Reads and verifies a run's own copy of its config.
///
/// # Errors
/// Names the file and the cause.
pub fn load_saved_recipe(path: &Path) -> Result<String, FileError> {
    kwet_store::load(path).map(|Saved(text)| text)
}

/// Whether it starts as kwet writes a config, and has every key up to some point and none after it.
fn seems_cut(text: &str) -> bool {
    // Only a run of kwet 0.1 has no copy, and it had none of these keys.
    let later = [
        "init.",
        "tables.",
        "book.",
        "targets.table_discount",
        "selfplay.setup_temperature",
        "optimiser.least_averaging_steps",
    ];
    let is_always_written =
        |name: &&str| name.contains('.') && !later.iter().any(|later| name.starts_with(later));
    let whole_lines = &text[..text.rfind('\n').unwrap_or(0)];
    let Ok(overrides) = Overrides::from_toml(text).or_else(|_| Overrides::from_toml(whole_lines)) else {
        return false;
    };
    let names = KEYS.iter().map(|key| key.name).filter(is_always_written);
    let present = Vec::from_iter(names.map(|name| overrides.values.contains_key(name)));
    let has_comments = text.lines().filter(|line| line.starts_with('#')).count() > overrides.values.len();
    HEADING.starts_with(text)
        || text.starts_with(HEADING)
            && has_comments
            && present.contains(&false)
            && present.iter().rev().is_sorted()
}

impl Overrides {
    /// The recipe of the run in `folder`, with any damage to `config.toml` made good from the run's own copy.
    ///
    /// # Errors
    /// If that cannot be done, or the file has a mistake.
    pub fn of_run(folder: &Path) -> Result<Overrides, TrainError> {
        Ok(Recipe::read(&Folder(folder.into()))?.overrides)
    }
}
