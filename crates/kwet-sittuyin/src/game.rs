//! Sittuyin as a [`Game`].

use std::time::Duration;

use std::ops::ControlFlow::{Break, Continue};

use kwet_game::{
    Action, ActionCode, Census, Endgames, Ending, FenError, Game, Layout, Legend, Notation, Phase, Pieces,
    Player, Rulebook, Rules, RulesError, Setups, vectorised,
};

use crate::basic::{Generator, Group};
use crate::board::{Role, squares};
use crate::legal::{self, visit_legal};
use crate::options::{self, Options, Setup};
use crate::state::State;
use crate::turn::Move;
use crate::{codes, features, fen, legend, notation};

/// Sittuyin under one set of rules.
#[derive(Clone, Debug)]
pub struct Sittuyin {
    rules: Rules,
    sees_hunt: bool,
    pub(crate) options: Options,
}

impl Sittuyin {
    /// With `first_group_only`, stops after the first group that has a turn.
    #[inline]
    fn list(&self, state: &State, first_group_only: bool, out: &mut Vec<Action>) {
        let _ = visit_legal(state, &self.options, &mut |group: Group| {
            squares(group.targets).for_each(|target| out.push(group.action(target)));
            if first_group_only && group.targets != 0 { Break(()) } else { Continue(()) }
        });
    }
}

impl Game for Sittuyin {
    type State = State;

    const RULEBOOK: &'static Rulebook = &options::RULEBOOK;

    const DRAW_CLOCKS: &'static [&'static str] = &["counting", "quiet_plies", "repetitions"];

    fn new(rules: Rules) -> Result<Self, RulesError> {
        Ok(Sittuyin { options: Options::read(&rules)?, rules, sees_hunt: true })
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn start(&self) -> State {
        State::start(&self.options)
    }

    #[inline]
    fn to_act(&self, state: &State) -> Player {
        state.mover
    }

    fn actions(&self, state: &State, out: &mut Vec<Action>) {
        self.list(state, false, out);
    }

    /// Drops only one kind of piece at a time, so that the orders of one arrangement do not split the visits.
    fn search_actions(&self, state: &State, out: &mut Vec<Action>) {
        self.list(state, self.phase(state) == Phase::Setup, out);
    }

    #[inline]
    fn apply(&self, state: &State, action: Action) -> State {
        state.after(Move::of(action), &self.options)
    }

    fn ending(&self, state: &State) -> Option<Ending> {
        legal::ending(state, &self.options)
    }

    #[inline]
    fn repetition_limit(&self) -> Option<u32> {
        Some(self.options.repetitions.into())
    }

    #[inline]
    fn key(&self, state: &State) -> u64 {
        state.key()
    }

    #[inline]
    fn quiet_plies(&self, state: &State) -> u32 {
        state.quiet.into()
    }

    #[inline]
    fn phase(&self, state: &State) -> Phase {
        let drops = !state.hand(state.mover).is_empty() && Generator::new(state, &self.options).must_drop();
        if drops { Phase::Setup } else { Phase::Play }
    }

    #[inline]
    fn is_secret(&self, state: &State) -> bool {
        self.options.setup == Setup::Curtain && state.is_arranging()
    }

    fn view(&self, state: &State, observer: Player) -> State {
        if self.is_secret(state) { state.with_pieces_in_hand(observer.other()) } else { *state }
    }

    const ALPHA_BETA_FROM: Option<Duration> = Some(Duration::from_millis(3));

    #[inline]
    fn is_forcing(&self, state: &State) -> bool {
        state.in_check(&self.options.attacks, state.mover)
    }

    #[inline]
    fn pass(&self, state: &State) -> Option<State> {
        let officers = state.all(Role::Sin) | state.all(Role::Myin) | state.all(Role::Yattah);
        let is_free =
            officers & state.side(state.mover) != 0 && !state.is_arranging() && state.open.is_none();
        is_free.then(|| State { mover: state.mover.other(), ..*state })
    }

    #[inline]
    fn clock_bucket(&self, state: &State) -> u32 {
        let counted =
            state.count.map_or(0, |count| 1 + u32::from(count.limit.saturating_sub(count.plies)) / 2);
        (counted << 16) + u32::from(state.quiet.saturating_sub(16)) / 8
    }

    #[inline]
    fn aspects(&self, state: &State) -> [u64; 3] {
        let ne = state.all(Role::Ne);
        [ne, state.sides[0] & !ne, state.sides[1] & !ne]
    }

    fn parse_fen(&self, fen: &str) -> Result<State, FenError> {
        fen::parse(fen, &self.options)
    }

    fn fen(&self, state: &State) -> String {
        fen::write(state)
    }

    fn turn_text(&self, _state: &State, actions: &[Action]) -> String {
        actions.iter().map(|&action| notation::turn_text(Move::of(action), &self.options)).collect()
    }

    fn why_illegal(&self, state: &State, text: &str) -> String {
        notation::why_illegal(state, &self.options, text)
    }

    fn diagram(&self, state: &State) -> String {
        notation::diagram(state, &self.options)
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

    fn setups(&self) -> Option<&dyn Setups<State>> {
        Some(self)
    }

    fn count_turns(&self, state: &State, _scratch: &mut Vec<Action>) -> u64 {
        let mut count = 0;
        let _ = visit_legal(state, &self.options, &mut |group: Group| {
            count += u64::from(group.targets.count_ones());
            Continue(())
        });
        count
    }

    fn material(&self, state: &State) -> i32 {
        let lead = |role| state.owned(Player::First, role) as i32 - state.owned(Player::Second, role) as i32;
        Role::ALL.into_iter().map(|role| role.worth() * lead(role)).sum()
    }

    fn capture_order(&self, state: &State, action: Action) -> i32 {
        let (role, to) = match Move::of(action) {
            Move::Step { role, to, .. } => (role, to),
            Move::Promote { from, to, .. } if from != to => (Role::Ne, to),
            _ => return 0,
        };
        state.role_at(to).map_or(0, |victim| victim.worth() - role as i32)
    }

    const CENSUS: Census = Census {
        kinds: &["Ne", "Sit-ke", "Sin", "Myin", "Yattah"],
        peers: &[[Role::Myin as usize, Role::Sin as usize]],
        special_rules: &["promotion"],
    };

    fn count_pieces(&self, state: &State, player: Player, kind: usize) -> u32 {
        state.owned(player, Role::ALL[kind])
    }

    fn uses_rule(&self, _state: &State, action: Action, _rule: usize) -> bool {
        matches!(Move::of(action), Move::Promote { .. })
    }

    fn layout() -> Layout {
        features::layout(true)
    }

    fn with_layout(&self, layout: &Layout) -> Option<Self> {
        let sees_hunt = [true, false].into_iter().find(|&sees| features::layout(sees) == *layout)?;
        Some(Sittuyin { sees_hunt, ..self.clone() })
    }

    fn legend() -> Legend {
        legend::legend()
    }

    fn features(&self, state: &State, out: &mut Vec<u16>) {
        vectorised(
            #[inline(always)]
            || features::features(state, &self.options, self.sees_hunt, out),
        );
    }

    fn action_codes(&self, state: &State, actions: &[Action], out: &mut Vec<ActionCode>) {
        vectorised(
            #[inline(always)]
            || codes::action_codes(state, &self.options.attacks, actions, out),
        );
    }

    fn material_prior(feature: u16) -> f32 {
        features::material_prior(feature)
    }
}
