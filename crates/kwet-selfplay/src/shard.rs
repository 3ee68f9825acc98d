//! Self-play games as they are saved. A shard holds games and not features, so it outlives a layout.

use std::path::Path;

use kwet_game::{Action, Player, Value};
use kwet_store::{FileError, Format, Kind};
use serde::{Deserialize, Serialize};

/// What search made of a position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Searched {
    /// The first player's, in units of `1 / i16::MAX`.
    lead: i16,
    /// In units of 1/255.
    draw: u8,
    /// For each of `search_actions`, in the order of their numbers: 255 times the square root of its
    /// probability over the greatest. The root keeps small probabilities apart.
    pub policy: Vec<u8>,
}

impl Searched {
    pub fn new(value: Value, policy: &mut [(Action, f32)]) -> Searched {
        policy.sort_unstable_by_key(|&(action, _)| action);
        let greatest = policy.iter().map(|&(_, weight)| weight).fold(f32::MIN_POSITIVE, f32::max);
        Searched {
            lead: (value.lead * f32::from(i16::MAX)) as i16,
            draw: (value.draw * 255.0 + 0.5) as u8,
            policy: policy
                .iter()
                .map(|(_, weight)| ((weight / greatest).sqrt() * 255.0 + 0.5) as u8)
                .collect(),
        }
    }

    pub fn value(&self) -> Value {
        let lead = (f32::from(self.lead) / f32::from(i16::MAX)).max(-1.0);
        Value { lead, draw: (f32::from(self.draw) / 255.0).min(1.0 - lead.abs()) }
    }
}

/// Appends the probabilities that a stored policy stands for.
pub(crate) fn expand_policy(policy: &[u8], out: &mut Vec<f32>) {
    let scale = 1.0 / policy.iter().map(|&root| u32::from(root).pow(2)).sum::<u32>() as f32;
    out.extend(policy.iter().map(|&root| f32::from(root).powi(2) * scale));
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    pub action: Action,
    /// `None` for a random action.
    pub searched: Option<Searched>,
}

/// How a self-play game stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// By the rules, with a winner.
    Won(Player),
    /// By the rules, without one.
    Drawn,
    /// Cut short for lack of progress. It is not taken for a draw.
    Capped,
}

/// One self-play game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// A FEN, unless the game began at the start.
    pub(crate) start: Option<String>,
    pub(crate) steps: Vec<Step>,
    pub(crate) outcome: Outcome,
    pub(crate) plies: u32,
    pub(crate) simulations: u64,
}

impl Record {
    /// How it stopped.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Its length in turns, the set-up included.
    pub fn plies(&self) -> u32 {
        self.plies
    }

    /// The number of positions that were searched.
    pub fn positions(&self) -> u64 {
        self.steps.iter().filter(|step| step.searched.is_some()).count() as u64
    }

    /// The simulations that those searches took.
    pub fn simulations(&self) -> u64 {
        self.simulations
    }
}

/// Consecutive games of one round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shard {
    /// The rules, with every option spelled out.
    pub rules: String,
    /// The run's seed.
    pub seed: u64,
    /// From 0.
    pub round: u64,
    /// The number in the run of the first game, from 0.
    pub first_game: u64,
    /// In order.
    pub games: Vec<Record>,
}

impl Format for Shard {
    const KIND: Kind = Kind::Shard;
    const VERSION: u32 = 1;
}

impl Shard {
    /// Reads a shard and verifies its checksum. [`crate::ShardSamples::of`] verifies its games.
    ///
    /// # Errors
    /// Names the file and the cause.
    pub fn load(path: &Path) -> Result<Shard, FileError> {
        kwet_store::load(path)
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        kwet_store::encode(self)
    }
}
