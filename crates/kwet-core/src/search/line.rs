//! Turning the actions that a search expects into whole turns.

use kwet_game::{Action, Game, Position, Turn, evaluate_one};
use kwet_model::Network;

/// A line of play.
pub(crate) struct WholeTurns<G: Game> {
    pub turns: Vec<Turn>,
    pub end: Position<G>,
    /// If the line ends in a win, the winner's turns in it: negative if that is not the first to move.
    pub mate: Option<i32>,
    /// Whether it ends in a position that has been seen before.
    pub repeats: bool,
}

impl<G: Game> WholeTurns<G> {
    /// If `actions` end in mid-turn, the policy finishes it. `game` is in the feature layout of `network`.
    pub fn of(start: &Position<G>, actions: &[Action], game: &G, network: &Network) -> Self {
        let (mut end, mut actions) = (start.clone(), actions.iter().copied().peekable());
        let (mut turns, mut turns_by) = (Vec::new(), [0; 2]);
        while actions.peek().is_some() {
            let (before, mut turn) = (*end.state(), Vec::new());
            while turn.is_empty() || game.mid_turn(end.state()) {
                let action = actions.next().unwrap_or_else(|| likeliest(game, network, end.state()));
                end.apply(action);
                turn.push(action);
            }
            turns_by[game.to_act(&before).index()] += 1;
            turns.push(Turn { text: game.turn_text(&before, &turn), actions: turn });
        }
        let winner = end.ending().and_then(|ending| ending.winner);
        let mate =
            winner.map(|winner| turns_by[winner.index()] * if winner == start.to_act() { 1 } else { -1 });
        let (last, earlier) = end.keys().split_last().expect("a position has a key");
        WholeTurns { turns, mate, repeats: game.repetition_limit().is_some() && earlier.contains(last), end }
    }
}

fn likeliest<G: Game>(game: &G, network: &Network, state: &G::State) -> Action {
    let mut actions = Vec::new();
    game.search_actions(state, &mut actions);
    let (_, policy) = evaluate_one(&mut network.clone(), game, state, &actions);
    let best = policy.into_iter().zip(actions).rev().max_by(|a, b| a.0.total_cmp(&b.0));
    best.expect("a begun turn can be finished").1
}
