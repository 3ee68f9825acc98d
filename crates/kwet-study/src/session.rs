//! The driver of every study: it plays or recalls batches of games, tells of progress, and writes what was found.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use kwet_arena::Playout;
use kwet_core::{Limits, PlayerConfig};
use kwet_draw::plain;
use kwet_stats::Level;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::Result;
use crate::report::{Page, Provenance, Table};
use crate::{StudyError, StudyFolder};

/// How far a study has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing, such as `halving the candidates`. Empty in a study that does one thing.
    pub stage: &'static str,
    /// Games played by this call.
    pub played: u64,
    /// Games that an earlier call played.
    pub recalled: u64,
    /// The sum of the nodes a move over the played games. It measures the work where their searches differ.
    pub played_nodes: u64,
    /// The same for the recalled games.
    pub recalled_nodes: u64,
    /// The games begun so far to check findings with a longer search. They are beyond the study's cost.
    pub check_games: u64,
}

type Listener<'a> = Box<dyn FnMut(Progress) + Send + 'a>;

/// One call's work on a study. It plays on the current rayon pool.
pub struct Session<'a> {
    pub(crate) folder: &'a StudyFolder,
    pub(crate) provenance: Provenance,
    pub(crate) stop: &'a AtomicBool,
    /// See [`Self::look`].
    extent: String,
    progress: Mutex<(Progress, Listener<'a>)>,
}

/// What a study found. Its folder holds the same, and more.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// The figures, as one JSON object.
    pub data: Value,
    /// The main table, the summary and the warnings, for a terminal.
    pub text: String,
    /// The HTML page.
    pub report: PathBuf,
}

/// What a study has to say, before it is written down.
pub(crate) struct Draft {
    pub data: Value,
    pub summary: Vec<String>,
    /// For a terminal.
    pub main_tables: String,
    /// Each file's name without `.csv`, and its table.
    pub files: Vec<(&'static str, Table)>,
}

/// A game that the study can count. `player` is the one who might forfeit.
pub(crate) fn countable(playout: Option<Playout>, player: &PlayerConfig) -> Result<Playout> {
    let playout = playout.ok_or(StudyError::Interrupted)?;
    match playout.termination.forfeit() {
        Some(forfeit) => Err(StudyError::Forfeit { player: player.name().into(), forfeit: forfeit.clone() }),
        None => Ok(playout),
    }
}

impl<'a> Session<'a> {
    /// `folder` keeps the games and gets the report; its settings must cover all but the number of games. The
    /// study adds its rules and warnings to `provenance`. `stop` ends it with [`StudyError::Interrupted`].
    pub fn new(folder: &'a StudyFolder, provenance: Provenance, stop: &'a AtomicBool) -> Self {
        Session {
            folder,
            provenance,
            stop,
            extent: String::new(),
            progress: Mutex::new((Progress::default(), Box::new(|_| {}))),
        }
    }

    /// The same, calling `listener` after each game and at each new stage.
    #[must_use]
    pub fn with_progress(self, listener: impl FnMut(Progress) + Send + 'a) -> Self {
        Session { progress: Mutex::new((Progress::default(), Box::new(listener))), ..self }
    }

    /// Begins the work, and gives the level of each family of intervals. `extent` is all that the figures depend on besides
    /// the folder's settings.
    pub(crate) fn look(&mut self, extent: String) -> Result<Level> {
        self.folder.keep_results(&extent)?;
        self.extent = extent;
        Ok(self.folder.level(&self.extent)?)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub(crate) fn check_stop(&self) -> Result<()> {
        if self.is_stopped() { Err(StudyError::Interrupted) } else { Ok(()) }
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if !self.provenance.warnings.contains(&warning) {
            self.provenance.warnings.push(warning);
        }
    }

    /// Notes for the report that `player` has played, and under which rules.
    pub(crate) fn credit(&mut self, player: &PlayerConfig) {
        let rules = player.game().rules().resolved();
        if !self.provenance.rules.contains(&rules) {
            self.provenance.rules.push(rules);
        }
        player.warnings().iter().for_each(|warning| self.warn(warning.clone()));
    }

    fn report(&self, change: impl FnOnce(&mut Progress)) {
        let (progress, listener) = &mut *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        change(progress);
        listener(*progress);
    }

    pub(crate) fn begin(&self, stage: &'static str) {
        self.report(|progress| progress.stage = stage);
    }

    /// Announces `games` more games, which check the findings.
    pub(crate) fn begin_check(&self, games: u64) {
        self.report(|progress| {
            progress.stage = "checking the findings with a longer search";
            progress.check_games += games;
        });
    }

    /// The games that the journal has under `key`; or else `play` plays them, and the journal gets them. `play` is
    /// given something to call after each game. `limits` are those of each move.
    pub(crate) fn batch<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        limits: Limits,
        play: impl FnOnce(&(dyn Fn() + Sync)) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        self.check_stop()?;
        let (mut is_recalled, nodes) = (true, limits.nodes.unwrap_or(0));
        let games = self.folder.recall_or(key, || {
            is_recalled = false;
            play(&|| {
                self.report(|progress| {
                    progress.played += 1;
                    progress.played_nodes = progress.played_nodes.saturating_add(nodes);
                })
            })
        })?;
        if is_recalled {
            self.report(|progress| {
                progress.recalled += games.len() as u64;
                progress.recalled_nodes =
                    progress.recalled_nodes.saturating_add(nodes.saturating_mul(games.len() as u64));
            });
        }
        Ok(games)
    }

    /// Writes `report.html`, the CSV files, and the JSON under the name `json_file`.
    pub(crate) fn publish(mut self, page: &Page, json_file: &str, draft: Draft) -> Result<Findings> {
        self.folder.record_look(&self.extent)?;
        self.folder.take_warnings().into_iter().for_each(|warning| self.warn(warning));
        let Draft { mut data, summary, main_tables, files } = draft;
        let Provenance { seed, warnings, .. } = &self.provenance;
        (data["seed"], data["summary"], data["warnings"]) = (json!(seed), json!(summary), json!(warnings));
        self.folder.write(json_file, format!("{data:#}\n"))?;
        for (name, table) in files {
            self.folder.write(&format!("{name}.csv"), table.to_csv())?;
        }
        let mut text = format!("{main_tables}\n");
        text.extend(summary.iter().map(|finding| format!("{}\n", plain(finding))));
        text.extend(warnings.iter().map(|warning| format!("Warning: {}\n", plain(warning))));
        Ok(Findings {
            data,
            text,
            report: self.folder.write("report.html", page.to_html(&summary, &self.provenance))?,
        })
    }
}
