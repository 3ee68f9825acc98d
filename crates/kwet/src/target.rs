//! Files that the user names for results.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Outcome};
use crate::inputs::{Inputs, is_same_file};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The files of one command. One that holds anything is replaced only with `--force`, and an input never is.
pub struct Targets {
    force: bool,
    /// They must all be added before a file is planned.
    pub inputs: Inputs,
    taken: Vec<PathBuf>,
}

/// Where writing to `path` would make a file. `None` if that folder does not exist.
fn destination(path: &Path) -> Option<PathBuf> {
    let followed =
        |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok().filter(|_| !path.exists())?));
    let path = std::iter::successors(std::path::absolute(path).ok(), followed).take(MOST_LINKS).last()?;
    path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}

impl Targets {
    pub fn new(force: bool, inputs: Inputs) -> Targets {
        Targets { force, inputs, taken: Vec::new() }
    }

    /// Refuses a file that should not be written, and touches none.
    pub fn plan(&mut self, path: &Path) -> Outcome<Target> {
        self.inputs.check_file(path)?;
        let may_replace = self.force || path.metadata().is_ok_and(|old| !old.is_file() || old.len() == 0);
        let name = path.display();
        let problem = match destination(path) {
            None => format!("cannot create {name}: its folder does not exist"),
            Some(_) if path.is_dir() => format!("cannot create {name}: it is a folder"),
            Some(file) if self.taken.iter().any(|taken| *taken == file || is_same_file(taken, &file)) => {
                format!("{name} is named twice; each result needs a file of its own")
            }
            Some(_) if path.exists() && !may_replace => format!("{name} exists; add --force to replace it"),
            Some(file) => {
                self.taken.push(file);
                return Ok(Target { path: path.into(), may_replace, file: None });
            }
        };
        Err(Failure::BadInput(problem))
    }
}

/// A file that is made by the first call of [`Target::create`] or [`Target::write`].
pub struct Target {
    pub path: PathBuf,
    may_replace: bool,
    file: Option<File>,
}

impl Target {
    fn open(&mut self) -> io::Result<&mut File> {
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(true).create_new(!self.may_replace);
        let file = self.file.take().map_or_else(|| options.open(&self.path), Ok)?;
        Ok(self.file.insert(file))
    }

    /// For long work, which should not begin if its result would have nowhere to go.
    pub fn create(&mut self) -> Outcome {
        let opened = self.open().map(drop);
        opened.map_err(|error| Failure::BadInput(format!("cannot create {}: {error}", self.path.display())))
    }

    pub fn write(&mut self, write: impl FnOnce(&mut File) -> io::Result<()>) -> Outcome {
        let written = self.open().and_then(write);
        written.map_err(|error| Failure::Other(format!("cannot write {}: {error}", self.path.display())))
    }
}
