//! Looks at saved runs without changing them.

use std::path::{Path, PathBuf};

use kwet_model::Experience;
use kwet_selfplay::Book;
use kwet_store::FileError;

use crate::checkpoint::Checkpoint;
use crate::config::saved::Recipe;
use crate::folder::{CHECKPOINTS, Folder, MODELS, SHARDS};
use crate::metrics::History;
use crate::{Generation, Lineage};

/// The files of a run. Each list is oldest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunFiles {
    /// The run's folder.
    pub folder: PathBuf,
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
        Some(RunFiles {
            config: folder.config(),
            latest: folder.latest(),
            models,
            shards,
            checkpoints,
            folder: folder.0,
        })
    }

    /// Every file that the run is made of.
    pub fn all(&self) -> Vec<PathBuf> {
        let folder = Folder(self.folder.clone());
        let single = [
            folder.config(),
            folder.saved_recipe(),
            folder.latest(),
            folder.metrics(),
            folder.book(),
            folder.lineage(),
            folder.page(),
        ];
        [&single[..], &self.models, &self.shards, &self.checkpoints].concat()
    }

    /// The figures of each generation that can be read.
    pub fn generations(&self) -> Vec<Generation> {
        History::read(&Folder(self.folder.clone()), u64::MAX)
            .map_or(Vec::new(), |history| history.generations())
    }

    /// Where it came from.
    ///
    /// # Errors
    /// If that file is damaged.
    pub fn lineage(&self) -> Result<Lineage, FileError> {
        Lineage::read(&Folder(self.folder.clone()))
    }

    /// What is wrong with the recipe, the book, and with the metrics of a run that has finished `generations`.
    pub fn faults_of_other_files(&self, generations: u64) -> Vec<FileError> {
        let folder = Folder(self.folder.clone());
        let mut faults = Recipe::read(&folder).map_or_else(|error| vec![error], |recipe| recipe.damage);
        faults.extend(History::read(&folder, generations).map_or_else(Some, |history| history.damage));
        faults.extend(
            Some(folder.book())
                .filter(|book| book.exists())
                .and_then(|book| kwet_store::load::<Book>(&book).err()),
        );
        faults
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
