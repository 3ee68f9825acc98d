//! The state that a run resumes from. The replay window is not in it: that is rebuilt from the shards.

use std::path::Path;

use kwet_model::{Experience, Model};
use kwet_net::{Snapshot, Trainer};
use kwet_store::{Fault, FileError, Format, Kind};
use serde::{Deserialize, Serialize};

/// How far a run has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Place {
    pub experience: Experience,
    /// Rounds done in the generation that is in progress.
    pub rounds_in_generation: u64,
    /// The oldest round in the replay window.
    pub first_round: u64,
    /// Names the last shard of another run that this one was taught from.
    pub last_taught: Option<u64>,
}

/// The format version of the checkpoints that this kwet writes.
pub const CHECKPOINT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Contents {
    place: Place,
    trainer: Snapshot,
    /// As a model file.
    player: Vec<u8>,
}

impl Format for Contents {
    const KIND: Kind = Kind::Checkpoint;
    const VERSION: u32 = CHECKPOINT_VERSION;
}

pub(crate) struct Checkpoint {
    pub place: Place,
    pub trainer: Snapshot,
    /// The model that plays the next round. It names the run's rules.
    pub player: Model,
}

impl Checkpoint {
    pub fn load(path: &Path) -> Result<Checkpoint, FileError> {
        let Contents { place, trainer, player } = kwet_store::load(path)?;
        let player = Model::from_bytes(&player).map_err(|fault| fault.at(path))?;
        if !trainer.fits(player.shape()) {
            return Err(Fault::Damaged("its weights do not fit its shape".into()).at(path));
        }
        Ok(Checkpoint { place, trainer, player })
    }

    pub fn bytes(place: Place, trainer: &Trainer, player: &Model) -> Vec<u8> {
        let contents = Contents { place, trainer: trainer.snapshot(), player: player.to_bytes() };
        kwet_store::encode(&contents)
    }
}
