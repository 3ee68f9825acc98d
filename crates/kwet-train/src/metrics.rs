//! Each generation's figures, in `metrics.jsonl` and for TensorBoard.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use kwet_store::{Fault, FileError, write_atomically};
use protobuf::Message;
use serde_json::Value;
use tensorboard_proto::event::Event;
use tensorboard_rs::record_writer::RecordWriter;

use crate::Generation;
use crate::folder::Folder;

pub(crate) struct Metrics {
    folder: Folder,
    /// The name of this call's event file, and whether it has been begun.
    events: (String, bool),
}

fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

impl Metrics {
    /// Drops the lines of generations after `finished`, which are about to be played again, and a torn last line.
    pub fn open(folder: &Folder, finished: u64) -> Result<Metrics, FileError> {
        let old = fs::read(folder.metrics()).unwrap_or_default();
        let generation = |line: &[u8]| serde_json::from_slice::<Value>(line).ok()?["generation"].as_u64();
        let stands =
            |line: &&[u8]| line.ends_with(b"\n") && generation(line).is_none_or(|number| number <= finished);
        let kept: Vec<_> = old.split_inclusive(|&byte| byte == b'\n').filter(stands).collect();
        write_atomically(&folder.metrics(), &kept.concat())?;
        let name =
            format!("events.out.tfevents.{:.0}.kwet.{finished:06}.{}", now().floor(), std::process::id());
        Ok(Metrics { folder: folder.clone(), events: (name, false) })
    }

    pub fn write(&mut self, report: &Generation) -> Result<(), FileError> {
        let line = serde_json::to_string(report).expect("a report is plain data");
        append(&self.folder.metrics(), format!("{line}\n").as_bytes())?;

        let mut events = Vec::new();
        if !std::mem::replace(&mut self.events.1, true) {
            events.push(Event::new());
            events[0].set_file_version("brain.Event:2".into());
        }
        for (tag, number) in scalars(report) {
            let mut event = Event::new();
            event.set_step(report.generation as i64);
            event.set_summary(tensorboard_rs::summary::scalar(&tag, number as f32));
            events.push(event);
        }
        // tensorboard-rs's own writer has a thread that panics on a full disk, so only its framing is used.
        let mut bytes = Vec::new();
        for mut event in events {
            event.set_wall_time(now());
            let event = event.write_to_bytes().expect("an event is plain data");
            RecordWriter::new(&mut bytes).write(&event).expect("memory can be written");
        }
        append(&self.folder.tensorboard().join(&self.events.0), &bytes)
    }
}

fn append(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let write = || -> io::Result<()> {
        let mut file = File::options().append(true).create(true).open(path)?;
        file.write_all(bytes)?;
        file.sync_data()
    };
    write().map_err(|error| Fault::Unwritable(error).at(path))
}

/// The numbers of a report, under tags such as `selfplay/mean_plies`, `loss/value` and `earlier/elo`.
fn scalars(report: &Generation) -> Vec<(String, f64)> {
    use serde_json::json;
    let totals = json!({ "games": report.games, "positions": report.positions });
    let mut groups = vec![
        ("run", totals),
        ("selfplay", json!(report.activity)),
        ("loss", json!(report.loss)),
        ("held_out_loss", json!(report.held_out_loss)),
    ];
    groups.extend(report.matches.iter().map(|result| (result.opponent.as_str(), json!(result.estimate))));
    let numbers = groups.iter().flat_map(|(group, fields)| {
        let fields = fields.as_object().into_iter().flatten();
        fields.filter_map(move |(name, number)| Some((format!("{group}/{name}"), number.as_f64()?)))
    });
    numbers.collect()
}
