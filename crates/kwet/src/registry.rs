//! The games that the commands know. Most need only `kwet-core`'s registry; the few that need a game's type get it here.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kwet_core::{Register, TableSource};
use kwet_export::ExportError;
use kwet_game::{Game, Rules, RulesError};
use kwet_model::Model;
use kwet_selfplay::{Shard, ShardSamples};
use kwet_train::{AnnotatedGame, Bench, Device, Event, Job, Overrides, Summary, TrainError, Worker};

/// The work that is compiled for each game, since it runs by the node.
pub(crate) trait TypedGame: Sync + Send {
    fn train(
        &self,
        job: &Job,
        stop: &AtomicBool,
        tell: &mut dyn FnMut(Event<'_>),
    ) -> Result<Summary, TrainError>;

    fn work(
        &self,
        worker: &Worker,
        stop: &AtomicBool,
        tell: &mut dyn FnMut(&Shard),
        note: fn(&str),
    ) -> Result<(), TrainError>;

    fn bench(
        &self,
        model: Option<&Model>,
        overrides: &Overrides,
        device: Device,
        tables: &TableSource,
        time: Duration,
        stop: &AtomicBool,
    ) -> Result<Bench, TrainError>;

    fn export(&self, model: &Model, options: &kwet_export::Options, folder: &Path)
    -> Result<(), ExportError>;

    /// Says why `model` cannot be trained on or exported, if it cannot.
    fn check_model(&self, model: &Model) -> Result<(), String>;

    /// Replays every game.
    fn check_shard(&self, shard: &Shard) -> Result<(), String>;

    fn annotated(&self, shard: &Shard, index: usize) -> Result<AnnotatedGame, String>;
}

impl<G: Game> TypedGame for G {
    fn train(
        &self,
        job: &Job,
        stop: &AtomicBool,
        tell: &mut dyn FnMut(Event<'_>),
    ) -> Result<Summary, TrainError> {
        kwet_train::train(self, job, stop, tell)
    }

    fn work(
        &self,
        worker: &Worker,
        stop: &AtomicBool,
        tell: &mut dyn FnMut(&Shard),
        note: fn(&str),
    ) -> Result<(), TrainError> {
        kwet_train::work(self, worker, stop, tell, note)
    }

    fn bench(
        &self,
        model: Option<&Model>,
        overrides: &Overrides,
        device: Device,
        tables: &TableSource,
        time: Duration,
        stop: &AtomicBool,
    ) -> Result<Bench, TrainError> {
        kwet_train::bench(self, model, overrides, device, tables, time, stop)
    }

    fn export(
        &self,
        model: &Model,
        options: &kwet_export::Options,
        folder: &Path,
    ) -> Result<(), ExportError> {
        kwet_export::export(self, model, options, folder)
    }

    fn check_model(&self, model: &Model) -> Result<(), String> {
        model.learned::<G>().map(drop)
    }

    fn check_shard(&self, shard: &Shard) -> Result<(), String> {
        ShardSamples::of(self, shard, &Default::default(), None).map(drop)
    }

    fn annotated(&self, shard: &Shard, index: usize) -> Result<AnnotatedGame, String> {
        AnnotatedGame::of(self, shard, index)
    }
}

type Constructor = fn(Rules) -> Result<Box<dyn TypedGame>, RulesError>;

/// By the name of the game.
#[derive(Clone, Default)]
struct Constructors(HashMap<&'static str, Constructor>);

impl Register for Constructors {
    fn register<G: Game>(&mut self) {
        self.0.insert(G::RULEBOOK.game, |rules| Ok(Box::new(G::new(rules)?)));
    }
}

/// The games that the commands know. The default has none.
#[derive(Default)]
pub struct Registry {
    games: kwet_core::Registry,
    typed: Constructors,
}

impl Register for Registry {
    fn register<G: Game>(&mut self) {
        self.games.register::<G>();
        self.typed.register::<G>();
    }
}

impl Registry {
    /// Sittuyin, Maya Chess and Kyar Kwet.
    pub fn standard() -> Registry {
        let mut typed = Constructors::default();
        typed.register_standard_games();
        Registry { games: kwet_core::Registry::standard(), typed }
    }

    /// The same games, for boards and players.
    pub fn games(&self) -> &kwet_core::Registry {
        &self.games
    }

    pub(crate) fn with_tables(&self, source: TableSource) -> Registry {
        Registry { games: self.games.clone().with_tables(source), typed: self.typed.clone() }
    }

    /// `rules` must have come from [`Self::games`].
    pub(crate) fn typed(&self, rules: &Rules) -> Result<Box<dyn TypedGame>, RulesError> {
        self.typed.0[rules.book().game](rules.clone())
    }
}
