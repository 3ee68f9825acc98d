//! Outside engines, spoken to in UCI. Nothing that they say is trusted: kwet is the referee.

mod message;
mod offer;
mod process;

use std::cell::RefCell;
use std::io::ErrorKind;
use std::time::Duration;

use kwet_core::{
    Board, Forfeit, Limits, Monitor, Offence, PlayerError, PlayerSpec, Progress, Request, Score,
    SearchResult, Searcher,
};
use kwet_game::{Rules, SeededRng};

use self::message::{complaint, message};
use self::offer::{Offer, configuration};
use self::process::Process;
use crate::stopwatch::Stopwatch;

/// An engine with a node limit is given time for this slow a search.
const SLOWEST_NODES_PER_SECOND: u32 = 20_000;
/// The time to answer `stop` in.
const STOP_GRACE: Duration = Duration::from_millis(400);
/// An answer may come after this much output, and as much again for every `FLOOD_PERIOD` that it takes.
const FLOOD_BYTES: f64 = 8e6;
const FLOOD_PERIOD: Duration = Duration::from_secs(60);
/// What a line counts for beyond its text, so that empty ones can flood too.
const LINE_COST: usize = 64;

/// How to start an engine that is known to offer the rules.
#[derive(Clone)]
pub(crate) struct Launcher {
    words: Vec<String>,
    configuration: Vec<String>,
    timeout: Duration,
}

impl Launcher {
    /// Starts the engine once, to see that it can play as it is asked to.
    pub fn probe(
        words: &[String],
        spec: &PlayerSpec,
        rules: &Rules,
        stop: &dyn Fn() -> bool,
    ) -> Result<Launcher, PlayerError> {
        let player = spec.name().to_owned();
        let process = Process::start(words).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::OutOfMemory => PlayerError::System { player, error },
            _ => PlayerError::Unsuitable { player, reason: format!("cannot start {}: {error}", words[0]) },
        })?;
        let mut engine = Engine { process, timeout: spec.timeout() };
        let unsuitable = |reason| PlayerError::Unsuitable { player: spec.name().to_owned(), reason };
        let failed = |what: &str, forfeit: Forfeit| match stop() {
            true => PlayerError::Interrupted,
            false => unsuitable(format!("{what}: {}", forfeit.account())),
        };
        let offers = engine.greet(stop).map_err(|forfeit| failed("it does not speak UCI", forfeit))?;
        let configuration = configuration(&offers, spec, rules)?;
        match engine
            .configure(&configuration, stop)
            .map_err(|forfeit| failed("it did not get ready", forfeit))?
        {
            // It would go on with something other than what was asked for, and the match would measure that.
            Some(complaint) if !configuration.is_empty() => {
                Err(unsuitable(format!("it says \"{complaint}\"")))
            }
            _ => Ok(Launcher { words: words.into(), configuration, timeout: engine.timeout }),
        }
    }

    pub fn searcher(&self) -> Box<dyn Searcher> {
        Box::new(OutsidePlayer { launcher: self.clone(), running: None })
    }

    /// A running engine, ready for a game.
    fn start(&self, stop: &dyn Fn() -> bool) -> Result<Engine, Forfeit> {
        let process = Process::start(&self.words)
            .map_err(|error| Forfeit::new(Offence::Crash, format!("it could not be started: {error}")))?;
        let mut engine = Engine { process, timeout: self.timeout };
        engine.greet(stop)?;
        engine.configure(&self.configuration, stop)?;
        Ok(engine)
    }
}

/// The engine is started when it is first needed, and again after a forfeit. Of a request, it hears only the limits.
struct OutsidePlayer {
    launcher: Launcher,
    running: Option<Engine>,
}

impl Searcher for OutsidePlayer {
    fn new_game(&mut self, stop: &dyn Fn() -> bool) -> Result<(), Forfeit> {
        self.running = Some(match self.running.take() {
            Some(mut engine) => engine.configure(&[], stop).map(|_| engine)?,
            None => self.launcher.start(stop)?,
        });
        Ok(())
    }

    fn search(
        &mut self,
        board: &Board,
        request: &Request,
        _rng: &mut SeededRng,
        monitor: &mut dyn Monitor,
    ) -> Result<SearchResult, Forfeit> {
        if board.perft(1) == 0 {
            return Ok(SearchResult::default());
        }
        let monitor = RefCell::new(monitor);
        let stop = || monitor.borrow_mut().should_stop(Progress::of_nodes(0));
        let mut engine = self.running.take().map_or_else(|| self.launcher.start(&stop), Ok)?;
        let result = engine.search(board, &request.limits, &stop)?;
        self.running = Some(engine);
        Ok(result)
    }
}

/// A running engine. After a forfeit it is in no known state, and must be dropped.
struct Engine {
    process: Process,
    timeout: Duration,
}

impl Engine {
    fn greet(&mut self, stop: &dyn Fn() -> bool) -> Result<Vec<Offer>, Forfeit> {
        let mut offers = Vec::new();
        self.ask("uci", "uciok", Some(Duration::ZERO), stop, |line| offers.extend(Offer::parse(line)))?;
        Ok(offers)
    }

    /// Sends `commands` and begins a game. Returns the first error that the engine reports meanwhile.
    fn configure(&mut self, commands: &[String], stop: &dyn Fn() -> bool) -> Result<Option<String>, Forfeit> {
        commands.iter().for_each(|command| self.process.send(command));
        self.process.send("ucinewgame");
        let mut first = None;
        self.ask("isready", "readyok", Some(Duration::ZERO), stop, |line| {
            first = first.take().or(complaint(line).map(Forfeit::excerpt));
        })?;
        Ok(first)
    }

    /// The position must have a legal turn.
    fn search(
        &mut self,
        board: &Board,
        limits: &Limits,
        stop: &dyn Fn() -> bool,
    ) -> Result<SearchResult, Forfeit> {
        let for_nodes = limits.nodes.map(|nodes| Duration::from_secs(nodes) / SLOWEST_NODES_PER_SECOND);
        let on_clock = limits.clocks.map(|clocks| clocks[board.to_act().index()].remaining);
        let allowed = limits.time.into_iter().chain(on_clock).min().or(for_nodes);

        let (mut score, mut nodes) = (None, 0);
        self.process.send(&position_command(board));
        let answer = self.ask(&go_command(limits), "bestmove", allowed, stop, |line| {
            read_info(line, &mut score, &mut nodes)
        })?;
        let text = answer.split_whitespace().next().unwrap_or_default();
        let turn = board.parse_turn(text).map_err(|error| {
            self.process.quoted_in(Forfeit::new(Offence::IllegalMove, format!("in {}, {error}", board.fen())))
        })?;
        Ok(SearchResult::single(turn, score, nodes))
    }

    /// Sends `command`, and returns what follows the keyword `answer` in a reply. The engine has `allowed`
    /// and then its timeout; with `None` it has until `stop`.
    fn ask(
        &mut self,
        command: &str,
        answer: &str,
        allowed: Option<Duration>,
        stop: &dyn Fn() -> bool,
        mut on_line: impl FnMut(&str),
    ) -> Result<String, Forfeit> {
        self.process.send(command);
        let (began, mut bytes, mut is_stopping) = (Stopwatch::start(), 0, false);
        let mut patience = allowed.map_or(Duration::MAX, |allowed| allowed.saturating_add(self.timeout));
        let forfeit = loop {
            match self.process.receive() {
                Ok(Some(line)) => {
                    if let Some((_, rest)) = message(&line).filter(|(keyword, _)| *keyword == answer) {
                        return Ok(rest.into());
                    }
                    bytes += line.len() + LINE_COST;
                    on_line(&line);
                }
                Ok(None) => {}
                Err(forfeit) => break forfeit,
            }
            let waited = began.elapsed();
            if bytes as f64 > FLOOD_BYTES * (1.0 + waited.div_duration_f64(FLOOD_PERIOD)) {
                break Forfeit::new(Offence::Flood, format!("it wrote on and on without {answer}"));
            }
            if waited > patience {
                break Forfeit::new(
                    Offence::Hang,
                    format!("it sent no {answer} in {:.1} s", waited.as_secs_f64()),
                );
            }
            if !is_stopping && stop() {
                self.process.send("stop");
                (is_stopping, patience) = (true, patience.min(waited + STOP_GRACE));
            }
        };
        self.process.reap();
        Err(self.process.quoted_in(forfeit))
    }
}

fn position_command(board: &Board) -> String {
    let seen = board.seen_by(board.to_act());
    let mut command = if seen.start().is_start() && !board.is_secret() {
        "position startpos".into()
    } else {
        format!("position fen {}", seen.start().fen())
    };
    if !seen.turns().is_empty() {
        command += &format!(" moves {}", seen.moves().join(" "));
    }
    command
}

fn go_command(limits: &Limits) -> String {
    // Engines take a time of 0 to mean no limit.
    let ms = |time: Duration| time.as_millis().max(1);
    let mut parts = Vec::new();
    parts.extend(limits.clocks.map(|[first, second]| {
        let (winc, binc) = (first.increment.as_millis(), second.increment.as_millis());
        format!("wtime {} btime {} winc {winc} binc {binc}", ms(first.remaining), ms(second.remaining))
    }));
    parts.extend(limits.time.map(|time| format!("movetime {}", ms(time))));
    parts.extend(limits.nodes.map(|nodes| format!("nodes {}", nodes.max(1))));
    if parts.is_empty() { "go infinite".into() } else { format!("go {}", parts.join(" ")) }
}

/// Keeps the latest node count, and the latest score of the main line.
fn read_info(line: &str, score: &mut Option<Score>, nodes: &mut u64) {
    let Some(("info", fields)) = message(line) else { return };
    let number = |key: &str| -> Option<i64> {
        let words = fields.split_whitespace().take_while(|&word| word != "string");
        words.skip_while(|&word| word != key).nth(1)?.parse().ok()
    };
    *nodes = number("nodes").and_then(|nodes| nodes.try_into().ok()).unwrap_or(*nodes);
    if number("multipv").is_none_or(|line| line == 1) {
        let small = |key| number(key)?.try_into().ok();
        *score =
            small("mate").map(Score::of_mate).or_else(|| small("cp").map(Score::of_centipawns)).or(*score);
    }
}
