//! Looks at saved runs without changing them.

use std::path::{Path, PathBuf};

use kwet_model::Experience;
use kwet_store::FileError;

use crate::checkpoint::Checkpoint;
use crate::folder::{CHECKPOINTS, Folder, MODELS, SHARDS};

/// The files of a run. Each list is oldest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunFiles {
    /// Its recipe.
    pub config: PathBuf,
    /// Its newest model.
    pub latest: PathBuf,
    /// The models of the generations that are kept.
    pub models: Vec<PathBuf>,
    /// Its shards.
    pub shards: Vec<PathBuf>,
    /// Its checkpoints.
    pub checkpoints: Vec<PathBuf>,
}

impl RunFiles {
    /// `None` if `folder` is not a run.
    pub fn of(folder: &Path) -> Option<RunFiles> {
        let folder = Some(Folder(folder.into())).filter(Folder::is_run)?;
        let [models, shards, checkpoints] = [MODELS, SHARDS, CHECKPOINTS].map(|series| {
            folder.numbers(series).into_iter().map(|number| folder.file(series, number)).collect()
        });
        Some(RunFiles { config: folder.config(), latest: folder.latest(), models, shards, checkpoints })
    }
}

/// Verifies a checkpoint, and gives its rules and how far its run had got.
///
/// # Errors
/// Names the file and the cause.
pub fn verify_checkpoint(path: &Path) -> Result<(String, Experience), FileError> {
    Checkpoint::load(path)
        .map(|checkpoint| (checkpoint.player.rules().to_owned(), checkpoint.place.experience))
}
