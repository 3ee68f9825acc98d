//! A player at one board.

use std::fmt;

use kwet_game::{Game, SeededRng, Turn, Value};
use kwet_model::Network;
use kwet_search::Search;

use crate::entrant::Kind;
use crate::limits::Budget;
use crate::transcript::build_turn;
use crate::uci::{Engine, Launcher};
use crate::{Entrant, Limits, Transcript, minimax, model, variety};

/// What a player thinks of their own position, in their own units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Score {
    /// A model's chances.
    Chances(Value),
    /// A lead in hundredths of a pawn.
    Centipawns(i32),
    /// A forced win within this many moves, or a loss if negative.
    MateIn(i32),
}

/// A player's turn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// A legal turn.
    pub turn: Turn,
    /// `None` if the player gave no opinion.
    pub score: Option<Score>,
    /// The nodes spent on it.
    pub nodes: u64,
}

/// A way to lose other than over the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Offence {
    /// The engine exited, closed its output or could not be started.
    Crash,
    /// It did not answer.
    Hang,
    /// It wrote far more than any search needs.
    Flood,
    /// It wrote a line of over 64 KB.
    LongLine,
    /// Its move was not legal.
    IllegalMove,
    /// The player's clock ran out, or an outside engine took far longer than its `ms`.
    Time,
}

impl Offence {
    /// A short lower-case phrase, for [`kwet_game::Ending::reason`].
    pub const fn reason(self) -> &'static str {
        match self {
            Offence::Crash => "forfeit by crash",
            Offence::Hang => "forfeit by hang",
            Offence::Flood => "forfeit by flood",
            Offence::LongLine => "forfeit by over-long line",
            Offence::IllegalMove => "forfeit by illegal move",
            Offence::Time => "forfeit on time",
        }
    }
}

/// A player's failure to make a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forfeit {
    /// The kind of failure.
    pub offence: Offence,
    /// What happened, on one line.
    pub detail: String,
    /// The last few lines that an engine wrote for people. They may name the user's files.
    pub last_lines: Vec<String>,
}

/// Text from an engine, cut short and cleared of what would upset a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    text.chars().take(400).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

impl Forfeit {
    pub(crate) fn new(offence: Offence, detail: impl AsRef<str>) -> Forfeit {
        Forfeit { offence, detail: excerpt(detail.as_ref()), last_lines: Vec::new() }
    }

    /// What happened, with the engine's last lines.
    pub(crate) fn account(&self) -> String {
        match self.last_lines.is_empty() {
            true => self.detail.clone(),
            false => format!("{}, after writing \"{}\"", self.detail, self.last_lines.join("\", \"")),
        }
    }
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.offence.reason(), self.account())
    }
}

impl std::error::Error for Forfeit {}

enum Mind<G: Game> {
    Random,
    Minimax,
    Model(Box<Search<G>>, Network),
    /// The engine is started when it is first needed, and again after a forfeit.
    Uci(Launcher, Option<Engine>),
}

/// An [`Entrant`] at one board, with what it keeps from turn to turn. Dropping it ends an outside engine.
pub struct Seat<G: Game>(Mind<G>);

impl<G: Game> Seat<G> {
    /// Seats `entrant` for a new game.
    pub fn new(entrant: &Entrant<G>) -> Self {
        Seat(match &entrant.kind {
            Kind::Random => Mind::Random,
            Kind::Minimax => Mind::Minimax,
            Kind::Uci(launcher) => Mind::Uci(launcher.clone(), None),
            Kind::Model(network, settings) => {
                Mind::Model(Box::new(Search::new(&entrant.game, *settings)), network.clone())
            }
        })
    }

    /// Forgets earlier games, so that they have no bearing on the next. An outside engine is started now if
    /// it is not running, so that no clock pays for that.
    ///
    /// # Errors
    /// If an outside engine fails.
    pub fn new_game(&mut self, stop: &dyn Fn() -> bool) -> Result<(), Forfeit> {
        match &mut self.0 {
            Mind::Random | Mind::Minimax => {}
            Mind::Model(search, _) => search.clear(),
            Mind::Uci(launcher, running) => {
                *running = Some(match running.take() {
                    Some(mut engine) => engine.new_game(stop).map(|()| engine)?,
                    None => launcher.start(stop)?,
                });
            }
        }
        Ok(())
    }

    /// Chooses the next turn from what the mover may see; `None` if there is no legal one. `stop` is asked
    /// often, and once it says yes the best turn so far is returned.
    ///
    /// # Errors
    /// If an outside engine fails. It is started afresh for the next turn.
    pub fn choose(
        &mut self,
        transcript: &Transcript<G>,
        limits: &Limits,
        rng: &mut SeededRng,
        stop: &dyn Fn() -> bool,
    ) -> Result<Option<Choice>, Forfeit> {
        let position = transcript.position();
        let budget = Budget::begin(limits, position.to_act(), stop);
        Ok(match &mut self.0 {
            Mind::Random => build_turn(position, |seen| seen.random_action(rng)).map(|turn| Choice {
                turn,
                score: None,
                nodes: 0,
            }),
            Mind::Minimax => minimax::choose(position, &budget, rng),
            Mind::Model(search, network) => model::choose(search, network, position, &budget),
            Mind::Uci(..) if position.game().count_turns(position.state(), &mut Vec::new()) == 0 => None,
            Mind::Uci(launcher, running) => {
                let mut engine = running.take().map_or_else(|| launcher.start(stop), Ok)?;
                let choice = engine.choose(transcript, limits, stop)?;
                *running = Some(engine);
                Some(choice)
            }
        })
    }

    /// As [`Self::choose`], but a model draws among the moves that its search thinks nearly best, so that games
    /// from one start differ. Other players choose as usual.
    ///
    /// # Errors
    /// If an outside engine fails.
    pub fn choose_loosely(
        &mut self,
        transcript: &Transcript<G>,
        limits: &Limits,
        rng: &mut SeededRng,
        stop: &dyn Fn() -> bool,
    ) -> Result<Option<Choice>, Forfeit> {
        let choice = self.choose(transcript, limits, rng, stop)?;
        let Mind::Model(search, _) = &self.0 else { return Ok(choice) };
        Ok(choice.map(|best| variety::draw(search, transcript.position(), best, rng)))
    }
}
