//! The state that a run resumes from. The replay window is not in it: that is rebuilt from the shards.

use std::path::Path;

use kwet_model::Experience;
use kwet_net::{Snapshot, Trainer};
use kwet_store::{Fault, FileError, Kind};
use serde::{Deserialize, Serialize};

/// How far a run has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Place {
    pub experience: Experience,
    /// Rounds done in the generation that is in progress.
    pub rounds_in_generation: u64,
    /// The oldest round in the replay window.
    pub first_round: u64,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    rules: String,
    place: Place,
    trainer: Snapshot,
}

pub(crate) struct Checkpoint {
    pub rules: String,
    pub place: Place,
    pub trainer: Trainer,
}

impl Checkpoint {
    pub fn load(path: &Path) -> Result<Checkpoint, FileError> {
        let Contents { rules, place, trainer } = kwet_store::load(Kind::Checkpoint, path)?;
        let trainer = Trainer::restore(trainer);
        let trainer =
            trainer.ok_or_else(|| Fault::Damaged("its weights do not fit its shape".into()).at(path))?;
        Ok(Checkpoint { rules, place, trainer })
    }

    pub fn bytes(rules: &str, place: Place, trainer: &Trainer) -> Vec<u8> {
        kwet_store::encode(
            Kind::Checkpoint,
            &Contents { rules: rules.to_owned(), place, trainer: trainer.snapshot() },
        )
    }
}
