//! What every command is given.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use kwet_core::AnyGame;

use crate::failure::Outcome;
use crate::inputs::Inputs;
use crate::output::Output;
use crate::{Registry, rules_file};

pub struct Context<'a> {
    pub registry: &'a Registry,
    pub output: Output,
    /// The command line, from the program's name on.
    pub arguments: Vec<OsString>,
    /// The folder of endgame tables, if the user named one.
    pub tables: Option<PathBuf>,
    /// Set by Ctrl-C, once the command has asked for [that](crate::interrupt::flag).
    pub stop: Arc<AtomicBool>,
    /// The files of rules that have been read.
    pub rules_files: Mutex<Inputs>,
}

impl Context<'_> {
    /// The game under the rules that the user has typed, or has named a file of.
    pub fn game(&self, rules: &str) -> Outcome<AnyGame> {
        if rules_file::is_one(self.registry.games(), rules) {
            self.rules_files.lock().unwrap_or_else(PoisonError::into_inner).add(Path::new(rules));
        }
        rules_file::game(self.registry.games(), rules)
    }

    /// The game under the rules that a model or a shard names.
    pub fn stored_game(&self, rules: &str) -> Outcome<AnyGame> {
        Ok(self.registry.games().game(rules)?)
    }

    /// The files that the command has read so far.
    pub fn inputs(&self) -> Inputs {
        self.rules_files.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
