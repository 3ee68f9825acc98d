//! The output folder, which is written only if it is empty or an earlier export.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use kwet_store::{Fault, FileError, UNFINISHED_SUFFIX, write_atomically};

use crate::ExportError;
use crate::manifest::FORMAT;

pub(crate) const MANIFEST: &str = "manifest.json";

/// How every manifest starts. Many other programs have a `manifest.json` too.
fn opening() -> String {
    format!("{{\n  \"format\": \"{FORMAT}\",\n")
}

pub(crate) fn check(folder: &Path) -> Result<(), ExportError> {
    if !folder.exists() {
        return Ok(());
    }
    let foreign = || ExportError::Foreign(folder.to_owned());
    let mut entries = fs::read_dir(folder).map_err(|_| foreign())?;
    let leftover = format!("{MANIFEST}{UNFINISHED_SUFFIX}");
    let is_empty = entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == *leftover));
    let mut start = vec![0; opening().len()];
    let is_ours = File::open(folder.join(MANIFEST)).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == opening().as_bytes();
    if is_empty || is_ours { Ok(()) } else { Err(foreign()) }
}

/// The manifest must be the last of `files`. Until then a stub stands in for it, so that a folder left half
/// written is known for ours, and cannot be taken for a whole export.
pub(crate) fn write(folder: &Path, files: &[(&str, Vec<u8>)]) -> Result<(), FileError> {
    fs::create_dir_all(folder).map_err(|error| Fault::Unwritable(error).at(folder))?;
    let stub = format!("{}  \"unfinished\": true\n}}\n", opening());
    write_atomically(&folder.join(MANIFEST), stub.as_bytes())?;
    files.iter().try_for_each(|(name, bytes)| write_atomically(&folder.join(name), bytes))
}
