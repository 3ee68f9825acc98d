//! The rules, one claim at a time.

use kwet_game::{Action, Game, Position};
use kwet_maya::{Maya, State};

fn at(rules: &str, fen: &str) -> Position<Maya> {
    Position::from_fen(&Maya::named(rules).unwrap(), fen).unwrap()
}

fn turns(rules: &str, fen: &str, prefix: &str) -> Vec<String> {
    let position = at(rules, fen);
    let all = position.game().turns(position.state()).into_iter().map(|turn| turn.text);
    all.filter(|text| text.starts_with(prefix)).collect()
}

fn after(rules: &str, fen: &str, text: &str) -> String {
    let mut position = at(rules, fen);
    position.play(text).unwrap();
    position.fen()
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The counts are from the Chess Programming Wiki's "Perft Results".
#[test]
fn orthodox_perft_matches_the_published_counts() {
    for (fen, depth, nodes) in [
        (START, 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2_103_487),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 4, 3_894_594),
    ] {
        let position = at("chess", fen);
        assert_eq!(position.game().perft(position.state(), depth), nodes, "{fen}");
    }
}

#[test]
fn a_piece_lends_its_powers_only_once_it_has_moved() {
    assert_eq!(turns("maya", "4k3/8/8/8/8/8/7K/R2N4 w - - 0 1 a1", "d1"), ["d1b2", "d1c3", "d1e3", "d1f2"]);
    let as_rook = turns("maya", "4k3/8/8/8/8/8/7K/R2N4 w - - 0 1", "d1");
    assert!(as_rook.contains(&"d1d8".to_owned()) && !as_rook.contains(&"d1c3".to_owned()));
}

#[test]
fn a_check_can_be_met_by_cutting_the_checkers_support() {
    assert_eq!(turns("maya", "r7/7k/8/6R1/1P6/8/6PP/n6K w", ""), ["g5a5"]);
    for (rules, in_check) in [("maya", true), ("chess", false)] {
        let position = at(rules, "r7/7k/8/6R1/1P6/8/6PP/n6K w");
        assert_eq!(kwet_game::Algebraic::is_check(position.game(), position.state()), in_check);
    }
}

#[test]
fn an_exchange_can_decide_whether_en_passant_is_legal() {
    // A rook on f8 pins the pawn on f4, and a knight there does not.
    let fen = "5N2/6P1/8/8/5p2/8/4Pk2/K7 w";
    assert_eq!(after("maya-every-move", fen, "e2e4"), "5N2/6P1/8/8/4Pp2/8/5k2/K7 b - e3 0 1");
    assert_eq!(after("maya-every-move", fen, "e2e4,f8=r"), "5R2/6P1/8/8/4Pp2/8/5k2/K7 b - - 0 1");
}

#[test]
fn the_two_options_are_independent() {
    let fen = "8/3P4/7k/8/8/2R5/8/7K w";
    assert_eq!(turns("chess:maya_promotion=new-support", fen, "c3c8"), ["c3c8", "c3c8b", "c3c8n", "c3c8q"]);
    assert_eq!(turns("maya:maya_promotion=off", fen, "c3c8"), ["c3c8"]);
    assert_eq!(turns("maya:maya_promotion=off", "8/7k/8/8/3Q4/2P5/8/7K w", "d4"), ["d4d5"]);
}

#[test]
fn thousands_of_turns_are_each_listed_once() {
    let fen = "RBBQQ1N1/1PP2P2/5N2/2Q5/1Q3N1K/3N4/4R3/7k w";
    let mut all = turns("maya-every-move", fen, "");
    assert_eq!(all.len(), 3501);
    all.dedup();
    assert_eq!(all.len(), 3501);
    let position = at("maya-every-move", fen);
    assert_eq!(position.game().perft(position.state(), 1), 3501);
}

#[test]
fn only_chess_draws_with_a_minor_piece_left() {
    let reason = |rules, fen| at(rules, fen).ending().map(|ending| ending.reason);
    assert_eq!(reason("chess", "k7/8/8/5b2/4B3/8/8/6K1 b"), Some("insufficient material"));
    assert_eq!(reason("chess", "k7/8/8/4b3/4B3/8/8/6K1 b"), None);
    assert_eq!(reason("chess", "k7/8/8/4n3/4N3/8/8/6K1 b"), None);
    assert_eq!(reason("maya", "k7/8/8/5b2/4B3/8/8/6K1 b"), None);
}

#[test]
fn actions_keep_the_numbers_that_shards_store() {
    let actions = |fen, text| at("maya", fen).play(text).unwrap().actions;
    assert_eq!(actions(START, "e2e4"), [Action(12 + 64 * 28)]);
    assert_eq!(actions("4k3/8/8/8/8/8/8/4K2R w K", "e1g1"), [Action(4 + 64 * 6)]);
    assert_eq!(actions("8/3P4/7k/8/8/2R5/8/7K w", "c3c8q"), [Action(18 + 64 * 58 + 4096 * 4)]);
    let (fen, advance) = ("2N1B3/8/3P3k/8/8/8/8/7K w", Action(43 + 64 * 51));
    assert_eq!(actions(fen, "d6d7,c8=r"), [advance, Action(58 + 64 * 58 + 4096 * 3), Action(0)]);
    assert_eq!(actions(fen, "d6d7,e8=n"), [advance, Action(60 + 64 * 60 + 4096)]);
}

#[test]
fn a_state_is_small() {
    assert!(size_of::<State>() <= 88);
}

#[test]
fn captures_are_ordered_by_victim_and_then_by_captor() {
    let position = at("chess", "k7/8/8/2r1Pp2/3P4/8/8/K1Q5 w - f6");
    let order = |text| {
        position.game().capture_order(position.state(), position.clone().play(text).unwrap().actions[0])
    };
    assert!(order("d4c5") > order("c1c5") && order("c1c5") > order("e5f6") && order("e5f6") > 0);
    assert_eq!(order("e5e6"), 0);
}

#[test]
fn the_network_sees_borrowed_powers() {
    let features = |rules, fen| {
        let (position, mut features) = (at(rules, fen), Vec::new());
        position.game().features(position.state(), &mut features);
        features
    };
    let (supported, apart) = ("8/7k/8/8/R2N4/8/8/7K w", "8/7k/8/R7/3N4/8/8/7K w");
    assert_eq!(features("maya", apart), features("chess", apart));
    // The knight's borrowed power shows on its square, and among the borrowers.
    assert_eq!(features("maya", supported).len(), features("chess", supported).len() + 2);
}
