//! `kwet setups`

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::Stdio;

use kwet_game::Game;
use kwet_sittuyin::Sittuyin;
use serde_json::Value;

use crate::support::{Finished, Sandbox, kwet};

const QUICK: &str = "--player builtin,nodes=4";
const SALIN: &str = "Kf2 Fe3 Sd2 Sf3 Nc2 Ng3 Rb1 Rd1";
/// Its king is on the c-file, with no piece in front.
const UNSHIELDED: &str = "Kc2 Fe3 Sb2 Sd2 Ne2 Nf3 Rf1 Rg1";

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn assert_scored(rows: &[Value]) {
    for row in rows {
        let [low, score, high] = ["low", "score", "high"].map(|key| number(&row[key]));
        assert!(0.0 <= low && low <= score && score <= high && high <= 1.0 && low < high, "{row}");
        let points = number(&row["wins"]) + number(&row["draws"]) / 2.0;
        assert!((score * number(&row["games"]) - points).abs() < 1e-9, "{row}");
        let loosest = Sittuyin::named("sittuyin-curtain:back_rank=free").unwrap();
        loosest.parse_fen(row["fen"].as_str().unwrap()).unwrap();
    }
}

#[test]
fn the_best_set_ups_come_with_replies_and_the_saved_games_give_their_scores() {
    let sandbox = Sandbox::new();
    let finished = sandbox.kwet(&format!("setups sittuyin {QUICK} --top 2 --games 300 --out a --json"));
    assert!(finished.stderr.starts_with("Cost: 300 games"), "{}", finished.stderr);
    let data = finished.json();
    assert_eq!((list(&data["setups"]).len(), list(&data["champions"]).len()), (2, 6));
    assert_eq!(data["screened"], 4_656_960);
    let rows = [list(&data["setups"]), list(&data["champions"])].concat();
    assert_scored(&rows);

    let saved = sandbox.read("a/games.pgn");
    let game = Sittuyin::named("sittuyin").unwrap();
    let records = crate::support::records(&saved);
    for row in rows {
        let is_its = |record: &&kwet_record::Record| {
            let mut position = kwet_game::Position::new(&game);
            record.board.moves()[..16].iter().for_each(|drop| assert!(position.play(drop).is_ok()));
            record.tag("Event").unwrap().contains("scores") && row["reply"]["fen"] == position.fen()
        };
        // A learned set-up may be a champion's, and then their games cannot be told apart.
        let games = records.iter().filter(is_its).count() as f64;
        assert!(games > 0.0 && games % number(&row["games"]) == 0.0, "{games}: {row}");
    }
    assert_eq!(sandbox.text("a/setups.csv").lines().count(), 9);
    assert!(sandbox.text("a/report.html").contains("Where Red's pieces belong"));
}

#[test]
fn every_preset_gets_an_answer_or_a_reason() {
    let sandbox = Sandbox::new();
    sandbox.copy_builtin("sittuyin", "shipped.kwet");
    for preset in Sittuyin::RULEBOOK.presets.iter().map(|preset| preset.name) {
        // Searching for nothing spares the full screen, which the other tests cover.
        let top = usize::from(matches!(preset, "sittuyin-curtain" | "sittuyin-modern"));
        let finished = sandbox.kwet(&format!(
            "setups {preset} --player shipped.kwet,nodes=4 --score '{SALIN}' --top {top} --no-champions --games 80 --json"
        ));
        if preset == "sittuyin-gollon-setup" {
            finished.refused(&["setup=gollon", "setup=head"]);
        } else {
            let data = finished.json();
            assert_scored(list(&data["setups"]));
            let own = list(&data["setups"]).iter().find(|row| row["source"] == "yours").unwrap();
            assert_eq!((&own["setup"], &own["names"][0]), (&SALIN.into(), &"Salin Kwet Pyaung".into()));
        }
    }
}

#[test]
fn a_player_that_is_no_model_plays_the_shipped_models_set_ups() {
    let flags = "--player minimax,nodes=20 --top 1 --no-champions --games 12 --json";
    let data = kwet(&format!("setups sittuyin:back_rank=free,file_restriction=false {flags}")).json();
    assert_scored(list(&data["setups"]));
    assert!(data["warnings"][0].as_str().unwrap().contains("is no model") && data["screened"].is_null());
}

#[test]
fn replies_obey_the_file_restriction() {
    let data =
        kwet(&format!("setups sittuyin {QUICK} --against '{UNSHIELDED}' --top 8 --games 200 --json")).json();
    assert_eq!((&data["side"], &data["screened"]), (&"Black".into(), &3_492_720.into()));
    assert_scored(list(&data["setups"]));
    for row in list(&data["setups"]) {
        assert!(!row["setup"].as_str().unwrap().contains("Rc8"), "{row}");
        assert!(row["fen"].as_str().unwrap().ends_with("PPPPFN2/1SKSN3/5RR1[] w - - 0 1"), "{row}");
    }
}

#[test]
fn the_curtain_gets_a_mixture_for_each_side_and_its_exploitability() {
    let data = kwet(&format!("setups sittuyin-curtain {QUICK} --games 600 --json")).json();
    for mixture in [&data["setups"], &data["curtain"]["black_setups"]].map(list) {
        assert_scored(mixture);
        assert!((mixture.iter().map(|row| number(&row["probability"])).sum::<f64>() - 1.0).abs() < 1e-9);
    }
    let [red, black] = [0, 1].map(|side| number(&data["curtain"]["exploiters"][side]["score"]));
    assert!((number(&data["curtain"]["exploitability"]["value"]) - (red - black) / 2.0).abs() < 1e-9);
}

#[test]
fn a_reply_to_the_set_up_head_meets_all_its_draws_only_behind_the_curtain() {
    for (rules, is_hidden) in
        [("sittuyin-curtain", true), ("sittuyin:back_rank=free,file_restriction=false", false)]
    {
        let sandbox = Sandbox::new();
        sandbox.copy_builtin("sittuyin-curtain", "shipped.kwet");
        let flags = "--against head --score myin-shin --no-champions --games 40 --out a --json";
        let data = sandbox.kwet(&format!("setups {rules} --player shipped.kwet,nodes=4 {flags}")).json();
        assert_eq!((&data["side"], data["against"] == "head"), (&"Black".into(), is_hidden));
        assert_scored(list(&data["setups"]));

        let records = crate::support::records(&sandbox.read("a/games.pgn"));
        let scored = records.iter().filter(|record| record.tag("Event").unwrap().contains("scores"));
        let distinct = |drops: Range<usize>| {
            let setups = scored.clone().map(|record| record.board.moves()[drops.clone()].to_vec());
            BTreeSet::from_iter(setups.map(BTreeSet::from_iter)).len()
        };
        assert_eq!((distinct(0..8) > 1, distinct(8..16)), (is_hidden, 1), "{rules}");
    }
}

#[test]
fn samples_follow_the_seed_and_play_no_games() {
    let sample = |seed| kwet(&format!("setups sittuyin --sample 20 --seed {seed} --json")).json();
    let data = sample(1);
    assert_eq!((list(&data["setups"]).len(), &data["games"]), (20, &0.into()));
    assert!(
        list(&data["setups"]).iter().all(|row| row["score"].is_null() && number(&row["probability"]) > 0.0)
    );
    assert_eq!(data, sample(1));
    assert_ne!(data["setups"], sample(2)["setups"]);
}

#[test]
#[cfg(unix)]
fn an_interrupted_study_resumes_on_other_threads_to_the_same_files() {
    let sandbox = Sandbox::new();
    let line = |out: &str, threads| {
        format!("setups sittuyin-curtain {QUICK} --games 800 --out {out} --threads {threads}")
    };
    let mut child =
        sandbox.kwet_command(&line("a", 1)).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(
        BufReader::new(child.stderr.as_mut().unwrap()).lines().any(|line| line.unwrap().contains("matrix"))
    );
    Finished::run(sandbox.command("kill").args(["-INT", &child.id().to_string()])).succeeded();
    assert_eq!(Finished::from(child.wait_with_output().unwrap()).status, Some(130));
    assert!(!sandbox.path("a/report.html").exists());

    assert!(sandbox.kwet(&line("a", 3)).succeeded().stderr.contains("Resuming"));
    sandbox.kwet(&line("unbroken", 2)).succeeded();
    for name in ["setups.json", "setups.csv", "squares.csv", "games.pgn"] {
        assert!(sandbox.read(&format!("a/{name}")) == sandbox.read(&format!("unbroken/{name}")), "{name}");
    }
    sandbox.kwet(&format!("{} --seed 2", line("a", 1))).refused(&["seed was 1 and is now 2"]);
}

#[test]
#[cfg_attr(windows, ignore = "no file can have this name")]
fn a_name_stays_text_in_the_page_and_the_table() {
    let sandbox = Sandbox::new();
    sandbox.copy_builtin("sittuyin", "=<b>=1+1.kwet");
    let flags = "--player '=<b>=1+1.kwet,nodes=2' --no-champions --games 12 --out a";
    sandbox.kwet(&format!("setups sittuyin --score '{SALIN}' {flags}")).succeeded();
    let page = sandbox.text("a/report.html");
    assert!(page.contains("=&lt;b&gt;=1+1.kwet") && !page.contains("<b>"));
    assert!(sandbox.text("a/setups.csv").contains("\"'=<b>=1+1.kwet"));
}

#[test]
fn bad_questions_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/notes.txt", "mine");
    let reply = "Kc7 Fd6 Sc6 Sf7 Nd7 Ne7 Rc8 Rg8";
    for (line, expected) in [
        ("maya", "has no set-up"),
        ("kyarkwet --sample 3", "has no set-up"),
        ("sittuyin --score 'Kf2 Fe3'", "has 0 Yattah, not 2"),
        (&format!("sittuyin --score '{reply}'"), "Red cannot have Kc7"),
        (&format!("sittuyin --against '{UNSHIELDED}' --score '{reply}'"), "would face the red king"),
        ("sittuyin --against 8/8/8", "3 ranks"),
        ("sittuyin --games 5", "at least 144"),
        ("sittuyin --minutes nan", "above 0"),
        ("sittuyin --top 0 --no-champions", "nothing to score"),
        ("sittuyin --top 99999", "limit of 1000"),
        ("sittuyin --player builtin,setup=head", "the study chooses"),
        ("sittuyin --player builtin,clock=1", "nodes= or ms="),
        ("sittuyin --out mine", "not a kwet study"),
    ] {
        sandbox.kwet(&format!("setups {line}")).refused(&[expected]);
    }
    assert!(!sandbox.path("studies").exists());
}
