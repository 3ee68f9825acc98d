//! The trait that every game implements.

use std::fmt::Debug;
use std::time::Duration;

use crate::{
    Action, ActionCode, Census, Endgames, Ending, FenError, Layout, Legend, MoveError, Notation, Phase,
    Pieces, Player, Rulebook, Rules, RulesError, Setups, Turn,
};

/// A game under one set of rules.
///
/// Turns need not alternate, and a turn may take several actions. Methods that fill a `Vec` append to
/// it, so that callers can reuse buffers. The `kwet-conformance` crate checks the contracts below.
pub trait Game: Clone + Send + Sync + 'static {
    /// All that decides which actions are legal. The history for repetition lives beside it, in
    /// [`Position`](crate::Position).
    type State: Copy + Debug + PartialEq + Send + Sync;

    /// The game's name, options and presets.
    const RULEBOOK: &'static Rulebook;

    /// The plies for which a study's player draws among its best moves, so that few games repeat.
    const VARIED_PLIES: u32 = 20;

    /// The options that only say when a game without progress is drawn. A model need not learn them anew.
    const DRAW_CLOCKS: &'static [&'static str] = &[];

    // Rules

    /// The game under `rules`, which come from [`Self::RULEBOOK`].
    ///
    /// # Errors
    /// If the options contradict each other.
    fn new(rules: Rules) -> Result<Self, RulesError>;

    /// The game under a preset with optional overrides, such as `sittuyin:quiet_plies=200`.
    ///
    /// # Errors
    /// If the text does not name valid rules of this game.
    fn named(rules: &str) -> Result<Self, RulesError> {
        Self::new(Rules::parse(rules, &[Self::RULEBOOK])?)
    }

    /// The rules in force.
    fn rules(&self) -> &Rules;

    /// The state before the first turn.
    fn start(&self) -> Self::State;

    /// Who takes the next action.
    fn to_act(&self, state: &Self::State) -> Player;

    /// Appends every legal action, ignoring draws that still leave moves on the board.
    ///
    /// Each legal turn is reached by exactly one sequence of actions, and a begun turn can always be
    /// finished.
    fn actions(&self, state: &Self::State, out: &mut Vec<Action>);

    /// Appends the actions that search considers: a subset of [`Self::actions`] that is empty only when
    /// that is. It leaves out actions that merely reorder others.
    #[inline]
    fn search_actions(&self, state: &Self::State, out: &mut Vec<Action>) {
        self.actions(state, out);
    }

    /// The state after a legal action.
    fn apply(&self, state: &Self::State, action: Action) -> Self::State;

    /// Whether a turn has been begun and not finished.
    #[inline]
    fn mid_turn(&self, _state: &Self::State) -> bool {
        false
    }

    /// How the game has ended, repetition aside. `Some` whenever no action is legal; `None` in mid-turn.
    /// Search calls this at every new leaf, so it should stop at the first legal action.
    fn ending(&self, state: &Self::State) -> Option<Ending>;

    /// The number of occurrences of a position that draws, if any does.
    fn repetition_limit(&self) -> Option<u32>;

    /// A hash of what the repetition rule compares, so without clocks.
    fn key(&self, state: &Self::State) -> u64;

    /// Plies since the last irreversible turn. No position from before then can recur.
    fn quiet_plies(&self, state: &Self::State) -> u32;

    /// Whether the next action arranges pieces or plays.
    #[inline]
    fn phase(&self, _state: &Self::State) -> Phase {
        Phase::Play
    }

    // Alpha-beta

    /// The least time for a turn from which alpha-beta has been measured to beat MCTS at this game, if it has.
    const ALPHA_BETA_FROM: Option<Duration> = None;

    /// Search constants that have been tuned for this game, as the names and values of a player's `option.NAME=VALUE`.
    const SEARCH_OPTIONS: &'static [(&'static str, &'static str)] = &[];

    /// Whether the mover is in check, or owes a capture. Search does not stop at such a state.
    #[inline]
    fn is_forcing(&self, _state: &Self::State) -> bool {
        false
    }

    /// The state if the mover could skip a turn that is not [forcing](Self::is_forcing). Search takes that for the
    /// least that they can get, so this is `None` wherever having to move may well be a drawback.
    #[inline]
    fn pass(&self, _state: &Self::State) -> Option<Self::State> {
        None
    }

    /// Roughly how far the draw clocks have run, as any number. Search shares its results between states that agree
    /// in this and in their [`Self::key`].
    #[inline]
    fn clock_bucket(&self, state: &Self::State) -> u32 {
        self.quiet_plies(state).saturating_sub(16) / 8
    }

    /// Three aspects of a state that change slowly, such as where the pawns stand, each as any number. Search learns
    /// how the network errs in the states that share one.
    #[inline]
    fn aspects(&self, _state: &Self::State) -> [u64; 3] {
        [0; 3]
    }

    // Hidden information

    /// Whether the next action is taken out of the opponent's sight, and without sight of theirs.
    #[inline]
    fn is_secret(&self, _state: &Self::State) -> bool {
        false
    }

    /// The state with all that `observer` may not see undone. A player who is to act has the same legal
    /// actions in their view as in the true state.
    #[inline]
    fn view(&self, state: &Self::State, _observer: Player) -> Self::State {
        *state
    }

    // Notation

    /// Reads and validates a position.
    ///
    /// # Errors
    /// Names the field at fault. No text may cause a panic.
    fn parse_fen(&self, fen: &str) -> Result<Self::State, FenError>;

    /// Writes a position between turns.
    fn fen(&self, state: &Self::State) -> String;

    /// The one spelling of the legal turn that `actions` make from `state`.
    fn turn_text(&self, state: &Self::State, actions: &[Action]) -> String;

    /// Names the square and the rule that keep `text` from being a legal turn.
    fn why_illegal(&self, state: &Self::State, text: &str) -> String;

    /// The board as lines of text, followed by whatever else a player needs to know.
    fn diagram(&self, state: &Self::State) -> String;

    /// Every legal turn, sorted by spelling.
    fn turns(&self, state: &Self::State) -> Vec<Turn> {
        let mut turns = Vec::new();
        let mut begun = vec![(*state, Vec::new())];
        let mut legal = Vec::new();
        while let Some((current, so_far)) = begun.pop() {
            legal.clear();
            self.actions(&current, &mut legal);
            for &action in &legal {
                let next = self.apply(&current, action);
                let actions = [so_far.as_slice(), &[action]].concat();
                if self.mid_turn(&next) {
                    begun.push((next, actions));
                } else {
                    turns.push(Turn { text: self.turn_text(state, &actions), actions });
                }
            }
        }
        turns.sort_unstable_by(|a, b| a.text.cmp(&b.text));
        turns
    }

    /// Finds the legal turn spelled `text`, in any letter case.
    ///
    /// # Errors
    /// If there is none.
    fn parse_turn(&self, state: &Self::State, text: &str) -> Result<Turn, MoveError> {
        let text = text.trim();
        self.turns(state)
            .into_iter()
            .find(|turn| turn.text.eq_ignore_ascii_case(text))
            .ok_or_else(|| MoveError::new(text, self.why_illegal(state, text)))
    }

    // What a game may have

    /// How records write its moves.
    fn notation(&self) -> Notation<'_, Self::State> {
        Notation::Coordinate
    }

    /// Its pieces, if pages are to draw them.
    fn pieces(&self) -> Option<&dyn Pieces<Self::State>> {
        None
    }

    /// Its named set-ups, if it has any.
    fn setups(&self) -> Option<&dyn Setups<Self::State>> {
        None
    }

    /// What it takes to solve its endings, if they can be.
    fn endgames(&self) -> Option<&dyn Endgames<Self::State>> {
        None
    }

    // Counting

    /// The number of ways to finish the turn. `scratch` is left as it was found. Games whose turns are
    /// easier to count than to make override this.
    fn count_turns(&self, state: &Self::State, scratch: &mut Vec<Action>) -> u64 {
        sum_over_actions(self, state, scratch, |next, scratch| {
            if self.mid_turn(next) { self.count_turns(next, scratch) } else { 1 }
        })
    }

    /// The number of sequences of `depth` legal turns.
    fn perft(&self, state: &Self::State, depth: u32) -> u64 {
        count_paths(self, state, depth, &mut Vec::new())
    }

    // Material, for the baseline player

    /// The first player's lead in material, in hundredths of a pawn.
    fn material(&self, state: &Self::State) -> i32;

    /// Zero unless `action` captures; otherwise positive, and larger for captures to try first.
    fn capture_order(&self, state: &Self::State, action: Action) -> i32;

    // Studies

    /// What `kwet compare` counts. A game that leaves this empty is compared on results and length alone.
    const CENSUS: Census = Census::EMPTY;

    /// How many pieces `player` has of the kind at index `kind` of [`Census::kinds`].
    fn count_pieces(&self, _state: &Self::State, _player: Player, _kind: usize) -> u32 {
        0
    }

    /// Whether a legal action uses the rule at index `rule` of [`Census::special_rules`].
    fn uses_rule(&self, _state: &Self::State, _action: Action, _rule: usize) -> bool {
        false
    }

    // Network inputs

    /// The sizes of the index spaces below, for new networks. One layout serves all presets of a game.
    fn layout() -> Layout;

    /// The same game, with [`Self::features`] and [`Self::action_codes`] in the `layout` that a model names.
    /// A game that adds features overrides this, so that its earlier models stay playable. It must number the new ones
    /// after the last, and change nothing else, since training gives such a model zeros for them and goes on.
    fn with_layout(&self, layout: &Layout) -> Option<Self> {
        (*layout == Self::layout()).then(|| self.clone())
    }

    /// What each index means, for the manifest of an exported model. Training and play do not read it.
    fn legend() -> Legend {
        Legend::default()
    }

    /// Appends the active features, as seen by the player to act. One that belongs to no square may be
    /// listed several times, and counts as often.
    fn features(&self, state: &Self::State, out: &mut Vec<u16>);

    /// Appends one code for each of `actions`, for the head that [`Self::phase`] names. Legal actions of
    /// one state have distinct codes.
    fn action_codes(&self, state: &Self::State, actions: &[Action], out: &mut Vec<ActionCode>);

    /// What a feature is worth to the player to act, in pawns, before any learning.
    fn material_prior(feature: u16) -> f32;
}

fn count_paths<G: Game>(game: &G, state: &G::State, depth: u32, scratch: &mut Vec<Action>) -> u64 {
    match depth {
        0 => 1,
        1 => game.count_turns(state, scratch),
        _ => sum_over_actions(game, state, scratch, |next, scratch| {
            count_paths(game, next, depth - u32::from(!game.mid_turn(next)), scratch)
        }),
    }
}

/// Uses `scratch` as a stack, so that a whole recursion shares one buffer.
#[inline]
fn sum_over_actions<G: Game>(
    game: &G,
    state: &G::State,
    scratch: &mut Vec<Action>,
    mut count: impl FnMut(&G::State, &mut Vec<Action>) -> u64,
) -> u64 {
    let base = scratch.len();
    game.actions(state, scratch);
    let mut total = 0;
    for index in base..scratch.len() {
        total += count(&game.apply(state, scratch[index]), scratch);
    }
    scratch.truncate(base);
    total
}
