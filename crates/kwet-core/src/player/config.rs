//! A player, loaded and checked for one game.

use std::sync::Arc;
use std::time::Duration;

use kwet_game::{Phase, SeededRng, Turn, suggestion};
use kwet_model::Model;
use kwet_search::SettingError;

use crate::search::baselines::Random;
use crate::search::book::ByTheBook;
use crate::search::perfect::Perfect;
use crate::{
    AnyGame, AnyNetwork, AnyTables, Board, Limits, Method, PlayerError, PlayerSpec, Repertoire, Request,
    SearchOptions, Searcher, Setup, Source,
};

#[derive(Clone)]
enum Kind {
    Random,
    Minimax,
    Model { model: Arc<Model>, network: Arc<dyn AnyNetwork>, options: SearchOptions },
    Outside(Arc<dyn Fn() -> Box<dyn Searcher> + Send + Sync>),
}

/// A player who is ready for one game under one set of rules. Clones are cheap, and each board takes its own
/// [`Self::searcher`].
#[derive(Clone)]
pub struct PlayerConfig {
    name: String,
    public_name: String,
    identity: String,
    game: AnyGame,
    kind: Kind,
    limits: Limits,
    setup: Setup,
    /// The men in its tables, unless nobody has said.
    table_men: Option<u8>,
    tables: Option<Arc<dyn AnyTables>>,
    book: Option<Arc<Repertoire>>,
    warnings: Vec<String>,
}

fn unsuitable(player: &str, reason: impl Into<String>) -> PlayerError {
    PlayerError::Unsuitable { player: player.into(), reason: reason.into() }
}

impl PlayerConfig {
    /// Loads `random`, `minimax` or `builtin`.
    ///
    /// # Errors
    /// If `spec` names a file or an outside engine, or the player cannot play `game` as asked.
    pub fn new(spec: &PlayerSpec, game: &AnyGame) -> Result<Self, PlayerError> {
        match spec.source {
            Source::Random | Source::Minimax if !spec.options.is_empty() => {
                Err(unsuitable(&spec.name, "it takes no options"))
            }
            Source::Random => Self::of_kind(spec, Kind::Random, game),
            Source::Minimax => Self::of_kind(spec, Kind::Minimax, game),
            Source::Builtin => Self::with_model(spec, Self::builtin_model(game.rules())?, game),
            Source::Path(_) => Err(unsuitable(&spec.name, "it is a file, which the caller has to read")),
            Source::Uci(_) => Err(unsuitable(&spec.to_string(), "it is an outside engine")),
        }
    }

    /// The model that `builtin` stands for under `rules`: a shipped one, or one in the folder `$KWET_BUILTIN` if that is set.
    ///
    /// # Errors
    /// If there is no model of that game, or its file cannot be read.
    pub fn builtin_model(rules: &kwet_game::Rules) -> Result<Model, PlayerError> {
        let lacks =
            |holder: &str| unsuitable("builtin", format!("{holder} has no model of {}", rules.book().game));
        let Some(folder) = std::env::var_os("KWET_BUILTIN").filter(|folder| !folder.is_empty()) else {
            return kwet_builtin::model(rules).ok_or_else(|| lacks("this kwet"));
        };
        let file =
            kwet_builtin::file_in(folder.as_ref(), rules).ok_or_else(|| lacks("the folder $KWET_BUILTIN"))?;
        Model::load(&file).map_err(|error| unsuitable("builtin", error.to_string()))
    }

    /// The player that `spec` names, given the model behind that name.
    ///
    /// # Errors
    /// If the model is of another game or feature layout, or an option is not known.
    pub fn with_model(spec: &PlayerSpec, model: Model, game: &AnyGame) -> Result<Self, PlayerError> {
        Self::of_kind(spec, Kind::of_model(&spec.name, model, search_options(spec, game)?, game)?, game)
    }

    /// The outside engine that `spec` names. `launch` gives a searcher that speaks to it.
    ///
    /// # Errors
    /// If it cannot arrange its pieces as asked.
    pub fn outside(
        spec: &PlayerSpec,
        launch: impl Fn() -> Box<dyn Searcher> + Send + Sync + 'static,
        game: &AnyGame,
    ) -> Result<Self, PlayerError> {
        Self::of_kind(spec, Kind::Outside(Arc::new(launch)), game)
    }

    /// A model with the default settings, whose limit is `nodes` simulations a turn.
    ///
    /// # Errors
    /// If the model is of another game or feature layout.
    pub fn of_model(name: &str, model: Model, nodes: u64, game: &AnyGame) -> Result<Self, PlayerError> {
        let kind = Kind::of_model(name, model, game.search_options(), game)?;
        Ok(Self::plain(name, kind, Limits::of_nodes(nodes), game))
    }

    /// A player who plays perfectly from `tables`, and at random where they leave a choice.
    pub fn perfect(game: &AnyGame, tables: Arc<dyn AnyTables>) -> Self {
        PlayerConfig {
            tables: Some(tables),
            ..Self::plain("perfect play", Kind::Random, Limits::of_nodes(1), game)
        }
    }

    fn plain(name: &str, kind: Kind, limits: Limits, game: &AnyGame) -> Self {
        PlayerConfig {
            name: name.into(),
            public_name: name.into(),
            identity: name.into(),
            warnings: Vec::from_iter(kind.warning(name, game)),
            game: game.clone(),
            kind,
            limits,
            setup: Setup::RANDOM,
            table_men: None,
            tables: None,
            book: None,
        }
    }

    fn of_kind(spec: &PlayerSpec, kind: Kind, game: &AnyGame) -> Result<Self, PlayerError> {
        if spec.timeout.is_some() && !matches!(kind, Kind::Outside(_)) {
            return Err(unsuitable(&spec.name, "only an outside engine has a timeout"));
        }
        if (spec.search.is_some() || spec.threads.is_some()) && !matches!(kind, Kind::Model { .. }) {
            let reason =
                "only a model takes search= and threads=; an outside engine may take option.Threads=";
            return Err(unsuitable(&spec.name, reason));
        }
        if spec.tables.is_some() && matches!(kind, Kind::Outside(_)) {
            return Err(unsuitable(
                &spec.name,
                "an outside engine takes no tables=; kwet's takes option.Tables=",
            ));
        }
        let (mut player, mut spec) = (Self::plain(&spec.name, kind, spec.limits(), game), spec.clone());
        if let Some(setup) = &mut spec.setup {
            player = player.with_setup(setup)?;
            setup.clone_from(&player.setup);
        }
        if let Some(men) = spec.tables {
            player = player.with_tables(men)?;
        }
        let public = player.model().map(|model| spec.naming(model));
        Ok(PlayerConfig {
            name: spec.to_string(),
            public_name: public.as_ref().map_or_else(|| spec.identity(), PlayerSpec::to_string),
            identity: spec.identity(),
            warnings: Vec::from_iter(public.and_then(|public| player.kind.warning(&public.name, game))),
            ..player
        })
    }

    /// The same player, under the same name, with another model. A player who is no model stays as it is.
    ///
    /// # Errors
    /// If the model is of another game or feature layout.
    pub fn replacing_model(self, model: Model) -> Result<Self, PlayerError> {
        let Some(options) = self.search_options() else { return Ok(self) };
        let kind = Kind::of_model(&self.name, model, options, &self.game)?;
        Ok(PlayerConfig {
            warnings: Vec::from_iter(kind.warning(&self.public_name, &self.game)),
            kind,
            ..self
        })
    }

    /// False for a model that learned other rules, and may play these badly.
    pub fn knows_the_rules(&self) -> bool {
        self.model().is_none_or(|model| self.game.is_learned_by(model))
    }

    /// The same player under another name.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        PlayerConfig { name: name.into(), ..self }
    }

    /// The same player, known everywhere by its [`Self::public_name`].
    #[must_use]
    pub fn for_sharing(self) -> Self {
        PlayerConfig { name: self.public_name.clone(), ..self }
    }

    /// The same player, under the same name, with other limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        PlayerConfig { limits, ..self }
    }

    /// The same player, under the same name, arranging its pieces as `setup` says.
    ///
    /// # Errors
    /// If the game has no such set-up, or `setup` needs a set-up head and the player is no model.
    pub fn with_setup(self, setup: &Setup) -> Result<Self, PlayerError> {
        if !self.game.has_setup() {
            return Err(unsuitable(
                &self.name,
                format!("it has setup=, but {} has no set-up", self.game.rules()),
            ));
        }
        if setup.is_by_head() && self.model().is_none() {
            return Err(unsuitable(&self.name, "only a model has a set-up head"));
        }
        Ok(PlayerConfig { setup: setup.checked(&self.game)?, ..self })
    }

    /// The same player, under the same name, with the tables of every ending of at most `men`. This may take minutes.
    ///
    /// # Errors
    /// If the game has no tables, or they cannot be built.
    pub fn with_tables(self, men: u8) -> Result<Self, PlayerError> {
        Ok(PlayerConfig { table_men: Some(men), tables: self.game.tables(men)?, ..self })
    }

    /// The same player, following `book`. Only a caller can read the file that a player's `book=` names.
    #[must_use]
    pub fn with_book(self, book: Repertoire) -> Self {
        let identity = format!("{}#{:016x}", self.identity, book.checksum());
        PlayerConfig { identity, book: Some(Arc::new(book)), ..self }
    }

    /// The same player with no book, for judging positions.
    #[must_use]
    pub fn without_book(self) -> Self {
        PlayerConfig { book: None, ..self }
    }

    /// The same player, arranging by its set-up head if it has one and the game has a set-up.
    #[must_use]
    pub fn preferring_head(self) -> Self {
        let has_head = self.model().is_some() && self.game.has_setup();
        if has_head { PlayerConfig { setup: Setup::HEAD, ..self } } else { self }
    }

    /// What the user calls the player.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What files for sharing call the player. It shows no folders, and tells a model by its checksum.
    pub fn public_name(&self) -> &str {
        &self.public_name
    }

    /// Its [`PlayerSpec::identity`], with any opening spelled as the game spells it.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// The game that it was loaded for.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    /// Whether it is an outside engine.
    pub fn is_outside(&self) -> bool {
        matches!(self.kind, Kind::Outside(_))
    }

    /// What a report on the player should mention, such as a model that learned other rules.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The limits on the player's first turn.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Its model, if it is one.
    pub fn model(&self) -> Option<&Model> {
        if let Kind::Model { model, .. } = &self.kind { Some(model) } else { None }
    }

    /// That model's network.
    pub fn network(&self) -> Option<&dyn AnyNetwork> {
        if let Kind::Model { network, .. } = &self.kind { Some(&**network) } else { None }
    }

    /// The same player, under the same name, with a model's search changed by `change`.
    #[must_use]
    pub fn with_search(mut self, change: impl FnOnce(&mut SearchOptions)) -> Self {
        if let Kind::Model { options, .. } = &mut self.kind {
            change(options);
        }
        self
    }

    /// The search that `auto` should stand for with `time` for a turn. MCTS if the player has no use for another: if it is no
    /// model, names its search, or is a residual network, for which only MCTS evaluates each position once.
    pub fn stronger_search(&self, time: Duration) -> Method {
        match &self.kind {
            Kind::Model { model, options, .. }
                if options.method == Method::Auto && !model.shape().is_residual() =>
            {
                self.game.stronger_search(time)
            }
            _ => Method::Mcts,
        }
    }

    /// Whether it is a model that has not been told which tables to use.
    pub fn takes_default_tables(&self) -> bool {
        self.model().is_some() && self.table_men.is_none()
    }

    /// The same player with a command's defaults, which its names then show: `method` in place of `auto`, and tables of
    /// `men` if it [takes them](Self::takes_default_tables).
    ///
    /// # Errors
    /// If the tables cannot be built.
    pub fn with_defaults(mut self, method: Method, men: u8) -> Result<Self, PlayerError> {
        let mut keys = String::new();
        if let Kind::Model { options, .. } = &mut self.kind
            && options.method == Method::Auto
        {
            options.method = method;
            keys += if method == Method::AlphaBeta { ",search=alphabeta" } else { "" };
        }
        if self.takes_default_tables() && men > 0 {
            self = self.with_tables(men)?;
            keys += &format!(",tables={men}");
        }
        Ok(PlayerConfig { name: self.name + &keys, public_name: self.public_name + &keys, ..self })
    }

    /// Its endgame tables, if it has any.
    pub fn tables(&self) -> Option<&dyn AnyTables> {
        self.tables.as_deref()
    }

    /// How it searches, if it is a model.
    pub fn search_options(&self) -> Option<SearchOptions> {
        if let Kind::Model { options, .. } = &self.kind { Some(*options) } else { None }
    }

    /// The player at one board. Dropping it ends an outside engine.
    pub fn searcher(&self) -> Box<dyn Searcher> {
        let searcher = self.searcher_out_of_book();
        let Some(book) = self.book.clone() else { return searcher };
        Box::new(ByTheBook { book, searcher })
    }

    fn searcher_out_of_book(&self) -> Box<dyn Searcher> {
        let Some(tables) = self.tables.clone() else { return self.searcher_with(None) };
        let player = self.clone();
        Box::new(Perfect::new(tables, move |has_tables| {
            player.searcher_with(player.tables.clone().filter(|_| has_tables))
        }))
    }

    fn searcher_with(&self, tables: Option<Arc<dyn AnyTables>>) -> Box<dyn Searcher> {
        match &self.kind {
            Kind::Random => Box::new(Random),
            Kind::Minimax => self.game.minimax(),
            Kind::Outside(launch) => launch(),
            Kind::Model { network, options, .. } => network.searcher(*options, tables),
        }
    }

    /// One drop of the set-up, without search: from the player's book, or else drawn as its [`Setup`] says.
    /// `None` if the next turn is not part of a set-up.
    pub fn arrange(&self, board: &Board, rng: &mut SeededRng) -> Option<Turn> {
        if board.phase() != Phase::Setup {
            return None;
        }
        let booked = self.book.as_ref().and_then(|book| book.turn(board));
        let is_wary = !self.knows_the_rules();
        booked.or_else(|| board.build_turn(&mut |seen| self.setup.draw(seen, self.network(), is_wary, rng)))
    }

    /// `request`, or in a set-up one for the drop that [`Self::arrange`] draws. The briefest search gives that a score.
    pub fn arranging(&self, request: Request, board: &Board, rng: &mut SeededRng) -> Request {
        match request.only.is_empty().then(|| self.arrange(board, rng)).flatten() {
            Some(drop) => Request { only: vec![drop], ..Request::new(Limits::of_nodes(1)) },
            None => request,
        }
    }
}

impl Kind {
    fn of_model(
        name: &str,
        model: Model,
        options: SearchOptions,
        game: &AnyGame,
    ) -> Result<Kind, PlayerError> {
        let network = game.network(&model).map_err(|reason| unsuitable(name, reason))?;
        Ok(Kind::Model { model: Arc::new(model), network, options })
    }

    /// A warning, if it is a model that learned other rules.
    fn warning(&self, name: &str, game: &AnyGame) -> Option<String> {
        let Kind::Model { model, .. } = self else { return None };
        let (learned, played) = (model.learned_rules(game.rules().book()).ok()?, game.rules());
        (!game.is_learned_by(model)).then(|| format!("{name} learned {learned}, but plays {played}"))
    }
}

/// The default search, with the player's changes.
fn search_options(spec: &PlayerSpec, game: &AnyGame) -> Result<SearchOptions, PlayerError> {
    let (method, threads) = (spec.search.unwrap_or_default(), spec.threads.map_or(1, usize::from));
    let mut options = SearchOptions { method, threads, ..game.search_options() };
    for (key, value) in &spec.options {
        options.set(key, value).map_err(|error| match error {
            SettingError::Unknown(known) => {
                let suggestion = suggestion(key, known);
                PlayerError::UnknownOption { player: spec.name.clone(), key: key.clone(), suggestion }
            }
            SettingError::BadValue(name, allowed) => PlayerError::BadValue {
                key: format!("option.{name}"),
                value: value.clone(),
                allowed: allowed.into(),
            },
        })?;
    }
    Ok(options)
}
