//! Varying a model's play without making it blunder.

use kwet_game::{Game, Position, SeededRng};
use kwet_search::{Line, Search};
use rand::seq::IndexedRandom;

use crate::Choice;
use crate::transcript::build_turn;

/// How far a move's value may lag behind the best's, on the scale from -1 to 1: five points of score.
const MARGIN: f32 = 0.1;

/// Draws a turn by its share of the visits, from the search that has just chosen `best`.
pub(crate) fn draw<G: Game>(
    search: &Search<G>,
    position: &Position<G>,
    best: Choice,
    rng: &mut SeededRng,
) -> Choice {
    // After a compound turn the search has moved on from this position.
    if best.turn.actions.len() > 1 {
        return best;
    }
    let (game, mut lines) = (position.game(), search.lines(usize::MAX));
    let Some(least) = lines.first().map(|line| line.value.lead - MARGIN) else { return best };
    let is_searched = lines.iter().any(|line| line.visits > 0);
    lines.retain(|line| {
        line.value.lead >= least && !game.mid_turn(&game.apply(position.state(), line.actions[0]))
    });
    let weight = |line: &Line| if is_searched { line.visits as f32 } else { line.prior };
    let drawn = lines.choose_weighted(rng, weight).ok().map(|line| line.actions[0]);
    match build_turn(position, |_| drawn) {
        Some(turn) => Choice { turn, ..best },
        None => best,
    }
}
