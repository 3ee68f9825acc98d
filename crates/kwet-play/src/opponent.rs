//! The player across the board, who also gives advice.

use std::sync::Arc;
use std::time::Duration;

use kwet_core::{
    AnyGame, Board, Limits, Method, Monitor, PlayerConfig, PlayerError, PlayerSpec, Request, Reviewer,
    SearchResult, Searcher, Skill, Timer, Variation, Verdict,
};
use kwet_game::{SeededRng, Turn, seeded_rng};

use crate::reply::Refusal;
use crate::{Host, Options};

const TIME_FOR_A_TURN: Duration = Duration::from_secs(1);
const TREE_MEGABYTES: u32 = 128;
/// The share of a turn's time for one step of an analysis. The user's next move may have to wait for it.
const TIME_FOR_LINES: f32 = 0.3;
const LINES: usize = 3;
/// For each position of a game that is reviewed.
const REVIEW_NODES: u64 = 15_000;
/// Tables of so few men are built in a moment.
const QUICK_TABLE_MEN: u8 = 3;

pub(crate) struct Opponent {
    player: PlayerConfig,
    /// The player if it is a model, and otherwise `builtin`, if the game has that.
    adviser: PlayerConfig,
    /// The player's trees. Advice never uses them, or asking for it would make a low level stronger.
    searcher: Option<Box<dyn Searcher>>,
    host: Arc<dyn Host>,
    threads: usize,
    nodes: Option<u64>,
    time: Duration,
}

impl Opponent {
    pub fn new(game: &AnyGame, options: &Options, host: &Arc<dyn Host>) -> Result<Self, PlayerError> {
        let (spec, builtin) = (&options.player, || {
            host.load(&"builtin".parse::<PlayerSpec>()?.with_tables(options.player.tables()), game)
        });
        let is_other_game = game.rules().book().game != options.game.rules().book().game;
        let player = match host.load(spec, game) {
            Err(PlayerError::Unsuitable { .. }) if is_other_game => builtin()?,
            loaded => loaded?,
        };
        let player = if spec.has_setup() { player } else { player.preferring_head() };
        let other_adviser = player.model().is_none().then(builtin).and_then(Result::ok);
        let limits = if spec.is_limited() { spec.limits() } else { Limits::default() };
        Ok(Opponent {
            adviser: other_adviser.unwrap_or_else(|| player.clone()).without_book(),
            player,
            searcher: None,
            host: Arc::clone(host),
            threads: options.threads,
            nodes: limits.nodes,
            time: limits.time.unwrap_or(TIME_FOR_A_TURN),
        })
    }

    pub fn player(&self) -> &PlayerConfig {
        &self.player
    }

    pub fn adviser(&self) -> &PlayerConfig {
        &self.adviser
    }

    /// Frees the memory of its trees.
    pub fn rest(&mut self) {
        self.searcher = None;
    }

    /// The player's turn in a game that is not over. Set-ups are drawn and not searched, so that they vary.
    pub fn choose(&mut self, board: &Board, skill: Skill, seed: u64) -> Turn {
        let rng = &mut seeded_rng(seed, &[board.turns().len() as u64]);
        if let Some(drop) = self.player.arrange(board, rng) {
            return drop;
        }
        let mut request = Request { skill, ..self.request(1.0) };
        if skill == Skill::FULL && self.player.model().is_some() {
            request.only = winning_turns(board);
        }
        if board.perft(1) == 1 {
            request.limits.depth = Some(1);
        }
        let mut searcher = self.searcher.take().unwrap_or_else(|| self.searcher_of(&self.player));
        let result = self.search(&mut *searcher, board, request, rng);
        self.searcher = Some(searcher);
        result.turn().expect("the game is not over").clone()
    }

    /// The best line for the mover, in a game that is not over, after `share` of the time for a turn.
    pub fn advise(&self, board: &Board, share: f32) -> Variation {
        let searcher = &mut *self.searcher_of(&self.adviser);
        let request = Request { only: winning_turns(board), ..self.request(share) };
        let result = self.search(searcher, board, request, &mut seeded_rng(0, &[]));
        result.choice.expect("the game is not over")
    }

    /// The adviser's best lines. Its search is kept, so this is for one who plays no game.
    pub fn analyse(&mut self, board: &Board) -> Result<SearchResult, Refusal> {
        let men = self.adviser.game().usual_table_men().min(QUICK_TABLE_MEN);
        if self.adviser.takes_default_tables()
            && board.pieces().is_some_and(|pieces| pieces.len() <= men.into())
        {
            self.adviser = self.adviser.clone().with_tables(men).map_err(Refusal::bad_request)?;
            self.rest();
        }
        let mut searcher = self.searcher.take().unwrap_or_else(|| self.searcher_of(&self.adviser));
        let request = Request { variations: LINES, ..self.request(TIME_FOR_LINES) };
        let result = self.search(&mut *searcher, board, request, &mut seeded_rng(0, &[]));
        self.searcher = Some(searcher);
        Ok(result)
    }

    /// The adviser's verdict on a `turn` from `before` to `after`.
    pub fn judge(&self, before: &Board, turn: &Turn, after: &Board) -> Result<Verdict, Refusal> {
        let limits =
            Limits { nodes: self.nodes.or(Some(REVIEW_NODES)), time: Some(self.time), ..Limits::default() };
        let method =
            if self.nodes.is_none() { self.adviser.stronger_search(self.time) } else { Method::Mcts };
        let player = self.adviser.clone().with_limits(limits).with_defaults(method, 0);
        let reviewer = player.and_then(Reviewer::new).map_err(Refusal::bad_request)?;
        let opinions = [before, after].map(|board| reviewer.opinion(board, &mut self.timer()));
        Ok(reviewer.verdict(before, turn, opinions.each_ref(), &mut self.timer()))
    }

    fn timer(&self) -> impl Monitor {
        Timer::start(|| self.host.now(), || false)
    }

    fn request(&self, share: f32) -> Request {
        Request::new(Limits { nodes: self.nodes, time: Some(self.time.mul_f32(share)), ..Limits::default() })
    }

    fn searcher_of(&self, player: &PlayerConfig) -> Box<dyn Searcher> {
        let player = player.clone().with_search(|options| {
            // Threads would share a limit of nodes, and each would see less.
            if self.nodes.is_none() {
                options.threads = options.threads.max(self.threads);
            }
            options.mcts.tree_megabytes = options.mcts.tree_megabytes.min(TREE_MEGABYTES);
        });
        player.searcher()
    }

    fn search(
        &self,
        searcher: &mut dyn Searcher,
        board: &Board,
        request: Request,
        rng: &mut SeededRng,
    ) -> SearchResult {
        searcher.search(board, &request, rng, &mut self.timer()).expect("only an outside engine forfeits")
    }
}

/// The turns that win at once. A short search can overlook one that takes several actions.
fn winning_turns(board: &Board) -> Vec<Turn> {
    let keys = board.solve(1).map_or(Vec::new(), |solution| solution.keys);
    keys.iter().filter_map(|key| board.parse_turn(key).ok()).collect()
}
