//! A round's work, written into the run's folder for other machines to find.
//!
//! An order's folder is named by its round and a hash of all that decides its games. So a task that outlives its
//! order, and played by another network or recipe, cannot put its shard where a later order would take it.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use kwet_game::{hash_bytes, hash_words};
use kwet_model::Model;
use kwet_selfplay::Shard;
use kwet_store::{Fault, FileError, write_atomically};
use serde::{Deserialize, Serialize};

use crate::folder::{Folder, entries, unwritable};

const TERMS: &str = "order.json";
const PLAYER: &str = "player.kwet";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Terms {
    /// The version that gave the order. Another might play other games.
    pub kwet: String,
    pub rules: String,
    pub seed: u64,
    pub selfplay: kwet_selfplay::Settings,
    pub search: kwet_search::Settings,
    #[serde(default)]
    pub tables: kwet_selfplay::Endings,
    #[serde(default)]
    pub book: crate::config::BookUse,
    pub round: u64,
    pub games: Range<u64>,
    pub tasks: u64,
}

pub(super) struct Order {
    pub folder: PathBuf,
    pub terms: Terms,
}

/// The run's orders with their rounds, lowest first.
pub(super) fn list(run: &Folder) -> Vec<(u64, PathBuf)> {
    let round =
        |path: &Path| path.file_name()?.to_str()?.strip_prefix("round-")?.split_once('-')?.0.parse().ok();
    let mut orders: Vec<_> = entries(&run.orders()).filter_map(|path| Some((round(&path)?, path))).collect();
    orders.sort();
    orders
}

impl Order {
    /// Shards that an earlier call got for the very same order still count.
    pub fn write(run: &Folder, terms: Terms, player: &Model) -> Result<Order, FileError> {
        let (text, player) =
            (serde_json::to_vec_pretty(&terms).expect("an order is plain data"), player.to_bytes());
        let hash = hash_words(&[hash_bytes(&text), hash_bytes(&player)]);
        let folder = run.orders().join(format!("round-{:06}-{hash:016x}", terms.round));
        fs::create_dir_all(&folder).map_err(unwritable(&folder))?;
        write_atomically(&folder.join(PLAYER), &player)?;
        // Last, since workers take it to mean that the order is whole.
        write_atomically(&folder.join(TERMS), &text)?;
        Ok(Order { folder, terms })
    }

    /// `None` if the order is not whole yet, or has been cleared away.
    pub fn read(folder: &Path) -> Result<Option<Order>, FileError> {
        let path = folder.join(TERMS);
        let Ok(text) = fs::read(&path) else { return Ok(None) };
        let terms =
            serde_json::from_slice(&text).map_err(|error| Fault::Damaged(error.to_string()).at(&path))?;
        Ok(Some(Order { folder: folder.into(), terms }))
    }

    pub fn is_open(&self) -> bool {
        self.folder.join(TERMS).exists()
    }

    pub fn player(&self) -> Result<Model, FileError> {
        Model::load(&self.folder.join(PLAYER))
    }

    pub fn games_of(&self, task: u64) -> Range<u64> {
        let Terms { games, tasks, .. } = &self.terms;
        let border = |task| games.start + games.end.saturating_sub(games.start) * task / tasks;
        border(task)..border(task + 1)
    }

    pub fn shard_of(&self, task: u64) -> PathBuf {
        self.folder.join(format!("task-{task}.shard"))
    }

    /// A task may be running twice, so each copy writes under a name of its own first.
    pub fn deliver(&self, task: u64, shard: &Shard) -> Result<(), FileError> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let (own, path) =
            (self.folder.join(format!("task-{task}.{}-{now}", std::process::id())), self.shard_of(task));
        write_atomically(&own, &shard.to_bytes())?;
        fs::rename(&own, &path).map_err(unwritable(&path))
    }

    /// Says how `shard` is not the one that `task` owes.
    pub fn mismatch(&self, task: u64, shard: &Shard) -> Option<String> {
        let describe = |seed, round, first, count| {
            format!("{count} games from number {first} of round {round}, seed {seed}")
        };
        let games = self.games_of(task);
        let found = describe(shard.seed, shard.round, shard.first_game, shard.games.len() as u64);
        let wanted = describe(self.terms.seed, self.terms.round, games.start, games.end - games.start);
        (found != wanted).then(|| format!("it holds {found}, and not {wanted}"))
    }
}
