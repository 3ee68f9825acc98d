//! Tests of the `kwet` command, as a user runs it.
//!
//! Those that need outside programs are ignored by a plain `cargo test`. `.ci/run` runs them too.

mod analyse;
mod cluster;
mod endgames;
mod engine;
mod explore;
mod export;
mod faults;
mod formats;
mod hints;
mod inputs;
mod limits;
mod lineage;
mod matches;
mod new_game;
mod outside_browser;
mod outside_cuda;
mod outside_engine;
mod outside_export;
mod outside_matches;
mod outside_packages;
mod outside_records;
mod outside_slurm;
mod piles;
mod play;
mod positions;
mod recipes;
mod residual;
mod resuming;
mod rules_files;
mod selfplay_games;
mod server;
mod settling;
mod setups;
mod sharing;
mod solved_game;
mod studies;
mod support;
mod sweeps;
mod training;
