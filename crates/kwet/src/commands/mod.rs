//! One module for each command.

mod adaptation;
mod analyse;
mod bench;
mod book;
mod compare;
mod contest;
mod endgame;
mod engine;
mod explore;
mod export;
mod flags;
mod inspect;
mod manual;
mod matches;
mod models;
mod moves;
mod named_setup;
mod openings;
mod perft;
mod play;
mod rules;
mod setups;
mod solve;
mod study;
mod sweep;
mod tournament;
mod train;
mod worker;

use std::path::PathBuf;

use clap::{CommandFactory, Parser};

use crate::context::Context;
use crate::failure::Outcome;

/// Self-play reinforcement learning for Sittuyin, Maya Chess and Kyar Kwet.
///
/// Start with `kwet train sittuyin`.
#[derive(Parser)]
#[command(name = "kwet", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub json: bool,

    /// Keep endgame tables here [default: $KWET_TABLES, or else kwet/tables in your cache folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub tables: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn a game by self-play; an existing run resumes
    Train(train::Args),
    /// Train several settings of the recipe at equal cost, and rate the models
    Sweep(sweep::Args),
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
    /// Give the exact value of an ending or of a position in it, or build endgame tables
    Endgame(endgame::Args),
    /// Evaluate each move of recorded games, and mark the mistakes
    Analyse(analyse::Args),
    /// Play under a GUI, by UCI or the XBoard protocol
    Engine(engine::Args),
    /// Play on a board in the browser, served on 127.0.0.1
    Play(play::Args),
    /// Score the named set-ups, the first moves, or the openings of a book
    Openings(openings::Args),
    /// Grow an opening tree with statistics, by play or from your own games
    Explore(explore::Args),
    /// Train and play two or more sets of rules, and say how the games differ
    Compare(compare::Args),
    /// Write a model as ONNX and safetensors, with a manifest, examples and a model card
    Export(export::Args),
    /// Describe and verify a run, shard, checkpoint, model or endgame table
    Inspect(inspect::Args),
    /// Print the script that completes these commands in a shell
    Completions(manual::CompletionArgs),
    /// Print the man page, as roff
    Manual,
}

impl Command {
    pub fn run(self, context: &Context<'_>) -> Outcome {
        match self {
            Command::Train(args) => train::run(&args, context),
            Command::Sweep(args) => sweep::run(&args, context),
            Command::Worker(args) => worker::run(&args, context),
            Command::Rules(args) => rules::run(&args, context),
            Command::Moves(args) => moves::run(&args, context),
            Command::Perft(args) => perft::run(&args, context),
            Command::Bench(args) => bench::run(&args, context),
            Command::Match(args) => matches::run(&args, context),
            Command::Tournament(args) => tournament::run(&args, context),
            Command::Setups(args) => setups::run(&args, context),
            Command::Solve(args) => solve::run(&args, context),
            Command::Endgame(args) => endgame::run(&args, context),
            Command::Analyse(args) => analyse::run(&args, context),
            Command::Engine(args) => engine::run(&args, context),
            Command::Play(args) => play::run(&args, context),
            Command::Openings(args) => openings::run(&args, context),
            Command::Explore(args) => explore::run(&args, context),
            Command::Compare(args) => compare::run(&args, context),
            Command::Export(args) => export::run(&args, context),
            Command::Inspect(args) => inspect::run(&args, context),
            Command::Completions(args) => manual::completions(&args, Cli::command(), context.output),
            Command::Manual => manual::manual(Cli::command(), context.output),
        }
    }
}
