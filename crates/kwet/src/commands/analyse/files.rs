//! The annotated record and the graph on disk.

use std::fs::{File, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::report::Report;
use super::{Args, graph};
use crate::failure::{Failure, Outcome};
use crate::output::note;

/// A file that is made only once there is something to put in it.
struct Target {
    path: PathBuf,
    may_replace: bool,
    file: Option<File>,
}

impl Target {
    fn write(&mut self, write: impl FnOnce(&mut File) -> io::Result<()>) -> Outcome {
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(true).create_new(!self.may_replace);
        let file = self.file.take().map_or_else(|| options.open(&self.path), Ok);
        file.and_then(|file| write(self.file.insert(file)))
            .map_err(|error| Failure::Other(format!("cannot write {}: {error}", self.path.display())))
    }
}

pub struct Files {
    record: Option<Target>,
    graph: Option<Target>,
    games: u64,
}

/// One spelling for each file, whether or not it exists. `None` if its folder does not.
fn identity(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}

impl Files {
    /// Refuses, before any work, a file that should not be written.
    pub fn plan(args: &Args) -> Outcome<Files> {
        let graph = args.graph.clone().or_else(|| Some(args.pgn.as_ref()?.with_extension("svg")));
        let mut taken = vec![identity(&args.file)];
        let mut plan = |path: PathBuf| {
            let identity = identity(&path);
            let may_replace = args.force || path.metadata().is_ok_and(|old| old.len() == 0);
            let problem = match &identity {
                None => "is in a folder that does not exist",
                Some(_) if path.is_dir() => "is a folder",
                Some(_) if taken.contains(&identity) => {
                    "is named twice; the games, their analysis and the graph need a file each"
                }
                Some(_) if path.exists() && !may_replace => "exists; add --force to replace it",
                Some(_) => {
                    taken.push(identity);
                    return Ok(Target { path, may_replace, file: None });
                }
            };
            Err(Failure::BadInput(format!("{} {problem}", path.display())))
        };
        Ok(Files {
            record: args.pgn.clone().map(&mut plan).transpose()?,
            graph: graph.map(plan).transpose()?,
            games: 0,
        })
    }

    pub fn is_wanted(&self) -> bool {
        self.record.is_some() || self.graph.is_some()
    }

    pub fn add(&mut self, report: &Report) -> Outcome {
        if let Some(target) = &mut self.record {
            let text = report.annotated()?;
            target.write(|file| file.write_all(text.as_bytes()))?;
        }
        if let Some(target) = &mut self.graph {
            let header = if self.games == 0 { graph::header(1) } else { String::new() };
            target.write(|file| file.write_all((header + &graph::panel(report, self.games)).as_bytes()))?;
        }
        self.games += 1;
        Ok(())
    }

    pub fn finish(&mut self) -> Outcome {
        if self.games == 0 {
            return Ok(());
        }
        if let Some(target) = &mut self.graph {
            target.write(|file| {
                file.write_all(graph::FOOTER.as_bytes())?;
                file.rewind()?;
                file.write_all(graph::header(self.games).as_bytes())
            })?;
        }
        self.record
            .iter()
            .chain(&self.graph)
            .for_each(|target| note(format!("wrote {}", target.path.display())));
        Ok(())
    }
}
