//! Where a round's games come from.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use kwet_game::Game;
use kwet_model::{Model, Network, Shape};
use kwet_net::Processor;
use kwet_selfplay::{Fleet, SelfPlay, Shard};

use crate::checkpoint::Place;
use crate::cluster::Cluster;
use crate::config::Config;
use crate::folder::Folder;
use crate::teacher::Teacher;
use crate::{Job, Launcher, TrainError};

/// The games that are wanted.
pub(crate) struct Request<'a> {
    pub player: &'a Model,
    pub round: u64,
    pub games: Range<u64>,
}

/// A round's games and the time that they took, unless they were stopped or there are no more.
pub(crate) type Played = Option<(Shard, Duration)>;

pub(crate) enum Source<G: Game> {
    Local(Box<Local<G>>),
    Cluster(Box<Cluster<G>>),
    Teacher(Teacher<G>),
}

impl<G: Game> Source<G> {
    /// Changes nothing on disk.
    pub fn new(game: &G, job: &Job, config: &Config, processor: &Processor) -> Result<Self, TrainError> {
        let folder = &Folder(job.folder.clone());
        Ok(match (job.launcher, job.shards.is_empty()) {
            (Launcher::Local, true) => {
                Source::Local(Box::new(Local::new(config.selfplay(game), processor, processor.is_gpu())))
            }
            (Launcher::Local, false) => Source::Teacher(Teacher::new(game, &job.shards, folder)?),
            (launcher, true) => Source::Cluster(Box::new(Cluster::new(game, folder, config, launcher)?)),
            _ => {
                return Err(TrainError::Refused("--shards plays no games, so it takes no --launcher".into()));
            }
        })
    }

    pub fn resume(&mut self, place: Place, warn: &mut dyn FnMut(String)) {
        match self {
            Source::Local(_) => {}
            Source::Cluster(cluster) => cluster.advice().into_iter().for_each(warn),
            Source::Teacher(teacher) => {
                teacher.skip_past(place.last_taught);
                if teacher.left() == 0 {
                    warn("the run has learned from all these shards already".into());
                }
            }
        }
    }

    /// What the user must start, if nothing else will play the games.
    pub fn workers_wanted(&self, program: &str) -> Option<String> {
        if let Source::Cluster(cluster) = self { cluster.workers_wanted(program) } else { None }
    }

    pub fn teacher(&self) -> Option<&Teacher<G>> {
        if let Source::Teacher(teacher) = self { Some(teacher) } else { None }
    }

    /// Does `other` meanwhile, whatever comes of the games.
    pub fn play(
        &mut self,
        request: Request<'_>,
        stop: &AtomicBool,
        warn: &mut dyn FnMut(String),
        other: impl FnOnce() + Send,
    ) -> Result<Played, TrainError> {
        match self {
            Source::Local(local) if !request.games.is_empty() => Ok(local.play(request, stop, other)),
            Source::Cluster(cluster) if !request.games.is_empty() => {
                let mut other = Some(other);
                let mut once = || other.take().into_iter().for_each(|other| other());
                let played = cluster.play(request, stop, warn, &mut once);
                once();
                played
            }
            Source::Teacher(teacher) if !request.games.is_empty() => {
                other();
                Ok(teacher.next(request.round, warn).map(|shard| (shard, Duration::ZERO)))
            }
            _ => {
                other();
                Ok(None)
            }
        }
    }
}

/// Self-play in this process.
pub(crate) struct Local<G: Game> {
    selfplay: SelfPlay<G>,
    processor: Processor,
    lane: usize,
    /// Whether games go on from one round to the next. Were a GPU to finish each round's games, it would spend
    /// most of its time on the last few.
    carries_on: bool,
    fleet: Option<Fleet<G>>,
}

/// A sparse network is evaluated sooner than its positions could be sent to a GPU.
pub(crate) fn is_batched(shape: &Shape, settings: &kwet_selfplay::Settings) -> bool {
    shape.is_residual() && settings.games_in_flight > 0
}

/// The positions in a batch of self-play.
pub(crate) fn lane<G: Game>(settings: &kwet_selfplay::Settings) -> usize {
    (settings.games_in_flight as usize).div_ceil(Fleet::<G>::LANES)
}

impl<G: Game> Local<G> {
    pub fn new(selfplay: SelfPlay<G>, processor: &Processor, carries_on: bool) -> Self {
        let lane = lane::<G>(selfplay.settings());
        Local { selfplay, processor: processor.clone(), lane, carries_on, fleet: None }
    }

    pub fn play(&mut self, request: Request<'_>, stop: &AtomicBool, other: impl FnOnce() + Send) -> Played {
        let Request { player, round, games } = request;
        if !is_batched(player.shape(), self.selfplay.settings()) {
            let (shard, took) = self.selfplay.play(&Network::new(player), round, games, stop, other);
            return Some((shard?, took));
        }
        let (started, network) = (Instant::now(), self.processor.evaluator(&player.weights(), self.lane));
        let all = games.start..if self.carries_on { u64::MAX } else { games.end };
        let mut fleet = self.fleet.take().unwrap_or_else(|| Fleet::new(&self.selfplay, all));
        let shard = fleet.play(&network, round, games, stop, other);
        self.fleet = self.carries_on.then_some(fleet);
        Some((shard?, started.elapsed()))
    }
}
