//! The output folder, in which nothing is replaced that could not be made again from the same model.
//!
//! The manifest ends with `checksums`, which tell a later export whether a file is still as kwet wrote it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use kwet_game::hash_bytes;
use kwet_store::{Fault, Lock, UNFINISHED_SUFFIX, stray_entry, write_atomically};
use serde::{Deserialize, Serialize};

use crate::ExportError;
use crate::manifest::FORMAT;

/// The files of an export.
pub const FILES: [&str; 5] = ["model.onnx", "model.safetensors", "examples.json", "README.md", MANIFEST];

pub(crate) const MANIFEST: &str = "manifest.json";
/// It holds the weights and nothing else that could change.
const WEIGHTS: &str = "model.safetensors";
const LOCK: &str = "kwet-export.lock";
const CHECKSUMS: &str = ",\n  \"checksums\": ";

/// For each file, the checksum of what kwet wrote. A half-written folder may have the old file or the new.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Checksums(BTreeMap<String, Vec<String>>);

impl Checksums {
    fn add(&mut self, name: &str, bytes: &[u8]) {
        self.0.entry(name.into()).or_default().push(checksum(bytes));
    }

    fn vouch_for(&self, name: &str, bytes: &[u8]) -> bool {
        self.0.get(name).is_some_and(|checksums| checksums.contains(&checksum(bytes)))
    }

    /// `manifest`, with these as its last key. Its own is of the text before that key.
    fn ending(mut self, manifest: &str) -> String {
        let start = manifest.trim_end().trim_end_matches('}').trim_end();
        self.0.insert(MANIFEST.into(), vec![checksum(start.as_bytes())]);
        format!("{start}{CHECKSUMS}{}\n}}\n", serde_json::to_string(&self).expect("checksums are plain data"))
    }

    /// Those that end `manifest`, and the text before them.
    fn split_from(manifest: &str) -> Option<(Checksums, &str)> {
        let (start, end) = manifest.rsplit_once(CHECKSUMS)?;
        Some((serde_json::from_str(end.trim_end().strip_suffix('}')?).ok()?, start))
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", hash_bytes(bytes))
}

/// The text of the manifest, if it is an export's. Many other programs have a `manifest.json` too.
fn manifest(folder: &Path) -> Option<String> {
    let text = fs::read_to_string(folder.join(MANIFEST)).ok()?;
    (serde_json::from_str::<serde_json::Value>(&text).ok()?["format"] == FORMAT).then_some(text)
}

/// Refuses a path that is neither new, empty nor an export.
pub(crate) fn check_owner(folder: &Path) -> Result<(), ExportError> {
    let is_leftover =
        |name: &str| name.starts_with(LOCK) || name.strip_suffix(UNFINISHED_SUFFIX) == Some(MANIFEST);
    let problem = match stray_entry(folder, is_leftover) {
        _ if folder.is_file() => "it is a file".into(),
        Some(entry) if manifest(folder).is_none() => format!("it holds {entry:?}"),
        _ => return Ok(()),
    };
    Err(ExportError::Foreign(folder.to_owned(), problem))
}

/// `contents` are those of [`FILES`], the manifest last. Until then a stub stands in for it, so that a folder left
/// half written is known for ours, and cannot be taken for a whole export.
pub(crate) fn write(folder: &Path, contents: [Vec<u8>; 5], force: bool) -> Result<(), ExportError> {
    fs::create_dir_all(folder).map_err(|error| Fault::Unwritable(error).at(folder))?;
    let _lock = Lock::take_briefly(folder, LOCK)?;
    let files = Vec::from_iter(FILES.into_iter().zip(contents));
    let ((_, manifest), others) = files.split_last().expect("there is a manifest");
    if !force {
        check_losses(folder, others)?;
    }
    let (mut new, mut old_or_new) = (Checksums::default(), Checksums::default());
    for (name, bytes) in others {
        new.add(name, bytes);
        old_or_new.add(name, bytes);
        fs::read(folder.join(name)).into_iter().for_each(|old| old_or_new.add(name, &old));
    }
    let stub = old_or_new.ending(&format!("{{\n  \"format\": \"{FORMAT}\",\n  \"unfinished\": true\n}}"));
    write_atomically(&folder.join(MANIFEST), stub.as_bytes())?;
    others.iter().try_for_each(|(name, bytes)| write_atomically(&folder.join(name), bytes))?;
    Ok(write_atomically(&folder.join(MANIFEST), new.ending(&String::from_utf8_lossy(manifest)).as_bytes())?)
}

fn check_losses(folder: &Path, files: &[(&str, Vec<u8>)]) -> Result<(), ExportError> {
    let Some(manifest) = manifest(folder) else { return Ok(()) };
    let refuse = |path: &Path, problem: &str| Err(ExportError::WouldLose(path.into(), problem.into()));
    let changed = files
        .iter()
        .filter_map(|(name, new)| Some((*name, fs::read(folder.join(name)).ok().filter(|old| old != new)?)));
    let mut changed = Vec::from_iter(changed);
    if changed.iter().any(|(name, _)| *name == WEIGHTS) {
        return refuse(folder, "holds the export of another model");
    }
    let Some((checksums, start)) = Checksums::split_from(&manifest) else {
        return refuse(
            folder,
            "has a manifest that was edited or is of an earlier kwet, so its files may hold your changes",
        );
    };
    changed.push((MANIFEST, start.into()));
    match changed.iter().find(|(name, old)| !checksums.vouch_for(name, old)) {
        Some((name, _)) => refuse(&folder.join(name), "has been edited"),
        None => Ok(()),
    }
}
