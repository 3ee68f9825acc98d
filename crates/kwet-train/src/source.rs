//! Where a round's games come from.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kwet_game::Game;
use kwet_net::Processor;

use crate::checkpoint::Place;
use crate::cluster::Cluster;
use crate::config::Config;
use crate::folder::Folder;
use crate::local::{Local, Played, Request};
use crate::resources::Resources;
use crate::teacher::Teacher;
use crate::{Job, Launcher, TrainError};

pub(crate) enum Source<G: Game> {
    Local(Box<Local<G>>),
    Cluster(Box<Cluster<G>>),
    Teacher(Teacher<G>),
}

impl<G: Game> Source<G> {
    /// Changes nothing on disk.
    pub fn new(
        game: &G,
        job: &Job,
        config: &Config,
        resources: &Resources<G>,
        processor: &Processor,
    ) -> Result<Self, TrainError> {
        let folder = &Folder(job.folder.clone());
        Ok(match (job.launcher, job.shards.is_empty()) {
            (Launcher::Local, true) => Source::Local(Box::new(Local::new(
                config.selfplay(game, resources),
                processor,
                processor.is_gpu(),
            ))),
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
