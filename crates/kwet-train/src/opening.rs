//! Getting a run ready for one call. All that can be refused is checked before its folder is touched.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_core::AnyGame;
use kwet_game::Game;
use kwet_model::Model;
use kwet_net::Processor;
use kwet_store::Lock;

use crate::checkpoint::Place;
use crate::config::saved::Recipe;
use crate::config::{Config, Init};
use crate::evaluation::Baselines;
use crate::folder::{Folder, survive};
use crate::learner::Learner;
use crate::lineage::{Call, Lineage, Origin};
use crate::local::lane;
use crate::metrics::Metrics;
use crate::observer::Observer;
use crate::resources::Resources;
use crate::resume::{self, Plan};
use crate::source::Source;
use crate::{Event, Job, TrainError, book, fork, hardware, memory};

/// A run that is locked, and where it left off.
pub(crate) struct Opened<G: Game> {
    pub folder: Folder,
    pub learner: Learner<G>,
    pub source: Source<G>,
    pub place: Place,
    pub processor: Processor,
    pub observer: Observer,
    /// What a new run's parent changes in the recipe.
    pub note: Option<String>,
    /// For endgame tables, which is no part of the time for training.
    pub waited: Duration,
    pub lock: Lock,
}

pub(crate) fn open<G: Game>(
    game: &G,
    job: &Job,
    interrupt: &AtomicBool,
    tell: &mut dyn FnMut(Event<'_>),
) -> Result<Opened<G>, TrainError> {
    let folder = Folder(job.folder.clone());
    folder.check_owner()?;
    let forked = fork::source(job, &folder)?;
    // Until it is copied, a fork is its parent.
    let present = forked.as_ref().unwrap_or(&folder);
    let mut recipe = Recipe::read(present)?;
    let last_used = recipe.last_used.as_ref().or(Some(&recipe.overrides)).filter(|_| present.has_begun());
    let old_config = Config::new(game.rules()).edited(last_used.unwrap_or(&Default::default()));
    let Plan { mut config, processor, parent, parent_note } = resume::plan(game, present, &recipe, job)?;
    processor.fallback_note().iter().for_each(|note| tell(Event::Note(note)));
    let shape = config.shape::<G>()?;
    memory::check(&shape, config.replay.batch, processor.is_gpu())?;

    job.book.iter().for_each(|book| config.book.checksum = book.checksum());
    let copied_run = job.overrides.run.clone().map(Folder);
    let kept_book = || book::find(&config.book, [present].into_iter().chain(&copied_run));
    let (book, fetching) = (job.book.clone().map_or_else(kept_book, |book| Ok(Some(book)))?, Instant::now());
    let resources = Resources::fetch(game, &config.tables, &job.tables, book)?;
    let waited = fetching.elapsed();
    let mut source = Source::new(game, job, &config, &resources, &processor)?;
    let baselines =
        Baselines::new(&AnyGame::of(game.clone()).with_tables(job.tables.clone()), &config, interrupt)?;
    let sizes = [lane::<G>(&config.selfplay), config.replay.batch];
    hardware::check(game, &processor, &shape, sizes, interrupt)?
        .iter()
        .for_each(|check| tell(Event::Gpu(check)));

    let lock = folder.lock()?;
    if let Some(forked) = &forked {
        fork::copy(forked, &folder)?;
        recipe.damage.clear();
    }
    let mut warn = |warning: String| tell(Event::Warning(&warning));
    let (mut learner, place) = processor
        .guard(|| resume::learner(game, &folder, config, &processor, parent.as_ref(), &mut warn))??;
    source.resume(place, &mut warn);
    if shape.is_residual() && !processor.is_gpu() {
        warn("a residual network learns hundreds of times more slowly on a CPU than a sparse one".into());
    }
    let metrics = Metrics::open(&folder, place.experience.generations, &mut warn)?;
    resources.book.iter().try_for_each(|book| book::keep(book, &folder))?;
    recipe.replace(&learner.config, &folder, &mut warn)?;

    let own = survive(Lineage::read(&folder), &folder, &mut warn)?.unwrap_or_default();
    let (mut lineage, origin, cpu_seconds) = match &forked {
        Some(forked) => of_fork(forked, &learner.model()),
        None => of_own(own, &learner.config.init, parent.as_ref()),
    };
    let cpu_seconds =
        metrics.history.last().and_then(|last| last.cpu_seconds).unwrap_or(0.0).max(cpu_seconds);
    let configs = [&old_config, &learner.config];
    lineage.history.push(Call::new(&job.command, place.experience.generations, configs, origin, cpu_seconds));
    lineage.write(&folder)?;
    forked.iter().try_for_each(|_| fork::finish(&folder))?;

    learner.resources = resources;
    resume::refill_window(&mut learner, &folder, place, || interrupt.load(Ordering::Relaxed), &mut warn)?;
    source.workers_wanted(&job.program).iter().for_each(|note| tell(Event::Note(note)));
    let observer = Observer::new(&folder, baselines, metrics, lineage);
    Ok(Opened { folder, learner, source, place, processor, observer, note: parent_note, waited, lock })
}

/// The lineage before this call, the parent to note with it, and the processor time so far.
type Before = (Lineage, Option<Origin>, f64);

fn of_fork(parent: &Folder, model: &Model) -> Before {
    let (name, lineage) = (Origin::name_of(&parent.0), Lineage::read(parent).unwrap_or_default());
    let cpu_seconds = lineage.cpu_seconds();
    (lineage.inherited(&name), Some(Origin { name, checksum: model.checksum(), fork: true }), cpu_seconds)
}

/// `parent` is the model of `init`, if the run begins with this call.
fn of_own(own: Lineage, init: &Init, parent: Option<&Model>) -> Before {
    if !own.history.is_empty() || init.model.is_empty() {
        let cpu_seconds = own.cpu_seconds();
        return (own, None, cpu_seconds);
    }
    let name = Origin::name_of(init.model.as_ref());
    let lineage = parent.map_or(own, |model| Lineage::of_model(init.model.as_ref(), model).inherited(&name));
    (lineage, Some(Origin { name, checksum: init.checksum.clone(), fork: false }), 0.0)
}
