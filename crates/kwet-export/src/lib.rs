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
    #[error("{} is not an earlier export, and {}; name a new or empty folder", .0.display(), .1)]
    Foreign(PathBuf, String),
    #[error("{} {}; name another folder, or add --force to replace it", .0.display(), .1)]
    WouldLose(PathBuf, String),
    #[error(transparent)]
    File(#[from] FileError),
}

impl ExportError {
    /// Whether the user named the wrong model or folder, as opposed to the disk failing.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, ExportError::File(FileError { fault: Fault::Unwritable(_), .. }))
    }
}

/// The files of an export.
pub const FILES: [&str; 5] =
    ["model.onnx", "model.safetensors", "examples.json", "README.md", folder::MANIFEST];

/// How to export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many positions go into `examples.json`.
    pub examples: usize,
    /// Decides the games that they come from.
    pub seed: u64,
    /// Whether to replace the export of another model, or files that were edited.
    pub force: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { examples: 16, seed: 1, force: false }
    }
}

/// Writes `model` into `folder` as [`FILES`], for play under the rules of `game`. An earlier export of the same
/// model is replaced. The same arguments give the same bytes.
///
/// # Errors
/// If the model cannot play this game, the folder holds files that would be lost, or it cannot be written.
pub fn export<G: Game>(game: &G, model: &Model, options: &Options, folder: &Path) -> Result<(), ExportError> {
    let learned = model.learned::<G>().map_err(ExportError::Unfit)?;
    folder::check_owner(folder)?;
    let mut weights = model.weights();
    let named = tensors::named(&weights);
    let contents = [
        graph::onnx(game.rules(), model.shape(), &named),
        tensors::safetensors(model.shape(), &named),
        examples::json(game, &mut weights, options).into_bytes(),
        card::markdown(game.rules(), learned.rules(), model, &named).into_bytes(),
        manifest::json::<G>(game.rules(), model, &named).into_bytes(),
    ];
    folder::write(folder, contents, options.force)
}
