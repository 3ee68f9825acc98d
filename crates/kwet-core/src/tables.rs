//! Endgame tables with their game's type hidden, and where players get them.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use kwet_endgame::{
    Bytes, Clocks, Counts, Exact, Host, InMemory, Material, MaterialError, TableError, Tables,
};
use kwet_game::{Game, Rules, SeededRng, Turn};

use crate::{AnyGame, AnyPosition, Board};

/// The [`Tables`] of any game, which says what each method does. A position of another game makes them panic.
#[allow(missing_docs, clippy::missing_errors_doc, reason = "each is that of `Tables`")]
pub trait AnyTables: Any + Send + Sync {
    fn material(&self, text: &str) -> Result<Material, MaterialError>;
    fn material_of(&self, position: &dyn AnyPosition) -> Result<Material, MaterialError>;
    fn name(&self, material: Material) -> String;
    fn up_to(&self, men: usize) -> Vec<Material>;
    fn fetch(&mut self, endings: &[Material], host: &dyn Host) -> Result<(), TableError>;
    fn size(&self) -> (usize, Bytes);
    fn counts(&self, material: Material, host: &dyn Host) -> Option<Counts>;
    fn probe(&self, position: &dyn AnyPosition) -> Option<Exact>;
    fn turns(&self, position: &dyn AnyPosition) -> Option<Vec<(Turn, Exact)>>;
    fn line(&self, position: &dyn AnyPosition, most_turns: usize) -> Vec<Turn>;
    fn random_position(&self, material: Material, rng: &mut SeededRng) -> Option<Board>;
}

impl dyn AnyTables {
    /// The tables with their type, for code that is written for the game `G`.
    ///
    /// # Panics
    /// If they are another game's.
    pub fn typed<G: Game>(self: Arc<Self>) -> Arc<Tables<G>> {
        let tables: Arc<dyn Any + Send + Sync> = self;
        tables.downcast().unwrap_or_else(|_| panic!("these are not tables of {}", G::RULEBOOK.game))
    }
}

impl<G: Game> AnyTables for Tables<G> {
    fn material(&self, text: &str) -> Result<Material, MaterialError> {
        self.material(text)
    }

    fn material_of(&self, position: &dyn AnyPosition) -> Result<Material, MaterialError> {
        self.material_of(position.typed::<G>().state())
    }

    fn name(&self, material: Material) -> String {
        self.name(material)
    }

    fn up_to(&self, men: usize) -> Vec<Material> {
        self.up_to(men)
    }

    fn fetch(&mut self, endings: &[Material], host: &dyn Host) -> Result<(), TableError> {
        self.fetch(endings, host)
    }

    fn size(&self) -> (usize, Bytes) {
        self.size()
    }

    fn counts(&self, material: Material, host: &dyn Host) -> Option<Counts> {
        self.counts(material, host)
    }

    fn probe(&self, position: &dyn AnyPosition) -> Option<Exact> {
        self.probe(position.typed::<G>().state())
    }

    fn turns(&self, position: &dyn AnyPosition) -> Option<Vec<(Turn, Exact)>> {
        self.turns(position.typed())
    }

    fn line(&self, position: &dyn AnyPosition, most_turns: usize) -> Vec<Turn> {
        self.line(position.typed(), most_turns)
    }

    fn random_position(&self, material: Material, rng: &mut SeededRng) -> Option<Board> {
        self.random_position(material, rng).map(Board::new)
    }
}

/// A set of tables that some player has.
struct InUse {
    rules: Rules,
    men: u8,
    tables: Weak<dyn AnyTables>,
}

/// Where players get their tables. Those who ask for the same share one copy, and so do clones. The default builds them in
/// memory, on the caller's thread.
#[derive(Clone)]
pub struct TableSource {
    host: Arc<dyn Host>,
    in_use: Arc<Mutex<Vec<InUse>>>,
}

impl TableSource {
    /// One that loads and builds by way of `host`.
    pub fn new(host: impl Host + 'static) -> TableSource {
        TableSource { host: Arc::new(host), in_use: Arc::default() }
    }

    pub(crate) fn tables(&self, game: &AnyGame, men: u8) -> Result<Arc<dyn AnyTables>, TableError> {
        let in_use = || self.in_use.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |set: &&InUse| set.rules == *game.rules() && set.men == men;
        if let Some(tables) = in_use().iter().filter(is_same).find_map(|set| set.tables.upgrade()) {
            return Ok(tables);
        }
        let mut tables = game.empty_tables(Clocks::Obeyed)?;
        tables.fetch(&tables.up_to(men.into()), &*self.host)?;
        let (tables, mut in_use) = (Arc::from(tables), in_use());
        in_use.retain(|set| set.tables.strong_count() > 0);
        in_use.push(InUse { rules: game.rules().clone(), men, tables: Arc::downgrade(&tables) });
        Ok(tables)
    }
}

impl Default for TableSource {
    fn default() -> TableSource {
        TableSource::new(InMemory)
    }
}

impl fmt::Debug for TableSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableSource").finish_non_exhaustive()
    }
}
