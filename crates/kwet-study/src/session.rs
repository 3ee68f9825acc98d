//! Playing a study's games on every thread, keeping them, and writing what was found.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use kwet_arena::Seat;
use kwet_game::{Game, Rules, seeded_rng};
use kwet_record::{Outcome, Record};
use kwet_report::{Page, Provenance, StudyFolder, Table};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::played::{CAPPED, Played, Sample};
use crate::referee::Series;
use crate::{Conduct, StudyError};

/// Games in one entry of the journal.
const BATCH: u64 = 16;
/// A study holds its games in memory, at about 3 KB each with their records.
const MAX_GAMES: u64 = 500_000;
/// Above this share of repeats, the games say noticeably less than their number suggests.
const NOTABLE_REPEATS: f64 = 0.1;

/// One call's work on a study. It plays on the current rayon pool.
#[non_exhaustive]
pub struct Session<'a> {
    /// Keeps the games, and gets the report. Its settings must cover all but the number of games.
    pub folder: &'a StudyFolder,
    /// The study adds its rules and its own warnings.
    pub provenance: Provenance,
    /// Ends the study with [`StudyError::Interrupted`].
    pub stop: &'a AtomicBool,
    /// How the games are played.
    pub conduct: Conduct,
    /// Gets the games that this call has played, and the number that it has to.
    pub on_progress: &'a (dyn Fn(u64, u64) + Sync),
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
    pub main_table: Table,
    /// Each file's name without `.csv`, and its table.
    pub files: Vec<(&'static str, Table)>,
}

fn batch_key(id: [u64; 3], games: &Range<u64>) -> String {
    format!("games {games:?} of {id:?}")
}

/// The games of a series that `folder` has, from the first on.
pub(crate) fn games_kept(folder: &StudyFolder, id: [u64; 3]) -> u64 {
    let mut kept = 0;
    while folder.has(&batch_key(id, &(kept..kept + BATCH))) {
        kept += BATCH;
    }
    (kept + 1..kept + BATCH).rfind(|&end| folder.has(&batch_key(id, &(kept..end)))).unwrap_or(kept)
}

pub(crate) fn check_size(games: u64) -> Result<(), StudyError> {
    match games {
        0 => Err(StudyError::Refused("a study needs at least one game".into())),
        1..=MAX_GAMES => Ok(()),
        _ => {
            Err(StudyError::Refused(format!("{games} games are over the limit of {MAX_GAMES} for one study")))
        }
    }
}

impl<'a> Session<'a> {
    /// With the default [`Conduct`], and no news of progress.
    pub fn new(folder: &'a StudyFolder, provenance: Provenance, stop: &'a AtomicBool) -> Self {
        Session { folder, provenance, stop, conduct: Conduct::default(), on_progress: &|_, _| {} }
    }

    fn check_stop(&self) -> Result<(), StudyError> {
        if self.stop.load(Ordering::Relaxed) { Err(StudyError::Interrupted) } else { Ok(()) }
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if !self.provenance.warnings.contains(&warning) {
            self.provenance.warnings.push(warning);
        }
    }

    /// The games of each series, which are also written as records.
    pub(crate) fn play<G: Game>(&mut self, all: &[Series<G>]) -> Result<Vec<Vec<Played>>, StudyError> {
        let mut batches = Vec::new();
        for (place, series) in all.iter().enumerate() {
            for first in (0..series.games).step_by(BATCH as usize) {
                self.check_stop()?;
                let range = first..series.games.min(first + BATCH);
                let key = batch_key(series.id, &range);
                batches.push((place, range, self.folder.recall::<Vec<Played>>(&key)?, key));
            }
        }
        let missing = batches.iter().filter(|batch| batch.2.is_none());
        let (done, total) = (AtomicU64::new(0), missing.map(|batch| batch.1.end - batch.1.start).sum());
        let unplayed = batches.iter_mut().filter(|batch| batch.2.is_none());
        unplayed.par_bridge().try_for_each(|(place, range, games, key)| {
            let (series, is_stopped) = (&all[*place], || self.check_stop().is_err());
            let mut seat = Seat::new(&series.player);
            for index in range {
                let rng = &mut seeded_rng(self.provenance.seed, &[&series.id[..], &[index]].concat());
                let played = series.play(&mut seat, self.conduct, rng, &is_stopped);
                self.check_stop()?;
                games.get_or_insert_default().push(played.map_err(|forfeit| series.failed(forfeit))?);
                (self.on_progress)(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            }
            Ok::<_, StudyError>(self.folder.record(key, &games.as_deref().unwrap_or_default())?)
        })?;

        let mut games = vec![Vec::new(); all.len()];
        batches.into_iter().for_each(|(place, _, batch, _)| games[place].extend(batch.into_iter().flatten()));
        self.review(all, &games);
        self.write_games(all, &games)?;
        Ok(games)
    }

    fn review<G: Game>(&mut self, all: &[Series<G>], games: &[Vec<Played>]) {
        for series in all {
            let rules = rules_of(series).resolved();
            if !self.provenance.rules.contains(&rules) {
                self.provenance.rules.push(rules);
            }
            series.player.warnings().iter().for_each(|warning| self.warn(warning.clone()));
        }
        let samples = Vec::from_iter(games.iter().map(Sample::of));
        let total: usize = games.iter().map(Vec::len).sum();
        let repeats = total - samples.iter().map(|sample| sample.0.len()).sum::<usize>();
        if repeats as f64 > NOTABLE_REPEATS * total as f64 {
            self.warn(format!(
                "{repeats} of the {total} games repeat another, and add nothing to the certainty of any figure"
            ));
        }
        let capped: u64 = samples.iter().map(Sample::capped).sum();
        if capped > 0 {
            let plies = self.conduct.max_plies;
            self.warn(format!(
                "{capped} of the {total} games were cut short at {plies} plies, and count as draws"
            ));
        }
        self.folder.take_warnings().into_iter().for_each(|warning| self.warn(warning));
    }

    fn write_games<G: Game>(&self, all: &[Series<G>], games: &[Vec<Played>]) -> Result<(), StudyError> {
        let mut text = String::new();
        for (place, (series, games)) in all.iter().zip(games).enumerate() {
            let write = |(index, game)| {
                self.check_stop()?;
                let mut record = record(series, game, self.provenance.seed);
                record.set_tag("Round", format!("{}.{}", place + 1, index + 1));
                record.to_text(&[]).map_err(StudyError::Record)
            };
            text += &games.par_iter().enumerate().map(write).collect::<Result<String, _>>()?;
        }
        self.folder.write(&format!("games.{}", Record::extension(rules_of(&all[0]))), text)?;
        Ok(())
    }

    pub(crate) fn page(&self, title: String) -> Page {
        Page::new(title, self.provenance.clone())
    }

    /// Writes `report.html`, `results.json` and the CSV files.
    pub(crate) fn publish(self, mut page: Page, draft: Draft) -> Result<Findings, StudyError> {
        let Draft { mut data, summary, main_table, files } = draft;
        let Provenance { seed, warnings, .. } = &self.provenance;
        (data["seed"], data["conduct"]) = (json!(seed), json!(self.conduct));
        (data["summary"], data["warnings"]) = (json!(summary), json!(warnings));
        self.folder.write("results.json", format!("{data:#}\n"))?;
        for (name, table) in files {
            self.folder.write(&format!("{name}.csv"), table.to_csv())?;
        }
        let mut text = format!("{main_table}\n");
        for finding in summary {
            text += &format!("{}\n", kwet_report::plain(&finding));
            page.summary(finding);
        }
        text.extend(warnings.iter().map(|warning| format!("Warning: {}\n", kwet_report::plain(warning))));
        Ok(Findings { data, text, report: self.folder.write("report.html", page.to_html())? })
    }
}

fn rules_of<G: Game>(series: &Series<G>) -> &Rules {
    series.start.position().game().rules()
}

fn record<G: Game>(series: &Series<G>, game: &Played, seed: u64) -> Record {
    let fen = series.start.position().game().fen(series.start.start());
    let outcome = [Outcome::SecondWins, Outcome::Draw, Outcome::FirstWins][game.half_points];
    let moves = game.moves.split_whitespace().map(String::from).collect();
    let mut record = Record::new(rules_of(series).clone(), fen, moves, outcome);
    record.set_tag("Event", format!("kwet, seed {seed}"));
    record.set_tag("White", series.player.name());
    record.set_tag("Black", series.player.name());
    if let Some(opening) = &series.opening {
        record.set_tag("Opening", opening);
    }
    record.set_tag("Termination", if game.ending == CAPPED { "adjudication" } else { "normal" });
    record.set_tag("Ending", &game.ending);
    record
}
