//! Each generation's figures, as a line of `metrics.jsonl`.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};

use kwet_store::{Fault, FileError, write_atomically};
use serde_json::{Deserializer, Value};

use crate::Generation;
use crate::folder::{Folder, append};
use crate::rating::{Rated, rate};
use crate::tensorboard::EventFile;

/// What can be read of `metrics.jsonl`.
pub(crate) struct History {
    /// Each sound line, after its generation.
    lines: Vec<(u64, String)>,
    pub damage: Option<FileError>,
}

impl History {
    /// Reads the lines up to generation `finished`. Later ones, whole or torn, are about to be played again.
    pub fn read(folder: &Folder, finished: u64) -> Result<History, FileError> {
        let (path, mut bytes) = (folder.metrics(), Vec::new());
        let decoded = |file| encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
        match File::open(&path).and_then(|file| decoded(file).read_to_end(&mut bytes)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(Fault::Unreadable(error).at(&path));
            }
            _ => {}
        }
        let (mut lines, mut problem) = (Vec::<(u64, String)>::new(), None);
        for (line, number) in bytes.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            let (figures, is_sound) = figures_in(line);
            let is_beyond = lines.last().map_or(0, |last| last.0) >= finished;
            let is_whole = is_sound && figures.len() <= 1 && line.ends_with(b"\n");
            let is_torn = is_beyond && !line.ends_with(b"\n");
            if !is_whole && !is_torn {
                let fault = if is_sound { "lacks a line end" } else { "is not the figures of a generation" };
                problem.get_or_insert(format!("line {number} {fault}"));
            }
            lines.extend(figures);
        }
        lines.retain(|(generation, _)| *generation <= finished);
        if lines.last().map_or(0, |last| last.0) < finished {
            problem.get_or_insert(format!("it has no line for generation {finished}"));
        }
        Ok(History { lines, damage: problem.map(|problem| Fault::Damaged(problem).at(&path)) })
    }

    pub fn generations(&self) -> Vec<Generation> {
        parsed(&self.lines)
    }
}

/// The figures in those lines that have them all.
fn parsed(lines: &[(u64, String)]) -> Vec<Generation> {
    lines.iter().filter_map(|(_, line)| serde_json::from_str(line).ok()).collect()
}

/// The generations in `line`, of which there are several if line ends were lost, and whether it holds nothing else.
fn figures_in(line: &[u8]) -> (Vec<(u64, String)>, bool) {
    let (mut objects, mut found, mut start) =
        (Deserializer::from_slice(line).into_iter::<Value>(), Vec::new(), 0);
    while let Some(object) = objects.next() {
        let Some(generation) = object.ok().and_then(|object| object["generation"].as_u64()) else {
            return (found, false);
        };
        let text = &line[std::mem::replace(&mut start, objects.byte_offset())..start];
        found.push((generation, format!("{}\n", String::from_utf8_lossy(text).trim())));
    }
    (found, true)
}

pub(crate) struct Metrics {
    folder: Folder,
    lines: Vec<(u64, String)>,
    /// What they say, oldest first.
    pub history: Vec<Generation>,
    events: EventFile,
}

impl Metrics {
    /// Makes the file hold the sound lines up to generation `finished`, and keeps a copy if it was damaged.
    pub fn open(folder: &Folder, finished: u64, warn: &mut dyn FnMut(String)) -> Result<Metrics, FileError> {
        let History { lines, damage } = History::read(folder, finished)?;
        if let Some(error) = damage {
            let problem = if error.path.exists() { folder.copy_aside(&error)? } else { error.to_string() };
            warn(format!("{problem}, and the figures of {} of {finished} generations are kept", lines.len()));
        }
        let metrics = Metrics {
            folder: folder.clone(),
            history: parsed(&lines),
            lines,
            events: EventFile::new(folder.tensorboard()),
        };
        rewrite(folder, &metrics.lines).map(|()| metrics)
    }

    /// The last generation's figures, if a stop left them unfinished.
    pub fn unfinished(&self) -> Option<Generation> {
        self.history.last().filter(|report| report.unfinished).cloned()
    }

    /// Adds a generation, or replaces the last. It gets its rating, from its own matches and all earlier ones.
    pub fn write(&mut self, report: Generation) -> Result<(), FileError> {
        self.history.pop_if(|last| last.generation == report.generation);
        self.history.push(report);
        let ratings = rate(&self.history);
        let (report, earlier) = self.history.split_last_mut().expect("one has been added");
        let rating = ratings.get(&Rated::Generation(report.generation));
        report.rating = rating.map(|rating| rating.elo);
        (report.rating_low, report.rating_high) =
            rating.map_or((None, None), |rating| (rating.elo_low, rating.elo_high));
        report.rating_zero = ratings.keys().next().map(Rated::name);

        let (line, path) =
            (serde_json::to_string(report).expect("a report is plain data") + "\n", self.folder.metrics());
        let is_again = self.lines.pop_if(|last| last.0 == report.generation).is_some();
        self.lines.push((report.generation, line.clone()));
        if is_again || fs::metadata(&path).is_err() {
            rewrite(&self.folder, &self.lines)?;
        } else {
            append(&path, line.as_bytes())?;
        }
        self.events.write(report, earlier)
    }
}

fn rewrite(folder: &Folder, lines: &[(u64, String)]) -> Result<(), FileError> {
    write_atomically(&folder.metrics(), String::from_iter(lines.iter().map(|line| &*line.1)).as_bytes())
}
