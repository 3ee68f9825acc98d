//! The files that a command reads. No result may replace one, under any of its names.

use std::path::{Path, PathBuf};

use kwet_arena::parse_player;
use kwet_core::{PlayerSpec, Source};
use kwet_train::RunFiles;

use crate::failure::{Failure, Outcome};

/// Whether both exist, and are one file or folder by whatever links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    file_id::get_file_id(a).is_ok_and(|a| file_id::get_file_id(b).is_ok_and(|b| a == b))
}

#[derive(Clone, Default)]
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    /// A run's folder stands for all of its files. What is neither a file nor a folder is passed over.
    pub fn add(&mut self, path: &Path) {
        let files =
            RunFiles::of(path).map_or_else(|| vec![path.into(), path.join("latest.kwet")], |run| run.all());
        self.0.extend(files.into_iter().filter(|file| file.is_file()));
    }

    /// A model, named as for `--init`.
    pub fn add_model(&mut self, name: &Path) {
        kwet_arena::model_file(name).iter().for_each(|file| self.add(file));
    }

    /// All that may be a file or a folder which the player reads: its model, or an outside engine's program,
    /// arguments and options.
    pub fn add_player(&mut self, player: &PlayerSpec) {
        player.path().into_iter().chain(player.book()).for_each(|path| self.add(path));
        let Source::Uci(words) = player.source() else { return };
        which::which(&words[0]).iter().for_each(|program| self.add(program));
        for text in words.iter().chain(player.options().iter().map(|(_, value)| value)) {
            for text in [text.as_str()].into_iter().chain(text.split_once('=').map(|(_, value)| value)) {
                self.add(text.as_ref());
                // An engine may be another kwet, which is given a player in its turn.
                parse_player(text).iter().filter_map(PlayerSpec::path).for_each(|path| self.add(path));
            }
        }
    }

    /// Refuses to write the file at `path`.
    pub fn check_file(&self, path: &Path) -> Outcome {
        self.0
            .iter()
            .find(|input| is_same_file(input, path))
            .map_or(Ok(()), |input| Err(refusal(path, input)))
    }

    /// Refuses to write into `folder`, if an input lies there under a name that `is_written` says yes to. Such
    /// files are replaced by renaming, so a hard link from elsewhere keeps its contents.
    pub fn check_folder(&self, folder: &Path, is_written: impl Fn(&Path) -> bool) -> Outcome {
        for input in &self.0 {
            // The input's own name may be a link, and the link is lost if it is replaced.
            for path in [input.canonicalize(), std::path::absolute(input)].into_iter().flatten() {
                let top = path.ancestors().find(|ancestor| is_same_file(ancestor, folder));
                let name = top.and_then(|top| path.strip_prefix(top).ok());
                if let Some(name) = name.filter(|name| !name.starts_with("..") && is_written(name)) {
                    return Err(refusal(&folder.join(name), input));
                }
            }
        }
        Ok(())
    }
}

fn refusal(result: &Path, input: &Path) -> Failure {
    let (result, input) = (result.display(), input.display());
    Failure::BadInput(format!(
        "{result} is named twice: as a result, and as the input {input}. No result replaces an input, even with --force"
    ))
}
