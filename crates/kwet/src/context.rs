//! What every command is given.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kwet_core::AnyGame;

use crate::Registry;
use crate::failure::Outcome;
use crate::output::Output;

pub struct Context<'a> {
    pub registry: &'a Registry,
    pub output: Output,
    /// The command line, from the program's name on.
    pub arguments: Vec<OsString>,
    /// The folder of endgame tables, if the user named one.
    pub tables: Option<PathBuf>,
    /// Set by Ctrl-C, once the command has asked for [that](crate::interrupt::flag).
    pub stop: Arc<AtomicBool>,
}

impl Context<'_> {
    pub fn game(&self, rules: &str) -> Outcome<AnyGame> {
        Ok(self.registry.games().game(rules)?)
    }
}
