//! The cache of endgame tables, with what it tells the user.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::HumanDuration;
use kwet_arena::{TableCache, TableEvent};
use kwet_study::counted;

use crate::output::{count, note};
use crate::progress::Progress;

pub fn cache(folder: Option<PathBuf>, stop: Arc<AtomicBool>) -> TableCache {
    // With the positions in all, while tables are being built.
    let bar = Mutex::new(None::<(Progress, u64)>);
    TableCache::new(folder, stop, move |event| {
        let bar = &mut *bar.lock().unwrap_or_else(PoisonError::into_inner);
        let mut line = |text: String| match bar {
            Some((progress, _)) => progress.line(text),
            None => note(text),
        };
        match event {
            TableEvent::Begun(cost, folder) => {
                let seconds = (cost.seconds / rayon::current_num_threads() as f64).max(1.0);
                line(format!(
                    "Building {} in {}: {} positions, in about {}, with about {} of memory and {} of disk.",
                    counted(cost.tables as u64, "endgame table"),
                    folder.display(),
                    count(cost.positions as f64),
                    HumanDuration(Duration::from_secs_f64(seconds)),
                    cost.room.memory,
                    cost.room.disk
                ));
                *bar = Some((Progress::new("positions"), cost.positions));
            }
            TableEvent::Advanced(done) => {
                bar.iter_mut()
                    .for_each(|(progress, all)| progress.update(done, (done as f64 / *all as f64).min(1.0)));
            }
            TableEvent::Waiting => line("Waiting for another kwet, which is building the next table.".into()),
            TableEvent::Damaged(error) => line(format!("warning: {error}; it is built again")),
            TableEvent::Unsaved(error) => line(format!(
                "warning: {error}; the tables are used without being kept. Name another folder with --tables"
            )),
            TableEvent::Ended => *bar = None,
        }
    })
}
