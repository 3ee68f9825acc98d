//! Writing that survives a crash.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::{Fault, FileError};

/// What a file being written is called until it is whole.
pub const UNFINISHED_SUFFIX: &str = ".unfinished";

/// Replaces the file at `path`. Whenever the process or the power fails, it is either the old file or the new.
///
/// # Errors
/// If the disk is full, for one. The old file is then as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    stream_atomically(path, [Ok(bytes)])
}

/// As [`write_atomically`], for contents that are made a part at a time.
///
/// # Errors
/// The same, and the first among `parts`.
pub fn stream_atomically<E: From<FileError>>(
    path: &Path,
    parts: impl IntoIterator<Item = Result<impl AsRef<[u8]>, E>>,
) -> Result<(), E> {
    let mut unfinished = path.as_os_str().to_owned();
    unfinished.push(UNFINISHED_SUFFIX);
    let unwritable = |error| E::from(Fault::Unwritable(error).at(path));
    let write = || {
        // A leftover may be a link, and writing through that would change another file.
        if Path::new(&unfinished).is_file() {
            fs::remove_file(&unfinished).map_err(unwritable)?;
        }
        let mut file = File::create(&unfinished).map_err(unwritable)?;
        parts.into_iter().try_for_each(|part| file.write_all(part?.as_ref()).map_err(unwritable))?;
        file.sync_all().and_then(|()| replace(unfinished.as_ref(), path)).map_err(unwritable)
    };
    write().inspect_err(|_| _ = fs::remove_file(&unfinished))?;
    // This makes the new name last too. Not every system can sync a folder.
    let _ = path.parent().map(|folder| File::open(folder).and_then(|folder| folder.sync_all()));
    Ok(())
}

/// Windows refuses while another program, such as a virus scanner, has either file open. That seldom lasts.
fn replace(new: &Path, old: &Path) -> std::io::Result<()> {
    let tries = if cfg!(windows) { 100 } else { 0 };
    for _ in 0..tries {
        if fs::rename(new, old).is_ok() {
            return Ok(());
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    fs::rename(new, old)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leftover_that_is_a_link_is_not_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let [theirs, ours, leftover] =
            ["theirs", "ours", "ours.unfinished"].map(|name| folder.path().join(name));
        fs::write(&theirs, "theirs").unwrap();
        fs::hard_link(&theirs, leftover).unwrap();
        write_atomically(&ours, b"ours").unwrap();
        assert_eq!(
            [fs::read_to_string(theirs).unwrap(), fs::read_to_string(ours).unwrap()],
            ["theirs", "ours"]
        );
    }

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_atomically(&path, b"old").unwrap();
        fs::create_dir(folder.path().join("file.unfinished")).unwrap();
        assert!(write_atomically(&path, b"new").unwrap_err().to_string().contains("file: cannot write it"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}
