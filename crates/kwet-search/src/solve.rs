//! Exhaustive proofs of forced wins, for any of kwet's games.
//!
//! [`solve`] finds the shortest forced win for the side to move and every key, so that a composer can
//! find cooks. It uses no evaluation and prunes nothing that could change the answer.
//!
//! ```
//! use kwet_game::{Game, Position};
//! use kwet_maya::Maya;
//!
//! let position = Position::from_fen(&Maya::named("maya")?, "B7/1RkP4/1b2PK2/1bp5/8/8/8/8 w")?;
//! let solution = kwet_search::solve::solve(&position, 3)?;
//! assert_eq!(solution.mate_in, Some(2));
//! assert_eq!(solution.keys, ["b7c8", "b7c8q"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # What is counted
//!
//! The side to move is the *attacker*. A win in N is on the board by the end of the attacker's Nth turn,
//! however many actions a turn takes, and whether or not turns alternate. Any kind of win counts. So where the
//! defender can be forced to play a losing turn, as when giving stalemate loses, that takes one more.
//!
//! # Draws
//!
//! Every draw of the rules counts as a defence, and none makes the transposition table unsound.
//!
//! - **Clocks.** The table compares whole states, clocks included. So it never carries a result from one
//!   clock to another, and a collision of hashes cannot mislead it.
//! - **Repetition.** A position that the game so far has brought to within one occurrence of the limit is
//!   a draw wherever it appears, which does not depend on the path to it. Repetitions inside the proof are
//!   ignored, and that loses nothing: a position is no easier to win with its clocks further on, so a
//!   shortest win never visits one twice.

mod proof;
mod table;

use kwet_game::{Game, Position, Turn};

use self::proof::Prover;

/// The greatest `max_moves` that [`solve`] takes.
pub const MAX_MOVES: u32 = 100;

/// What [`solve`] proved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The fewest turns in which the attacker forces a win; `None` if it takes more than were allowed, if
    /// there is no forced win, or if the game is already over.
    pub mate_in: Option<u32>,
    /// Every first turn that wins in `mate_in`, sorted.
    pub keys: Vec<String>,
    /// Both sides' turns, from the first key to the win. Each is the quickest attack or the longest
    /// defence, and the first in sorted order among equals.
    pub line: Vec<String>,
    /// The number of states visited.
    pub nodes: u64,
}

/// A question that has no exact answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The players cannot see each other's pieces.
    #[error("the set-ups are still behind the curtain, so no win can be proved; give a position after it")]
    Secret,
    /// A turn has been begun and not finished.
    #[error("a proof starts between turns, and this turn is unfinished")]
    MidTurn,
    /// The number of moves asked for is over [`MAX_MOVES`].
    #[error("a win in {0} moves is over the limit of {MAX_MOVES}")]
    TooManyMoves(u32),
}

/// Finds the shortest forced win for the side to move within `max_moves` of its own turns.
///
/// This runs on one thread. Its table grows as needed to at most 128 MB, and briefly holds half as much
/// again while it grows. The time taken rises steeply with each move.
///
/// # Errors
/// If the position is secret or in mid-turn, or `max_moves` is over [`MAX_MOVES`].
pub fn solve<G: Game>(position: &Position<G>, max_moves: u32) -> Result<Solution, SolveError> {
    solve_within(position, max_moves, 128 << 20)
}

fn solve_within<G: Game>(
    position: &Position<G>,
    max_moves: u32,
    table_bytes: usize,
) -> Result<Solution, SolveError> {
    let (game, root) = (position.game(), position.state());
    if max_moves > MAX_MOVES {
        return Err(SolveError::TooManyMoves(max_moves));
    } else if game.is_secret(root) {
        return Err(SolveError::Secret);
    } else if game.mid_turn(root) {
        return Err(SolveError::MidTurn);
    } else if position.ending().is_some() {
        return Ok(Solution::default());
    }

    let mut prover = Prover::new(position, table_bytes);
    let mut solution = Solution::default();
    let first_turns = successors(game, root);
    for moves in 1..=max_moves as u8 {
        let keys = first_turns.iter().filter(|(_, next)| prover.wins(next, moves - 1));
        solution.keys = keys.map(|(turn, _)| turn.text.clone()).collect();
        if !solution.keys.is_empty() {
            solution.mate_in = Some(moves.into());
            solution.line = main_line(&mut prover, position, moves);
            break;
        }
    }
    solution.nodes = prover.nodes();
    Ok(solution)
}

/// Every legal turn in sorted order, with the state that it leads to.
fn successors<G: Game>(game: &G, state: &G::State) -> Vec<(Turn, G::State)> {
    let follow = |turn: Turn| {
        let next = turn.actions.iter().fold(*state, |state, &action| game.apply(&state, action));
        (turn, next)
    };
    game.turns(state).into_iter().map(follow).collect()
}

/// Best play from a position whose shortest win takes exactly `moves`.
fn main_line<G: Game>(prover: &mut Prover<'_, G>, position: &Position<G>, mut moves: u8) -> Vec<String> {
    let (game, mut state) = (position.game(), *position.state());
    let mut line = Vec::new();
    while game.ending(&state).is_none() {
        let attacking = game.to_act(&state) == position.to_act();
        let mut turns = successors(game, &state);
        // An attack must leave a win in one turn fewer, and a longest defence must not. The defender has
        // no such turn only when every turn loses on the spot.
        let best = turns.iter().position(|(_, next)| prover.wins(next, moves - 1) == attacking);
        let (turn, next) = turns.swap_remove(best.unwrap_or(0));
        moves -= u8::from(attacking);
        line.push(turn.text);
        state = next;
    }
    line
}

#[cfg(test)]
mod tests {
    use kwet_maya::Maya;

    use super::*;

    #[test]
    fn a_tiny_table_costs_work_but_changes_no_answer() {
        let game = Maya::named("chess").unwrap();
        let position = Position::from_fen(&game, "8/8/8/8/3K4/8/7R/1k6 w").unwrap();
        let [tiny, ample] = [0, 1 << 24].map(|bytes| solve_within(&position, 5, bytes).unwrap());
        assert!(ample.mate_in > Some(2) && tiny.nodes > ample.nodes, "{tiny:?} {ample:?}");
        assert_eq!((tiny.mate_in, tiny.keys, tiny.line), (ample.mate_in, ample.keys, ample.line));
    }
}
