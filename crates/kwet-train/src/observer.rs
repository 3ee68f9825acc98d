//! Measuring a run as it goes, and keeping its figures, its lineage and its report.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_arena::cpu_time;
use kwet_game::Game;
use kwet_model::Model;
use kwet_store::{FileError, write_atomically};

use crate::evaluation::Baselines;
use crate::folder::Folder;
use crate::learner::Learner;
use crate::lineage::Lineage;
use crate::metrics::Metrics;
use crate::page::RunPage;
use crate::{Generation, measures};

/// The report is written again only after this many times as long as it took.
const PAGE_REST: u32 = 50;

pub(crate) struct Observer {
    folder: Folder,
    pub baselines: Baselines,
    pub metrics: Metrics,
    /// Its last call is this one.
    lineage: Lineage,
    /// The run's processor time when this call began, less that of the process.
    cpu_offset: f64,
    page: RunPage,
    next_page: Instant,
    /// The time of the reports since the last generation.
    page_time: Duration,
}

impl Observer {
    pub fn new(folder: &Folder, baselines: Baselines, metrics: Metrics, lineage: Lineage) -> Observer {
        Observer {
            folder: folder.clone(),
            baselines,
            metrics,
            cpu_offset: lineage.cpu_seconds() - cpu_time().as_secs_f64(),
            lineage,
            page: RunPage::default(),
            next_page: Instant::now(),
            page_time: Duration::ZERO,
        }
    }

    fn cpu_seconds(&self) -> f64 {
        ((self.cpu_offset + cpu_time().as_secs_f64()) * 1e3).round() / 1e3
    }

    /// Writes `report`, with what is measured of its `model`.
    pub fn record<G: Game>(
        &mut self,
        mut report: Generation,
        learner: &Learner<G>,
        model: &Model,
        stop: &AtomicBool,
        warn: &mut dyn FnMut(String),
    ) -> Result<(), FileError> {
        let (started, games) = (Instant::now(), learner.config.evaluation.games);
        report.learning_rate = Some(learner.trainer().rate(&learner.config.optimiser));
        report.matches = self.baselines.meet_all(model, &self.folder, games, stop, warn);
        measures::entropies(learner, model, &mut report, stop);
        let is_short = (games > 0 || model.shape().is_residual()) && stop.load(Ordering::Relaxed);
        report.unfinished = measures::losses(learner, &mut report, stop).is_none() || is_short;
        report.evaluation_seconds =
            Some((started.elapsed() + std::mem::take(&mut self.page_time)).as_secs_f64());
        report.cpu_seconds = Some(self.cpu_seconds());
        self.metrics.write(report)
    }

    /// Writes `report.html`, unless that has been done so lately that it would slow the run.
    pub fn refresh_page<G: Game>(
        &mut self,
        learner: &Learner<G>,
        stop: &AtomicBool,
    ) -> Result<(), FileError> {
        if Instant::now() < self.next_page { Ok(()) } else { self.write_page(learner, stop) }
    }

    fn write_page<G: Game>(&mut self, learner: &Learner<G>, stop: &AtomicBool) -> Result<(), FileError> {
        let started = Instant::now();
        let html = self.page.html(
            &learner.game,
            &learner.config,
            &self.folder,
            &self.metrics.history,
            &self.lineage,
            stop,
        );
        write_atomically(&self.folder.page(), html.as_bytes())?;
        self.page_time += started.elapsed();
        self.next_page = Instant::now() + PAGE_REST * started.elapsed();
        Ok(())
    }

    /// At the end of a call.
    pub fn close<G: Game>(&mut self, learner: &Learner<G>, stop: &AtomicBool) -> Result<(), FileError> {
        let cpu_seconds = self.cpu_seconds();
        self.lineage.history.last_mut().into_iter().for_each(|call| call.cpu_seconds = cpu_seconds);
        self.lineage.write(&self.folder)?;
        self.write_page(learner, stop)
    }
}
