//! Alpha-beta as a player: whole turns, requests, and when `auto` chooses it.

use std::time::Duration;

use kwet_core::{Board, Limits, PlayerConfig, Registry, Request, SearchResult, Searcher, Skill, seeded_rng};

use crate::watch;

const ALPHA_BETA: &str = "builtin,search=alphabeta";

fn board(rules: &str, fen: &str, moves: &str) -> Board {
    let game = Registry::standard().game(rules).unwrap();
    let mut board = if fen.is_empty() { game.board() } else { game.board_at(fen).unwrap() };
    moves.split_whitespace().for_each(|text| _ = board.play(text).unwrap());
    board
}

fn searcher(spec: &str, board: &Board) -> Box<dyn Searcher> {
    let game = Registry::standard().game_under(board.rules()).unwrap();
    PlayerConfig::new(&spec.parse().unwrap(), &game).unwrap().searcher()
}

fn search(spec: &str, board: &Board, request: &Request) -> SearchResult {
    searcher(spec, board).search(board, request, &mut seeded_rng(1, &[]), &mut watch(|_| false)).unwrap()
}

fn nodes(nodes: u64) -> Request {
    Request::new(Limits::of_nodes(nodes))
}

#[test]
fn every_preset_gets_legal_lines_in_order_within_any_number_of_nodes() {
    for preset in Registry::standard().rulebooks().iter().flat_map(|book| book.presets) {
        let (mut board, rng) = (board(preset.name, "", ""), &mut seeded_rng(1, &[]));
        let mut searcher = searcher(ALPHA_BETA, &board);
        while board.ending().is_none() && board.turns().len() < 150 {
            let most = [1, 7, 600][board.turns().len() % 3];
            let request = Request { variations: 2, ..nodes(most) };
            let result = searcher.search(&board, &request, rng, &mut watch(|_| false)).unwrap();
            assert!(result.nodes <= most && result.choice.as_ref() == result.variations.first());
            for variation in &result.variations {
                let mut foreseen = board.seen_by(board.to_act()).into_owned();
                variation.turns.iter().for_each(|turn| _ = foreseen.play(&turn.text).unwrap());
                assert_eq!(variation.score.unwrap().per_mille().iter().sum::<u32>(), 1000);
            }
            board.push(result.turn().unwrap());
        }
    }
}

#[test]
fn it_counts_a_mate_for_either_side_on_any_number_of_threads() {
    for spec in [ALPHA_BETA, "builtin,search=alphabeta,threads=3"] {
        let mut board = board("chess", "k7/8/2K5/8/8/8/8/7R w - - 0 1", "");
        for mate in [2, -1, 1] {
            let result = search(spec, &board, &Request::default());
            assert_eq!(result.score().unwrap().mate, Some(mate));
            board.push(result.turn().unwrap());
        }
        assert_eq!(search(spec, &board, &nodes(9)).turn(), None);
    }
}

#[test]
fn it_takes_a_draw_by_repetition_or_by_the_clock_when_behind() {
    let repeating = board("chess", "k7/8/8/8/8/8/7R/7K w - - 0 1", "h1g1 a8b8 g1h1 b8a8 h1g1 a8b8 g1h1");
    let result = search(ALPHA_BETA, &repeating, &nodes(5000));
    assert_eq!((&*result.turn().unwrap().text, result.score().unwrap().per_mille()), ("b8a8", [0, 1000, 0]));
    let late = board("sittuyin", "k7/8/8/8/8/8/6RR/7K[] b - - 98 90", "");
    assert_eq!(search(ALPHA_BETA, &late, &nodes(5000)).score().unwrap().per_mille(), [0, 1000, 0]);
}

#[test]
fn it_keeps_to_the_turns_that_are_permitted_even_within_a_compound_one() {
    let board = board("maya", "2R1R3/8/3P4/8/8/7k/8/K7 w", "");
    let (mut avoided, all) = (Vec::new(), board.legal_turns());
    while avoided.len() < all.len() {
        let result = search(ALPHA_BETA, &board, &Request { avoided: avoided.clone(), ..nodes(300) });
        assert!(!avoided.contains(result.turn().unwrap()));
        avoided.extend(result.turn().cloned());
    }
    let only = vec![board.parse_turn("d6d7,c8=n").unwrap()];
    assert_eq!(
        search(ALPHA_BETA, &board, &Request { only: only.clone(), ..nodes(300) }).turn(),
        only.first()
    );
}

#[test]
fn it_does_not_see_behind_the_curtain() {
    let [one, other] = ["K@f2 F@e3 S@d2 S@f3 N@c2 N@g3 R@b1 R@d1", "K@b2 F@c2 S@e3 S@h3 N@g2 N@a2 R@h1 R@g1"]
        .map(|red| search(ALPHA_BETA, &board("sittuyin-curtain", "", red), &nodes(20_000)));
    assert_eq!(one, other);
    assert!(one.choice.unwrap().turns.len() <= 8);
}

#[test]
fn a_depth_is_reached_and_the_table_keeps_within_its_memory() {
    let request = Request::new(Limits { depth: Some(14), ..Limits::default() });
    let result = search("builtin,option.tree_megabytes=1", &board("kyarkwet", "", ""), &request);
    assert_eq!(result.depth, Some(14));
    assert!((1..=1 << 20).contains(&result.memory_bytes));
}

#[test]
fn auto_takes_it_for_play_that_has_time_and_no_limit_of_nodes() {
    let is_used = |spec: &str, board: &Board, request: &Request| {
        let result =
            searcher(spec, board).search(board, request, &mut seeded_rng(1, &[]), &mut watch(|_| true));
        result.unwrap().depth.is_some()
    };
    let timed = |ms| Request::new(Limits { time: Some(Duration::from_millis(ms)), ..Limits::default() });
    let (arranging, playing) =
        (board("sittuyin", "", ""), board("sittuyin", "4k2r/8/8/8/8/8/8/RN2K3[] w", ""));
    assert!(is_used("builtin", &playing, &timed(100)) && is_used("builtin", &playing, &Request::default()));
    assert!(!is_used("builtin", &playing, &timed(1)) && !is_used("builtin", &playing, &nodes(1_000_000)));
    assert!(
        !is_used("builtin", &arranging, &timed(100))
            && !is_used("builtin,search=mcts", &playing, &timed(100))
    );
    assert!(!is_used(ALPHA_BETA, &playing, &Request { skill: Skill::new(3).unwrap(), ..timed(100) }));
}
