//! Kyar Kwet as a [`Game`].

use std::time::Duration;

use kwet_game::{
    Action, ActionCode, Census, Endgames, Ending, FenError, Game, Layout, Legend, MoveError, Notation,
    Pieces, Player, Rulebook, Rules, RulesError, Turn, hash_words,
};

use crate::board::FAR_ROW;
use crate::moves::{Move, huff, is_huff};
use crate::rules::{DRAW_PLIES, Options, RULEBOOK};
use crate::state::State;
use crate::{features, fen, notation, patterns};

/// Kyar Kwet under one set of rules.
#[derive(Clone, Debug)]
pub struct KyarKwet {
    rules: Rules,
    pub(crate) options: Options,
    has_patterns: bool,
}

impl Game for KyarKwet {
    type State = State;

    const RULEBOOK: &'static Rulebook = &RULEBOOK;

    const VARIED_PLIES: u32 = 40;

    fn new(rules: Rules) -> Result<Self, RulesError> {
        Ok(KyarKwet { options: Options::read(&rules)?, rules, has_patterns: true })
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn start(&self) -> State {
        State::START
    }

    #[inline]
    fn to_act(&self, state: &State) -> Player {
        state.mover
    }

    #[inline]
    fn actions(&self, state: &State, out: &mut Vec<Action>) {
        self.options.actions(state, out);
    }

    #[inline]
    fn apply(&self, state: &State, action: Action) -> State {
        self.options.apply(state, action)
    }

    #[inline]
    fn mid_turn(&self, state: &State) -> bool {
        state.huffed
    }

    #[inline]
    fn ending(&self, state: &State) -> Option<Ending> {
        if !state.board.can_move(self.options.movement)
            && state.huffable(self.options.movement).next().is_none()
        {
            let reason = if state.board.own == 0 { "no pieces" } else { "no moves" };
            return Some(Ending::win(state.mover.other(), reason));
        }
        (state.quiet >= DRAW_PLIES).then_some(Ending::draw("25-move rule"))
    }

    #[inline]
    fn repetition_limit(&self) -> Option<u32> {
        None
    }

    #[inline]
    fn key(&self, state: &State) -> u64 {
        // Swapping bytes moves a set to the squares that are out of play, so two sets share a word.
        let board = &state.board;
        let flags = state.mover.index() as u64 | u64::from(state.huffed) << 1;
        hash_words(&[board.own | board.enemy.swap_bytes(), board.kings | state.marked.swap_bytes(), flags])
    }

    #[inline]
    fn quiet_plies(&self, state: &State) -> u32 {
        state.quiet.into()
    }

    const ALPHA_BETA_FROM: Option<Duration> = Some(Duration::ZERO);

    const SEARCH_OPTIONS: &'static [(&'static str, &'static str)] = &[
        ("policy_sharpness", "0.66"),
        ("reduction_base", "0"),
        ("reduction_slope", "1"),
        ("pruning_depth", "3.4"),
        ("futility_margin", "26"),
        ("forcing_cost", "0.6"),
        ("aspiration", "16"),
        ("history_weight", "1.4"),
        ("correction_weight", "0.6"),
        ("softening", "0.85"),
    ];

    #[inline]
    fn is_forcing(&self, state: &State) -> bool {
        let is_owed = self.options.huffing || !self.options.may_decline;
        is_owed && state.board.capturable(self.options.movement) != 0 || state.marked != 0
    }

    #[inline]
    fn aspects(&self, state: &State) -> [u64; 3] {
        let (own, enemy, kings) = (state.board.own, state.board.enemy, state.board.kings);
        let counts = [own, enemy, own & kings, enemy & kings].map(u64::count_ones);
        [counts.iter().fold(0, |all, &count| all << 8 | u64::from(count)), own & !kings, enemy & !kings]
    }

    fn parse_fen(&self, fen: &str) -> Result<State, FenError> {
        fen::parse(self.options, fen)
    }

    fn fen(&self, state: &State) -> String {
        fen::write(state)
    }

    fn turn_text(&self, state: &State, actions: &[Action]) -> String {
        notation::turn_text(self.options, state, actions)
    }

    fn why_illegal(&self, state: &State, text: &str) -> String {
        match notation::parse_turn(self.options, state, text.trim()) {
            Ok(turn) => format!("it is legal, and is written {}", turn.text),
            Err(reason) => reason,
        }
    }

    fn diagram(&self, state: &State) -> String {
        fen::diagram(state)
    }

    fn notation(&self) -> Notation<'_, State> {
        // That of Spanish draughts, whose board and numbering Kyar Kwet shares.
        Notation::Draughts { game_type: "24,W,8,8,N1,1" }
    }

    fn endgames(&self) -> Option<&dyn Endgames<State>> {
        Some(self)
    }

    fn pieces(&self) -> Option<&dyn Pieces<State>> {
        Some(self)
    }

    /// Also takes what PDN files hold: leading zeros, any route of a capture, and its two ends alone.
    fn parse_turn(&self, state: &State, text: &str) -> Result<Turn, MoveError> {
        let text = text.trim();
        notation::parse_turn(self.options, state, text).map_err(|reason| MoveError::new(text, reason))
    }

    #[inline]
    fn count_turns(&self, state: &State, scratch: &mut Vec<Action>) -> u64 {
        let base = scratch.len();
        self.actions(state, scratch);
        let mut turns = (scratch.len() - base) as u64;
        scratch.truncate(base);
        for piece in state.huffable(self.options.movement) {
            let next = self.apply(state, huff(piece));
            if next.huffed {
                turns += self.count_turns(&next, scratch) - 1;
            }
        }
        turns
    }

    #[inline]
    fn material(&self, state: &State) -> i32 {
        let board = &state.board;
        let lead = 100 * (board.worth(board.own) - board.worth(board.enemy));
        if state.mover == Player::First { lead } else { -lead }
    }

    #[inline]
    fn capture_order(&self, state: &State, action: Action) -> i32 {
        let played = Move::of(action);
        state.board.worth(if is_huff(action) { played.from } else { played.taken })
    }

    const CENSUS: Census = Census {
        kinds: &["man", "king"],
        peers: &[],
        special_rules: &["promotion", "missed capture", "huff"],
    };

    fn count_pieces(&self, state: &State, player: Player, kind: usize) -> u32 {
        let board = &state.board;
        let side = if player == state.mover { board.own } else { board.enemy };
        (side & [!board.kings, board.kings][kind]).count_ones()
    }

    fn uses_rule(&self, state: &State, action: Action, rule: usize) -> bool {
        let Move { from, to, .. } = Move::of(action);
        match rule {
            0 => !is_huff(action) && from & state.board.kings == 0 && to & FAR_ROW != 0,
            1 => self.apply(state, action).marked != 0,
            _ => is_huff(action),
        }
    }

    fn layout() -> Layout {
        features::layout(true)
    }

    fn with_layout(&self, layout: &Layout) -> Option<Self> {
        let has_patterns = [true, false].into_iter().find(|&has| features::layout(has) == *layout)?;
        Some(KyarKwet { has_patterns, ..self.clone() })
    }

    fn legend() -> Legend {
        crate::legend::legend()
    }

    #[inline]
    fn features(&self, state: &State, out: &mut Vec<u16>) {
        features::features(self.options, state, out);
        if self.has_patterns {
            patterns::features(self.options.movement, &state.board, out);
        }
    }

    #[inline]
    fn action_codes(&self, state: &State, actions: &[Action], out: &mut Vec<ActionCode>) {
        features::action_codes(self.options, &state.board, actions, out);
    }

    fn material_prior(feature: u16) -> f32 {
        features::material_prior(feature)
    }
}
