//! Starting a run as a copy of another, which is only read.

use std::fs;
use std::path::Path;

use kwet_store::{Fault, FileError, write_atomically};

use crate::checkpoint::Checkpoint;
use crate::folder::{CHECKPOINTS, Folder, MODELS, SHARDS, remove};
use crate::lineage::{Lineage, Origin};
use crate::{Job, TrainError};

/// It is there until the copy is whole.
const MARK: &str = "forking";

/// The run that `job` must be copied from before it can go on, if any. Changes nothing on disk.
pub(crate) fn source(job: &Job, folder: &Folder) -> Result<Option<Folder>, TrainError> {
    let (name, is_unfinished) = (folder.0.display(), folder.0.join(MARK).exists());
    let refuse = |problem: String| Err(TrainError::Refused(problem));
    let Some(parent) = job.fork.clone().map(Folder) else {
        return if is_unfinished {
            refuse(format!("{name} is a fork that was not finished; repeat its --fork"))
        } else {
            Ok(None)
        };
    };
    if folder.has_begun() && !is_unfinished {
        let origin =
            Lineage::read(folder).ok().and_then(|lineage| lineage.history.into_iter().next()?.parent);
        return match origin.is_some_and(|origin| origin.fork && origin.name == Origin::name_of(&parent.0)) {
            true => Ok(None),
            false => refuse(format!(
                "{name} has begun, and is no fork of {}. Name another folder with --run",
                parent.0.display()
            )),
        };
    }
    if !parent.is_run() || parent.numbers(CHECKPOINTS).is_empty() || parent.0.join(MARK).exists() {
        return refuse(format!(
            "{} is not a run with a checkpoint. To start from a model's weights, use --init",
            parent.0.display()
        ));
    }
    Ok(Some(parent))
}

fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    fs::read(path).map_err(|error| Fault::Unreadable(error).at(path))
}

/// Copies the newest checkpoint and all that goes with it. The parent may be training meanwhile.
pub(crate) fn copy(parent: &Folder, folder: &Folder) -> Result<(), TrainError> {
    write_atomically(&folder.0.join(MARK), b"")?;
    for series in [CHECKPOINTS, MODELS, SHARDS] {
        folder.numbers(series).into_iter().try_for_each(|number| remove(&folder.file(series, number)))?;
    }
    // Listed first, so that a shard that the parent drops meanwhile is an error, and not a gap in the window.
    let older_shards = parent.numbers(SHARDS);
    let rounds = parent.numbers(CHECKPOINTS).pop().unwrap_or_default();
    folder.write(CHECKPOINTS, rounds, &read(&parent.file(CHECKPOINTS, rounds))?)?;
    let checkpoint = Checkpoint::load(&folder.file(CHECKPOINTS, rounds));
    let place = checkpoint.map_err(|error| error.fault.at(&parent.file(CHECKPOINTS, rounds)))?.place;
    for round in place.first_round..place.experience.rounds {
        if older_shards.binary_search(&round).is_ok() || parent.file(SHARDS, round).exists() {
            folder.write(SHARDS, round, &read(&parent.file(SHARDS, round))?)?;
        }
    }
    for generation in
        parent.numbers(MODELS).into_iter().filter(|&number| number <= place.experience.generations)
    {
        folder.write(MODELS, generation, &read(&parent.file(MODELS, generation))?)?;
    }
    if parent.metrics().exists() {
        write_atomically(&folder.metrics(), &read(&parent.metrics())?)?;
    }
    Ok(())
}

/// The fork has its recipe and its lineage too.
pub(crate) fn finish(folder: &Folder) -> Result<(), FileError> {
    remove(&folder.0.join(MARK))
}
