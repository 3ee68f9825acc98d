//! One module for each command, and the flags that several share.

mod analyse;
mod bench;
mod book;
mod compare;
mod contest;
mod engine;
mod export;
mod inspect;
mod manual;
mod matches;
mod moves;
mod openings;
mod perft;
mod play;
mod rules;
mod setups;
mod solve;
mod study;
mod tournament;
mod train;
mod worker;

use std::path::Path;

use kwet_game::{Game, Rules};
use kwet_model::Model;

use crate::failure::{Failure, Outcome};
use crate::games::with_game;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn a game by self-play; an existing run resumes
    Train(train::Args),
    /// Play one task's games for a run on a cluster
    Worker(worker::Args),
    /// List the presets and options, or show one set of rules in full
    Rules(rules::Args),
    /// Draw a position and list its legal moves
    Moves(moves::Args),
    /// Count move paths, on one thread and without a hash table
    Perft(perft::Args),
    /// Measure real self-play and real training steps
    Bench(bench::Args),
    /// Play paired games between two players
    Match(matches::Args),
    /// Rate several players, or the generations of a run, by a round robin
    Tournament(tournament::Args),
    /// Find and score Sittuyin set-ups
    Setups(setups::Args),
    /// Prove the shortest forced win, with all its keys
    Solve(solve::Args),
    /// Evaluate each move of recorded games, and mark the mistakes
    Analyse(analyse::Args),
    /// Play under a GUI, by UCI or the XBoard protocol
    Engine(engine::Args),
    /// Play on a board in the browser, served on 127.0.0.1
    Play(play::Args),
    /// Score the named set-ups, the first moves, or the openings of a book
    Openings(openings::Args),
    /// Train and play two or more sets of rules, and say how the games differ
    Compare(compare::Args),
    /// Write a model as ONNX and safetensors, with a manifest, examples and a model card
    Export(export::Args),
    /// Describe and verify a run, shard, checkpoint or model
    Inspect(inspect::Args),
    /// Print the script that completes these commands in a shell
    Completions(manual::CompletionArgs),
    /// Print the man page, as roff
    Manual,
}

impl Command {
    pub fn run(self, output: Output) -> Outcome {
        match self {
            Command::Train(args) => train::run(&args, output),
            Command::Worker(args) => worker::run(&args, output),
            Command::Rules(args) => rules::run(&args, output),
            Command::Moves(args) => moves::run(&args, output),
            Command::Perft(args) => perft::run(&args, output),
            Command::Bench(args) => bench::run(&args, output),
            Command::Match(args) => matches::run(&args, output),
            Command::Tournament(args) => tournament::run(&args, output),
            Command::Setups(args) => setups::run(&args, output),
            Command::Solve(args) => solve::run(&args, output),
            Command::Analyse(args) => analyse::run(&args, output),
            Command::Engine(args) => engine::run(&args),
            Command::Play(args) => play::run(&args, output),
            Command::Openings(args) => openings::run(&args, output),
            Command::Compare(args) => compare::run(&args, output),
            Command::Export(args) => export::run(&args, output),
            Command::Inspect(args) => inspect::run(&args, output),
            Command::Completions(args) => manual::completions(&args, output),
            Command::Manual => manual::manual(output),
        }
    }
}

const RULES_HELP: &str =
    "A preset with optional overrides, such as sittuyin-falkener:promotion_squares=far-half";

/// The flags of whatever plays games.
#[derive(clap::Args)]
struct Play {
    /// With node limits, a seed gives the same games at any thread count [default: 1]
    #[arg(long)]
    seed: Option<u64>,

    /// [default: all cores]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Play {
    fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    /// Runs `work` on a pool of the threads asked for.
    fn in_pool<T: Send>(&self, work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
        in_pool(self.threads.map(usize::from), work)
    }

    /// These flags as config keys.
    fn edit(&self, edits: &mut kwet_train::Edits) -> Outcome {
        set_if_given(edits, "seed", self.seed)?;
        set_if_given(edits, "threads", self.threads)
    }
}

fn set_if_given(edits: &mut kwet_train::Edits, key: &str, flag: Option<impl std::fmt::Display>) -> Outcome {
    Ok(flag.map_or(Ok(()), |value| edits.set(&format!("{key}={value}")))?)
}

fn in_pool<T: Send>(threads: Option<usize>, work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(16 << 20).build();
    pool.map_err(|error| Failure::Other(format!("cannot start threads: {error}")))?.install(work)
}

/// `builtin`, a model's file or a run's folder, which must be able to play `rules`.
fn load_model(path: &Path, rules: &Rules) -> Outcome<Model> {
    let model = kwet_arena::load_model(path, rules)?;
    check_model(&model, rules)?
        .map_err(|problem| Failure::bad_input(format!("{}: {problem}", path.display())))?;
    Ok(model)
}

/// The inner error says why `model` cannot play `rules`.
fn check_model(model: &Model, rules: &Rules) -> Outcome<Result<(), String>> {
    fn check<G: Game>(_: &G, model: &Model) -> Result<(), String> {
        model.learned::<G>().map(drop)
    }
    Ok(with_game!(rules.clone(), |game| check(&game, model)))
}
