//! The `kwet` command.

mod command_line;
mod commands;
mod failure;
mod games;
mod inputs;
mod interrupt;
mod output;
mod progress;
mod target;

use std::process::ExitCode;

use clap::Parser;

/// Self-play reinforcement learning for Sittuyin, Maya Chess and Kyar Kwet.
///
/// Start with `kwet train sittuyin`.
#[derive(Parser)]
#[command(name = "kwet", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,

    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    match cli.command.run(output::Output { json: cli.json }) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
