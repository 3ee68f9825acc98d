//! `kwet engine` under front ends that others wrote.
#![cfg(unix)]

use std::os::unix::fs::symlink;

use kwet_record::{Outcome, Record};

use crate::support::{Finished, KWET, Sandbox, records};

/// Has XBoard play a Sittuyin match of kwet against Sjaak II, and returns the games that it saved with their text.
fn xboard_match(sandbox: &Sandbox) -> Vec<(Record, String)> {
    // XBoard splits an engine's command at spaces, which the path may have.
    symlink(KWET, sandbox.path("kwet")).unwrap();
    // Node and depth limits keep the games short. The clock is long enough for a busy machine.
    let line = "600 xvfb-run -a xboard -variant sittuyin -testLegality false -noGUI -tc 5 -inc 0 -xponder \
        -fcp './kwet engine --player builtin,nodes=2000 --seed 1' -scp sjaakii -secondInitString 'new\nsd 2\n' \
        -matchGames 4 -matchPause 10 -saveGameFile games.pgn -popupExitMessage false -saveSettingsOnExit false -soundProgram '' \
        -debug -nameOfDebugFile debug.log";
    let path = format!("{}:/usr/games", std::env::var("PATH").unwrap());
    let mut command = sandbox.command("timeout");
    command.args(shell_words::split(line).unwrap());
    Finished::run(command.env("HOME", sandbox.path("")).env("PATH", path)).succeeded();

    let log = String::from_utf8_lossy(&sandbox.read("debug.log")).into_owned();
    let complaints = ["first : Error", "first : Illegal", "second: Illegal"];
    assert_eq!(log.lines().find(|line| complaints.iter().any(|complaint| line.contains(complaint))), None);
    let saved = String::from_utf8(sandbox.read("games.pgn")).unwrap();
    let texts = saved.split("[Event ").skip(1).map(|text| text.replace('\n', " "));
    records(saved.as_bytes()).into_iter().zip(texts).collect()
}

/// XBoard also prints a score after a forfeit, so the board itself has to show the result.
#[track_caller]
fn assert_ended_properly((record, text): &(Record, String)) {
    assert_ne!(record.result, Outcome::Unfinished, "{text}");
    assert_eq!(record.result, Outcome::from(record.board.ending()), "{text}");
}

#[test]
#[ignore = "needs xboard, xvfb-run and sjaakii"]
fn xboard_plays_it_against_sjaak_from_the_first_drop_to_the_end() {
    let games = xboard_match(&Sandbox::new());
    assert_eq!(games.len(), 4);
    for (game, side) in games.iter().zip(["White", "Black"].into_iter().cycle()) {
        assert!(game.0.tag(side).unwrap().starts_with("kwet"));
        assert!(game.0.board.moves()[..16].iter().all(|turn| turn.contains('@')), "{}", game.1);
    }
    // Sjaak sometimes promotes in place, which XBoard forfeits. No other forfeit is excused.
    let is_sjaaks_fault = |(record, text): &&(Record, String)| {
        let winner = if record.result == Outcome::FirstWins { "White" } else { "Black" };
        let turn = text.split_once("Forfeit due to invalid move: ").map_or("", |(_, rest)| rest);
        record.tag(winner).unwrap().starts_with("kwet") && turn.len() > 4 && turn[..2] == turn[2..4]
    };
    let played_out: Vec<_> = games.iter().filter(|game| !is_sjaaks_fault(game)).collect();
    assert!(!played_out.is_empty());
    played_out.into_iter().for_each(assert_ended_properly);
}

#[test]
#[ignore = "needs Python with chess"]
fn python_chess_drives_it() {
    Sandbox::new().python("drive_chess.py", &[]).succeeded();
}
