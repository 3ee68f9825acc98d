//! Players with endgame tables.

use kwet_core::{Board, Limits, Method, PlayerConfig, Request, SearchResult, Skill, seeded_rng};
use kwet_sittuyin::Sittuyin;

use crate::{material_player, watch};

fn player(method: Method) -> PlayerConfig {
    material_player::<Sittuyin>("sittuyin", 1)
        .with_search(|options| options.method = method)
        .with_tables(3)
        .unwrap()
}

fn search(player: &PlayerConfig, board: &Board, request: Request) -> SearchResult {
    let request = Request { limits: Limits::of_nodes(300), ..request };
    player.searcher().search(board, &request, &mut seeded_rng(1, &[]), &mut watch(|_| false)).unwrap()
}

#[test]
fn both_searches_know_the_result_of_a_capture_that_leads_into_a_table() {
    for player in [Method::Mcts, Method::AlphaBeta].map(player) {
        let found = |fen| {
            let result = search(&player, &player.game().board_at(fen).unwrap(), Request::default());
            let score = result.score().unwrap();
            (result.turn().unwrap().text.clone(), score.per_mille(), score.mate)
        };
        assert_eq!(found("8/8/3k4/8/7n/8/8/K6R[] w"), ("h1h4".into(), [1000, 0, 0], None));
        // The king is a Sin behind even after he takes the Yattah, and one Sin cannot win.
        assert_eq!(found("k7/8/8/8/3s4/8/6r1/7K[] w"), ("h1g2".into(), [0, 1000, 0], None));
    }
}

#[test]
fn the_root_ranks_every_turn_and_keeps_to_those_that_are_asked_for() {
    let player = player(Method::Auto);
    let board = player.game().board_at("8/8/8/8/8/2k5/1R6/K7[] w").unwrap();
    let all = search(&player, &board, Request { variations: 99, ..Request::default() }).variations;
    let chances = Vec::from_iter(all.iter().map(|line| line.score.unwrap().per_mille()));
    assert_eq!(
        (all.len(), chances[0], chances[all.len() - 1]),
        (board.legal_turns().len(), [1000, 0, 0], [0, 1000, 0])
    );
    let blunder = board.parse_turn("b2c2").unwrap();
    assert_eq!(
        search(&player, &board, Request { only: vec![blunder.clone()], ..Request::default() }).turn(),
        Some(&blunder)
    );
    let careless = search(&player, &board, Request { skill: Skill::new(5).unwrap(), ..Request::default() });
    assert!(careless.score().unwrap().value.lead < 1.0);
}

#[test]
fn a_draw_is_held_and_a_win_is_not_lost_to_a_repetition() {
    let player = player(Method::Auto);
    let best = |board: &Board| search(&player, board, Request::default()).turn().unwrap().text.clone();
    assert_eq!(best(&player.game().board_at("8/8/8/8/8/2k5/2R5/K7[] b").unwrap()), "c3c2");

    let mut board = player.game().board_at("8/8/8/4k3/8/8/8/K6R[] w").unwrap();
    let first = best(&board);
    let back = format!("{}{}", &first[2..], &first[..2]);
    for turn in [&first, "e5e6", &back, "e6e5"].repeat(2).split_last().unwrap().1 {
        board.play(turn).unwrap();
    }
    // The loser is to move, and can bring the start about for the third time.
    let result = search(&player, &board, Request::default());
    assert_eq!(
        (result.turn().unwrap().text.as_str(), result.score().unwrap().per_mille()),
        ("e6e5", [0, 1000, 0])
    );
    board.truncate(6);
    let turns = player.tables().unwrap().turns(&*board).unwrap();
    assert!(
        turns.iter().any(|(turn, value)| turn.text == back && value.plies().is_none())
            && turns[0].1.plies().is_some()
    );
}
