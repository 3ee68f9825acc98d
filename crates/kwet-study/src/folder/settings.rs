//! Whether a command's settings are those that a study was begun with.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use kwet_draw::shortened;
use kwet_store::{Fault, FileError};
use serde_json::{Map, Value};

use super::{SETTINGS, Upgrade};

/// The settings that may grow.
pub(super) const SIZE: &str = "size";
const SHOWN: usize = 4;

pub(super) fn saved(path: &Path, upgrade: Upgrade) -> Result<Value, FileError> {
    let file = path.join(SETTINGS);
    let bytes = fs::read(&file).map_err(|error| Fault::Unreadable(error).at(&file))?;
    let settings: Map<_, _> =
        serde_json::from_slice(&bytes).map_err(|error| Fault::Damaged(error.to_string()).at(&file))?;
    Ok(upgrade(settings.into()))
}

/// How `settings` differ from those of the study at `path`, growth aside.
pub(super) fn changes(path: &Path, settings: &Value, upgrade: Upgrade) -> Result<Vec<String>, FileError> {
    Ok(differences("", &saved(path, upgrade)?, settings))
}

/// The first few of `changes`, and how many more there are.
pub(super) fn in_brief(changes: &[String]) -> String {
    match changes.split_at_checked(SHOWN).filter(|(_, rest)| !rest.is_empty()) {
        Some((first, rest)) => format!("{}; and {} more", first.join("; "), rest.len()),
        None => changes.join("; "),
    }
}

fn differences(name: &str, before: &Value, now: &Value) -> Vec<String> {
    let may_grow = name.starts_with(SIZE);
    let fits = match (before, now) {
        (Value::Object(old), Value::Object(new)) => {
            let inside = |key: &String| {
                let name = if name.is_empty() { key.clone() } else { format!("{name}.{key}") };
                differences(&name, &before[key], &now[key])
            };
            return BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().flat_map(inside).collect();
        }
        // A float need not read back from text to the same last bit.
        (Value::Number(old), Value::Number(new)) if may_grow || old.is_f64() => {
            let growth = new.as_f64().zip(old.as_f64()).map_or(f64::NAN, |(new, old)| new - old);
            growth > -1e-9 && (may_grow || growth < 1e-9)
        }
        (Value::Array(old), Value::Array(new)) if may_grow => old.iter().all(|entry| new.contains(entry)),
        (Value::Null, Value::Object(_)) => may_grow && name != SIZE,
        _ => before == now,
    };
    let short = |value: &Value| shortened(&value.to_string());
    Vec::from_iter(
        (!fits).then(|| format!("{} was {} and is now {}", shortened(name), short(before), short(now))),
    )
}
