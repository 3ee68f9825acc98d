//! kwet's command line, as a library. A crate that [registers](Register) a game of its own gets every command for it.
//!
//! ```no_run
//! use kwet::{Register, Registry};
//! # use kwet_sittuyin::Sittuyin as MyGame;
//!
//! fn main() -> std::process::ExitCode {
//!     let mut registry = Registry::standard();
//!     registry.register::<MyGame>();
//!     kwet::run(&registry)
//! }
//! ```
//!
//! `docs/adding-a-game.md` shows how to write the game. To ask for moves from Rust, use `kwet-core`.

mod command_line;
mod commands;
mod context;
mod failure;
mod inputs;
mod interrupt;
mod output;
mod progress;
mod registry;
mod rules_file;
mod server;
mod tables;
mod target;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
pub use kwet_core::Register;
use kwet_core::TableSource;

use crate::commands::Cli;
use crate::context::Context;
use crate::output::{Output, note};
pub use crate::registry::Registry;

/// Runs the command that this process was called with.
pub fn run(registry: &Registry) -> ExitCode {
    run_with(registry, std::env::args_os())
}

/// Runs the command in `arguments`, which start with the program's name.
///
/// It prints as the command does. Commands that do long work catch Ctrl-C for the rest of the process.
pub fn run_with(registry: &Registry, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let arguments = Vec::from_iter(arguments.into_iter().map(Into::into));
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    let (tables, stop) = (cli.tables, Arc::default());
    let registry = &registry.with_tables(TableSource::new(tables::cache(tables.clone(), Arc::clone(&stop))));
    let (output, rules_files) = (Output { json: cli.json }, Default::default());
    match cli.command.run(&Context { registry, output, arguments, tables, stop, rules_files }) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            note(&failure);
            ExitCode::from(failure.status())
        }
    }
}
