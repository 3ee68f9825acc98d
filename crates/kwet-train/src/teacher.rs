//! Shards of other runs, which take the place of self-play. They are read, and never changed.

use std::path::{Path, PathBuf};

use kwet_game::{Game, hash_bytes};
use kwet_selfplay::{Shard, ShardSamples};
use kwet_store::{Fault, FileError};

use crate::folder::{Folder, entries};
use crate::{RunFiles, TrainError};

pub(crate) struct Teacher<G: Game> {
    game: G,
    paths: Vec<PathBuf>,
    /// How many of them have been given out or passed over.
    used: usize,
}

/// Reads a shard, and replays its games.
pub(crate) fn verified<G: Game>(game: &G, path: &Path) -> Result<Shard, FileError> {
    let shard = Shard::load(path)?;
    ShardSamples::of(game, &shard, &Default::default(), None)
        .map_err(|problem| Fault::Damaged(problem).at(path))?;
    Ok(shard)
}

fn mark(path: &Path) -> u64 {
    hash_bytes(path.as_os_str().as_encoded_bytes())
}

impl<G: Game> Teacher<G> {
    /// Each of `sources` is a run, a folder of shards or a shard.
    pub fn new(game: &G, sources: &[PathBuf], student: &Folder) -> Result<Self, TrainError> {
        let mut paths = Vec::new();
        for source in sources {
            let refuse = |problem: &str| TrainError::Refused(format!("{}: {problem}", source.display()));
            let full = source.canonicalize().map_err(|error| Fault::Unreadable(error).at(source))?;
            let mut found = match RunFiles::of(&full) {
                Some(run) => run.shards,
                None if full.is_dir() => {
                    entries(&full).filter(|path| path.extension().is_some_and(|end| end == "shard")).collect()
                }
                None => Shard::load(source).map(|_| vec![full])?,
            };
            let is_in = |student: PathBuf| {
                found.iter().flat_map(|path| path.canonicalize()).any(|path| path.starts_with(&student))
            };
            if student.0.canonicalize().is_ok_and(is_in) {
                return Err(refuse(
                    "a run cannot be taught from its own shards; name another folder with --run",
                ));
            }
            found.sort();
            let shard = found.iter().find_map(|path| Shard::load(path).ok());
            let shard = shard.ok_or_else(|| refuse("it has no sound shard"))?;
            ShardSamples::of(game, &shard, &Default::default(), None).map_err(|problem| refuse(&problem))?;
            paths.extend(found);
        }
        Ok(Teacher { game: game.clone(), paths, used: 0 })
    }

    /// Goes on after the shard that [`Self::last_mark`] named, if that is among these.
    pub fn skip_past(&mut self, last: Option<u64>) {
        self.used = self.paths.iter().rposition(|path| Some(mark(path)) == last).map_or(0, |index| index + 1);
    }

    pub fn last_mark(&self) -> Option<u64> {
        self.paths[..self.used].last().map(|path| mark(path))
    }

    pub fn left(&self) -> usize {
        self.paths.len() - self.used
    }

    /// The next sound shard, as the student's `round`.
    pub fn next(&mut self, round: u64, warn: &mut dyn FnMut(String)) -> Option<Shard> {
        self.paths[self.used..].iter().find_map(|path| {
            self.used += 1;
            let mut shard = verified(&self.game, path)
                .map_err(|error| warn(format!("{error}; it is passed over")))
                .ok()?;
            shard.round = round;
            Some(shard)
        })
    }
}
