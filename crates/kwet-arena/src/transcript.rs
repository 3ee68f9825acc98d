//! A game as far as it has been played.

use kwet_game::{Action, Game, MoveError, Position, Turn};

/// A start and the turns played from it. Outside engines need these as well as the position.
#[derive(Clone)]
pub struct Transcript<G: Game> {
    start: G::State,
    turns: Vec<Turn>,
    position: Position<G>,
}

impl<G: Game> Transcript<G> {
    /// A game taken up at `start`.
    pub fn new(game: &G, start: G::State) -> Self {
        Transcript { start, turns: Vec::new(), position: Position::at(game, start) }
    }

    /// The state before the first turn.
    pub fn start(&self) -> &G::State {
        &self.start
    }

    /// The turns so far.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// The position after them.
    pub fn position(&self) -> &Position<G> {
        &self.position
    }

    /// Adds a legal turn.
    pub fn push(&mut self, turn: Turn) {
        turn.actions.iter().for_each(|&action| self.position.apply(action));
        self.turns.push(turn);
    }

    /// Adds the turn spelled `text`.
    ///
    /// # Errors
    /// If it is not legal.
    pub fn play(&mut self, text: &str) -> Result<(), MoveError> {
        self.turns.push(self.position.play(text)?);
        Ok(())
    }

    pub(crate) fn into_turns(self) -> Vec<Turn> {
        self.turns
    }
}

/// Builds a turn from the actions that `choose` picks, showing it only what the mover may see. `None` if it
/// finds none.
pub(crate) fn build_turn<G: Game>(
    position: &Position<G>,
    mut choose: impl FnMut(&Position<G>) -> Option<Action>,
) -> Option<Turn> {
    let (game, mut seen) = (position.game(), position.seen_by_mover());
    let (start, mut actions) = (*seen.state(), Vec::new());
    loop {
        let action = choose(&seen)?;
        actions.push(action);
        if !game.mid_turn(&game.apply(seen.state(), action)) {
            return Some(Turn { text: game.turn_text(&start, &actions), actions });
        }
        seen.to_mut().apply(action);
    }
}
