//! The part of a cluster's run that plays.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_core::TableSource;
use kwet_game::Game;
use kwet_net::{Device, Processor};
use kwet_selfplay::{SelfPlay, Shard};

use super::order::{self, Order};
use super::waiting::nap;
use crate::folder::Folder;
use crate::local::{Local, Request, is_batched, lane};
use crate::resources::Resources;
use crate::{TrainError, book, hardware};

/// How long a worker for one round looks for its order, which a network file system may be slow to show.
const LOOKING_TIME: Duration = Duration::from_secs(10);

/// One task of a run whose [`Launcher`](crate::Launcher) is not local.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Worker {
    /// The run's folder.
    pub folder: PathBuf,
    /// From 0.
    pub task: u64,
    /// The one round to play. Without it, the worker plays each round as it is ordered.
    pub round: Option<u64>,
    /// Then it ends once it has had nothing to do for this long.
    pub idle: Duration,
    /// What evaluates a residual network.
    pub device: Device,
    /// Where any endgame tables come from.
    pub tables: TableSource,
}

/// What a worker keeps from one order to the next.
struct Kept<G> {
    processor: Option<Processor>,
    resources: Resources<G>,
}

impl Worker {
    /// A worker on the CPU that plays every round, and ends after ten idle minutes.
    pub fn new(folder: impl Into<PathBuf>, task: u64) -> Worker {
        Worker {
            folder: folder.into(),
            task,
            round: None,
            idle: Duration::from_secs(600),
            device: Device::Cpu,
            tables: TableSource::default(),
        }
    }

    /// The lowest round's order that concerns it.
    fn order(&self) -> Result<Option<Order>, TrainError> {
        let mut orders = order::list(&Folder(self.folder.clone())).into_iter();
        let found = orders.find(|(round, _)| self.round.is_none_or(|wanted| wanted == *round));
        let Some(order) = found.map(|(_, folder)| Order::read(&folder)).transpose()?.flatten() else {
            return Ok(None);
        };
        let (terms, version) = (&order.terms, env!("CARGO_PKG_VERSION"));
        if terms.kwet != version {
            Err(TrainError::Refused(format!(
                "the run is trained by kwet {}, and this is {version}",
                terms.kwet
            )))
        } else if self.task >= terms.tasks {
            Err(TrainError::Refused(format!(
                "there is no task {}: the run has {}, from 0",
                self.task, terms.tasks
            )))
        } else {
            Ok(Some(order))
        }
    }

    /// A device is opened only when a network needs one.
    fn fill<G: Game>(
        &self,
        game: &G,
        order: &Order,
        Kept { processor, resources }: &mut Kept<G>,
        stop: &AtomicBool,
        tell: &mut impl FnMut(&Shard),
        note: &mut impl FnMut(&str),
    ) -> Result<(), TrainError> {
        let (terms, player) = (&order.terms, order.player()?.upgraded::<G>().map_err(TrainError::Refused)?);
        let learned = player.learned::<G>().map_err(TrainError::Refused)?;
        if learned.rules() != game.rules() {
            return Err(TrainError::Refused(format!(
                "the order is for {}, not {}",
                learned.rules(),
                game.rules()
            )));
        }
        if processor.is_none() && is_batched(player.shape(), &terms.selfplay) {
            let opened = processor.insert(self.device.open()?);
            opened.fallback_note().iter().for_each(|text| note(text));
            hardware::check(game, opened, player.shape(), [lane::<G>(&terms.selfplay), 1], stop)?;
        }
        let book = book::find(&terms.book, [&Folder(self.folder.clone())])?;
        *resources = Resources::fetch(game, &terms.tables, &self.tables, book)?;
        let selfplay = resources.equip(
            SelfPlay::new(game, terms.selfplay, terms.search, terms.seed),
            &terms.tables,
            &terms.book,
        );
        let request = Request { player: &player, round: terms.round, games: order.games_of(self.task) };
        let processor = processor.clone().unwrap_or_default();
        let played =
            processor.guard(|| Local::new(selfplay, &processor, false).play(request, stop, || {}))?;
        if let Some((shard, _)) = played {
            order.deliver(self.task, &shard)?;
            tell(&shard);
        }
        Ok(())
    }
}

/// Plays the worker's share of each order on the current rayon pool, and tells of each shard that it delivers.
/// `note` gets anything else that the user should know.
///
/// # Errors
/// If an order cannot be read or played, or its shard cannot be written.
pub fn work<G: Game>(
    game: &G,
    worker: &Worker,
    stop: &AtomicBool,
    mut tell: impl FnMut(&Shard),
    mut note: impl FnMut(&str),
) -> Result<(), TrainError> {
    let (mut idle_since, mut kept) = (Instant::now(), Kept { processor: None, resources: Resources::NONE });
    let patience = worker.round.map_or(worker.idle, |_| LOOKING_TIME);
    while !stop.load(Ordering::Relaxed) {
        let order = worker.order()?;
        if let Some(order) = order.as_ref().filter(|order| !order.shard_of(worker.task).exists()) {
            // If the order has gone meanwhile, another copy of this task has done the work.
            let filled = worker.fill(game, order, &mut kept, stop, &mut tell, &mut note);
            filled.or_else(|error| if order.is_open() { Err(error) } else { Ok(()) })?;
            idle_since = Instant::now();
        }
        if order.is_some() && worker.round.is_some() || idle_since.elapsed() > patience {
            break;
        }
        nap(idle_since);
    }
    Ok(())
}
