//! What a call of [`train`](crate::train) is asked to do, and what it tells.

use std::path::PathBuf;
use std::str::FromStr;

use kwet_core::TableSource;
use kwet_game::same_name;
use kwet_model::Experience;
use kwet_net::Device;
use kwet_selfplay::Book;

use crate::{Generation, GpuCheck, Overrides, Parent, Strength};

/// What starts the self-play of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Launcher {
    /// This process plays.
    #[default]
    Local,
    /// Slurm runs a [`Worker`](crate::Worker) for each task of each round.
    Slurm,
    /// The user keeps a [`Worker`](crate::Worker) running for each task.
    External,
}

impl FromStr for Launcher {
    type Err = String;

    fn from_str(text: &str) -> Result<Launcher, String> {
        let all = [("local", Launcher::Local), ("slurm", Launcher::Slurm), ("external", Launcher::External)];
        let found = all.into_iter().find(|(name, _)| same_name(name, text));
        found
            .map(|(_, launcher)| launcher)
            .ok_or_else(|| "the launchers are local, slurm and external".into())
    }
}

/// One call's worth of training.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The run's folder. One that has a run in it resumes.
    pub folder: PathBuf,
    /// Changes to the recipe, and the budget: `minutes`, `generations`, or five minutes if neither.
    pub overrides: Overrides,
    /// The model whose weights a new run starts from. A run that has begun must have started from it.
    pub init: Option<Parent>,
    /// The run that a new one starts as a copy of. A run that has begun must be a fork of it.
    pub fork: Option<PathBuf>,
    /// Positions to start a share of the games from, in place of any that the run has.
    pub book: Option<Book>,
    /// What computes the network. A new run on a GPU gets a residual one, unless the overrides or `init` say otherwise.
    pub device: Device,
    /// What plays the games.
    pub launcher: Launcher,
    /// Runs, folders of shards or shards to learn from, in this order. If there are any, no game is played, and
    /// the call ends when they are used up.
    pub shards: Vec<PathBuf>,
    /// Where any endgame tables come from.
    pub tables: TableSource,
    /// How the user runs kwet from a shell, for messages that give a command.
    pub program: String,
    /// The command behind this call, for the run's lineage. It should show no folder.
    pub command: String,
}

impl Job {
    /// Training in `folder` with `overrides`, by self-play on this machine's CPU.
    pub fn new(folder: impl Into<PathBuf>, overrides: Overrides) -> Job {
        Job {
            folder: folder.into(),
            overrides,
            init: None,
            fork: None,
            book: None,
            device: Device::Cpu,
            launcher: Launcher::Local,
            shards: Vec::new(),
            tables: TableSource::default(),
            program: "kwet".into(),
            command: String::new(),
        }
    }
}

/// News from a run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A GPU has given the CPU's answers, and will be used.
    Gpu(&'a GpuCheck),
    /// The run is open, and has this much behind it.
    Opened(Experience),
    /// A round is done, and with it this share of the budget.
    Round(Experience, f64),
    /// A generation is done and saved.
    Generation(&'a Generation),
    /// Something that the user should know, though nothing is wrong.
    Note(&'a str),
    /// Something that may be wrong.
    Warning(&'a str),
}

/// Where a call left its run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The path of the newest model.
    pub model: PathBuf,
    /// The whole run's training.
    pub experience: Experience,
    /// The newest model against the first fixed opponent, if they met.
    pub strength: Option<Strength>,
    /// The figures of the newest generation.
    pub newest: Option<Generation>,
    /// The path of the report.
    pub report: PathBuf,
    /// Whether the caller stopped it before its budget was spent.
    pub interrupted: bool,
}
