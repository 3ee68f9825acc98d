//! A model's search for a whole turn.

use kwet_core::{Board, Limits, Method, Registry, Request, SearchResult, Searcher, Skill};
use kwet_game::{Player, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;

use crate::{material_player, watch};

fn searcher(megabytes: u32, threads: usize) -> Box<dyn Searcher> {
    material_player::<Maya>("chess", 1)
        .with_search(|options| {
            (options.method, options.threads, options.mcts.tree_megabytes) =
                (Method::Mcts, threads, megabytes)
        })
        .searcher()
}

fn think(searcher: &mut Box<dyn Searcher>, board: &Board, nodes: u64, level: u8, seed: u64) -> SearchResult {
    let skill = Skill::new(level).unwrap();
    let request = Request { skill, variations: usize::MAX, ..Request::new(Limits::of_nodes(nodes)) };
    let rng = &mut seeded_rng(seed, &[board.turns().len() as u64]);
    searcher.search(board, &request, rng, &mut watch(|_| false)).unwrap()
}

fn chess() -> Board {
    Registry::standard().game("chess").unwrap().board()
}

#[test]
fn every_thread_keeps_its_tree_for_the_next_turn_until_cleared() {
    for threads in [1, 3] {
        let (mut searcher, mut board) = (searcher(16, threads), chess());
        let visits = |result: &SearchResult| result.variations.iter().map(|line| line.nodes).sum::<u64>();
        let first = think(&mut searcher, &board, 6000, 20, 0);
        // Each tree spends one simulation on its root.
        assert_eq!(visits(&first) + threads as u64, 6000);
        board.push(&first.variations[0].turns[0]);
        let second = think(&mut searcher, &board, 600, 20, 0);
        // The few visits to draws are not kept.
        let (kept, below) = (visits(&second) + threads as u64 - 600, first.variations[0].nodes);
        assert!((below * 98 / 100..=below).contains(&kept), "{kept} of {below}");
        searcher.new_game(&|| false).unwrap();
        assert!(visits(&think(&mut searcher, &board, 600, 20, 0)) < 600);
    }
}

#[test]
fn threads_grow_different_trees_and_repeat_themselves() {
    let search =
        |threads: usize| think(&mut searcher(16, threads), &chess(), 1000 * threads as u64, 20, 0).variations;
    assert_eq!(search(2), search(2));
    assert!(search(1).iter().zip(search(2)).any(|(one, two)| two.nodes != 2 * one.nodes));
}

#[test]
fn the_threads_together_stay_within_the_memory_cap() {
    let (mut most, request) = (0, Request::new(Limits::of_nodes(100_000)));
    let mut monitor = watch(|progress| {
        most = most.max(progress.result().memory_bytes);
        false
    });
    searcher(2, 2).search(&chess(), &request, &mut seeded_rng(1, &[]), &mut monitor).unwrap();
    drop(monitor);
    assert!((1 << 19..=2 << 20).contains(&most), "{most}");
}

#[test]
fn a_search_that_is_stopped_at_once_still_has_a_turn() {
    let result =
        searcher(16, 4).search(&chess(), &Request::default(), &mut seeded_rng(1, &[]), &mut watch(|_| true));
    assert!(result.unwrap().choice.is_some());
}

#[test]
fn only_a_low_level_overlooks_a_free_queen() {
    let board = Registry::standard()
        .game("chess")
        .unwrap()
        .board_at("4k3/pppp4/8/3q4/4P3/8/PPP5/4K3 w - - 0 1")
        .unwrap();
    let misses = |level| {
        let misses = |&seed: &u64| {
            think(&mut searcher(16, 1), &board, 300, level, seed).choice.unwrap().turns[0].text != "e4d5"
        };
        (0..40).filter(misses).count()
    };
    assert!(misses(0) >= 8);
    assert_eq!((misses(12), misses(20)), (0, 0));
    assert_eq!(Skill::new(21), None);
}

#[test]
fn higher_levels_beat_lower_ones() {
    let player = material_player::<KyarKwet>("kyarkwet", 1);
    for (weak, strong) in [(0, 4), (4, 9)] {
        let lead = |seed: u64| {
            let (mut board, side) = (player.game().board(), Player::BOTH[seed as usize % 2]);
            let mut searcher = player.searcher();
            while board.ending().is_none() {
                searcher.new_game(&|| false).unwrap();
                let level = if board.to_act() == side { strong } else { weak };
                let choice = think(&mut searcher, &board, u64::MAX, level, seed).choice.unwrap();
                board.push(&choice.turns[0]);
            }
            board.ending().unwrap().winner.map_or(0.0, |winner| winner.sign() * side.sign())
        };
        assert!((0..20).map(lead).sum::<f32>() >= 10.0, "{weak} against {strong}");
    }
}
