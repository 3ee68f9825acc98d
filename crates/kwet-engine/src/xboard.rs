//! The Chess Engine Communication Protocol, version 2, as XBoard and WinBoard speak it.

use std::time::Duration;

use kwet_core::{AnyGame, Board, Clock, ProtocolLine, SearchResult};
use kwet_game::{Player, Square};

use crate::duration::duration;
use crate::inbox::split_word;
use crate::monitor::{Listener, Reaction};
use crate::options::{MULTI_PV, OVERHEAD, Options, SKILL, TABLES};
use crate::outbox::{Outbox, one_line};
use crate::session::{Go, Session, depth, spelled};

const SECOND: Duration = Duration::from_secs(1);

/// XBoard has no Sittuyin of its own. These give the letters among its piece images, a board with six kinds of
/// piece in hand, and each piece's moves in Betza notation with the ranks that it may be dropped on.
const SITTUYIN_BOARD: &str = "(PN.R.F....SKpn.r.f....sk) 8x8+6_bughouse";
const SITTUYIN_PIECES: [&str; 6] = ["P& fmWfcF@3", "N& N@3", "R& R@1", "F& F@3", "S& FfW@3", "K& K@3"];

const WORKAROUNDS: &str = "XBoard Workarounds";

/// Commands that need no answer from an engine that neither ponders nor offers draws.
const IGNORED: [&str; 19] = [
    "xboard", "accepted", "rejected", "random", "hard", "easy", "computer", "name", "rating", "ics", "otim",
    "draw", "hint", "bk", "lift", "put", "hover", "?", ".",
];

/// Before a position with Black to move, a front end may send one of these chess moves, whatever the game.
const DUMMY_MOVES: [&str; 2] = ["a2a3", "b2b3"];

/// The moves in each period, or 0 for the whole game; then the time for them, and the increment.
#[derive(Clone, Copy)]
struct Level(u32, Duration, Duration);

struct Xboard<'s, 'a> {
    session: &'s mut Session<'a>,
    /// The rules that `new` goes back to.
    home: AnyGame,
    /// `None` in force mode.
    side: Option<Player>,
    is_analysing: bool,
    has_position: bool,
    posts: bool,
    has_workarounds: bool,
    level: Level,
    remaining: Duration,
    time_a_move: Option<Duration>,
    depth: Option<u64>,
}

/// Returns the line that asks for the other protocol, if one comes.
pub(crate) fn run(session: &mut Session<'_>) -> Option<ProtocolLine> {
    let level = Level(40, 300 * SECOND, Duration::ZERO);
    let mut xboard = Xboard {
        home: session.game().clone(),
        session,
        side: None,
        is_analysing: false,
        has_position: true,
        posts: false,
        has_workarounds: true,
        level,
        remaining: level.1,
        time_a_move: None,
        depth: None,
    };
    loop {
        let line = xboard.session.next_line()?;
        if line.text == "uci" {
            return Some(line);
        }
        let (command, arguments) = split_word(&line.text);
        let too_long = || Err("over the limit of 64 KB".to_owned());
        if let Err(problem) = if line.is_too_long { too_long() } else { xboard.obey(command, arguments) } {
            let problem = one_line(&problem).replace('(', "[").replace(')', "]");
            xboard.session.out.send(&format!("Error ({problem}): {}", one_line(command)));
        }
        if xboard.is_analysing && xboard.has_position && !xboard.session.has_quit && xboard.can_move() {
            let go = Go { is_infinite: true, ..Go::default() };
            xboard.session.search(go, &Thinking { posts: true, is_analysing: true });
        }
    }
}

/// XBoard 4.9.1 forfeits a move whose two squares are the same. It also loses a Ne that reaches the last rank, and
/// then forfeits that Ne's promotion as a move from an empty square.
fn is_refused_promotion(turn: &str) -> bool {
    match *turn.as_bytes() {
        [file, rank, to_file, to_rank, b'f'] => {
            (file, rank) == (to_file, to_rank) || matches!(rank, b'1' | b'8')
        }
        _ => false,
    }
}

/// Whether a Ne goes to the last rank and stays a Ne. Unless such a move ends in `=`, XBoard passes it on with a
/// dot that other engines refuse.
fn ne_reaches_last_rank(board: &Board, turn: &str) -> bool {
    let mut pieces = board.pieces().into_iter().flatten();
    matches!(turn.as_bytes(), [_, b'2' | b'7', _, b'1' | b'8'])
        && pieces.any(|piece| Some(piece.square) == Square::parse(turn) && matches!(piece.letter, 'P' | 'p'))
}

fn read_level(arguments: &str) -> Option<Level> {
    let mut words = arguments.split_whitespace();
    let (moves, base, increment) = (words.next()?, words.next()?, words.next()?);
    let (minutes, seconds) = base.split_once(':').unwrap_or((base, "0"));
    let base = duration(minutes, 60 * SECOND)? + duration(seconds, SECOND)?;
    Some(Level(moves.parse().ok()?, base, duration(increment, SECOND)?))
}

impl Xboard<'_, '_> {
    fn obey(&mut self, command: &str, arguments: &str) -> Result<(), String> {
        const BAD_NUMBER: &str = "bad number";
        match command {
            "protover" => self.introduce(),
            "new" => {
                self.session.set_game(&self.home);
                self.session.new_game();
                (self.side, self.has_position) = (Some(Player::Second), true);
                (self.remaining, self.depth) = (self.level.1, None);
            }
            "variant" => {
                self.session.set_option("UCI_Variant", arguments)?;
                if self.session.board.rules().book().game == "sittuyin" {
                    self.session.out.send(&format!("setup {SITTUYIN_BOARD} {}", self.session.board.fen()));
                    SITTUYIN_PIECES.iter().for_each(|piece| self.session.out.send(&format!("piece {piece}")));
                }
            }
            "setboard" => {
                let result = self.session.set_position(Some(arguments.to_owned()), Vec::new());
                self.has_position = result.is_ok();
                if let Err(problem) = result {
                    self.session.out.send(&format!("tellusererror Illegal position: {}", one_line(&problem)));
                }
            }
            "usermove" => self.hear_move(arguments),
            "go" if !self.has_position => return Err("the last position was refused".into()),
            "go" => {
                self.side = Some(self.session.board.to_act());
                self.play();
            }
            "playother" => self.side = Some(self.session.board.to_act().other()),
            "force" | "result" => self.side = None,
            "undo" | "remove" => {
                let plies = if command == "undo" { 1 } else { 2 };
                let kept = self.session.moves.len().checked_sub(plies).ok_or("no move to take back")?;
                self.session.set_position(self.session.fen.clone(), self.session.moves[..kept].to_vec())?;
            }
            "level" => {
                self.level = read_level(arguments).ok_or(BAD_NUMBER)?;
                (self.remaining, self.time_a_move) = (self.level.1, None);
            }
            "st" => self.time_a_move = Some(duration(arguments, SECOND).ok_or(BAD_NUMBER)?),
            "sd" => self.depth = Some(arguments.parse().map_err(|_| BAD_NUMBER)?),
            "time" => self.remaining = duration(arguments, SECOND / 100).ok_or(BAD_NUMBER)?,
            "memory" => self.session.set_option("Hash", arguments)?,
            "cores" => self.session.set_option("Threads", arguments)?,
            "option" => {
                let (name, value) = arguments.split_once('=').unwrap_or((arguments, ""));
                match name {
                    WORKAROUNDS => self.has_workarounds = value.trim() != "0",
                    _ => self.session.set_option(name, value.trim())?,
                }
            }
            "post" | "nopost" => self.posts = command == "post",
            "analyze" => (self.is_analysing, self.side) = (true, None),
            "exit" => self.is_analysing = false,
            "ping" => {
                self.session.prepare();
                self.session.out.send(&format!("pong {}", one_line(arguments)));
            }
            "quit" => self.session.has_quit = true,
            _ if IGNORED.contains(&command) => {}
            _ if arguments.is_empty() && command.contains(|c: char| c.is_ascii_digit()) => {
                self.hear_move(command)
            }
            _ => return Err("unknown command".into()),
        }
        Ok(())
    }

    fn introduce(&mut self) {
        let Session { out, options, .. } = &mut *self.session;
        // XBoard starts a normal game with `new` alone, which here means the rules of the command line.
        let normal = if self.home.rules().to_string() == "chess" { "normal," } else { "" };
        out.send(&format!(
            "feature myname=\"kwet {}\" variants=\"{normal}sittuyin\"",
            env!("CARGO_PKG_VERSION")
        ));
        out.send("feature setboard=1 usermove=1 ping=1 playother=1 time=1 analyze=1 memory=1 smp=1 debug=1");
        out.send("feature colors=0 draw=0 name=0 nps=0 sigint=0 sigterm=0");
        let is_offered = |name| [MULTI_PV.name, SKILL.name, OVERHEAD.name, TABLES.name].contains(&name);
        for (spin, value) in options.spins().filter(|(spin, _)| is_offered(spin.name)) {
            out.send(&format!("feature option=\"{} -spin {value} {} {}\"", spin.name, spin.min, spin.max));
        }
        out.send("feature option=\"Search -combo *auto /// mcts /// alphabeta\"");
        out.send("feature option=\"Model -file \"");
        out.send(&format!("feature option=\"{WORKAROUNDS} -check 1\""));
        out.send("feature done=1");
    }

    fn make(&mut self, turn: &str) -> Result<(), String> {
        let moves = self.session.moves.iter().cloned().chain([turn.to_owned()]).collect();
        self.session.set_position(self.session.fen.clone(), moves)
    }

    fn hear_move(&mut self, text: &str) {
        // XBoard writes `b7b8.` for a Ne that reaches the last rank and stays a Ne.
        let turn = text.trim_end_matches(['.', '=']);
        let is_at_start = self.side.is_none() && self.session.fen.is_none() && self.session.moves.is_empty();
        match if self.has_position { self.make(turn) } else { Err("the last position was refused".into()) } {
            Ok(()) => self.play(),
            Err(_) if is_at_start && DUMMY_MOVES.contains(&turn) => self.has_position = false,
            Err(problem) => {
                self.session.out.remark(&problem);
                self.session.out.send(&format!("Illegal move: {}", one_line(text)));
            }
        }
    }

    /// If it cannot, the user is told why.
    fn can_move(&mut self) -> bool {
        let Some(obstacle) = self.session.obstacle() else { return true };
        self.session.out.send(&format!("tellusererror {}", one_line(&obstacle)));
        false
    }

    fn works_around(&self) -> bool {
        self.has_workarounds && self.session.board.rules().book().game == "sittuyin"
    }

    fn limits(&self) -> Go {
        let Level(period, _, increment) = self.level;
        let mut go = Go::default();
        match self.time_a_move {
            Some(time) => go.time = Some(time.saturating_sub(self.session.options.overhead())),
            None => {
                let turns_to_go = (period > 0).then(|| period - self.session.moves.len() as u32 / 2 % period);
                go.clock = Some(Clock { remaining: self.remaining, increment, turns_to_go });
            }
        }
        if self.works_around() {
            go.avoided = self.session.board.legal_turns();
            go.avoided.retain(|turn| is_refused_promotion(&turn.text));
        }
        self.depth.into_iter().for_each(|depth| go.limit_depth(depth));
        go
    }

    /// Plays while it is the engine's turn, and announces the end of the game.
    fn play(&mut self) {
        while self.side == Some(self.session.board.to_act())
            && self.session.board.ending().is_none()
            && self.can_move()
        {
            let (go, thinking) = (self.limits(), Thinking { posts: self.posts, is_analysing: false });
            let ends_period = go.clock.is_some_and(|clock| clock.turns_to_go == Some(1));
            let choice = self.session.search(go, &thinking).and_then(|result| result.choice);
            let Some(choice) = choice.filter(|_| !self.session.has_quit) else { return };
            let turn = &choice.turns[0].text;
            let is_marked = self.works_around() && ne_reaches_last_rank(&self.session.board, turn);
            self.make(turn).expect("search chooses a legal turn");
            self.session.out.send(&format!("move {turn}{}", if is_marked { "=" } else { "" }));
            // XBoard corrects this before each move; a script may not.
            self.remaining = self.remaining.saturating_sub(self.session.inbox.restart().elapsed())
                + self.level.2
                + if ends_period { self.level.1 } else { Duration::ZERO };
        }
        if let Some(ending) = self.session.board.ending().filter(|_| self.side.is_some()) {
            let comment = match (ending.winner, ending.reason) {
                (Some(Player::First), "checkmate") => "White mates",
                (Some(Player::Second), "checkmate") => "Black mates",
                (_, reason) => reason,
            };
            self.session.out.send(&format!("{} {{{comment}}}", ending.result()));
        }
    }
}

struct Thinking {
    posts: bool,
    is_analysing: bool,
}

impl Listener for Thinking {
    fn hear(&self, line: &ProtocolLine, _out: &mut Outbox<'_>) -> Reaction {
        match split_word(&line.text).0 {
            "quit" => Reaction::Quit,
            "?" if !self.is_analysing => Reaction::Stop,
            command if IGNORED.contains(&command) => Reaction::None,
            "force" | "new" | "result" => Reaction::Abandon,
            _ if self.is_analysing => Reaction::Abandon,
            _ => Reaction::Defer,
        }
    }

    fn report(&self, result: &SearchResult, elapsed: Duration, _options: &Options, out: &mut Outbox<'_>) {
        const MATE: i32 = 100_000;
        // XBoard takes the last line for the best.
        for variation in result.variations.iter().rev().filter(|_| self.posts) {
            let score = variation.score.unwrap_or_default();
            let score = score.mate.map_or(score.centipawns, |turns| turns.signum() * MATE + turns);
            let (nodes, time) = (result.nodes, elapsed.as_millis() / 10);
            out.send(&format!("{} {score} {time} {nodes} {}", depth(result), spelled(&variation.turns)));
        }
    }
}
