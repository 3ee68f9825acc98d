//! Maya Chess as a [`Game`].

use std::time::Duration;

use kwet_game::{
    Action, ActionCode, Census, Endgames, Ending, FenError, Game, Layout, Legend, Notation, Pieces, Player,
    Rulebook, Rules, RulesError, vectorised,
};

use crate::action::Move;
use crate::board::Role;
use crate::movegen::{self, Moves};
use crate::powers::Army;
use crate::rules::{MayaPromotion, Options, RULEBOOK};
use crate::square::rank;
use crate::state::State;
use crate::{codes, explain, features, fen, notation};

pub(crate) const QUIET_LIMIT: u16 = 100;

/// Maya Chess or orthodox chess, under one set of rules.
#[derive(Clone, Debug)]
pub struct Maya {
    rules: Rules,
    pub(crate) options: Options,
}

impl Game for Maya {
    type State = State;

    const RULEBOOK: &'static Rulebook = &RULEBOOK;

    fn new(rules: Rules) -> Result<Maya, RulesError> {
        if rules.book().game != RULEBOOK.game {
            return Err(RulesError::Contradiction("these are the rules of another game than Maya Chess"));
        }
        Ok(Maya { options: Options::of(&rules), rules })
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn start(&self) -> State {
        State::start(self.options)
    }

    #[inline]
    fn to_act(&self, state: &State) -> Player {
        state.mover
    }

    fn actions(&self, state: &State, out: &mut Vec<Action>) {
        if state.mid_turn() {
            movegen::list_exchanges(state, out);
        } else {
            Moves::new(state, self.options).list(out);
        }
    }

    #[inline]
    fn apply(&self, state: &State, action: Action) -> State {
        state.after(action, self.options)
    }

    #[inline]
    fn mid_turn(&self, state: &State) -> bool {
        state.mid_turn()
    }

    fn ending(&self, state: &State) -> Option<Ending> {
        if state.mid_turn() {
            return None;
        }
        let moves = Moves::new(state, self.options);
        if !moves.any() {
            Some(if moves.in_check() {
                Ending::win(state.mover.other(), "checkmate")
            } else {
                Ending::draw("stalemate")
            })
        } else if state.quiet_plies >= QUIET_LIMIT {
            Some(Ending::draw("fifty moves"))
        } else {
            state.lacks_material(self.options).then_some(Ending::draw("insufficient material"))
        }
    }

    #[inline]
    fn repetition_limit(&self) -> Option<u32> {
        Some(3)
    }

    #[inline]
    fn key(&self, state: &State) -> u64 {
        state.key()
    }

    #[inline]
    fn quiet_plies(&self, state: &State) -> u32 {
        state.quiet_plies.into()
    }

    const ALPHA_BETA_FROM: Option<Duration> = Some(Duration::from_millis(3));

    const SEARCH_OPTIONS: &'static [(&'static str, &'static str)] = &[
        ("reduction_base", "0.5"),
        ("main_line_relief", "1.5"),
        ("pruning_depth", "2.5"),
        ("futility_margin", "26"),
        ("capture_margin", "220"),
        ("aspiration", "13"),
        ("correction_weight", "1.25"),
    ];

    #[inline]
    fn is_forcing(&self, state: &State) -> bool {
        state.checker(self.options).is_some()
    }

    #[inline]
    fn pass(&self, state: &State) -> Option<State> {
        let has_officer = state.board.officers() & state.board.side(state.mover) != 0;
        has_officer.then(|| State { mover: state.mover.other(), en_passant: None, ..*state })
    }

    #[inline]
    fn aspects(&self, state: &State) -> [u64; 3] {
        let pawns = state.board.role(Role::Pawn);
        [pawns, state.board.side(Player::First) & !pawns, state.board.side(Player::Second) & !pawns]
    }

    fn parse_fen(&self, fen: &str) -> Result<State, FenError> {
        fen::parse(fen, self.options)
    }

    fn fen(&self, state: &State) -> String {
        fen::write(state, self.options)
    }

    fn turn_text(&self, _state: &State, actions: &[Action]) -> String {
        notation::turn_text(actions)
    }

    fn why_illegal(&self, state: &State, text: &str) -> String {
        explain::why_illegal(state, self.options, text)
    }

    fn diagram(&self, state: &State) -> String {
        notation::diagram(state, self.options)
    }

    fn notation(&self) -> Notation<'_, State> {
        Notation::Algebraic(self)
    }

    fn endgames(&self) -> Option<&dyn Endgames<State>> {
        Some(self)
    }

    fn pieces(&self) -> Option<&dyn Pieces<State>> {
        Some(self)
    }

    fn count_turns(&self, state: &State, scratch: &mut Vec<Action>) -> u64 {
        // Only an officer that is already on the last rank can make a turn longer than its move.
        let waiting = state.board.side(state.mover) & state.board.officers() & rank(state.mover, 8);
        if waiting == 0 || self.options.maya_promotion == MayaPromotion::Off {
            return Moves::new(state, self.options).count().into();
        }
        let base = scratch.len();
        self.actions(state, scratch);
        let mut turns = 0;
        for index in base..scratch.len() {
            let next = self.apply(state, scratch[index]);
            turns += if next.mid_turn() { self.count_turns(&next, scratch) } else { 1 };
        }
        scratch.truncate(base);
        turns
    }

    fn material(&self, state: &State) -> i32 {
        let count = |side, role| state.board.pieces(side, role).count_ones() as i32;
        let lead = |role: Role| role.value() * (count(Player::First, role) - count(Player::Second, role));
        100 * Role::ALL.into_iter().map(lead).sum::<i32>()
    }

    fn capture_order(&self, state: &State, action: Action) -> i32 {
        if state.mid_turn() {
            return 0;
        }
        let Move { from, to, becomes } = Move::decode(action);
        let role = state.board.role_on(from);
        let victim = if to.is_in(state.board.occupied()) {
            state.board.role_on(to)
        } else if role == Role::Pawn && state.en_passant == Some(to) {
            Role::Pawn
        } else {
            return 0;
        };
        // The most valuable victim first, then the greatest promotion, then the cheapest captor.
        let gain = becomes.map_or(0, |new| new.value() - role.value());
        100 * victim.value() + 10 * gain - role.index() as i32
    }

    const CENSUS: Census = Census {
        kinds: &["pawn", "knight", "bishop", "rook", "queen"],
        peers: &[[Role::Knight.index(), Role::Bishop.index()]],
        special_rules: &["promotion", "Maya promotion", "false-piece move"],
    };

    fn count_pieces(&self, state: &State, player: Player, kind: usize) -> u32 {
        state.board.pieces(player, Role::ALL[kind]).count_ones()
    }

    fn uses_rule(&self, state: &State, action: Action, rule: usize) -> bool {
        let Move { from, becomes, .. } = Move::decode(action);
        let army = Army::new(&state.board, state.mover, self.options);
        let is_officer = from.is_in(army.officers());
        match rule {
            0 => becomes.is_some() && !is_officer,
            1 => becomes.is_some() && is_officer,
            _ => !state.mid_turn() && is_officer && army.supporters(from) != 0,
        }
    }

    fn layout() -> Layout {
        features::layout()
    }

    fn legend() -> Legend {
        crate::legend::legend()
    }

    fn features(&self, state: &State, out: &mut Vec<u16>) {
        vectorised(
            #[inline(always)]
            || features::features(state, self.options, out),
        );
    }

    fn action_codes(&self, state: &State, actions: &[Action], out: &mut Vec<ActionCode>) {
        vectorised(
            #[inline(always)]
            || codes::action_codes(state, self.options, actions, out),
        );
    }

    fn material_prior(feature: u16) -> f32 {
        features::material_prior(feature)
    }
}
