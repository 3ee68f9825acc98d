//! What the two protocols share: the player, the game so far, and a search that listens while it runs.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use kwet_arena::{PlayerSpec, ProtocolLine};
use kwet_game::{Rulebook, Rules, hash_words};

use crate::clock::{Allowance, Clock};
use crate::engine::Board;
use crate::inbox::{Inbox, split_word};
use crate::options::Options;
use crate::{Engine, Request, Thought, uci, xboard};

/// Loads a player for any rules of any game, with [`Engine::new`], or says why it cannot.
pub type Factory<'a> = &'a dyn Fn(&Rules, &PlayerSpec) -> Result<Engine, String>;

/// How an engine starts.
#[non_exhaustive]
pub struct Startup<'a> {
    /// The games that the front end may switch to.
    pub rulebooks: &'a [&'static Rulebook],
    /// Called whenever the rules or the model change.
    pub factory: Factory<'a>,
    /// The player until the front end names another. Its own `nodes` and `ms` cap every search with limits.
    pub player: PlayerSpec,
    /// The search threads until the front end sets them; 1 unless changed.
    pub threads: usize,
    /// Decides the errors of skill levels, and random choices.
    pub seed: u64,
}

impl<'a> Startup<'a> {
    /// One thread, and seed 0.
    pub fn new(rulebooks: &'a [&'static Rulebook], factory: Factory<'a>, player: PlayerSpec) -> Self {
        Startup { rulebooks, factory, player, threads: 1, seed: 0 }
    }
}

/// Speaks the XBoard protocol after the command `xboard`, and UCI at first or after `uci`, until `quit` or the
/// end of the input. `engine` is the start-up player, under the rules that hold until the front end sets others.
///
/// Bad input is answered on `output`. A thread reads `input`, and ends when that does.
///
/// # Errors
/// If `output` cannot be written.
pub fn serve(
    engine: Engine,
    startup: Startup<'_>,
    input: impl Read + Send + 'static,
    output: &mut dyn Write,
) -> io::Result<()> {
    let mut inbox = Inbox::new(input)?;
    let Some(first) = inbox.next() else { return Ok(()) };
    let mut is_xboard = matches!(split_word(&first.text).0, "xboard" | "protover");
    inbox.put_back(first);
    let mut session = Session {
        board: engine.0,
        player: startup.player.clone(),
        options: Options::new(startup.threads),
        startup,
        fen: None,
        moves: Vec::new(),
        games: 0,
        tree_bytes: 0,
        inbox,
        out: Outbox { output, remark_prefix: "", error: None },
        refused: BTreeMap::new(),
        misfit: None,
        has_quit: false,
    };
    session.configure();
    loop {
        session.out.remark_prefix = if is_xboard { "#" } else { "info string" };
        let run = if is_xboard { xboard::run } else { uci::run };
        let Some(greeting) = run(&mut session) else { break };
        session.inbox.put_back(greeting);
        is_xboard = !is_xboard;
    }
    session.out.error.map_or(Ok(()), Err)
}

pub(crate) struct Outbox<'a> {
    output: &'a mut dyn Write,
    remark_prefix: &'static str,
    error: Option<io::Error>,
}

/// Text that may quote the user, made safe to end a protocol line with.
pub(crate) fn one_line(text: &str) -> String {
    const MOST: usize = 500;
    let plain = text.chars().map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c });
    plain.take(MOST).collect()
}

impl Outbox<'_> {
    pub fn send(&mut self, line: &str) {
        if self.error.is_none() {
            self.error = self
                .output
                .write_all(format!("{line}\n").as_bytes())
                .and_then(|()| self.output.flush())
                .err();
        }
    }

    /// Says something that the front end need not understand.
    pub fn remark(&mut self, text: &str) {
        self.send(&format!("{} {}", self.remark_prefix, one_line(text)));
    }
}

/// The limits that a front end gives one search.
#[derive(Default)]
pub(crate) struct Go {
    pub simulations: Option<u64>,
    pub time: Option<Duration>,
    pub clock: Option<Clock>,
    pub only: Vec<String>,
    pub avoided: Vec<String>,
    /// The answer waits for `stop`, and the player's own limits do not apply.
    pub is_infinite: bool,
    /// The answer waits, and no time runs, until the front end confirms the guessed move.
    pub is_pondering: bool,
}

impl Go {
    pub fn limit_simulations(&mut self, most: u64) {
        self.simulations = Some(self.simulations.unwrap_or(most).min(most).max(1));
    }

    /// A tree search has no depth, so each step of depth stands for twice the simulations.
    pub fn limit_depth(&mut self, depth: u64) {
        self.limit_simulations(1 << (depth.clamp(1, 63) - 1));
    }
}

/// The depth that [`Go::limit_depth`] would give these simulations for.
pub(crate) fn depth(simulations: u64) -> u32 {
    simulations.max(1).ilog2() + 1
}

/// What a line that comes during a search means for it.
pub(crate) enum Reaction {
    /// It has been dealt with.
    None,
    /// It waits for the search to end.
    Defer,
    Stop,
    /// The search ends with no answer, and then the line is obeyed.
    Abandon,
    PonderHit,
    Quit,
}

/// The part of a protocol that is active during a search.
pub(crate) trait Listener {
    fn hear(&self, line: &ProtocolLine, out: &mut Outbox<'_>) -> Reaction;
    fn report(&self, thought: &Thought, elapsed: Duration, options: &Options, out: &mut Outbox<'_>);
}

/// One search's conversation with the front end.
struct Vigil<'s, 'a> {
    listener: &'s dyn Listener,
    inbox: &'s mut Inbox,
    out: &'s mut Outbox<'a>,
    /// When the clock started; `None` while pondering.
    clock_started: Option<Instant>,
    is_open_ended: bool,
    ending: Option<Reaction>,
}

impl Vigil<'_, '_> {
    /// Deals with a new line, if there is one, and returns whether the search must end.
    fn listen(&mut self, wait: bool) -> bool {
        if let Some(line) = self.inbox.fresh(wait) {
            match self.listener.hear(&line, self.out) {
                Reaction::None => {}
                Reaction::Defer => self.inbox.defer(line),
                Reaction::PonderHit => drop(self.clock_started.get_or_insert_with(Instant::now)),
                ending => {
                    // A `stop` is also meant for any search that is waiting its turn.
                    if matches!(ending, Reaction::Abandon) || self.inbox.has_deferred() {
                        self.inbox.defer(line);
                    }
                    self.ending = Some(ending);
                }
            }
        }
        let is_open = self.is_open_ended || self.clock_started.is_none();
        if self.out.error.is_some() || (is_open && self.inbox.ends_open_search()) {
            self.ending.get_or_insert(Reaction::Stop);
        }
        self.ending.is_some()
    }
}

pub(crate) struct Session<'a> {
    pub startup: Startup<'a>,
    pub board: Box<dyn Board>,
    player: PlayerSpec,
    /// Why `player` cannot play the present game. `board` then only follows the moves.
    misfit: Option<String>,
    /// The options for the model and the rules whose last value was refused, each with the cause.
    pub refused: BTreeMap<&'static str, String>,
    pub options: Options,
    /// The game so far, which `board` follows.
    pub fen: Option<String>,
    pub moves: Vec<String>,
    games: u64,
    tree_bytes: usize,
    pub inbox: Inbox,
    pub out: Outbox<'a>,
    pub has_quit: bool,
}

impl Session<'_> {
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

    pub fn configure(&mut self) {
        self.board.configure(self.options.megabytes, self.options.threads as usize);
    }

    pub fn new_game(&mut self) {
        self.games += 1;
        self.board.clear();
        self.rewind();
    }

    fn rewind(&mut self) {
        self.set_position(None, Vec::new()).expect("the start is a position");
    }

    /// After an error the position is as it was.
    pub fn set_position(&mut self, fen: Option<String>, moves: Vec<String>) -> Result<(), String> {
        let result = self.board.set_position(fen.as_deref(), &moves);
        match result {
            Ok(()) => (self.fen, self.moves) = (fen, moves),
            Err(_) => self.board.set_position(self.fen.as_deref(), &self.moves)?,
        }
        result
    }

    fn install(&mut self, engine: Engine) {
        engine.warnings().iter().for_each(|warning| self.out.remark(warning));
        self.board = engine.0;
        self.configure();
    }

    /// Goes to the start of a game under `rules`.
    pub fn set_rules(&mut self, rules: &Rules) -> Result<(), String> {
        if rules != self.board.rules() {
            let factory = self.startup.factory;
            let (engine, misfit) = match factory(rules, &self.player) {
                Ok(engine) => (engine, None),
                // Some front ends name the variant before the model.
                Err(problem) => {
                    (factory(rules, &"random".parse().expect("random is a player"))?, Some(problem))
                }
            };
            self.install(engine);
            self.misfit = misfit;
        }
        self.refused.retain(|option, _| *option == "Model");
        self.rewind();
        Ok(())
    }

    pub fn set_player(&mut self, player: PlayerSpec) -> Result<(), String> {
        let factory = self.startup.factory;
        match factory(self.board.rules(), &player) {
            Ok(engine) => {
                self.install(engine);
                self.misfit = None;
                self.board.set_position(self.fen.as_deref(), &self.moves)?;
            }
            Err(problem) => {
                // Others name the model first.
                let mut games =
                    self.startup.rulebooks.iter().flat_map(|book| Rules::parse(book.game, &[book]));
                let rules = games.find(|rules| factory(rules, &player).is_ok()).ok_or(problem.clone())?;
                self.out.remark(&format!("{player} will play once the game is {}", rules.book().game));
                self.misfit = Some(problem);
            }
        }
        self.player = player;
        Ok(())
    }

    /// Searches the present position. `None` if the front end no longer wants an answer.
    pub fn search(&mut self, mut go: Go, listener: &dyn Listener) -> Option<Thought> {
        if !go.is_infinite && self.player.is_limited() {
            let own = self.player.limits();
            own.nodes.into_iter().for_each(|nodes| go.limit_simulations(nodes.into()));
            go.time = go.time.into_iter().chain(own.time).min();
        }
        let allowance = go.clock.map(|clock| clock.allowance(self.options.overhead()));
        let most = allowance.map(|allowance| allowance.most).into_iter().chain(go.time).min();
        // Keeping part of a tree means copying it, at about a megabyte a millisecond.
        if most.is_some_and(|most| self.tree_bytes >> 20 > most.as_millis() as usize) {
            self.board.clear();
        }
        let request = Request {
            simulations: go.simulations,
            variations: self.options.variations as usize,
            only: go.only,
            avoided: go.avoided,
            skill: self.options.skill,
            seed: hash_words(&[self.startup.seed, self.games]),
        };

        self.inbox.rehear();
        let started = self.inbox.woken;
        let mut vigil = Vigil {
            listener,
            inbox: &mut self.inbox,
            out: &mut self.out,
            clock_started: (!go.is_pondering).then_some(started),
            is_open_ended: go.is_infinite
                || (most.is_none() && go.simulations.or(request.skill.simulations()).is_none()),
            ending: None,
        };
        let options = &self.options;
        let (mut next_report, mut next_check) = (Duration::from_millis(100), Duration::ZERO);
        let thought = self.board.think(&request, &mut |progress| {
            if vigil.listen(false) {
                return Break(());
            }
            let elapsed = started.elapsed();
            if elapsed >= next_report {
                next_report = elapsed + elapsed.min(Duration::from_secs(1));
                listener.report(&progress.thought(), elapsed, options, vigil.out);
            }
            let Some(used) = vigil.clock_started.map(|started| started.elapsed()) else {
                return Continue(());
            };
            let is_enough = |allowance: Allowance| {
                let is_due = used >= next_check;
                next_check = if is_due { used + allowance.aim / 16 } else { next_check };
                // Pondering came before the clock, so its simulations say nothing about the rate.
                let share = used.div_duration_f64(elapsed).min(1.0);
                let simulations = (progress.simulations() as f64 * share) as u64;
                is_due && allowance.is_enough(used, simulations, progress.thought().margin)
            };
            if most.is_some_and(|most| used >= most) || allowance.is_some_and(is_enough) {
                Break(())
            } else {
                Continue(())
            }
        });
        self.tree_bytes = thought.tree_bytes;

        if !matches!(vigil.ending, Some(Reaction::Abandon | Reaction::Quit)) {
            listener.report(&thought, started.elapsed(), options, vigil.out);
        }
        while vigil.ending.is_none() && (go.is_infinite || vigil.clock_started.is_none()) {
            let wait = !vigil.inbox.ends_open_search();
            vigil.listen(wait);
        }
        self.has_quit |= matches!(vigil.ending, Some(Reaction::Quit));
        (!matches!(vigil.ending, Some(Reaction::Abandon))).then_some(thought)
    }
}
