//! `kwet match` against outside engines. The mock is the one that `kwet-arena`'s own tests use.
#![cfg(unix)]

use std::path::PathBuf;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Sandbox, kwet, repository, signalled, wait_until};

fn with_mock() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mock.sh", std::fs::read(repository("crates/kwet-arena/tests/mock.sh")).unwrap());
    sandbox
}

/// Empty for a file that is not there.
fn so_far(sandbox: &Sandbox, name: &str) -> String {
    std::fs::read_to_string(sandbox.path(name)).unwrap_or_default()
}

/// An orphan that was killed stays a zombie until whoever adopted it takes notice.
fn assert_mocks_ended(sandbox: &Sandbox) {
    assert!(!sandbox.text("pids").is_empty());
    for pid in sandbox.text("pids").split_whitespace() {
        let is_zombie = || so_far(sandbox, &format!("/proc/{pid}/stat")).contains(") Z ");
        wait_until(|| is_zombie() || sandbox.shell(&format!("kill -0 {pid}")).status != Some(0));
    }
}

#[test]
fn a_misbehaving_engine_gives_forfeits_and_no_score() {
    for (behaviour, ending) in [
        ("crash", "forfeit by crash"),
        ("hang,timeout=2", "forfeit by hang"),
        ("flood", "forfeit by flood"),
        ("long", "forfeit by over-long line"),
        ("e2e9", "forfeit by illegal move"),
    ] {
        let sandbox = with_mock();
        let line = format!("match chess random 'uci:sh mock.sh . {behaviour}' --games 2 --threads 2");
        let finished = sandbox.kwet(&format!("{line} --sprt 0,5 --pgn g --json"));
        assert!(
            finished.stderr.contains(&format!("game 1, uci:sh mock.sh . {behaviour}, {ending}")),
            "{finished:?}"
        );
        assert_eq!(finished.status, Some(1));
        let result: Value = serde_json::from_str(&finished.stdout).unwrap();
        let counts =
            json!([result["forfeits"], result["forfeits_by"], result["endings"][ending], result["wins"]]);
        assert_eq!(counts, json!([2, [0, 2], 2, 0]));
        for figure in [&result["score"], &result["elo"], &result["elo_low"], &result["sprt"]["llr"]] {
            assert_eq!(*figure, Value::Null);
        }
        assert_eq!(sandbox.text("g").matches(ending).count(), 2);
        assert_mocks_ended(&sandbox);
    }
}

#[test]
fn an_engine_without_the_rules_is_refused_before_the_first_game() {
    let sandbox = with_mock();
    sandbox.kwet("match maya random 'uci:sh mock.sh . crash'").refused(&["does not offer maya"]);
    assert_eq!(sandbox.text("heard"), "uci\nquit\n");
    assert_mocks_ended(&sandbox);
}

#[test]
fn an_interrupt_ends_the_engines_whether_they_are_starting_or_thinking() {
    for (name, behaviour, file, sign) in [
        ("INT", "hang", "heard", "go nodes"),
        ("HUP", "hang", "heard", "go nodes"),
        ("TERM", "mute", "pids", "\n"),
    ] {
        let sandbox = with_mock();
        let line = format!("match chess random 'uci:sh mock.sh . {behaviour},timeout=1000'");
        let child =
            sandbox.kwet_command(&line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(|| so_far(&sandbox, file).contains(sign));
        let finished = signalled(child, name);
        assert!(finished.status == Some(130) && !finished.stdout.contains("forfeit"), "{finished:?}");
        assert_mocks_ended(&sandbox);
    }
}

/// Debian installs it in `/usr/games`, which is not on every PATH.
fn fairy_stockfish() -> String {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain([PathBuf::from("/usr/games")]);
    let program = folders.map(|folder| folder.join("fairy-stockfish")).find(|program| program.is_file());
    format!("uci:{}", program.expect("fairy-stockfish is installed").display())
}

#[test]
#[ignore = "needs fairy-stockfish"]
fn fairy_stockfish_plays_whole_games_of_the_rules_that_it_offers() {
    let fairy = fairy_stockfish();
    for rules in ["sittuyin-modern", "chess"] {
        let result = kwet(&format!("match {rules} '{fairy},nodes=1000' random --games 6 --json")).json();
        assert_eq!(json!([result["forfeits"], result["losses"], result["distinct_games"]]), json!([0, 0, 6]));
        assert!(result["wins"].as_u64() >= Some(5), "{result}");
    }
    let result =
        kwet(&format!("match sittuyin-modern builtin '{fairy},nodes=1000' --games 10 --json")).json();
    assert_eq!(json!([result["games"], result["forfeits"]]), json!([10, 0]), "{result}");
    kwet(&format!("match sittuyin builtin '{fairy}'")).refused(&["only sittuyin-modern"]);
}

#[test]
#[ignore = "needs fairy-stockfish"]
fn fairy_stockfish_plays_on_a_clock() {
    // The wide margin keeps a busy machine from deciding the test.
    let flags = "--clock 0.3+0.002 --margin 5000 --games 2 --json";
    let result = kwet(&format!("match sittuyin-modern builtin '{}' {flags}", fairy_stockfish())).json();
    assert_eq!(json!([result["games"], result["forfeits"]]), json!([2, 0]), "{result}");
}
