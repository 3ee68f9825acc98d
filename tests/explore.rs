//! `kwet explore`, the books that it writes, and the one grammar of set-ups.

use serde_json::{Value, json};

use crate::support::{Sandbox, records, repository};

const QUICK: &str = "--player builtin,nodes=4,tables=0 --max-plies 30";
const SALIN: &str = "Kf2 Fe3 Sd2 Sf3 Nc2 Ng3 Rb1 Rd1";

fn moves(node: &Value) -> &[Value] {
    node["moves"].as_array().unwrap()
}

fn after<'a>(node: &'a Value, line: &str) -> &'a Value {
    line.split(' ').fold(node, |node, san| moves(node).iter().find(|next| next["san"] == san).unwrap())
}

#[test]
fn each_game_gets_a_tree_whose_books_can_be_played() {
    for (rules, book) in [("sittuyin", "book.pgn"), ("maya", "book.pgn"), ("kyarkwet", "book.pdn")] {
        let sandbox = Sandbox::new();
        let data = sandbox.kwet(&format!("explore {rules} {QUICK} --games 40 --out t --json")).json();
        let (root, first) = (&data["root"], moves(&data["root"]));
        assert_eq!(first.iter().map(|node| node["played"].as_u64().unwrap()).sum::<u64>(), 40);
        assert!(
            first.iter().chain([root]).all(|it| it["low"].as_f64() <= it["score"].as_f64()
                && it["score"].as_f64() <= it["high"].as_f64())
        );
        let best = first.iter().find(|node| node["recommended"] == true).unwrap();
        let played = sandbox.kwet(&format!("moves {rules} --play {} --json", best["move"])).json();
        assert_eq!(played["fen"], best["fen"]);
        assert_eq!(sandbox.text("t/games.csv").lines().count(), 41);

        sandbox.kwet(&format!("match {rules} random random --games 2 --book t/book.epd")).succeeded();
        let line = format!("engine {rules} --player builtin,book=t/{book}");
        let mut engine = sandbox.kwet_command(&line);
        sandbox.write("input", "uci\nposition startpos\ngo nodes 1\n");
        let answer =
            engine.stdin(std::fs::File::open(sandbox.path("input")).unwrap()).output().unwrap().stdout;
        let wanted = best["move"].as_str().unwrap().split(' ').next().unwrap();
        assert!(String::from_utf8(answer).unwrap().contains(&format!("bestmove {wanted}")), "{rules}");
    }
}

#[test]
fn a_tree_grows_in_place_to_the_games_of_one_begun_at_that_size() {
    let sandbox = Sandbox::new();
    let run = |flags: &str| {
        sandbox.kwet(&format!("explore kyarkwet {QUICK} {flags} --json")).json()["root"]["games"].take()
    };
    assert_eq!(
        [
            run("--games 20 --out a --threads 1"),
            run("--games 50 --depth 4 --out a"),
            run("--games 5 --out a")
        ],
        [20, 50, 50]
    );
    run("--games 50 --out b --threads 3");
    assert!(sandbox.read("a/games.pdn") == sandbox.read("b/games.pdn"));
    assert!(run("--minutes 0.001 --out a").as_u64() > Some(50));
    sandbox.kwet(&format!("explore kyarkwet {QUICK} --fen W:W1:B32 --out a")).refused(&["other settings"]);
    sandbox.kwet("explore kyarkwet --player random").refused(&["only a model"]);
}

#[test]
fn recorded_games_are_counted_and_the_rest_are_named() {
    let sandbox = Sandbox::new();
    let games = ["1. d4 d5 2. Nf3 1-0", "1. Nf3 d5 2. d4 Nf6 1/2-1/2", "1. e4 *", "1. e5 1-0"];
    sandbox.write("mine.pgn", games.map(|moves| format!("[White \"=</script>\"]\n{moves}\n\n")).concat());
    let finished =
        sandbox.kwet("explore chess --from mine.pgn --player builtin,nodes=2,tables=0 --out t --json");
    finished.refused(&["line 11", "1 of the games"]);
    let data: Value = serde_json::from_str(&finished.stdout).unwrap();
    for line in ["d4 d5 Nf3", "Nf3 d5 d4"] {
        let node = after(&data["root"], line);
        assert_eq!([&node["games"], &node["played"], &node["score"]], [&json!(2), &json!(1), &json!(0.75)]);
    }
    assert!(data["warnings"][0].as_str().unwrap().contains("1 cannot be read, 1 have no result"));
    assert!(sandbox.text("t/games.csv").contains("\"'=</script>\""));
}

#[test]
fn a_printed_sittuyin_game_is_counted_from_its_named_set_ups() {
    let sandbox = Sandbox::new();
    sandbox.write("book.txt", std::fs::read(repository("crates/kwet-record/tests/data/book.txt")).unwrap());
    let line = "explore sittuyin --from book.txt --player builtin,nodes=2,tables=0 --json";
    let red = sandbox.kwet(line).json()["root"]["moves"][0].take();
    assert!(red["name"].as_str().unwrap().starts_with("Salin Kwet Pyaung"));
    assert_eq!(red["moves"][0]["moves"][0]["move"], "h4h5");
    assert_eq!(sandbox.kwet(&format!("{line} --setup '{SALIN}'")).json()["root"]["fen"], red["fen"]);
}

#[test]
fn a_set_up_is_a_name_a_list_or_a_fen_in_every_command() {
    let sandbox = Sandbox::new();
    let spelled = "Mi F2, Sk E3, Si D2, Si F3, My C2, My G3, Ya B1, Ya D1";
    for typed in [SALIN, spelled, "8/8/4pppp/pppp4/4PPPP/PPPPFSN1/2NS1K2/1R1R4"] {
        sandbox.kwet(&format!("match sittuyin-curtain \"random,setup='{typed}'\" random --games 2 --opening-plies 0 --pgn m.pgn --force")).succeeded();
        let games = records(&sandbox.read("m.pgn"));
        for (game, (drops, wanted)) in games.iter().zip([(0..8, "R@b1 R@d1 K@f2"), (8..16, "R@e8 R@g8 K@c7")])
        {
            assert!(game.board.moves()[drops].join(" ").starts_with(wanted), "{:?}", game.board);
        }
    }
    let replies = |against: &str| {
        let line =
            format!("setups sittuyin --player builtin,nodes=2 --sample 1 --against '{against}' --json");
        sandbox.kwet(&line).json()["against"].to_string()
    };
    assert_eq!(replies(spelled), replies(SALIN));
    let root = sandbox
        .kwet(&format!("explore sittuyin {QUICK} --setup myin-shin --games 1 --out t --json"))
        .json()["root"]
        .take();
    assert_eq!(replies("Myin Shin"), replies(root["fen"].as_str().unwrap()));
    sandbox.kwet("match sittuyin 'random,setup=Kf2 Fe3' random").refused(&["a whole set-up", "Yattah"]);
    sandbox.kwet("explore sittuyin --setup myin-shine").refused(&["myin-shin"]);
}
