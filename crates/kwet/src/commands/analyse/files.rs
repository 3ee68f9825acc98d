//! The annotated record and the graph on disk.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use super::graph;
use super::report::Report;
use crate::failure::Outcome;
use crate::output::note;
use crate::target::{Target, Targets};

/// Each is made only once there is something to put in it.
pub struct Files {
    record: Option<Target>,
    graph: Option<Target>,
    games: u64,
}

impl Files {
    /// Refuses, before any work, a file that should not be written.
    pub fn plan(mut targets: Targets, record: Option<&Path>, graph: Option<&Path>) -> Outcome<Files> {
        let graph = graph.map(PathBuf::from).or_else(|| Some(record?.with_extension("svg")));
        Ok(Files {
            record: record.map(|path| targets.plan(path)).transpose()?,
            graph: graph.map(|path| targets.plan(&path)).transpose()?,
            games: 0,
        })
    }

    pub fn is_wanted(&self) -> bool {
        self.record.is_some() || self.graph.is_some()
    }

    pub fn add(&mut self, report: &Report) -> Outcome {
        if let Some(target) = &mut self.record {
            let text = report.annotated();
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
