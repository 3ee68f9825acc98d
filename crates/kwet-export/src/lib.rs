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
mod error;
mod examples;
mod folder;
mod graph;
mod manifest;
mod onnx;
mod options;
mod tensors;

use std::path::Path;

use kwet_game::Game;
use kwet_model::Model;

pub use crate::error::ExportError;
pub use crate::folder::FILES;
pub use crate::options::Options;

/// Writes `model` into `folder` as [`FILES`], for play under the rules of `game`. An earlier export of the same
/// model is replaced. The same arguments give the same bytes.
///
/// # Errors
/// If the model cannot play this game, the folder holds files that would be lost, or it cannot be written.
pub fn export<G: Game>(game: &G, model: &Model, options: &Options, folder: &Path) -> Result<(), ExportError> {
    let learned = model.learned::<G>().map_err(ExportError::Unfit)?;
    let game = &model.fed_by(game).map_err(ExportError::Unfit)?;
    folder::check_owner(folder)?;
    let mut weights = model.weights();
    let named = tensors::named(&weights);
    let contents = [
        graph::onnx(game.rules(), model.shape(), &named),
        tensors::safetensors(model.shape(), &named),
        examples::json(game, &mut weights, options).into_bytes(),
        card::markdown(game.rules(), learned.rules(), model, &named, &options.lineage).into_bytes(),
        manifest::json::<G>(game.rules(), model, &named).into_bytes(),
    ];
    folder::write(folder, contents, options.force)
}
