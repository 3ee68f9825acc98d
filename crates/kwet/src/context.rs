//! What every command is given.

use std::ffi::OsString;

use kwet_core::AnyGame;

use crate::Registry;
use crate::failure::Outcome;
use crate::output::Output;

pub struct Context<'a> {
    pub registry: &'a Registry,
    pub output: Output,
    /// The command line, from the program's name on.
    pub arguments: Vec<OsString>,
}

impl Context<'_> {
    pub fn game(&self, rules: &str) -> Outcome<AnyGame> {
        Ok(self.registry.games().game(rules)?)
    }
}
