//! Where a run came from, as `history.json` keeps it. It may be shared, so it shows no folder.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use kwet_model::Model;
use kwet_store::{Fault, FileError, write_atomically};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::config::Config;
use crate::folder::Folder;

/// What a run started from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub name: String,
    /// Of its model.
    pub checksum: String,
    /// Whether all of its state was taken, and not only the weights.
    pub fork: bool,
}

impl Origin {
    pub fn name_of(path: &Path) -> String {
        let path = if path.is_dir() { path.canonicalize().unwrap_or(path.into()) } else { path.into() };
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Change {
    from: Value,
    to: Value,
}

/// One call of `train`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Call {
    version: String,
    pub command: String,
    /// The generations that were finished before it.
    generation: u64,
    /// From the recipe of the call before, or else from the game's defaults.
    changes: BTreeMap<String, Change>,
    /// Only a run's first call has one.
    pub parent: Option<Origin>,
    /// The run's total at the call's end, or at its start if it was killed.
    pub cpu_seconds: f64,
}

impl Call {
    pub fn new(
        command: &str,
        generation: u64,
        [old, new]: [&Config; 2],
        parent: Option<Origin>,
        cpu_seconds: f64,
    ) -> Call {
        let changes = new.changes_from(old).into_iter().map(|(key, values)| {
            let [from, to] = values.map(|value| without_folders(json!(value)));
            (key.into(), Change { from, to })
        });
        let version = env!("CARGO_PKG_VERSION").into();
        Call { version, command: command.into(), generation, changes: changes.collect(), parent, cpu_seconds }
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!(
            "From generation {}, with kwet {}: {}",
            self.generation, self.version, self.command
        )];
        lines.extend(self.parent.iter().map(|Origin { name, checksum, fork }| {
            format!(
                "  {} {name}, whose checksum is {checksum}",
                if *fork { "a fork of" } else { "from the weights of" }
            )
        }));
        lines.extend(
            self.changes.iter().map(|(key, Change { from, to })| format!("  {key} from {from} to {to}")),
        );
        lines
    }
}

/// Text in a recipe may be a path, or a player that has one.
fn without_folders(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_folders).collect(),
        Value::String(text) if text.contains(['/', '\\']) => kwet_arena::parse_player(&text)
            .map_or_else(|_| Origin::name_of(text.as_ref()), |spec| spec.without_folders())
            .into(),
        value => value,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Ancestor {
    name: String,
    history: Vec<Call>,
}

/// Every call that made a run, and those that made the runs that it descends from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineage {
    pub(crate) history: Vec<Call>,
    /// The oldest first.
    ancestors: Vec<Ancestor>,
}

impl Lineage {
    /// A run of kwet 0.1 has none until it resumes.
    pub(crate) fn read(folder: &Folder) -> Result<Lineage, FileError> {
        let path = folder.lineage();
        match fs::read(&path) {
            Ok(bytes) => {
                serde_json::from_slice(&bytes).map_err(|error| Fault::Damaged(error.to_string()).at(&path))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Lineage::default()),
            Err(error) => Err(Fault::Unreadable(error).at(&path)),
        }
    }

    pub(crate) fn write(&self, folder: &Folder) -> Result<(), FileError> {
        write_atomically(&folder.lineage(), format!("{:#}\n", json!(self)).as_bytes())
    }

    /// What is known of `model`, which the user knows by `name`: nothing, unless it lies in its run's folder.
    pub fn of_model(name: &Path, model: &Model) -> Lineage {
        let file =
            kwet_arena::model_file(name).and_then(|file| std::path::absolute(file).ok()).unwrap_or_default();
        let is_own =
            |run: &Folder| run.is_run() && (file == run.latest() || file.starts_with(run.0.join("models")));
        let run = file.ancestors().take(3).map(|folder| Folder(folder.into())).find(is_own);
        let mut lineage = run.as_ref().and_then(|run| Lineage::read(run).ok()).unwrap_or_default();
        if run.is_some_and(|run| file != run.latest()) {
            let made_it = lineage
                .history
                .iter()
                .take_while(|call| call.generation < model.experience().generations.max(1));
            lineage.history.truncate(made_it.count());
        }
        lineage
    }

    /// That of a new run whose parent, `name`, has this one.
    pub(crate) fn inherited(mut self, name: &str) -> Lineage {
        let history = std::mem::take(&mut self.history);
        self.ancestors.extend((!history.is_empty()).then(|| Ancestor { name: name.into(), history }));
        self
    }

    /// The processor time that the run had taken when its last call ended, a fork's parent included.
    pub fn cpu_seconds(&self) -> f64 {
        self.history.last().map_or(0.0, |call| call.cpu_seconds)
    }

    /// For people, the oldest call first.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for Ancestor { name, history } in &self.ancestors {
            lines.push(format!("Its ancestor {name}:"));
            lines.extend(history.iter().flat_map(Call::lines).map(|line| format!("  {line}")));
        }
        lines.into_iter().chain(self.history.iter().flat_map(Call::lines)).collect()
    }
}
