use std::ops::ControlFlow::{Break, Continue};

use kwet_engine::{Request, Skill, Thinker, Thought};
use kwet_game::{Game, Player, Position};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_model::Network;
use kwet_search::Settings;

use crate::support::material_model;

fn thinker<G: Game>(megabytes: u32, threads: usize) -> Thinker<G> {
    let mut settings = Settings::default();
    settings.tree_megabytes = megabytes;
    Thinker::new(&Network::new(&material_model::<G>()), settings, threads)
}

fn think<G: Game>(
    thinker: &mut Thinker<G>,
    position: &Position<G>,
    simulations: u64,
    level: u8,
    seed: u64,
) -> Thought {
    let mut request = Request::default();
    (request.simulations, request.skill, request.seed) =
        (Some(simulations), Skill::new(level).unwrap(), seed);
    request.variations = usize::MAX;
    thinker.think(position, &request, |_| Continue(()))
}

fn chess() -> Position<Maya> {
    Position::new(&Maya::named("chess").unwrap())
}

#[test]
fn every_thread_keeps_its_tree_for_the_next_turn_until_cleared() {
    for threads in [1, 3] {
        let (mut thinker, mut position) = (thinker(16, threads), chess());
        let visits = |thought: &Thought| thought.variations.iter().map(|line| line.visits).sum::<u64>();
        let first = think(&mut thinker, &position, 6000, 20, 0);
        // Each tree spends one simulation on its root.
        assert_eq!(visits(&first) + threads as u64, 6000);
        position.play(&first.variations[0].turns[0]).unwrap();
        let second = think(&mut thinker, &position, 600, 20, 0);
        assert_eq!(visits(&second) + threads as u64, first.variations[0].visits + 600);
        thinker.clear();
        assert!(visits(&think(&mut thinker, &position, 600, 20, 0)) < 600);
    }
}

#[test]
fn threads_grow_different_trees_and_repeat_themselves() {
    let search =
        |threads: usize| think(&mut thinker(16, threads), &chess(), 1000 * threads as u64, 20, 0).variations;
    assert_eq!(search(2), search(2));
    assert!(search(1).iter().zip(search(2)).any(|(one, two)| two.visits != 2 * one.visits));
}

#[test]
fn the_threads_together_stay_within_the_memory_cap() {
    let (mut most, mut request) = (0, Request::default());
    request.simulations = Some(100_000);
    thinker(2, 2).think(&chess(), &request, |progress| {
        most = most.max(progress.thought().tree_bytes);
        Continue(())
    });
    assert!((1 << 19..=2 << 20).contains(&most), "{most}");
}

#[test]
fn a_search_that_is_stopped_at_once_still_has_a_turn() {
    assert!(thinker(16, 4).think(&chess(), &Request::default(), |_| Break(())).choice.is_some());
}

#[test]
fn only_a_low_level_overlooks_a_free_queen() {
    let position = Position::from_fen(chess().game(), "4k3/pppp4/8/3q4/4P3/8/PPP5/4K3 w - - 0 1").unwrap();
    let misses = |level| {
        let misses = |&seed: &u64| {
            think(&mut thinker(16, 1), &position, 300, level, seed).choice.unwrap().turns[0] != "e4d5"
        };
        (0..40).filter(misses).count()
    };
    assert!(misses(0) >= 8);
    assert_eq!((misses(12), misses(20)), (0, 0));
    assert_eq!(Skill::new(21), None);
}

#[test]
fn higher_levels_beat_lower_ones() {
    let game = KyarKwet::named("kyarkwet").unwrap();
    for (weak, strong) in [(0, 4), (4, 9)] {
        let lead = |seed: u64| {
            let (mut position, side) = (Position::new(&game), Player::BOTH[seed as usize % 2]);
            let mut thinker = thinker(16, 1);
            while position.ending().is_none() {
                thinker.clear();
                let level = if position.to_act() == side { strong } else { weak };
                let choice = think(&mut thinker, &position, u64::MAX, level, seed).choice.unwrap();
                position.play(&choice.turns[0]).unwrap();
            }
            position.ending().unwrap().winner.map_or(0.0, |winner| winner.sign() * side.sign())
        };
        assert!((0..20).map(lead).sum::<f32>() >= 10.0, "{weak} against {strong}");
    }
}
