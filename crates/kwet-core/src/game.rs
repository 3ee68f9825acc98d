//! A game under one set of rules, with its type hidden.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use kwet_endgame::{Clocks, TableError, Tables};
use kwet_game::{Action, FenError, Game, Phase, PieceKind, Position, Rules, Value, evaluate_one};
use kwet_model::{Model, Network};

use crate::search::baselines::Minimax;
use crate::search::model::ModelSearcher;
use crate::{AnyPosition, AnyTables, Board, Method, SearchOptions, Searcher, TableSource};

/// What needs the game's type, besides a position.
trait Typed: Send + Sync {
    fn search_options(&self) -> SearchOptions;
    fn stronger_search(&self, time: Duration) -> Method;
    fn minimax(&self) -> Box<dyn Searcher>;
    fn network(&self, model: &Model) -> Result<Arc<dyn AnyNetwork>, String>;
    fn empty_tables(&self, clocks: Clocks) -> Result<Box<dyn AnyTables>, TableError>;
    fn usual_table_men(&self) -> u8;
    fn draw_clocks(&self) -> &'static [&'static str];
    fn piece_kinds(&self) -> Vec<PieceKind>;
    fn varied_plies(&self) -> u32;
}

impl<G: Game> Typed for G {
    fn search_options(&self) -> SearchOptions {
        SearchOptions::of::<G>()
    }

    fn stronger_search(&self, time: Duration) -> Method {
        Method::stronger::<G>(time)
    }

    fn minimax(&self) -> Box<dyn Searcher> {
        Box::new(Minimax::<G>::default())
    }

    fn network(&self, model: &Model) -> Result<Arc<dyn AnyNetwork>, String> {
        Ok(Arc::new(Fed { game: model.fed_by(self)?, network: Network::new(model) }))
    }

    fn empty_tables(&self, clocks: Clocks) -> Result<Box<dyn AnyTables>, TableError> {
        Ok(Box::new(Tables::new(self, clocks)?))
    }

    fn usual_table_men(&self) -> u8 {
        self.endgames().map_or(0, |endgames| endgames.usual_men())
    }

    fn draw_clocks(&self) -> &'static [&'static str] {
        G::DRAW_CLOCKS
    }

    fn varied_plies(&self) -> u32 {
        G::VARIED_PLIES
    }

    fn piece_kinds(&self) -> Vec<PieceKind> {
        self.pieces().map_or(Vec::new(), |pieces| pieces.kinds_in_words())
    }
}

/// A model that is ready for the positions of one game. Another game's make it panic.
pub trait AnyNetwork: Send + Sync {
    /// Without search: the mover's chances in what they may see of `position`, and the probability of each of
    /// `actions`, which must be legal.
    fn evaluate(&self, position: &dyn AnyPosition, actions: &[Action]) -> (Value, Vec<f32>);

    /// The network at one board. Its search looks up the endings that it reaches in `tables`.
    fn searcher(&self, options: SearchOptions, tables: Option<Arc<dyn AnyTables>>) -> Box<dyn Searcher>;
}

/// A network, and the game in the feature layout that it reads.
struct Fed<G> {
    game: G,
    network: Network,
}

impl<G: Game> AnyNetwork for Fed<G> {
    fn evaluate(&self, position: &dyn AnyPosition, actions: &[Action]) -> (Value, Vec<f32>) {
        let seen = position.typed::<G>().seen_by_mover();
        evaluate_one(&mut self.network.clone(), &self.game, seen.state(), actions)
    }

    fn searcher(&self, options: SearchOptions, tables: Option<Arc<dyn AnyTables>>) -> Box<dyn Searcher> {
        Box::new(ModelSearcher::new(&self.game, &self.network, options, tables.map(|tables| tables.typed())))
    }
}

/// Any [`Game`] under one set of rules. Clones are cheap.
#[derive(Clone)]
pub struct AnyGame {
    typed: Arc<dyn Typed>,
    start: Arc<Board>,
    tables: TableSource,
}

impl AnyGame {
    /// Hides the type of `game`. A [`Registry`](crate::Registry) does this from a name.
    pub fn of<G: Game>(game: G) -> AnyGame {
        let start = Arc::new(Board::new(Position::new(&game)));
        AnyGame { start, typed: Arc::new(game), tables: TableSource::default() }
    }

    /// The same game, whose players get their endgame tables from `source`.
    #[must_use]
    pub fn with_tables(self, source: TableSource) -> AnyGame {
        AnyGame { tables: source, ..self }
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        self.start.rules()
    }

    /// Whether the game begins with a set-up.
    pub fn has_setup(&self) -> bool {
        self.start.phase() == Phase::Setup
    }

    /// A board at the start.
    pub fn board(&self) -> Board {
        Board::clone(&self.start)
    }

    /// A board at a FEN, which may be in another program's dialect.
    ///
    /// # Errors
    /// If the FEN is invalid, or over the length limit.
    pub fn board_at(&self, fen: &str) -> Result<Board, FenError> {
        self.start.restarted_at(fen)
    }

    /// Readies `model` for this game, whichever of its rules it learned.
    ///
    /// # Errors
    /// Says why the model cannot play it.
    pub fn network(&self, model: &Model) -> Result<Arc<dyn AnyNetwork>, String> {
        self.typed.network(model)
    }

    /// Whether `model` was trained under these rules, or under ones that differ only in their draw clocks.
    pub fn is_learned_by(&self, model: &Model) -> bool {
        model.learned_rules(self.rules().book()).is_ok_and(|learned| {
            learned.differences(self.rules()).iter().all(|(option, _)| self.draw_clocks().contains(option))
        })
    }

    /// See [`Game::DRAW_CLOCKS`].
    pub fn draw_clocks(&self) -> &'static [&'static str] {
        self.typed.draw_clocks()
    }

    /// See [`Game::VARIED_PLIES`].
    pub fn varied_plies(&self) -> u32 {
        self.typed.varied_plies()
    }

    /// The kinds of piece, with their moves under these rules.
    pub fn piece_kinds(&self) -> Vec<PieceKind> {
        self.typed.piece_kinds()
    }

    /// How a model searches this game by default.
    pub fn search_options(&self) -> SearchOptions {
        self.typed.search_options()
    }

    /// The search that has been measured stronger at this game, with a sparse network and `time` for a turn.
    pub fn stronger_search(&self, time: Duration) -> Method {
        self.typed.stronger_search(time)
    }

    /// The tables of every ending of at most `men`, with the clocks obeyed, or none for 0. This may take minutes.
    ///
    /// # Errors
    /// If the game has no tables, or they cannot be built.
    pub fn tables(&self, men: u8) -> Result<Option<Arc<dyn AnyTables>>, TableError> {
        (men > 0).then(|| self.tables.tables(self, men)).transpose()
    }

    /// Tables with no ending solved yet.
    ///
    /// # Errors
    /// If the game has none.
    pub fn empty_tables(&self, clocks: Clocks) -> Result<Box<dyn AnyTables>, TableError> {
        self.typed.empty_tables(clocks)
    }

    /// The men in the tables that studies and reviews use by default: 0 if the game has none.
    pub fn usual_table_men(&self) -> u8 {
        self.typed.usual_table_men()
    }

    /// The baseline player: alpha-beta on material.
    pub fn minimax(&self) -> Box<dyn Searcher> {
        self.typed.minimax()
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules().fmt(f)
    }
}
