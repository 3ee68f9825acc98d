//! What the two protocols share: the player, the game so far, and a search that listens while it runs.

use std::collections::BTreeMap;
use std::time::Duration;

use kwet_core::{
    AnyGame, Board, Clock, Limits, Method, PlayerConfig, PlayerError, PlayerSpec, ProtocolLine, Registry,
    Request, SearchResult, Searcher, preset_name,
};
use kwet_game::{Turn, hash_words, seeded_rng};

use crate::inbox::Inbox;
use crate::monitor::{Listener, Reaction, SearchMonitor};
use crate::options::{DECISIVE, Options, TABLES, option_name};
use crate::outbox::Outbox;

/// How an engine starts.
#[non_exhaustive]
pub struct Startup<'a> {
    /// The games that the front end may switch to.
    pub registry: &'a Registry,
    /// The player until the front end names another. Its own `nodes` and `ms` cap every search with limits.
    pub player: PlayerSpec,
    /// Reads rules that the front end names.
    pub game: fn(&Registry, &str) -> Result<AnyGame, String>,
    /// Reads a player that the front end names.
    pub parse: fn(&str) -> Result<PlayerSpec, PlayerError>,
    /// Called whenever the rules or the player change. It must give no outside engine.
    pub load: fn(&PlayerSpec, &AnyGame) -> Result<PlayerConfig, PlayerError>,
    /// The search threads until the front end sets them.
    pub threads: usize,
    /// Decides the errors of skill levels, and random choices.
    pub seed: u64,
}

impl<'a> Startup<'a> {
    /// One thread, seed 0, and no rules or player that is a file.
    pub fn new(registry: &'a Registry, player: PlayerSpec) -> Self {
        let game = |registry: &Registry, text: &str| registry.game(text).map_err(|error| error.to_string());
        Startup { registry, player, game, parse: str::parse, load: PlayerConfig::new, threads: 1, seed: 0 }
    }
}

/// The limits that a front end gives one search.
#[derive(Default)]
pub(crate) struct Go {
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub time: Option<Duration>,
    pub clock: Option<Clock>,
    pub only: Vec<Turn>,
    pub avoided: Vec<Turn>,
    /// The answer waits for `stop`, and the player's own limits do not apply.
    pub is_infinite: bool,
    /// The answer waits, and no time runs, until the front end confirms the guessed move.
    pub is_pondering: bool,
}

impl Go {
    pub fn limit_nodes(&mut self, most: u64) {
        self.nodes = Some(self.nodes.unwrap_or(most).min(most).max(1));
    }

    pub fn limit_depth(&mut self, depth: u64) {
        self.depth = Some(depth.clamp(1, 1000) as u32);
    }
}

/// For a search that has no depth, the one that would give its nodes.
pub(crate) fn depth(result: &SearchResult) -> u32 {
    result.depth.unwrap_or(result.nodes.max(1).ilog2() + 1)
}

pub(crate) struct Session<'a> {
    pub startup: Startup<'a>,
    /// Who was asked for.
    spec: PlayerSpec,
    /// Why `spec` cannot play the present game. `player` then only stands in for it.
    misfit: Option<String>,
    player: PlayerConfig,
    /// The men in the tables of `player`. Others may have been asked for since.
    table_men: u8,
    searcher: Box<dyn Searcher>,
    /// The options for the model, the rules and the tables whose last value was refused, each with the cause.
    refused: BTreeMap<&'static str, String>,
    pub options: Options,
    pub board: Board,
    /// The game on the board as it was given. UCI repeats the whole of it every turn, and only the end is new.
    pub fen: Option<String>,
    pub moves: Vec<String>,
    games: u64,
    pub inbox: Inbox,
    pub out: Outbox<'a>,
    pub has_quit: bool,
}

fn searcher(player: &PlayerConfig, options: &Options) -> Box<dyn Searcher> {
    let player = player.clone().with_search(|search| {
        (search.threads, search.mcts.tree_megabytes) = (options.threads as usize, options.megabytes);
        // A front end sends the default back too, which must not undo the player's own `search=`.
        if options.method != Method::Auto {
            search.method = options.method;
        }
    });
    player.searcher()
}

impl<'a> Session<'a> {
    pub fn new(player: PlayerConfig, startup: Startup<'a>, inbox: Inbox, out: Outbox<'a>) -> Self {
        let threads = player.search_options().map_or(1, |own| own.threads).max(startup.threads);
        let options = Options::new(threads, startup.player.tables().unwrap_or(0));
        Session {
            spec: startup.player.clone(),
            startup,
            misfit: None,
            searcher: searcher(&player, &options),
            board: player.game().board(),
            player,
            table_men: 0,
            refused: BTreeMap::new(),
            options,
            fen: None,
            moves: Vec::new(),
            games: 0,
            inbox,
            out,
            has_quit: false,
        }
    }

    /// The next line, unless the conversation is over.
    pub fn next_line(&mut self) -> Option<ProtocolLine> {
        if self.has_quit || self.out.error.is_some() { None } else { self.inbox.next() }
    }

    /// Why the engine will not move: it would be another player, or another game, than the front end asked for.
    pub fn obstacle(&self) -> Option<String> {
        let refused =
            self.refused.iter().map(|(option, problem)| format!("{option} was refused: {problem}")).next();
        refused.or(self.misfit.clone())
    }

    pub fn game(&self) -> &AnyGame {
        self.player.game()
    }

    pub fn new_game(&mut self) {
        self.games += 1;
        self.searcher = searcher(&self.player, &self.options);
        self.rewind();
    }

    fn rewind(&mut self) {
        (self.board, self.fen, self.moves) = (self.game().board(), None, Vec::new());
    }

    /// Sets up `moves` from a FEN or the start. After an error the position is as it was.
    pub fn set_position(&mut self, fen: Option<String>, moves: Vec<String>) -> Result<(), String> {
        let mut board = match &fen {
            _ if fen == self.fen && moves.starts_with(&self.moves) => self.board.clone(),
            Some(fen) => self.game().board_at(fen).map_err(|error| error.to_string())?,
            None => self.game().board(),
        };
        for text in &moves[board.turns().len()..] {
            board.play(text).map_err(|error| error.to_string())?;
        }
        (self.board, self.fen, self.moves) = (board, fen, moves);
        Ok(())
    }

    /// Changes one setting. A refused model or set of rules stays in the way of any move, until it is put right.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let name = option_name(name)?;
        let result = self.change(name, value);
        match &result {
            Err(problem) if DECISIVE.contains(&name) => drop(self.refused.insert(name, problem.clone())),
            _ => drop(self.refused.remove(name)),
        }
        result
    }

    fn change(&mut self, name: &str, value: &str) -> Result<(), String> {
        let is_empty = matches!(value, "" | "<empty>");
        let search = (self.options.megabytes, self.options.threads, self.options.method);
        let game_of = |text| (self.startup.game)(self.startup.registry, text);
        match name {
            "Clear Hash" => self.searcher = searcher(&self.player, &self.options),
            "Model" if is_empty => self.set_player(self.startup.player.clone())?,
            "Model" => self.set_player((self.startup.parse)(value).map_err(|error| error.to_string())?)?,
            // Front ends send every option back, with its default if the user left it alone.
            "Rules" if is_empty => {}
            "Rules" => self.set_game(&game_of(value)?),
            "UCI_Variant" => self.set_game(&game_of(preset_name(value))?),
            _ => self.options.set(name, value)?,
        }
        if search != (self.options.megabytes, self.options.threads, self.options.method) {
            self.searcher = searcher(&self.player, &self.options);
        }
        Ok(())
    }

    fn install(&mut self, player: PlayerConfig, misfit: Option<String>) {
        player.warnings().iter().for_each(|warning| self.out.remark(warning));
        self.searcher = searcher(&player, &self.options);
        (self.player, self.misfit, self.table_men) = (player, misfit, 0);
    }

    /// Without its tables, which wait for [`Self::prepare`]: the front end may yet change the game.
    fn load(&self, spec: &PlayerSpec, game: &AnyGame) -> Result<PlayerConfig, PlayerError> {
        (self.startup.load)(&spec.clone().with_tables(None), game)
    }

    /// Gets the tables that were asked for. This may take minutes, so no clock may be running.
    pub fn prepare(&mut self) {
        let men = self.options.table_men;
        if self.table_men == men {
            return;
        }
        match self.player.clone().with_tables(men) {
            Ok(player) => {
                (self.searcher, self.player, self.table_men) =
                    (searcher(&player, &self.options), player, men);
                self.refused.remove(TABLES.name);
            }
            Err(problem) => drop(self.refused.insert(TABLES.name, problem.to_string())),
        }
    }

    /// Goes to the start of `game`.
    pub fn set_game(&mut self, game: &AnyGame) {
        if game.rules() != self.game().rules() {
            match self.load(&self.spec, game) {
                Ok(player) => self.install(player, None),
                // Some front ends name the variant before the model.
                Err(problem) => {
                    let random = "random".parse().and_then(|spec| PlayerConfig::new(&spec, game));
                    self.install(random.expect("random plays any game"), Some(problem.to_string()));
                }
            }
        }
        self.refused.retain(|option, _| *option == "Model");
        self.rewind();
    }

    fn set_player(&mut self, spec: PlayerSpec) -> Result<(), String> {
        let registry = self.startup.registry;
        match self.load(&spec, self.game()) {
            Ok(player) => self.install(player, None),
            // Others name the model first.
            Err(problem) => {
                let mut names = registry.rulebooks().into_iter().map(|book| book.game);
                let fits =
                    |name: &&str| registry.game(name).is_ok_and(|game| self.load(&spec, &game).is_ok());
                let name = names.find(fits).ok_or(problem.to_string())?;
                self.out.remark(&format!("{spec} will play once the game is {name}"));
                self.misfit = Some(problem.to_string());
            }
        }
        self.options.table_men = spec.tables().unwrap_or(self.options.table_men);
        self.spec = spec;
        Ok(())
    }

    fn request(&self, mut go: Go) -> Request {
        if !go.is_infinite && self.spec.is_limited() {
            let own = self.spec.limits();
            own.nodes.into_iter().for_each(|nodes| go.limit_nodes(nodes));
            go.time = go.time.into_iter().chain(own.time).min();
        }
        let clocks = go.clock.map(|clock| [clock; 2]);
        Request {
            limits: Limits {
                nodes: go.nodes,
                depth: go.depth,
                time: go.time,
                clocks,
                overhead: self.options.overhead(),
            },
            variations: self.options.variations as usize,
            only: go.only,
            avoided: go.avoided,
            skill: self.options.skill,
            is_varied: false,
        }
    }

    /// Searches the present position. `None` if the front end no longer wants an answer.
    pub fn search(&mut self, go: Go, listener: &dyn Listener) -> Option<SearchResult> {
        let Go { is_infinite, is_pondering, .. } = go;
        let mut request = self.request(go);
        if !request.limits.is_timed() {
            self.prepare();
            if let Some(obstacle) = self.obstacle() {
                self.out.remark(&format!("error: {obstacle}"));
                return Some(SearchResult::default());
            }
        } else if self.table_men != self.options.table_men {
            self.out.remark(
                "the tables are not used until isready or ping, because they may take minutes to build",
            );
        }
        let is_open_ended = is_infinite || (!request.limits.is_timed() && request.simulations().is_none());
        let seed = hash_words(&[self.startup.seed, self.games]);
        let rng = &mut seeded_rng(seed, self.board.seen_by(self.board.to_act()).keys());
        if self.spec.has_setup() {
            request = self.player.arranging(request, &self.board, rng);
        }

        let mut monitor = SearchMonitor::new(listener, &self.options, &mut self.inbox, &mut self.out)
            .waiting(is_pondering, is_open_ended);
        let result = self.searcher.search(&self.board, &request, rng, &mut monitor);
        let result = result.expect("only an outside engine forfeits");
        let ending = monitor.finish(&result, is_infinite);
        self.has_quit |= matches!(ending, Some(Reaction::Quit));
        (!matches!(ending, Some(Reaction::Abandon))).then_some(result)
    }
}

/// The turns of a line, with spaces between them.
pub(crate) fn spelled(turns: &[Turn]) -> String {
    Vec::from_iter(turns.iter().map(|turn| turn.text.as_str())).join(" ")
}
