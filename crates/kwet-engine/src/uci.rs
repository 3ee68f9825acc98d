//! The Universal Chess Interface.

use std::time::Duration;

use kwet_core::{Clock, ProtocolLine, SearchResult, variant_name};
use kwet_game::Player;

use crate::duration::duration;
use crate::inbox::split_word;
use crate::monitor::{Listener, Reaction};
use crate::options::Options;
use crate::outbox::{Outbox, one_line};
use crate::session::{Go, Session, depth, spelled};

const COMMANDS: [&str; 12] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "d",
];

const GO_WORDS: [&str; 12] = [
    "searchmoves",
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
];

/// The command and its arguments. The protocol asks that unknown words before a command be skipped.
fn command(line: &ProtocolLine) -> Option<(&str, &str)> {
    let (mut word, mut rest) = split_word(&line.text);
    while !COMMANDS.contains(&word) && !rest.is_empty() {
        (word, rest) = split_word(rest);
    }
    COMMANDS.contains(&word).then_some((word, rest))
}

/// The text before the first word that is `keyword`, and the text after it.
fn cut<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        if word == keyword {
            return (text.trim()[..text.trim().len() - rest.len()].trim_end(), after);
        }
        rest = after;
    }
    (text.trim(), "")
}

/// Returns the line that asks for the other protocol, if one comes.
pub(crate) fn run(session: &mut Session<'_>) -> Option<ProtocolLine> {
    // A move for the last good position would be a move in some other game than the front end's.
    let mut has_position = true;
    loop {
        let line = session.next_line()?;
        let result = match command(&line) {
            _ if line.text == "xboard" => return Some(line),
            found if line.is_too_long => {
                has_position &= !matches!(found, Some(("position", _)));
                Err("that line is over the limit of 64 KB".to_owned())
            }
            None => Err(format!("unknown command {:?}", split_word(&line.text).0)),
            Some(("position", rest)) => {
                let result = set_position(session, rest);
                has_position = result.is_ok();
                result
            }
            Some(("setoption", rest)) => {
                let (name, value) = cut(cut(rest, "name").1, "value");
                session.set_option(name, value)
            }
            Some(("go", _)) if !has_position || session.obstacle().is_some() => {
                if !complain(session) {
                    session.out.remark("there is nothing to search, because the last position was refused");
                }
                session.out.send("bestmove (none)");
                Ok(())
            }
            Some((word, rest)) => {
                match word {
                    "uci" => introduce(session),
                    "isready" => {
                        session.prepare();
                        complain(session);
                        session.out.send("readyok");
                    }
                    "ucinewgame" => {
                        session.new_game();
                        has_position = true;
                    }
                    "go" => go(session, rest),
                    "d" => {
                        session.board.diagram().lines().for_each(|line| session.out.send(line));
                        session.out.send(&format!("Fen: {}", session.board.fen()));
                    }
                    "quit" => session.has_quit = true,
                    _ => {}
                }
                Ok(())
            }
        };
        if let Err(problem) = result {
            session.out.remark(&problem);
        }
    }
}

/// Says why the engine will not move, if there is a reason. A match looks for this word before its first game.
fn complain(session: &mut Session<'_>) -> bool {
    session.obstacle().inspect(|obstacle| session.out.remark(&format!("error: {obstacle}"))).is_some()
}

fn introduce(session: &mut Session<'_>) {
    let mut variants: Vec<_> = Vec::new();
    for preset in session.startup.registry.rulebooks().iter().flat_map(|book| book.presets) {
        variants.push(variant_name(preset.name));
        if preset.name != "sittuyin" && !variants.contains(&preset.name) {
            variants.push(preset.name);
        }
    }
    let rules = session.board.rules().to_string();
    let (preset, changes) = rules.split_once(':').unwrap_or((&rules, ""));
    let own_rules = if changes.is_empty() { "<empty>" } else { &rules };
    let mut options = vec![
        format!("UCI_Variant type combo default {} var {}", variant_name(preset), variants.join(" var ")),
        format!("Rules type string default {own_rules}"),
        "Model type string default <empty>".to_owned(),
        "Search type combo default auto var auto var mcts var alphabeta".to_owned(),
    ];
    options.extend(session.options.spins().map(|(spin, value)| {
        format!("{} type spin default {value} min {} max {}", spin.name, spin.min, spin.max)
    }));
    options.push(format!("UCI_ShowWDL type check default {}", session.options.shows_wdl));
    options.extend(["Ponder type check default false", "Clear Hash type button"].map(str::to_owned));

    session.out.send(concat!("id name kwet ", env!("CARGO_PKG_VERSION")));
    session.out.send("id author the kwet project");
    options.iter().for_each(|option| session.out.send(&format!("option name {option}")));
    session.out.send("uciok");
}

fn set_position(session: &mut Session<'_>, arguments: &str) -> Result<(), String> {
    let (start, moves) = cut(arguments, "moves");
    let fen = match cut(start, "fen").1 {
        "" if start.split_whitespace().any(|word| word == "startpos") => None,
        "" => return Err(format!("position needs startpos, or fen and a FEN, not {:?}", one_line(start))),
        fen => Some(fen.to_owned()),
    };
    session.set_position(fen, moves.split_whitespace().map(str::to_owned).collect())
}

fn read_go(session: &mut Session<'_>, arguments: &str) -> Go {
    let (mut go, mut clock, mut has_clock) = (Go::default(), Clock::default(), false);
    let (time, increment) =
        if session.board.to_act() == Player::First { ("wtime", "winc") } else { ("btime", "binc") };
    let mut words = arguments.split_whitespace().peekable();
    while let Some(word) = words.next() {
        let mut argument = || words.next_if(|word| !GO_WORDS.contains(word));
        match word {
            "infinite" => go.is_infinite = true,
            "ponder" => go.is_pondering = true,
            "searchmoves" => {
                while let Some(turn) = argument() {
                    match session.board.parse_turn(turn) {
                        Ok(turn) => go.only.extend((!go.only.contains(&turn)).then_some(turn)),
                        Err(problem) => session.out.remark(&problem.to_string()),
                    }
                }
            }
            _ if GO_WORDS.contains(&word) => {
                let text = argument().unwrap_or("");
                let Some(span) = duration(text, Duration::from_millis(1)) else {
                    // Searching for ever would be the worst way to read a limit that is garbled.
                    session.out.remark(&format!("{word} needs a number, not {text:?}"));
                    go.limit_nodes(1000);
                    continue;
                };
                let count = text.parse::<f64>().unwrap_or(0.0) as u64;
                match word {
                    "nodes" => go.limit_nodes(count),
                    "depth" => go.limit_depth(count),
                    // Any proof ends a search. This gives up on one that is not in sight.
                    "mate" => go.limit_nodes(1 << count.saturating_add(17).min(25)),
                    "movetime" => go.time = Some(span),
                    "movestogo" => clock.turns_to_go = count.try_into().ok(),
                    _ if word == time => (clock.remaining, has_clock) = (span, true),
                    _ if word == increment => clock.increment = span,
                    _ => {}
                }
            }
            _ => {}
        }
    }
    go.clock = has_clock.then_some(clock);
    go
}

fn go(session: &mut Session<'_>, arguments: &str) {
    let go = read_go(session, arguments);
    let Some(choice) = session.search(go, &Uci).and_then(|result| result.choice) else {
        let (score, wdl) = match session.board.ending().and_then(|ending| ending.winner) {
            None => ("cp 0", " wdl 0 1000 0"),
            // `mate 0` means mated, and UCI has no word for a game that is already won.
            Some(winner) if winner == session.board.to_act() => ("mate 1", " wdl 1000 0 0"),
            Some(_) => ("mate 0", " wdl 0 0 1000"),
        };
        session
            .out
            .send(&format!("info depth 0 score {score}{}", if session.options.shows_wdl { wdl } else { "" }));
        return session.out.send("bestmove (none)");
    };
    let (turn, mut after) = (&choice.turns[0], session.board.continued());
    after.push(turn);
    let reply = choice.turns.get(1).filter(|_| after.to_act() != session.board.to_act());
    let ponder = reply.map_or(String::new(), |reply| format!(" ponder {}", reply.text));
    session.out.send(&format!("bestmove {}{ponder}", turn.text));
}

struct Uci;

impl Listener for Uci {
    fn hear(&self, line: &ProtocolLine, out: &mut Outbox<'_>) -> Reaction {
        match command(line).map(|(word, _)| word) {
            Some("position") => return Reaction::Defer,
            _ if line.is_too_long => out.remark("that line is over the limit of 64 KB"),
            None => out.remark(&format!("unknown command {:?}", split_word(&line.text).0)),
            Some("isready") => out.send("readyok"),
            Some("debug" | "register") => {}
            Some("stop") => return Reaction::Stop,
            Some("ponderhit") => return Reaction::PonderHit,
            Some("quit") => return Reaction::Quit,
            Some(_) => return Reaction::Defer,
        }
        Reaction::None
    }

    fn report(&self, result: &SearchResult, elapsed: Duration, options: &Options, out: &mut Outbox<'_>) {
        let nodes = result.nodes;
        let rate = (nodes as f64 / elapsed.as_secs_f64().max(1e-3)) as u64;
        let full = (result.memory_bytes as u64 * 1000 / (u64::from(options.megabytes) << 20)).min(1000);
        for (variation, number) in result.variations.iter().zip(1..) {
            let score = variation.score.unwrap_or_default();
            let mut text = match score.mate {
                Some(turns) => format!("mate {turns}"),
                None => format!("cp {}", score.centipawns),
            };
            if options.shows_wdl {
                let [win, draw, loss] = score.per_mille();
                text += &format!(" wdl {win} {draw} {loss}");
            }
            out.send(&format!(
                "info depth {} seldepth {} multipv {number} score {text} nodes {nodes} nps {rate} hashfull {full} time {} pv {}",
                depth(result),
                variation.turns.len(),
                elapsed.as_millis(),
                spelled(&variation.turns),
            ));
        }
    }
}
