//! Whole studies of the real games, with quick players.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use kwet_arena::PlayoutSettings;
use kwet_core::{AnyGame, Opening, PlayerConfig, Registry};
use kwet_game::{Game, Player, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_model::{Experience, Model, Weights};
use kwet_record::{Reader, Record};
use kwet_sittuyin::{Arrangement, Sittuyin};
use kwet_study::report::Provenance;
use kwet_study::{
    Comparison, DEFAULT_PLAYOUT, Findings, Openings, Session, StudyError, StudyFolder, Variant,
};
use serde_json::Value;
use tempfile::tempdir;

fn game(rules: &str) -> AnyGame {
    Registry::standard().game(rules).unwrap()
}

fn player(spec: &str, game: &AnyGame) -> PlayerConfig {
    PlayerConfig::new(&spec.parse().unwrap(), game).unwrap()
}

/// Runs a study in `path`, with games of at most `max_plies`, and stops it once `most` have been played.
fn run(
    path: &Path,
    max_plies: u32,
    most: u64,
    study: impl FnOnce(PlayoutSettings, Session<'_>) -> Result<Findings, StudyError>,
) -> Result<Value, StudyError> {
    let (folder, stop) =
        (StudyFolder::open(path, &serde_json::json!({}), |saved| saved)?, AtomicBool::new(false));
    let session = Session::new(&folder, Provenance::new("", 1), &stop)
        .with_progress(|progress| _ = stop.fetch_or(progress.played >= most, Ordering::Relaxed));
    study(PlayoutSettings { max_plies, ..DEFAULT_PLAYOUT }, session).map(|findings| findings.data)
}

fn records(path: &Path) -> Vec<Record> {
    Reader::new(fs::File::open(path).unwrap(), &Registry::standard()).map(Result::unwrap).collect()
}

fn compare(
    path: &Path,
    rules: [&str; 2],
    games: u32,
    max_plies: u32,
    enter: impl Fn(&AnyGame) -> PlayerConfig,
) -> Value {
    let variants = rules.map(|rules| {
        let game = game(rules);
        Variant { players: vec![enter(&game); 2], earlier: vec![None; 2], ..Variant::new(&game) }
    });
    let comparison = Comparison::new(2, 2, Some(games), &[1], &[]).unwrap();
    run(path, max_plies, u64::MAX, |playout, session| comparison.run(&variants, "", playout, session))
        .unwrap()
}

#[test]
fn first_moves_are_listed_once_for_each_position() {
    let (chess, sittuyin) = (game("chess"), game("sittuyin"));
    let lines = |depth| Openings::first_moves(&player("random", &chess), depth).map(|lines| lines.starts());
    // The numbers of chess positions after one, two and three plies (OEIS A083276).
    assert_eq!([1, 2, 3].map(|depth| lines(depth).unwrap()), [20, 400, 5362]);
    assert!(lines(4).unwrap_err().to_string().contains("limit of 10000 lines"));
    assert!(Openings::first_moves(&player("random", &sittuyin), 1).is_err());
    assert!(Openings::named(&player("random", &chess), false).is_err());
}

#[test]
fn a_start_with_a_handicap_is_found_and_its_name_stays_text() {
    let (scratch, game) = (tempdir().unwrap(), game("kyarkwet"));
    let book = [("=even", "W:W1-12:B21-32"), ("<b>=1+1", "W:W1-7:B21-32")]
        .map(|(name, fen)| Opening { name: name.into(), board: game.board_at(fen).unwrap() });
    let openings = Openings::book(&player("minimax,nodes=30", &game), book.into()).unwrap();
    let data =
        run(scratch.path(), 500, u64::MAX, |playout, session| openings.run(40, playout, session)).unwrap();
    let finding = &data["findings"][0];
    assert!(
        finding["claim"] == "=even is better for Green than <b>=1+1" && finding["settled"] == true,
        "{finding}"
    );
    assert!(data["openings"][1]["high"].as_f64() < Some(0.5) && data["openings"][1]["tier"] == 2);
    let read = |name| fs::read_to_string(scratch.path().join(name)).unwrap();
    assert!(read("report.html").contains("&lt;b&gt;=1+1") && !read("report.html").contains("<b>"));
    assert!(
        read("openings.csv").contains("\n\"'=even\",") && read("openings.csv").contains("\n\"<b>=1+1\",")
    );
    assert_eq!(records(&scratch.path().join("games.pdn"))[40].tag("Opening"), Some("<b>=1+1"));
}

#[test]
fn a_model_varies_its_games_and_a_forced_game_counts_once() {
    let (scratch, game) = (tempdir().unwrap(), game("kyarkwet"));
    let book =
        [game.board(), game.board_at("W:W10:B14").unwrap()].map(|board| Opening { name: board.fen(), board });
    let openings = Openings::book(&player("builtin,nodes=30", &game), book.into()).unwrap();
    let usual = |playout| PlayoutSettings { varied_plies: game.varied_plies(), ..playout };
    let data =
        run(scratch.path(), 40, u64::MAX, |playout, session| openings.run(30, usual(playout), session))
            .unwrap();
    assert!(data["openings"][0]["distinct_games"].as_u64() > Some(20));
    let forced = &data["openings"][1];
    assert!(forced["wins"] == 30 && forced["distinct_games"] == 1 && forced["low"].as_f64() < Some(0.1));
    assert!(data["warnings"].to_string().contains("repeat another"));
}

#[test]
fn each_cell_of_the_matrix_is_played_from_its_two_families() {
    for rules in ["sittuyin", "sittuyin-curtain", "sittuyin-modern", "sittuyin-gollon-setup"] {
        let (scratch, game) = (tempdir().unwrap(), game(rules));
        let openings = Openings::named(&player("builtin,nodes=1", &game), rules == "sittuyin").unwrap();
        let data =
            run(scratch.path(), 1, u64::MAX, |playout, session| openings.run(1, playout, session)).unwrap();
        let (cells, records) =
            (data["openings"].as_array().unwrap(), records(&scratch.path().join("games.pgn")));
        assert_eq!((cells.len(), records.len()), (100, 100));
        for (cell, record) in cells.iter().zip(records) {
            assert!(cell["capped"] == 1 && cell["name"] == record.tag("Opening").unwrap());
            for (side, key) in Player::BOTH.into_iter().zip(["red", "black"]) {
                // Each side's set-up is read as soon as it is whole, since Gollon's Red may move before Black's is.
                let (mut board, family) = (game.board(), cell[key].as_str().unwrap());
                let mut turns = record.board.turns().iter();
                while board.setup_names(side).is_none()
                    && let Some(turn) = turns.next()
                {
                    board.push(turn);
                }
                if family == "Champions' six" {
                    let arrangement = Arrangement::of(board.typed::<Sittuyin>().state(), side).unwrap();
                    assert!(Arrangement::championship(side).contains(&arrangement), "{rules}: {cell}");
                } else if board.setup_catalogue().unwrap().openings.contains(&family) {
                    assert!(board.setup_names(side).unwrap().contains(&family), "{rules}: {cell}");
                }
            }
        }
    }
}

#[test]
fn a_resumed_study_equals_an_unbroken_one_at_any_thread_count() {
    let (game, folders) = (game("kyarkwet"), [(); 2].map(|()| tempdir().unwrap()));
    let study = |folder: usize, threads, most| {
        let openings = Openings::first_moves(&player("builtin,nodes=4", &game), 1).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            run(folders[folder].path(), 60, most, |playout, session| openings.run(20, playout, session))
        })
    };
    study(0, 1, u64::MAX).unwrap();
    assert!(matches!(study(1, 1, 90), Err(StudyError::Interrupted)));
    study(1, 3, 61).expect("only 60 of the 140 games are left");
    for name in ["results.json", "report.html", "openings.csv", "games.pdn"] {
        let [unbroken, resumed] =
            folders.each_ref().map(|folder| fs::read(folder.path().join(name)).unwrap());
        assert!(unbroken == resumed, "{name} differs");
    }
}

#[test]
fn progress_weighs_each_game_by_its_search() {
    let (scratch, game, stop) = (tempdir().unwrap(), game("kyarkwet"), AtomicBool::new(false));
    let folder = StudyFolder::open(scratch.path(), &serde_json::json!({}), |saved| saved).unwrap();
    let variants =
        [Variant { players: vec![player("minimax", &game)], earlier: vec![None], ..Variant::new(&game) }];
    let comparison = Comparison::new(1, 1, Some(3), &[20, 5], &[]).unwrap();
    for expected in [[6, 75, 0, 0], [0, 0, 6, 75]] {
        let mut last = [0; 4];
        let session = Session::new(&folder, Provenance::new("", 1), &stop)
            .with_progress(|now| last = [now.played, now.played_nodes, now.recalled, now.recalled_nodes]);
        comparison.run(&variants, "", DEFAULT_PLAYOUT, session).unwrap();
        assert_eq!(last, expected);
    }
}

#[test]
fn a_comparisons_figures_are_those_of_its_records() {
    let scratch = tempdir().unwrap();
    let data =
        compare(scratch.path(), ["sittuyin", "sittuyin-falkener"], 21, 150, |game| player("random", game));
    let records = records(&scratch.path().join("games.pgn"));
    for (variant, records) in data["variants"].as_array().unwrap().iter().zip(records.chunks(21)) {
        let check = |key: &str, count: &dyn Fn(&Record) -> usize| {
            let mean = records.iter().map(count).sum::<usize>() as f64 / 21.0;
            assert!((variant[key].as_f64().unwrap() - mean).abs() < 1e-9, "{key}");
        };
        assert!(variant["games"] == 21 && variant["rules"] == records[0].board.rules().resolved());
        check("mean_plies", &|record| record.board.turns().len() - 16);
        check("draw_rate", &|record| usize::from(record.result.to_string() == "1/2-1/2"));
        check("promotions_per_game", &|record| {
            record.board.moves().iter().filter(|turn| turn.ends_with(['f', 'r'])).count()
        });
        let capped = records.iter().filter(|record| record.tag("Ending") == Some("ply cap")).count();
        assert!(capped > 0 && variant["capped"] == capped && variant["endings"]["ply cap"] == capped);
    }
}

#[test]
fn a_policy_without_opinions_has_the_entropy_of_all_set_ups() {
    let scratch = tempdir().unwrap();
    let data = compare(scratch.path(), ["sittuyin-curtain"; 2], 2, 1, |game| {
        let weights = Weights::untrained::<Sittuyin>(32, 0.0, &mut seeded_rng(1, &[]));
        let model = Model::new(game.rules(), &weights, Experience::default());
        PlayerConfig::of_model("blank", model, 1, game).unwrap().preferring_head()
    });
    // Each side has 4,656,960 arrangements, and reaches each by two orders of each of its three pairs.
    let bits = data["variants"][0]["setup_bits"].as_f64().unwrap();
    assert!((bits - 2.0 * (4_656_960.0_f64 * 8.0).log2()).abs() < 1e-3, "{bits}");
}

#[test]
fn each_games_special_rules_and_pieces_are_counted() {
    fn uses<G: Game>(rules: &str, fen: &str, turn: &str) -> Vec<&'static str> {
        let (game, mut used) = (G::named(rules).unwrap(), Vec::new());
        let mut state = game.parse_fen(fen).unwrap();
        for action in game.parse_turn(&state, turn).unwrap().actions {
            let rules = G::CENSUS.special_rules.iter().enumerate();
            used.extend(
                rules.filter(|&(rule, _)| game.uses_rule(&state, action, rule)).map(|(_, name)| *name),
            );
            state = game.apply(&state, action);
        }
        used
    }
    let problem = "B7/1RkP4/1b2PK2/1bp5/8/8/8/8 w";
    assert_eq!(uses::<Maya>("maya", problem, "b7c8q"), ["Maya promotion", "false-piece move"]);
    assert_eq!(uses::<Maya>("maya", problem, "d7d8q"), ["promotion"]);
    assert_eq!(uses::<Maya>("maya", "2R5/8/3P4/8/8/8/8/K6k w", "d6d7,c8=n"), ["Maya promotion"]);
    assert!(uses::<Maya>("maya", "2R5/8/3P4/8/8/8/8/K6k w", "d6d7").is_empty());
    assert_eq!(uses::<KyarKwet>("kyarkwet", "W:W26:B9", "26-30"), ["promotion"]);
    assert!(uses::<KyarKwet>("kyarkwet", "W:WK26:B9", "26-30").is_empty());
    assert_eq!(uses::<KyarKwet>("kyarkwet-huffing", "W:W10,1:B14,32", "1-5"), ["missed capture"]);
    assert_eq!(uses::<KyarKwet>("kyarkwet-huffing", "B:W5,10:B14,32:X10", "h10,32-28"), ["huff"]);

    fn pieces<G: Game>(fen: &str) -> Vec<[u32; 2]> {
        let game = G::named(G::RULEBOOK.game).unwrap();
        let state = game.parse_fen(fen).unwrap();
        (0..G::CENSUS.kinds.len())
            .map(|kind| Player::BOTH.map(|side| game.count_pieces(&state, side, kind)))
            .collect()
    }
    assert_eq!(pieces::<Maya>(problem), [[2, 1], [0, 0], [1, 2], [1, 0], [0, 0]]);
    assert_eq!(pieces::<KyarKwet>("B:W1,2,K3:B32"), [[2, 1], [1, 0]]);
    assert_eq!(
        pieces::<Sittuyin>("4k3/2ss4/8/4P3/8/8/3F1N2/4K2r[] w"),
        [[1, 0], [1, 0], [0, 2], [1, 0], [0, 1]]
    );
}
