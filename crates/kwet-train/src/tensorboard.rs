//! Each generation's figures, as events for TensorBoard.

use std::fs;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use kwet_store::FileError;
use protobuf::Message;
use tensorboard_proto::event::{Event, SessionLog_SessionStatus};
use tensorboard_rs::record_writer::RecordWriter;

use crate::Generation;
use crate::folder::{append, entries};

const PREFIX: &str = "events.out.tfevents.";

/// One call's file.
pub(crate) struct EventFile {
    folder: PathBuf,
    /// `None` until it is begun.
    path: Option<PathBuf>,
}

fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

impl EventFile {
    pub fn new(folder: PathBuf) -> EventFile {
        EventFile { folder, path: None }
    }

    /// If the folder has been removed or emptied, it gets the `earlier` generations again.
    pub fn write(&mut self, report: &Generation, earlier: &[Generation]) -> Result<(), FileError> {
        let mut events = Vec::new();
        let path = self.path.take().filter(|path| path.exists()).unwrap_or_else(|| {
            let _ = fs::create_dir(&self.folder);
            let time_of = |path: PathBuf| {
                path.file_name()?.to_str()?.strip_prefix(PREFIX)?.split('.').next()?.parse().ok()
            };
            let newest: Option<u64> = entries(&self.folder).filter_map(time_of).max();
            events = opening(report.generation);
            if newest.is_none() {
                events.extend(earlier.iter().flat_map(figures));
            }
            // Files are read in the order of their names, which must not hang on any machine's clock.
            let time = newest.map_or(0, |time| time.saturating_add(1)).max(now() as u64);
            self.folder.join(format!("{PREFIX}{time}.kwet"))
        });
        // tensorboard-rs's own writer has a thread that panics on a full disk, so only its framing is used.
        let mut bytes = Vec::new();
        for mut event in events.into_iter().chain(figures(report)) {
            event.set_wall_time(now());
            let event = event.write_to_bytes().expect("an event is plain data");
            RecordWriter::new(&mut bytes).write(&event).expect("memory can be written");
        }
        append(self.path.insert(path), &bytes)
    }
}

/// A start makes TensorBoard drop what it has read from `step` on. It ignores a run's first, so there are two.
fn opening(step: u64) -> Vec<Event> {
    let (mut version, mut start) = (Event::new(), Event::new());
    version.set_file_version("brain.Event:2".into());
    start.set_step(step as i64);
    start.mut_session_log().set_status(SessionLog_SessionStatus::START);
    vec![version, start.clone(), start]
}

fn figures(report: &Generation) -> Vec<Event> {
    let event = |(tag, number): (String, f64)| {
        let mut event = Event::new();
        event.set_step(report.generation as i64);
        event.set_summary(tensorboard_rs::summary::scalar(&tag, number as f32));
        event
    };
    scalars(report).into_iter().map(event).collect()
}

/// The numbers of a report, under tags such as `selfplay/mean_plies`, `loss/value` and `earlier/elo`.
fn scalars(report: &Generation) -> Vec<(String, f64)> {
    use serde_json::json;
    let Generation { games, positions, cpu_seconds, rating, rating_low, rating_high, learning_rate, .. } =
        report;
    let totals = json!({
        "games": games, "positions": positions, "cpu_seconds": cpu_seconds, "learning_rate": learning_rate,
        "rating": rating, "rating_low": rating_low, "rating_high": rating_high,
        "policy_entropy": report.policy_entropy, "setup_entropy": report.setup_entropy,
    });
    let mut groups = vec![
        ("run", totals),
        ("selfplay", json!(report.activity)),
        (
            "selfplay",
            json!({ "first_player_score": report.first_player_score, "setup_score": report.setup_score }),
        ),
        ("endings", json!(report.endings)),
        ("held_out_margin", json!(report.held_out_margin)),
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
