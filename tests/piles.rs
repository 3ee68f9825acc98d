//! A game that no crate of kwet's knows. It is small enough to solve, and its turns do not alternate.

use kwet_game::{
    Action, ActionCode, Ending, FenError, Game, Layout, Player, Preset, Rulebook, Rules, RulesError,
};

/// Take one or two counters from either of two piles. Whoever takes the last counter wins, with one twist:
/// taking two from the second pile earns another turn, and draws if nothing is left.
///
/// With `POISONED`, the network's starting knowledge is not a number.
#[derive(Clone)]
pub struct Piles<const POISONED: bool>(Rules);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub piles: [u32; 2],
    pub mover: Player,
    pub went_again: bool,
}

pub const START: [u32; 2] = [4, 6];
pub const AGAIN: Action = Action(3);

fn pile_and_count(Action(number): Action) -> (usize, u32) {
    (number as usize / 2, 1 + number % 2)
}

impl<const POISONED: bool> Game for Piles<POISONED> {
    type State = State;

    const RULEBOOK: &'static Rulebook = &Rulebook {
        game: "piles",
        sides: ["First", "Second"],
        options: &[],
        presets: &[Preset { name: "piles", aliases: &[], changes: "", about: "" }],
    };

    fn new(rules: Rules) -> Result<Self, RulesError> {
        Ok(Piles(rules))
    }

    fn rules(&self) -> &Rules {
        &self.0
    }

    fn start(&self) -> State {
        State { piles: START, mover: Player::First, went_again: false }
    }

    fn to_act(&self, state: &State) -> Player {
        state.mover
    }

    fn actions(&self, state: &State, out: &mut Vec<Action>) {
        let fits = |(pile, count): (usize, u32)| state.piles[pile] >= count;
        out.extend((0..4).map(Action).filter(|&action| fits(pile_and_count(action))));
    }

    fn apply(&self, state: &State, action: Action) -> State {
        let ((pile, count), mut piles, went_again) = (pile_and_count(action), state.piles, action == AGAIN);
        piles[pile] -= count;
        State { piles, mover: if went_again { state.mover } else { state.mover.other() }, went_again }
    }

    fn ending(&self, state: &State) -> Option<Ending> {
        let winner = (!state.went_again).then_some(state.mover.other());
        (state.piles == [0, 0]).then_some(Ending { winner, reason: "empty piles" })
    }

    fn repetition_limit(&self) -> Option<u32> {
        None
    }

    fn key(&self, state: &State) -> u64 {
        u64::from(state.piles[0] * 16 + state.piles[1] * 2) + state.mover.index() as u64
    }

    fn quiet_plies(&self, _: &State) -> u32 {
        0
    }

    fn parse_fen(&self, fen: &str) -> Result<State, FenError> {
        let numbers: Result<Vec<u32>, _> = fen.split(' ').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[a @ 0..=7, b @ 0..=7, mover @ 0..=1]) => {
                Ok(State { piles: [a, b], mover: Player::BOTH[mover as usize], went_again: false })
            }
            _ => Err(FenError::new("board", "give two piles of up to 7, and the mover: 4 6 0")),
        }
    }

    fn fen(&self, state: &State) -> String {
        format!("{} {} {}", state.piles[0], state.piles[1], state.mover.index())
    }

    fn turn_text(&self, _: &State, actions: &[Action]) -> String {
        let (pile, count) = pile_and_count(actions[0]);
        format!("{}{count}", ["a", "b"][pile])
    }

    fn why_illegal(&self, _: &State, _: &str) -> String {
        "the pile is too small".into()
    }

    fn diagram(&self, state: &State) -> String {
        self.fen(state)
    }

    fn material(&self, _: &State) -> i32 {
        0
    }

    fn capture_order(&self, _: &State, _: Action) -> i32 {
        0
    }

    fn layout() -> Layout {
        let name = "piles-1".into();
        Layout {
            name,
            planes: 0,
            globals: 16,
            play_planes: 1,
            play_kinds: 1,
            setup_planes: 0,
            setup_kinds: 0,
        }
    }

    /// Each pile on its own, so the hidden layer has to learn how they bear on each other.
    fn features(&self, state: &State, out: &mut Vec<u16>) {
        out.extend([state.piles[0] as u16, 8 + state.piles[1] as u16]);
    }

    fn action_codes(&self, _: &State, actions: &[Action], out: &mut Vec<ActionCode>) {
        out.extend(actions.iter().map(|action| ActionCode { from: 4, to: action.0 as u16, kind: 0 }));
    }

    fn material_prior(_: u16) -> f32 {
        if POISONED { f32::NAN } else { 0.0 }
    }
}
