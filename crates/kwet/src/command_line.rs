//! Commands as text: this one for a report, and others for the user to run next.

use std::ffi::OsString;
use std::path::Path;

use kwet_arena::parse_player;

use crate::inputs::is_same_file;

/// The command line, with every path cut down to its last part, since a report may be shared.
pub fn for_sharing(arguments: &[OsString]) -> String {
    let words = arguments.windows(2).map(|pair| {
        let (flag, word) = (pair[0].to_string_lossy(), pair[1].to_string_lossy());
        without_folders(&word, &flag)
    });
    format!("kwet {}", shell_words::join(words))
}

/// `flag` is what stands before `word`. Some name a folder that need not exist yet.
fn without_folders(word: &str, flag: &str) -> String {
    match (word.split_once('='), parse_player(word)) {
        _ if ["--run", "--out", "--tables"].contains(&flag) => {
            Path::new(word).file_name().map_or(word.into(), |name| name.to_string_lossy().into())
        }
        (_, Ok(player)) if player.is_outside() || player.path().is_some_and(Path::exists) => {
            player.without_folders()
        }
        (Some((flag, value)), _) => format!("{flag}={}", without_folders(value, flag)),
        _ => word.into(),
    }
}

/// What a shell needs to run this very kwet, which may not be installed.
pub fn program(arguments: &[OsString]) -> String {
    let is_installed = which::which("kwet")
        .is_ok_and(|found| std::env::current_exe().is_ok_and(|own| is_same_file(&found, &own)));
    let called = arguments.first().cloned().filter(|_| !is_installed).unwrap_or("kwet".into());
    word(&called.to_string_lossy())
}

/// `path` as one word for a shell, which no command takes for a flag or for another player.
pub fn path_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain =
        !text.starts_with('-') && parse_player(&text).is_ok_and(|player| player.path() == Some(path));
    let text =
        if is_plain { text.into_owned() } else { Path::new(".").join(path).to_string_lossy().into_owned() };
    word(&text)
}

/// `text` as one word for this platform's shell. Both of Windows' take double quotes, and a backslash as it is.
pub fn word(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"\/.:_-".contains(c);
    match cfg!(windows) {
        true if text.chars().all(is_plain) => text.into(),
        true => format!("\"{text}\""),
        false => shell_words::quote(text).into_owned(),
    }
}
