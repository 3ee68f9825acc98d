//! The one place where the name of a game becomes its type.

use kwet_game::{Game, Rulebook, Rules, RulesError};

use crate::{AnyGame, TableSource};

/// Something that keeps an entry for each game.
pub trait Register {
    /// Adds the game `G`, in place of any other of its name.
    fn register<G: Game>(&mut self);

    /// Adds Sittuyin, Maya Chess and Kyar Kwet.
    fn register_standard_games(&mut self) {
        self.register::<kwet_sittuyin::Sittuyin>();
        self.register::<kwet_maya::Maya>();
        self.register::<kwet_kyarkwet::KyarKwet>();
    }
}

type Constructor = fn(Rules) -> Result<AnyGame, RulesError>;

/// The games that a program knows. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    games: Vec<(&'static Rulebook, Constructor)>,
    tables: TableSource,
}

impl Register for Registry {
    fn register<G: Game>(&mut self) {
        self.games.retain(|(book, _)| book.game != G::RULEBOOK.game);
        self.games.push((G::RULEBOOK, |rules| G::new(rules).map(AnyGame::of)));
    }
}

impl Registry {
    /// Sittuyin, Maya Chess and Kyar Kwet.
    pub fn standard() -> Registry {
        let mut registry = Registry::default();
        registry.register_standard_games();
        registry
    }

    /// The same games, whose players get their endgame tables from `source`.
    #[must_use]
    pub fn with_tables(self, source: TableSource) -> Registry {
        Registry { tables: source, ..self }
    }

    /// Where its games' players get their endgame tables.
    pub fn table_source(&self) -> &TableSource {
        &self.tables
    }

    /// Each game's options and presets.
    pub fn rulebooks(&self) -> Vec<&'static Rulebook> {
        self.games.iter().map(|&(book, _)| book).collect()
    }

    /// Reads a preset with optional overrides, such as `sittuyin:quiet_plies=200`.
    ///
    /// # Errors
    /// Names what is unknown, and the nearest thing that is known.
    pub fn rules(&self, text: &str) -> Result<Rules, RulesError> {
        Rules::parse(text, &self.rulebooks())
    }

    /// The game under the [`Self::rules`] that `text` names.
    ///
    /// # Errors
    /// Also if the options contradict each other.
    pub fn game(&self, text: &str) -> Result<AnyGame, RulesError> {
        self.game_under(&self.rules(text)?)
    }

    /// The game under `rules`.
    ///
    /// # Errors
    /// If the game is not registered, or the options contradict each other.
    pub fn game_under(&self, rules: &Rules) -> Result<AnyGame, RulesError> {
        match self.games.iter().find(|(book, _)| book.game == rules.book().game) {
            Some((_, construct)) => Ok(construct(rules.clone())?.with_tables(self.tables.clone())),
            None => Err(RulesError::Contradiction("these are the rules of a game that is not registered")),
        }
    }
}
