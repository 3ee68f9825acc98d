//! One game, from its start to its ending.

use std::time::Duration;

use kwet_core::{Board, Clock, Forfeit, Offence, PlayerConfig, Request, Score, Searcher, Termination};
use kwet_game::{Ending, Player, SeededRng, hash_words};
use serde::Serialize;

use crate::adjudication::Adjudicator;
use crate::{Effort, timer};

/// An outside engine forfeits a turn that takes this many times its `ms`, and the margin besides.
const MOST_TIME_USED: u32 = 2;

/// How a game is played out from its start. Studies save these fields by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct PlayoutSettings {
    /// For this many plies a model draws among its best moves, so that games differ.
    pub varied_plies: u32,
    /// A game still going after this many plies is cut short, as a draw.
    pub max_plies: u32,
}

/// No variety, and a cap of 10,000 plies.
impl Default for PlayoutSettings {
    fn default() -> PlayoutSettings {
        PlayoutSettings { varied_plies: 0, max_plies: 10_000 }
    }
}

/// A finished game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playout {
    /// With every turn, those of the set-up and opening included.
    pub board: Board,
    /// How many of them came before the players began to search.
    pub opening_plies: usize,
    /// What stopped it.
    pub termination: Termination,
    /// The winner and the reason.
    pub ending: Ending,
    /// What each of the referee's players searched.
    pub effort: Vec<Effort>,
    /// A hash of the positions from the end of the opening on. Two orders of moves that reach one start give one game.
    pub fingerprint: u64,
}

impl Playout {
    /// The turns that the players searched.
    pub fn plies(&self) -> usize {
        self.board.turns().len() - self.opening_plies
    }
}

/// A player in the game that is being refereed.
struct Participant<'a> {
    config: &'a PlayerConfig,
    searcher: Box<dyn Searcher>,
    clock: Option<Clock>,
    effort: Effort,
}

/// Plays games among some players, one game at a time, and keeps their outside engines running in between.
pub struct Referee<'a> {
    players: Vec<Participant<'a>>,
    /// For the games to come.
    pub settings: PlayoutSettings,
    /// Whether a game ends once both players agree on its result, or the tables of either know it.
    pub adjudicates: bool,
    margin: Option<Duration>,
}

impl<'a> Referee<'a> {
    /// `margin` is how far a player may overstep its time without a forfeit. With `None`, nobody loses on time.
    pub fn new(players: &[&'a PlayerConfig], settings: PlayoutSettings, margin: Option<Duration>) -> Self {
        let participant = |&config: &&'a PlayerConfig| Participant {
            config,
            searcher: config.searcher(),
            clock: None,
            effort: Effort::default(),
        };
        Referee { players: players.iter().map(participant).collect(), settings, adjudicates: false, margin }
    }

    /// Plays on from `board` to the end. `None` if `stop` cuts it short.
    ///
    /// `player_of` gets the side to move and the plies searched so far, and gives the place of the player who moves.
    /// `rngs` is one stream of chance for each player, or one for all.
    pub fn play(
        &mut self,
        mut board: Board,
        player_of: impl Fn(Player, u32) -> usize,
        rngs: &mut [SeededRng],
        stop: &dyn Fn() -> bool,
    ) -> Option<Playout> {
        let opening_plies = board.turns().len();
        let termination = match self.new_game(&player_of, stop) {
            Ok(()) => self.play_out(&mut board, &player_of, rngs, stop),
            Err((side, forfeit)) => Termination::Forfeit(side, forfeit),
        };
        // A turn that was hurried, or an engine that was cut off, must not decide a game.
        if stop() {
            return None;
        }
        let searched = board.turns().len() - opening_plies;
        Some(Playout {
            ending: termination.ending(&board).expect("the game was played to its end"),
            fingerprint: hash_words(&board.keys()[board.keys().len() - 1 - searched..]),
            effort: self.players.iter().map(|player| player.effort).collect(),
            board,
            opening_plies,
            termination,
        })
    }

    /// An outside engine is started now if it is not running, so that no clock pays for that.
    fn new_game(
        &mut self,
        player_of: &dyn Fn(Player, u32) -> usize,
        stop: &dyn Fn() -> bool,
    ) -> Result<(), (Player, Forfeit)> {
        for (place, player) in self.players.iter_mut().enumerate() {
            player.clock = player.config.limits().clocks.map(|[clock, _]| clock);
            player.effort = Effort::default();
            let side = if player_of(Player::First, 0) == place { Player::First } else { Player::Second };
            player.searcher.new_game(stop).map_err(|forfeit| (side, forfeit))?;
        }
        Ok(())
    }

    fn play_out(
        &mut self,
        board: &mut Board,
        player_of: &dyn Fn(Player, u32) -> usize,
        rngs: &mut [SeededRng],
        stop: &dyn Fn() -> bool,
    ) -> Termination {
        let mut adjudicator = Adjudicator::default();
        for ply in (0..self.settings.max_plies).take_while(|_| !stop()) {
            if board.ending().is_some() {
                break;
            }
            let (mover, places) = (board.to_act(), Player::BOTH.map(|side| player_of(side, ply)));
            let place = places[mover.index()];
            let mut request = Request::new(self.players[place].config.limits());
            request.is_varied = ply < self.settings.varied_plies;
            // An opponent without a clock is shown as having the same time.
            request.limits.clocks = self.players[place]
                .clock
                .map(|own| places.map(|place| self.players[place].clock.unwrap_or(own)));
            let rng = &mut rngs[place % rngs.len()];
            let score = match self.players[place].take_turn(board, &request, rng, self.margin, stop) {
                Ok(score) => score,
                Err(forfeit) => return Termination::Forfeit(mover, forfeit),
            };
            if self.adjudicates
                && board.ending().is_none()
                && let Some(winner) = self.by_tables(board).or_else(|| adjudicator.hear(mover, score))
            {
                return Termination::Adjudication(winner);
            }
        }
        if board.ending().is_some() { Termination::Normal } else { Termination::PlyCap }
    }

    /// The winner with perfect play, or `None` for a draw, if a player's tables have the position.
    fn by_tables(&self, board: &Board) -> Option<Option<Player>> {
        let turns = self.players.iter().find_map(|player| player.config.tables()?.turns(&**board))?;
        Some(turns.first()?.1.winner(board.to_act()))
    }
}

impl Participant<'_> {
    /// Returns the player's opinion of their prospects.
    fn take_turn(
        &mut self,
        board: &mut Board,
        request: &Request,
        rng: &mut SeededRng,
        margin: Option<Duration>,
        stop: &dyn Fn() -> bool,
    ) -> Result<Option<Score>, Forfeit> {
        let mut timer = timer(stop);
        let result = self.searcher.search(board, request, rng, &mut timer)?;
        let spent = timer.spent();
        self.effort += Effort { turns: 1, nodes: result.nodes, time: spent };

        let is_over = |allowed: Duration| margin.is_some_and(|margin| spent.saturating_sub(allowed) > margin);
        let late = |detail: String| {
            Err(Forfeit::new(Offence::Time, format!("it took {} ms {detail}", spent.as_millis())))
        };
        if let Some(time) =
            request.limits.time.filter(|&time| self.config.is_outside() && is_over(time * MOST_TIME_USED))
        {
            return late(format!("for a turn of {}", time.as_millis()));
        }
        if let Some(clock) = &mut self.clock {
            if is_over(clock.remaining) {
                return late(format!("with {} left", clock.remaining.as_millis()));
            }
            clock.remaining = clock.remaining.saturating_sub(spent) + clock.increment;
        }
        board.push(result.turn().expect("a game that has not ended has a legal turn"));
        Ok(result.score())
    }
}
