//! A player as another program sees it: give it any board, and get a move with the lines behind it.

use std::time::Duration;

use kwet_game::{Rules, seeded_rng};
use serde::{Deserialize, Serialize};

use crate::{
    AnyGame, Board, Limits, Monitor, PlayerConfig, PlayerError, PlayerSpec, Request, Score, SearchResult,
    Searcher, Skill, Variation,
};

const USUAL_TIME: Duration = Duration::from_secs(1);
const MOST_LINES: usize = 256;

/// What a caller may ask of one search. With no limit here or in the player's text, it takes a second.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// The most nodes.
    pub nodes: Option<i64>,
    /// The most milliseconds.
    pub ms: Option<i64>,
    /// How many of the best moves to give a line for.
    pub lines: Option<i64>,
    /// A [`Skill`] level.
    pub level: Option<i64>,
}

/// The mover's prospects in one line of play.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    /// In the game's coordinate notation.
    pub moves: Vec<String>,
    /// The same, as records write them.
    pub sans: Vec<String>,
    /// The chances of a win, a draw and a loss.
    pub wdl: [f64; 3],
    /// See [`Score::centipawns`].
    pub centipawns: i32,
    /// See [`Score::mate`].
    pub mate: Option<i32>,
}

impl Line {
    fn of(variation: &Variation, board: &Board) -> Line {
        let (mut board, score) = (board.continued(), variation.score.unwrap_or(Score::of_centipawns(0)));
        let play = |turn| {
            let san = board.san(turn);
            board.push(turn);
            (turn.text.clone(), san)
        };
        let (moves, sans) = variation.turns.iter().map(play).unzip();
        let wdl = score.per_mille().map(|share| f64::from(share) / 1000.0);
        Line { moves, sans, wdl, centipawns: score.centipawns, mate: score.mate }
    }
}

/// What a search has found, as plain data.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Advice {
    /// What to play, in the game's coordinate notation.
    pub r#move: String,
    /// The same, as records write it.
    pub san: String,
    /// The mover's chances of a win, a draw and a loss with it.
    pub wdl: [f64; 3],
    /// See [`Score::mate`].
    pub mate: Option<i32>,
    /// The best first.
    pub lines: Vec<Line>,
    /// See [`SearchResult::nodes`].
    pub nodes: u64,
    /// See [`SearchResult::depth`].
    pub depth: Option<u32>,
}

impl Advice {
    /// `None` if the search of `board` found no legal turn.
    pub fn of(result: &SearchResult, board: &Board) -> Option<Advice> {
        let seen = board.seen_by(board.to_act());
        let Line { mut moves, mut sans, wdl, mate, .. } = Line::of(result.choice.as_ref()?, &seen);
        Some(Advice {
            r#move: moves.swap_remove(0),
            san: sans.swap_remove(0),
            wdl,
            mate,
            lines: result.variations.iter().map(|variation| Line::of(variation, &seen)).collect(),
            nodes: result.nodes,
            depth: result.depth,
        })
    }
}

type Loader = Box<dyn Fn(&PlayerSpec, &AnyGame) -> Result<PlayerConfig, PlayerError> + Send>;

/// A player who is loaded for whichever rules its board has, and keeps its search from one turn to the next.
pub struct Engine {
    spec: PlayerSpec,
    load: Loader,
    seed: u64,
    loaded: Option<(Rules, PlayerConfig, Box<dyn Searcher>)>,
}

fn within(key: &str, value: Option<i64>, least: i64, most: i64) -> Result<Option<u64>, PlayerError> {
    match value {
        Some(value) if !(least..=most).contains(&value) => Err(PlayerError::BadValue {
            key: key.into(),
            value: value.to_string(),
            allowed: format!("{least} to {most}"),
        }),
        value => Ok(value.map(i64::unsigned_abs)),
    }
}

impl Engine {
    /// `seed` decides drawn set-ups, and where a low level errs. `load` gives the player, who must be no outside engine.
    pub fn new(
        spec: PlayerSpec,
        seed: u64,
        load: impl Fn(&PlayerSpec, &AnyGame) -> Result<PlayerConfig, PlayerError> + Send + 'static,
    ) -> Engine {
        Engine { spec, load: Box::new(load), seed, loaded: None }
    }

    /// Loads the player for `game` unless it is loaded, and gives what a user should then be warned of.
    ///
    /// # Errors
    /// If it cannot play that game. It can still play the one that it had.
    pub fn prepare(&mut self, game: &AnyGame) -> Result<Vec<String>, PlayerError> {
        if self.loaded.as_ref().is_some_and(|(rules, ..)| rules == game.rules()) {
            return Ok(Vec::new());
        }
        let player = (self.load)(&self.spec, game)?;
        let (warnings, searcher) = (player.warnings().to_vec(), player.searcher());
        self.loaded = Some((game.rules().clone(), player, searcher));
        Ok(warnings)
    }

    fn request(&self, query: Query) -> Result<Request, PlayerError> {
        let most = i64::from(u32::MAX);
        let (nodes, ms) = (within("nodes", query.nodes, 1, most)?, within("ms", query.ms, 1, most)?);
        let limits = match (nodes, ms) {
            (None, None) if self.spec.is_limited() => self.spec.limits(),
            (None, None) => Limits { time: Some(USUAL_TIME), ..Limits::default() },
            _ => Limits { nodes, time: ms.map(Duration::from_millis), ..Limits::default() },
        };
        let level = within("level", query.level, 0, Skill::FULL.level().into())?;
        Ok(Request {
            variations: within("lines", query.lines, 1, MOST_LINES as i64)?.unwrap_or(1) as usize,
            skill: level.and_then(|level| Skill::new(level as u8)).unwrap_or_default(),
            ..Request::new(limits)
        })
    }

    /// Searches `board`, which is one of `game`.
    ///
    /// # Errors
    /// If the query is out of range, the player cannot play that game, or there is no legal turn.
    pub fn search(
        &mut self,
        game: &AnyGame,
        board: &Board,
        query: Query,
        monitor: &mut dyn Monitor,
    ) -> Result<Advice, PlayerError> {
        let mut request = self.request(query)?;
        self.prepare(game)?;
        let (_, player, searcher) = self.loaded.as_mut().expect("it has been prepared");
        let rng = &mut seeded_rng(self.seed, board.seen_by(board.to_act()).keys());
        if self.spec.has_setup() {
            request = player.arranging(request, board, rng);
        }
        let result = searcher.search(board, &request, rng, monitor).expect("only an outside engine forfeits");
        Advice::of(&result, board).ok_or_else(|| PlayerError::Unsuitable {
            player: player.public_name().into(),
            reason: "the game is over".into(),
        })
    }
}
