//! The player across the board, who also gives advice.

use std::sync::Arc;
use std::time::Duration;

use kwet_core::{
    AnyGame, Board, Limits, Monitor, PlayerConfig, PlayerError, PlayerSpec, Progress, Request, Searcher,
    Skill, Variation,
};
use kwet_game::{SeededRng, Turn, seeded_rng};

use crate::{Host, Options};

const TIME_FOR_A_TURN: Duration = Duration::from_secs(1);
const TREE_MEGABYTES: u32 = 128;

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

/// The host's clock, from the start of one search.
struct HostClock<'a> {
    host: &'a dyn Host,
    began: Duration,
}

impl Monitor for HostClock<'_> {
    fn elapsed(&self) -> Option<Duration> {
        Some(self.host.now().saturating_sub(self.began))
    }

    fn should_stop(&mut self, _progress: Progress<'_>) -> bool {
        false
    }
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
            adviser: other_adviser.unwrap_or_else(|| player.clone()),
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
        if board.perft(1) == 1 {
            request.limits.depth = Some(1);
        }
        let mut searcher = self.searcher.take().unwrap_or_else(|| self.searcher_of(&self.player));
        let mut line = self.search(&mut *searcher, board, &request, rng);
        self.searcher = Some(searcher);
        line.turns.swap_remove(0)
    }

    /// The best line for the mover, in a game that is not over, after `share` of the time for a turn.
    pub fn advise(&self, board: &Board, share: f32) -> Variation {
        self.search(
            &mut *self.searcher_of(&self.adviser),
            board,
            &self.request(share),
            &mut seeded_rng(0, &[]),
        )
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
        request: &Request,
        rng: &mut SeededRng,
    ) -> Variation {
        let result = searcher.search(
            board,
            request,
            rng,
            &mut HostClock { host: &*self.host, began: self.host.now() },
        );
        result
            .expect("only an outside engine forfeits")
            .choice
            .expect("a game that is not over has a legal turn")
    }
}
