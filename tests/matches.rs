//! `kwet match` and `kwet tournament` between kwet's own players.

use kwet_game::{Game, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_model::{Experience, Model, Weights};
use kwet_record::{Outcome, Record};
use serde_json::{Value, json};

use crate::support::{KWET, Sandbox, kwet, repository};

fn records(sandbox: &Sandbox, name: &str) -> Vec<Record> {
    crate::support::records(&sandbox.read(name))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

#[test]
fn saved_games_read_back_and_add_up_to_the_result() {
    for rules in ["sittuyin", "sittuyin-curtain", "sittuyin-gollon-setup", "maya", "kyarkwet-huffing"] {
        let sandbox = Sandbox::new();
        let result =
            sandbox.kwet(&format!("match {rules} minimax,nodes=50 random --games 5 --pgn g --json")).json();
        let (games, mut counts) = (records(&sandbox, "g"), [0; 3]);
        for game in &games {
            let is_first = game.tag("White") == Some("minimax,nodes=50");
            counts[match game.result {
                Outcome::Draw => 1,
                result => 2 * usize::from((result == Outcome::FirstWins) != is_first),
            }] += 1;
        }
        assert_eq!(json!(counts), json!([result["wins"], result["draws"], result["losses"]]), "{rules}");
        assert_eq!((games.len(), &result["distinct_games"], &result["forfeits"]), (6, &json!(6), &json!(0)));
        assert_eq!(number(&result["score"]), (f64::from(counts[0]) + f64::from(counts[1]) / 2.0) / 6.0);
    }
}

#[test]
fn a_seed_gives_the_same_file_of_games_on_any_number_of_threads() {
    let games = |flags: &str| {
        let sandbox = Sandbox::new();
        let line =
            format!("match sittuyin builtin,nodes=8,setup=head minimax,nodes=30 --games 6 --pgn g {flags}");
        sandbox.kwet(&line).succeeded();
        (records(&sandbox, "g").remove(0).board, sandbox.read("g"))
    };
    assert_eq!(games("--seed 7 --threads 1"), games("--seed 7 --threads 3"));
    assert_ne!(games("--seed 7").0, games("--seed 8").0);
}

#[test]
fn the_score_is_that_of_all_the_games_and_nine_in_ten_differ_though_set_ups_repeat() {
    let players = "builtin,setup=head,nodes=8 builtin,setup=head,nodes=4";
    let result = kwet(&format!("match sittuyin {players} --games 200 --seed 7 --json")).json();
    let points = number(&result["wins"]) + number(&result["draws"]) / 2.0;
    assert!(
        (number(&result["score"]) - points / 200.0).abs() < 1e-9
            && number(&result["distinct_games"]) >= 180.0
    );
    assert!((7.0..=8.0).contains(&number(&result["nodes_per_move"][0])), "{result}");

    let sandbox = Sandbox::new();
    sandbox
        .kwet(&format!("match sittuyin {players} --games 2 --opening-plies 3 --max-plies 1 --pgn g"))
        .succeeded();
    assert_eq!(records(&sandbox, "g")[0].board.turns().len(), 16 + 3 + 1);
}

#[test]
fn an_engine_that_cannot_use_the_model_asked_for_does_not_play() {
    let other = repository("tests/fixtures/v1/models/sittuyin.kwet");
    for (rest, cause) in [
        (",option.Model=TYPO".into(), "\"TYPO\""),
        (format!(",option.Model={}", other.display()), "a model of sittuyin, not of kyarkwet"),
        (format!(" --player '{}'", other.display()), "a model of sittuyin, not of kyarkwet"),
    ] {
        kwet(&format!("match kyarkwet \"uci:'{KWET}' engine{rest},nodes=50\" random")).refused(&[cause]);
    }
}

/// A chess engine that runs `on_go`, in which `mate` answers with White's mate from the book.
#[cfg(unix)]
fn with_engine(on_go: &str) -> (Sandbox, &'static str) {
    let sandbox = Sandbox::new();
    sandbox.write("book.epd", "k7/8/1K6/8/8/8/8/7R w - -\n");
    let answers = format!("uci) echo uciok;; isready) echo readyok;; go*) {on_go};; quit) exit;;");
    sandbox.write(
        "e.sh",
        format!(
            "mate() {{ echo bestmove h1h8; }}\nwhile read -r line; do case $line in {answers} esac; done"
        ),
    );
    (sandbox, "chess --book book.epd --games 2 --threads 1 minimax 'uci:sh e.sh,nodes=100,timeout=2'")
}

#[cfg(unix)]
#[test]
fn no_score_is_a_failure_and_an_engines_own_words_stay_out_of_the_games() {
    let (sandbox, contest) = with_engine("echo cannot read /private/net; exit 1");
    for command in ["match --sprt=-10,0", "tournament"] {
        let finished = sandbox.kwet(&format!("{command} {contest} --pgn g --force"));
        assert!(
            finished.status == Some(1) && finished.stderr.contains("cannot read /private/net"),
            "{finished:?}"
        );
        assert!(sandbox.text("g").contains("forfeit by crash") && !sandbox.text("g").contains("private"));
    }
}

#[cfg(unix)]
#[test]
fn what_each_side_really_searched_stands_beside_the_score() {
    let (sandbox, contest) = with_engine("echo info nodes 20000; mate");
    for command in ["match", "tournament"] {
        let said = sandbox.kwet(&format!("{command} {contest}")).succeeded().stdout;
        assert!(
            said.contains("20.0k nodes in") && said.contains("20.0k nodes a move, and not 100"),
            "{said}"
        );
    }
}

#[cfg(unix)]
#[test]
fn no_engine_forfeits_because_kwet_was_suspended() {
    // The engine stops kwet for longer than its own timeout, and answers only once kwet is running again.
    let (sandbox, contest) = with_engine("kill -STOP $PPID; sleep 3; kill -CONT $PPID; sleep 0.1; mate");
    assert_eq!(sandbox.kwet(&format!("match {contest} --json")).json()["forfeits"], 0);
}

#[test]
fn a_sweep_has_a_null_elo_and_a_lower_bound() {
    let line = "match kyarkwet minimax,nodes=1000 random --games 10";
    let result = kwet(&format!("{line} --json")).json();
    assert_eq!(
        (&result["wins"], &result["elo"], &result["elo_high"]),
        (&json!(10), &Value::Null, &Value::Null)
    );
    assert!(number(&result["elo_low"]) > 0.0);
    assert!(kwet(line).succeeded().stdout.contains("10: 10 won, 0 drawn, 0 lost; 10 distinct"));
}

#[test]
fn the_sequential_test_ends_the_match() {
    for (players, verdict) in
        [("minimax,nodes=50 random", "H1"), ("random minimax,nodes=50 --normalised", "H0")]
    {
        let result = kwet(&format!("match kyarkwet {players} --sprt -10,40 --json")).json();
        assert_eq!(result["sprt"]["verdict"], verdict);
        assert!(number(&result["sprt"]["llr"]).abs() > 2.94 && number(&result["games"]) < 500.0);
    }
}

#[test]
fn a_book_is_sampled_by_the_seed_and_cut_to_length() {
    let sandbox = Sandbox::new();
    let game = |file| format!("[Opening \"{file}\"]\n\n1. {file}4 e6 2. Nf3 *\n\n");
    sandbox.write("book.pgn", "abcdeg".chars().map(game).collect::<String>());
    let mut drawn = std::collections::HashSet::new();
    for seed in 0..12 {
        let flags =
            format!("--games 4 --book book.pgn --book-plies 1 --max-plies 1 --seed {seed} --pgn g --force");
        sandbox.kwet(&format!("match chess random random {flags}")).succeeded();
        for game in records(&sandbox, "g") {
            let file = game.tag("Opening").unwrap().to_owned();
            assert_eq!(
                (game.board.turns().len(), &game.board.turns()[0].text),
                (2, &format!("{file}2{file}4"))
            );
            drawn.insert(file);
        }
    }
    assert_eq!(drawn.len(), 6);
}

#[test]
fn a_bad_line_of_a_book_is_named_and_the_rest_are_played() {
    let sandbox = Sandbox::new();
    sandbox.write("book.epd", "k7/8/1K6/8/8/8/8/7R w - -\nk7/8/1K6/8/8/8/8/7K w - -\n");
    let finished = sandbox.kwet("match chess minimax minimax --games 4 --book book.epd");
    finished.refused(&["book.epd: line 2", "1 of the 2 openings"]);
    assert!(finished.stdout.contains("2 won, 0 drawn, 2 lost; 1 distinct"), "{finished:?}");
    sandbox.write("empty.epd", "");
    sandbox.kwet("match chess random random --book empty.epd").refused(&["no opening"]);
}

#[test]
fn bad_input_is_refused_before_any_file_is_touched() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", "keep");
    sandbox.write("book.pgn", "1. e4 e5 *\n");
    for (line, word) in [
        ("match maya random random --pgn mine", "--force"),
        ("match maya minmax random --pgn mine --force", "did you mean minimax"),
        ("match maya random,node=1 random", "did you mean nodes"),
        ("match maya random random --games 0", "--games"),
        ("match maya random random --sprt 5,0", "less than"),
        ("match maya random random --sprt 5", "two Elo differences"),
        ("match maya random random --clock soon", "2+0.02"),
        ("match maya random random --book missing --pgn mine --force", "missing"),
        ("match maya random random --book book.pgn --pgn ./book.pgn --force", "named twice"),
        ("match maya random random --pgn no/such/folder", "cannot create"),
        ("tournament maya random", "two players"),
        ("tournament maya random minimax --anchor minmax", "did you mean \"minimax\""),
        ("tournament maya random minimax --svg mine --force", "run folder"),
    ] {
        sandbox.kwet(line).refused(&[word]);
    }
    assert_eq!(sandbox.read("mine"), b"keep");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_stops_the_match_with_one_error() {
    let finished = kwet("match maya random random --games 1000000 --pgn /dev/full");
    assert_eq!((finished.status, finished.stderr.matches("cannot write /dev/full").count()), (Some(1), 1));
}

#[test]
fn a_model_under_other_rules_gets_a_warning_in_the_report() {
    let finished = kwet("match sittuyin:stalemate=draw builtin,nodes=1 random --games 2 --json");
    assert!(finished.stderr.contains("but plays sittuyin:stalemate=draw"));
    assert!(finished.json()["warnings"][0].as_str().unwrap().contains("learned"));
}

#[test]
fn a_tournament_lists_players_from_the_strongest() {
    let players = "minimax,nodes=10 minimax,nodes=1000 minimax,nodes=10";
    let result = kwet(&format!("tournament kyarkwet {players} --anchor minimax,nodes=10 --json")).json();
    let player =
        |name: &str| result["players"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap();
    assert_eq!(result["players"][0]["name"], "minimax,nodes=1000");
    assert!(number(&result["players"][0]["elo_low"]) > 0.0);
    assert_eq!(player("minimax,nodes=10")["elo"], 0.0);
    let twin = player("minimax,nodes=10 #2");
    assert!(number(&twin["elo_low"]) < 0.0 && number(&twin["elo_high"]) > 0.0);
    assert_eq!(["wins", "draws", "losses"].map(|key| number(&twin[key])).iter().sum::<f64>(), 80.0);
}

#[test]
#[cfg(unix)]
fn a_run_folder_gets_a_learning_curve() {
    // The planted run values material the wrong way round at first, and rightly in the end.
    let (sandbox, game) = (Sandbox::new(), KyarKwet::named("kyarkwet").unwrap());
    sandbox.write("<b>&/kwet.lock", "");
    for (generation, pawn_logit) in [(0, -0.3), (3, -0.1), (6, 0.0), (9, 0.1), (12, 0.5)] {
        let weights = Weights::untrained::<KyarKwet>(32, pawn_logit, &mut seeded_rng(1, &[]));
        let model = Model::new(game.rules(), &weights, Experience::default());
        sandbox.write(&format!("<b>&/models/generation-{generation:06}.kwet"), model.to_bytes());
    }
    let line = "tournament kyarkwet '<b>&,nodes=100' random --generations 3 --games 20";
    let result = sandbox.kwet(&format!("{line} --svg curve.svg --json")).json();
    let players = result["players"].as_array().unwrap();
    assert_eq!(Vec::from_iter(players.iter().filter_map(|player| player["generation"].as_u64())), [12, 6, 0]);

    let svg = String::from_utf8(sandbox.read("curve.svg")).unwrap();
    assert_eq!(svg.matches("<circle").count(), 3 + 1, "one for each generation, and one in the legend");
    assert!(svg.contains("&lt;b&gt;&amp;,nodes=100") && !svg.contains("<b>") && !svg.contains("NaN"));
    let text = sandbox.kwet(line).succeeded().stdout;
    let marks = Vec::from_iter(text.lines().filter_map(|line| line.split_once('|')?.1.find('o')));
    assert!(marks.len() == 3 && marks.is_sorted(), "{text}");
    sandbox.kwet(&format!("{line} --svg curve.svg")).refused(&["curve.svg exists"]);
    sandbox.kwet(&format!("{line} --svg both --pgn both")).refused(&["named twice"]);
}
