//! Users' own rules, typed out or in a TOML file.

use crate::support::{Sandbox, kwet, records};
use crate::training::SMALL;

const NAME: &str = "=<b>ကျား \"English\"";

fn with_file() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", format!("name = '{NAME}'\nrules = 'kyarkwet:capture=any,flying_kings=off'\n"));
    sandbox
}

#[test]
fn every_command_takes_a_file_of_rules() {
    let sandbox = with_file();
    let rules = sandbox.kwet("rules mine.toml --json").json();
    assert!(rules["name"] == NAME && rules["options"]["flying_kings"] == "off", "{rules}");
    assert_eq!(sandbox.kwet("perft mine.toml 5 --json").json()["nodes"], 7361);
    assert_eq!(
        sandbox.kwet("moves mine.toml --fen W:WK1:B32 --json").json()["moves"],
        serde_json::json!(["1-5"])
    );
    assert_eq!(sandbox.kwet("endgame mine.toml KvK --json").json()["rules"], rules["rules"]);

    sandbox.kwet(&format!("train mine.toml --run run --generations 1 {SMALL}")).succeeded();
    sandbox.kwet("match mine.toml run,nodes=4 random --games 2 --pgn games.pdn").succeeded();
    assert_eq!(records(&sandbox.read("games.pdn"))[0].board.rules().resolved(), rules["rules"]);
    let analysed = sandbox.kwet("analyse games.pdn --rules mine.toml --player run,nodes=2 --json").json();
    assert_eq!(analysed["games"][0]["resolved_rules"], rules["rules"]);
    assert_eq!(
        sandbox.kwet("export run --rules mine.toml --out model --json").json()["rules"],
        rules["rules"]
    );
}

#[test]
#[cfg(unix)]
fn the_engine_takes_one_too() {
    let script = "setoption name Rules value mine.toml\\nposition fen W:WK1:B32\\ngo nodes 20\\n";
    let answer = with_file().shell(&format!("printf 'uci\\n{script}' | \"$KWET\" engine")).succeeded().stdout;
    assert!(answer.contains("bestmove 1-5"), "{answer}");
}

#[test]
fn the_name_stays_text_in_every_report() {
    let sandbox = with_file();
    sandbox.write("general.toml", format!("name = '{NAME}'\nrules = 'sittuyin:quiet_plies=60'"));
    for (out, line) in [
        ("a", "openings mine.toml --player random --games 2".into()),
        ("b", "compare kyarkwet mine.toml --player random --games 4 --nodes 1".into()),
        ("c", "setups general.toml --player builtin,nodes=2 --top 0 --games 72".into()),
        (
            "d",
            format!(
                "sweep mine.toml --vary replay.reuse=1,3 --seeds 2 --generations 1 --games 4 --nodes 2 {SMALL}"
            ),
        ),
    ] {
        sandbox.kwet(&format!("{line} --out {out}")).succeeded();
        let page = sandbox.text(&format!("{out}/report.html"));
        assert!(page.contains("=&lt;b&gt;ကျား") && !page.contains("<b>"), "{line}");
        assert!(
            sandbox.text(&format!("{out}/games.csv")).contains("\"'=<b>ကျား \"\"English\"\"\""),
            "{line}"
        );
    }
}

#[test]
fn a_file_as_notepad_saves_it_is_the_same_and_a_bad_one_is_named() {
    let sandbox = with_file();
    let (clean, text) = (sandbox.kwet("rules mine.toml --json").json(), sandbox.text("mine.toml"));
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        sandbox.write("MINE.TOML.txt", bytes);
        assert_eq!(sandbox.kwet("rules MINE.TOML.txt --json").json(), clean);
    }
    for (text, cause) in [
        ("name = 'x'".into(), "names no rules"),
        ("rule = 'maya'".into(), "did you mean rules"),
        ("rules = 'sittuyin:sin_moves=Q'".into(), "sin_moves"),
        (format!("rules = 'maya'\nname = '{}'", "x".repeat(201)), "limit of 200"),
    ] {
        sandbox.write("bad.toml", text);
        sandbox.kwet("rules bad.toml").refused(&["bad.toml", cause]);
    }
    sandbox.kwet("rules missing.toml").refused(&["missing.toml"]);
    sandbox.kwet("match mine.toml random random --games 2 --pgn mine.toml --force").refused(&["mine.toml"]);
    assert_eq!(sandbox.text("mine.toml"), text);
}

#[test]
fn a_contradictory_mix_is_refused_by_name() {
    for (rules, names) in [
        ("sittuyin-modern:promotion_squares=none", ["promotion_squares=none", "promotion_last_pawn=false"]),
        ("kyarkwet-huffing:capture=any", ["huffing=on", "capture=longest"]),
        ("kyarkwet-spanish:capture=optional", ["most_kings=on", "capture=longest"]),
        ("sittuyin:myin_moves=NN", ["myin_moves", "rider"]),
    ] {
        kwet(&format!("rules {rules}")).refused(&names);
    }
}
