//! A state with the history that the repetition rule needs.

use rand::seq::IndexedRandom;

use crate::{Action, Ending, FenError, Game, MAX_LINE_BYTES, MoveError, Phase, Player, SeededRng, Turn};

/// A game in progress.
#[derive(Clone)]
pub struct Position<G: Game> {
    game: G,
    state: G::State,
    keys: Vec<u64>,
    /// The turns before the first key.
    forgotten: usize,
}

impl<G: Game> Position<G> {
    /// The start of a game.
    pub fn new(game: &G) -> Self {
        Self::at(game, game.start())
    }

    /// A game taken up at `state`, with no history.
    pub fn at(game: &G, state: G::State) -> Self {
        Position { game: game.clone(), state, keys: vec![game.key(&state)], forgotten: 0 }
    }

    /// A game taken up at a FEN.
    ///
    /// # Errors
    /// If the FEN is invalid or over the length limit.
    pub fn from_fen(game: &G, fen: &str) -> Result<Self, FenError> {
        if fen.len() > MAX_LINE_BYTES {
            return Err(FenError::new("length", "over the FEN limit of 64 KB"));
        }
        Ok(Self::at(game, game.parse_fen(fen)?))
    }

    /// The same position for `game`, which must have the same rules. It may have other features.
    #[must_use]
    pub fn under(&self, game: &G) -> Self {
        Position { game: game.clone(), state: self.state, keys: self.keys.clone(), forgotten: self.forgotten }
    }

    /// A copy with only the keys that can still decide a repetition, so that its size does not grow with the game.
    #[must_use]
    pub fn recent(&self) -> Self {
        let is_over = !self.game.mid_turn(&self.state) && self.game.ending(&self.state).is_some();
        let quiet = if is_over { 0 } else { self.game.quiet_plies(&self.state) as usize };
        let dropped = (self.keys.len() - 1).saturating_sub(quiet);
        let (keys, forgotten) = (self.keys[dropped..].to_vec(), self.forgotten + dropped);
        Position { game: self.game.clone(), state: self.state, keys, forgotten }
    }

    /// The rules being played.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The present state.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// The key of each position between turns, oldest first.
    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    /// The number of turns finished since the position was made.
    pub fn plies(&self) -> usize {
        self.forgotten + self.keys.len() - 1
    }

    /// Who takes the next action.
    pub fn to_act(&self) -> Player {
        self.game.to_act(&self.state)
    }

    /// The present FEN.
    pub fn fen(&self) -> String {
        self.game.fen(&self.state)
    }

    /// Takes a legal action.
    pub fn apply(&mut self, action: Action) {
        self.state = self.game.apply(&self.state, action);
        if !self.game.mid_turn(&self.state) {
            self.keys.push(self.game.key(&self.state));
        }
    }

    /// Plays the turn spelled `text`. A draw by a clock, by material or by repetition does not stop it,
    /// because records go on past draws that nobody claimed.
    ///
    /// # Errors
    /// If the turn is not legal; the position is then unchanged.
    pub fn play(&mut self, text: &str) -> Result<Turn, MoveError> {
        let turn = self.game.parse_turn(&self.state, text)?;
        for &action in &turn.actions {
            self.apply(action);
        }
        Ok(turn)
    }

    /// Plays uniformly random set-up actions until a player is to move, and returns them.
    pub fn arrange_randomly(&mut self, rng: &mut SeededRng) -> Vec<Action> {
        let mut taken = Vec::new();
        while self.game.phase(&self.state) == Phase::Setup {
            let Some(action) = self.random_action(rng) else { break };
            self.apply(action);
            taken.push(action);
        }
        taken
    }

    /// One of the actions that search would consider, all equally likely.
    pub fn random_action(&self, rng: &mut SeededRng) -> Option<Action> {
        let mut actions = Vec::new();
        self.game.search_actions(&self.state, &mut actions);
        actions.choose(rng).copied()
    }

    /// Builds a turn from the actions that `choose` picks, showing it only what the mover may see. `None` if it
    /// finds none.
    pub fn build_turn(&self, mut choose: impl FnMut(&Self) -> Option<Action>) -> Option<Turn> {
        let mut seen = self.seen_by_mover();
        let (start, mut actions) = (seen.state, Vec::new());
        loop {
            let action = choose(&seen)?;
            actions.push(action);
            if !self.game.mid_turn(&self.game.apply(&seen.state, action)) {
                return Some(Turn { text: self.game.turn_text(&start, &actions), actions });
            }
            seen.to_mut().apply(action);
        }
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        if self.game.mid_turn(&self.state) {
            return None;
        }
        self.game.ending(&self.state).or_else(|| {
            let limit = self.game.repetition_limit()? as usize;
            let key = self.keys.last()?;
            let occurrences = self.keys.iter().filter(|earlier| *earlier == key).count();
            (occurrences >= limit).then_some(Ending::draw("repetition"))
        })
    }

    /// The position as the player to act may know it. Whatever chooses an action is given only this.
    pub fn seen_by_mover(&self) -> std::borrow::Cow<'_, Self> {
        if self.game.is_secret(&self.state) {
            std::borrow::Cow::Owned(Self::at(&self.game, self.game.view(&self.state, self.to_act())))
        } else {
            std::borrow::Cow::Borrowed(self)
        }
    }
}

/// Whether a search should take `state` for a draw by repetition. `keys` are those of the game up to the
/// root, which are `root_keys` in number, then those of the line that leads to `state`.
///
/// One repetition inside the search counts, since whoever allowed it could allow it again. Positions from
/// before the root count only as the rules say.
#[inline]
pub fn repeats_in_search<G: Game>(game: &G, state: &G::State, keys: &[u64], root_keys: usize) -> bool {
    let Some(limit) = game.repetition_limit().filter(|_| !game.mid_turn(state)) else { return false };
    let last = keys.len() - 1;
    let same = (last.saturating_sub(game.quiet_plies(state) as usize)..last)
        .filter(|&earlier| keys[earlier] == keys[last]);
    1 + same.map(|earlier| if earlier + 1 >= root_keys { limit } else { 1 }).sum::<u32>() >= limit
}
