//! Telling whether a folder is free to use.

use std::fs;
use std::path::Path;

/// What systems put into folders unasked.
const CLUTTER: [&str; 4] = ["lost+found", ".DS_Store", "Thumbs.db", "desktop.ini"];

/// The name of an entry that shows `folder` to be someone else's, if it has one. `is_ours` excuses a name.
pub fn stray_entry(folder: &Path, is_ours: impl Fn(&str) -> bool) -> Option<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.filter(|name| !CLUTTER.contains(&name.as_str()) && !is_ours(name)).min()
}
