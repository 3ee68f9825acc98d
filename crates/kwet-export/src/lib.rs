//! A model as a folder that other programs can use without kwet. `docs/export.md` describes the files.
//!
//! ```
//! use kwet_game::{Game, seeded_rng};
//! use kwet_kyarkwet::KyarKwet;
//! use kwet_model::{Experience, Model, Weights};
//!
//! let game = KyarKwet::named("kyarkwet")?;
//! let weights = Weights::untrained::<KyarKwet>(32, 0.2, &mut seeded_rng(1, &[]));
//! let model = Model::new(game.rules(), &weights, Experience::default());
//!
//! let folder = tempfile::tempdir()?;
//! kwet_export::export(&game, &model, &kwet_export::Options::default(), folder.path())?;
//! assert!(folder.path().join("model.onnx").is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod card;
mod examples;
mod folder;
mod graph;
mod manifest;
mod onnx;
mod tensors;

use std::path::{Path, PathBuf};

use kwet_game::Game;
use kwet_model::Model;
use kwet_store::{Fault, FileError};

/// Why a model cannot be exported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum ExportError {
    #[error("cannot export this model: {0}")]
    Unfit(String),
    #[error("{} is not an earlier export and not empty; name another folder", .0.display())]
    Foreign(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
}

impl ExportError {
    /// Whether the user named the wrong model or folder, as opposed to the disk failing.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, ExportError::File(FileError { fault: Fault::Unwritable(_), .. }))
    }
}

/// Which positions go into `examples.json`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many.
    pub examples: usize,
    /// Decides the games that they come from.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Options {
        Options { examples: 16, seed: 1 }
    }
}

/// Writes `model` into `folder`, for play under the rules of `game`, and returns the names of the files.
/// An earlier export there is replaced. The same arguments give the same bytes.
///
/// # Errors
/// If the model cannot play this game, the folder holds someone else's files, or it cannot be written.
pub fn export<G: Game>(
    game: &G,
    model: &Model,
    options: &Options,
    folder: &Path,
) -> Result<Vec<&'static str>, ExportError> {
    let learned = model.learned::<G>().map_err(ExportError::Unfit)?;
    folder::check(folder)?;
    let mut weights = model.weights();
    let named = tensors::named(&weights);
    let files = [
        ("model.onnx", graph::onnx(game.rules(), model.shape(), &named)),
        ("model.safetensors", tensors::safetensors(model.shape(), &named)),
        ("examples.json", examples::json(game, &mut weights, options).into_bytes()),
        ("README.md", card::markdown(game.rules(), learned.rules(), model, &named).into_bytes()),
        (folder::MANIFEST, manifest::json::<G>(game.rules(), model, &named).into_bytes()),
    ];
    folder::write(folder, &files)?;
    Ok(files.iter().map(|file| file.0).collect())
}
