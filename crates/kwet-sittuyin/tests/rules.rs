//! Sittuyin against reference data, real games and the contracts of every game.

use std::collections::HashMap;

use kwet_game::{Game, Player, Position, seeded_rng};
use kwet_sittuyin::Sittuyin;
use serde_json::Value;

fn position(rules: &str, fen: &str) -> Position<Sittuyin> {
    Position::from_fen(&Sittuyin::named(rules).unwrap(), fen).unwrap()
}

#[test]
fn reference_positions_agree() {
    kwet_conformance::check_vectors::<Sittuyin>(include_str!("data/vectors.jsonl"));
}

#[test]
fn reference_playouts_agree() {
    kwet_conformance::check_playouts::<Sittuyin>(include_str!("data/playouts.jsonl"));
    kwet_conformance::check_playouts::<Sittuyin>(include_str!("data/variant-playouts.jsonl"));
}

#[test]
fn the_championship_games_are_legal_with_their_checks() {
    let records: Vec<Value> = serde_json::from_str(include_str!("data/games.json")).unwrap();
    assert_eq!(records.len(), 3);
    let game = Sittuyin::named("sittuyin").unwrap();
    for record in records {
        let mut position = Position::new(&game);
        for drop in record["setup_moves"].as_array().unwrap() {
            position.play(drop.as_str().unwrap()).unwrap();
        }
        assert_eq!(position.fen(), record["start_fen"]);
        let mut checks = Vec::new();
        for (ply, turn) in (1..).zip(record["moves"].as_array().unwrap()) {
            assert_eq!(position.ending(), None);
            position.play(turn.as_str().unwrap()).unwrap();
            checks.extend(kwet_game::Algebraic::is_check(&game, position.state()).then_some(ply));
        }
        assert_eq!(Value::from(checks), record["checking_plies"]);
        assert_eq!(position.fen(), record["final_fen"]);
    }
}

fn swap_colours(fen: &str) -> Option<String> {
    let (board, rest) = fen.split_once("[] ")?;
    let fields: Vec<_> = rest.split(' ').collect();
    let swap = |c: char| if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    let turned: String = board.chars().rev().map(swap).collect();
    let mover = if fields[0] == "w" { "b" } else { "w" };
    (fields.len() == 5).then(|| format!("{turned}[] {mover} {}", fields[1..].join(" ")))
}

fn without_clocks(fen: &str) -> String {
    fen.split(' ').enumerate().filter(|(index, _)| !(3..6).contains(index)).map(|(_, field)| field).collect()
}

#[test]
fn the_contracts_of_every_game_hold() {
    kwet_conformance::check_contracts::<Sittuyin>(6, swap_colours, without_clocks);
}

#[test]
fn damaged_text_is_refused_or_playable() {
    kwet_conformance::check_damaged_text::<Sittuyin>(2);
}

#[test]
fn search_reaches_each_of_reds_arrangements_equally_often() {
    let game = Sittuyin::named("sittuyin").unwrap();
    let (mut position, mut paths) = (Position::new(&game), 1);
    while position.to_act() == Player::First {
        let mut drops = Vec::new();
        game.search_actions(position.state(), &mut drops);
        paths *= drops.len();
        position.apply(drops[0]);
    }
    // The two Yattah, Sin and Myin can each be dropped in either order.
    assert_eq!(paths, 4_656_960 * 8);
}

#[test]
fn random_arrangements_favour_no_square_for_the_king() {
    let game = Sittuyin::named("sittuyin").unwrap();
    let mut counts = HashMap::<String, u32>::new();
    for seed in 0..1200 {
        let drops = Position::new(&game).arrange_randomly(&mut seeded_rng(seed, &[]));
        assert_eq!(drops.len(), 16);
        *counts.entry(game.turn_text(&game.start(), &drops[2..3])).or_default() += 1;
    }
    assert_eq!(counts.len(), 12);
    assert!(
        counts.iter().all(|(drop, count)| drop.starts_with('K') && (65..135).contains(count)),
        "{counts:?}"
    );
}

#[test]
fn behind_the_curtain_black_sees_reds_pieces_in_hand() {
    let fen = "8/2k5/4pppp/pppp4/4PPPP/PPPPFSN1/2NS3K/1R1R4[ssfrrnn] b - - 0 1";
    let masked = "8/2k5/4pppp/pppp4/4PPPP/PPPP4/8/8[KSSFRRNNssfrrnn] b - - 0 1";
    assert_eq!(position("sittuyin-curtain", fen).seen_by_mover().fen(), masked);
    assert_eq!(position("sittuyin", fen).seen_by_mover().fen(), fen);
}

#[test]
fn a_refused_turn_names_the_rule_that_it_breaks() {
    let arranging = "8/8/4pppp/pppp4/4PPPP/PPPPFSN1/2NS3K/1R1R4[kssfrrnn] b";
    for (rules, fen, turn, reason) in [
        ("sittuyin", arranging, "R@h8", "face the red king"),
        ("sittuyin", arranging, "R@h7", "h7 is outside the area where a Yattah starts"),
        ("sittuyin", arranging, "a5a4", "dropped first"),
        ("sittuyin", arranging, "P@a7", "Black has no Ne in hand"),
        ("sittuyin", arranging, "castle", "written like"),
        ("sittuyin", "k7/8/1K6/8/8/8/8/1R6[] w", "b6a6", "stalemate"),
        ("sittuyin", "k7/8/1K6/8/8/8/8/1R6[] w", "b6b7", "king on b7 in check"),
        ("sittuyin", "k7/8/1K6/8/8/8/8/1R6[] w", "b1b7", "Yattah on b1 cannot go to b7"),
        ("sittuyin", "6k1/r7/8/8/4P3/7F/8/1K6[] w", "e4e5f", "while its side has a Sit-ke"),
        ("sittuyin", "6k1/r7/8/8/1P6/8/8/1K6[] w", "b4b5f", "b5 is not a promotion square"),
        ("sittuyin:promotion_squares=none", "6k1/r7/8/8/4P3/8/8/1K6[] w", "e4e5f", "no Ne promotes"),
        ("sittuyin:sitke_moves=D", "7k/8/8/8/4r3/4F3/4K3/8[] w", "e3e5", "king on e2 in check"),
        ("sittuyin-modern", "6k1/r7/5n2/4P3/8/7P/8/1K6[] w", "e5e5f", "may not attack"),
        ("sittuyin-gollon-setup", "1k2r3/8/8/8/8/4N3/8/R3K3[] w - - 0 12 1,1", "^e3", "king on e1 in check"),
    ] {
        let error = position(rules, fen).play(turn).unwrap_err().to_string();
        assert!(error.contains(reason), "{turn}: {error}");
    }
}

#[test]
fn a_refused_fen_names_the_field() {
    let game = Sittuyin::named("sittuyin").unwrap();
    for (fen, problem) in [
        ("8/8/8/8/8/8/8/4K3[] w", "board: Black has 0 kings"),
        ("4k3/8/8/8/8/8/8/4K4[] w", "board: rank 1 has 9 squares"),
        ("4k3/8/8/8/8/8/8/3QK3[] w", "board: 'Q'"),
        ("4k3/8/8/8/8/8/4R3/4K3[] w", "side to move: the king on e8"),
        ("4k3/8/8/8/8/8/8/4K3[R] w", "hands: men are in hand"),
        ("4k3/8/8/8/8/8/8/4K3[] w - - x 1", "quiet plies"),
    ] {
        let error = game.parse_fen(fen).unwrap_err().to_string();
        assert!(error.contains(problem), "{fen}: {error}");
    }
}

#[test]
fn the_file_restriction_needs_a_sequential_set_up() {
    assert!(
        Sittuyin::named("sittuyin:setup=curtain").unwrap_err().to_string().contains("file_restriction=false")
    );
    assert!(Sittuyin::named("sittuyin:setup=curtain,file_restriction=false").is_ok());
}

#[test]
fn no_promotion_contradicts_that_of_the_last_pawn() {
    let refusal = Sittuyin::named("sittuyin-modern:promotion_squares=none").unwrap_err().to_string();
    assert!(refusal.contains("promotion_squares=none needs promotion_last_pawn=false"));
}

#[test]
fn a_stalemate_or_a_bare_king_may_decide_the_game() {
    let [stalemated, bare, kings] =
        ["k7/8/K7/8/8/8/8/1R6[] b", "k7/8/8/8/8/8/8/KF6[] b", "k7/8/8/8/8/8/8/K7[] b"];
    for (options, fen, expected) in [
        ("stalemate=win", stalemated, Some(("1-0", "stalemate"))),
        ("stalemate=loss,bare_king=loses", stalemated, Some(("0-1", "stalemate"))),
        ("bare_king=loses", bare, Some(("1-0", "bare king"))),
        ("bare_king=loses", kings, Some(("1/2-1/2", "dead position"))),
        ("sitke_moves=WF", bare, None),
        ("stalemate=win", bare, None),
    ] {
        let ending = position(&format!("sittuyin:{options}"), fen).ending();
        assert_eq!(ending.map(|ending| (ending.result(), ending.reason)), expected, "{options}");
    }
}
