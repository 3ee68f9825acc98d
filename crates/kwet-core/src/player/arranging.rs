//! Playing out the set-up that a game begins with.

use std::cmp::Reverse;

use kwet_game::{Action, Phase, Player, SeededRng, Turn, seeded_rng};
use rand::seq::IteratorRandom;

use crate::{Board, PlayerConfig};

/// How one side gets its set-up.
#[derive(Clone, Copy)]
pub struct Arranger<'a> {
    /// Arranges as its [`Setup`](crate::Setup) says, wherever no listed set-up does.
    pub player: &'a PlayerConfig,
    /// Finished set-ups, each as its drops in order. One of those that the rules allow is drawn.
    pub listed: &'a [Vec<Action>],
}

impl<'a> Arranger<'a> {
    /// With no listed set-ups.
    pub fn of(player: &'a PlayerConfig) -> Self {
        Arranger { player, listed: &[] }
    }

    fn plan(&self, board: &Board, rng: &mut SeededRng) -> &'a [Action] {
        match self.listed {
            [] => &[],
            [only] => only,
            listed => {
                let legal = board.legal_actions();
                let allowed = listed.iter().filter(|drops| drops.iter().all(|drop| legal.contains(drop)));
                allowed.choose(rng).map_or(&[], Vec::as_slice)
            }
        }
    }
}

/// Finishes any set-up on `board`. `arrangers` are in the order of the sides. `rngs` is one stream of chance for
/// each side, or one for both.
pub fn play_setup(board: &mut Board, arrangers: [Arranger<'_>; 2], rngs: &mut [SeededRng]) {
    let mut plans = [None, None];
    while board.phase() == Phase::Setup {
        let side = board.to_act().index();
        let (arranger, rng) = (arrangers[side], &mut rngs[side % rngs.len()]);
        let plan = plans[side].get_or_insert_with(|| arranger.plan(board, rng).iter());
        let planned = plan.next().and_then(|&drop| board.turn_of(&[drop]));
        let Some(turn) = planned.or_else(|| arranger.player.arrange(board, rng)) else { return };
        board.push(&turn);
    }
}

/// The different ways in which `player` finishes the set-up of `side` on `board`, in some `draws` with a fixed seed. The
/// commonest is first.
pub fn usual_setups(player: &PlayerConfig, board: &Board, side: Player, draws: u64) -> Vec<Vec<Turn>> {
    let mut found: Vec<(Vec<Action>, Vec<Turn>, u32)> = Vec::new();
    for draw in 0..draws {
        let mut arranged = board.continued();
        // With a stream for each side, what is behind a curtain has no bearing.
        play_setup(&mut arranged, [Arranger::of(player); 2], &mut [0, 1].map(|at| seeded_rng(draw, &[at])));
        let (mut replay, mut drops) = (board.continued(), Vec::new());
        for turn in arranged.turns() {
            drops.extend((replay.to_act() == side).then(|| turn.clone()));
            replay.push(turn);
        }
        let mut actions = Vec::from_iter(drops.iter().map(|drop| drop.actions[0]));
        actions.sort_unstable();
        match found.iter_mut().find(|(known, ..)| *known == actions) {
            Some((.., times)) => *times += 1,
            None => found.push((actions, drops, 1)),
        }
    }
    found.sort_by_key(|&(.., times)| Reverse(times));
    found.into_iter().map(|(_, drops, _)| drops).collect()
}
