//! A game that has changed its features still plays the models from before.

use kwet_core::{AnyGame, Model, PlayerConfig};
use kwet_game::{
    Action, ActionCode, Ending, FenError, Game, Layout, Player, Preset, Rulebook, Rules, RulesError,
    seeded_rng,
};
use kwet_model::{Experience, Weights};

/// Count up by one or two, to ten. `VERSION` is its newest layout. Each layout has features of its own.
#[derive(Clone)]
struct Count<const VERSION: u16> {
    rules: Rules,
    fed: u16,
}

impl<const VERSION: u16> Game for Count<VERSION> {
    type State = (u16, Player);

    const RULEBOOK: &'static Rulebook = &Rulebook {
        game: "count",
        sides: ["First", "Second"],
        options: &[],
        presets: &[Preset { name: "count", aliases: &[], changes: "", about: "" }],
    };

    fn new(rules: Rules) -> Result<Self, RulesError> {
        Ok(Count { rules, fed: VERSION })
    }

    fn layout() -> Layout {
        layout(VERSION)
    }

    fn with_layout(&self, wanted: &Layout) -> Option<Self> {
        (1..=VERSION).find(|&version| layout(version) == *wanted).map(|fed| Count { fed, ..self.clone() })
    }

    fn features(&self, (count, _): &Self::State, out: &mut Vec<u16>) {
        out.push(count * self.fed);
    }

    fn action_codes(&self, _: &Self::State, actions: &[Action], out: &mut Vec<ActionCode>) {
        out.extend(actions.iter().map(|action| ActionCode { from: 0, to: action.0 as u16, kind: 0 }));
    }

    fn material_prior(feature: u16) -> f32 {
        f32::from(feature % 5) - 2.0
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn start(&self) -> Self::State {
        (1, Player::First)
    }

    fn to_act(&self, state: &Self::State) -> Player {
        state.1
    }

    fn actions(&self, state: &Self::State, out: &mut Vec<Action>) {
        out.extend([1, 2].map(Action).into_iter().filter(|_| state.0 < 10));
    }

    fn apply(&self, (count, mover): &Self::State, action: Action) -> Self::State {
        (count + action.0 as u16, mover.other())
    }

    fn ending(&self, state: &Self::State) -> Option<Ending> {
        (state.0 >= 10).then_some(Ending::win(state.1.other(), "ten"))
    }

    fn repetition_limit(&self) -> Option<u32> {
        None
    }

    fn key(&self, state: &Self::State) -> u64 {
        u64::from(state.0) * 2 + state.1.index() as u64
    }

    fn quiet_plies(&self, _: &Self::State) -> u32 {
        0
    }

    fn parse_fen(&self, _: &str) -> Result<Self::State, FenError> {
        Err(FenError::new("board", "counting begins at one"))
    }

    fn fen(&self, state: &Self::State) -> String {
        format!("{state:?}")
    }

    fn turn_text(&self, _: &Self::State, actions: &[Action]) -> String {
        format!("+{}", actions[0].0)
    }

    fn why_illegal(&self, _: &Self::State, _: &str) -> String {
        "add one or two".into()
    }

    fn diagram(&self, state: &Self::State) -> String {
        self.fen(state)
    }

    fn material(&self, _: &Self::State) -> i32 {
        0
    }

    fn capture_order(&self, _: &Self::State, _: Action) -> i32 {
        0
    }
}

fn layout(version: u16) -> Layout {
    let (name, globals) = (format!("count-{version}"), 12 * version);
    Layout { name, planes: 0, globals, play_planes: 1, play_kinds: 1, setup_planes: 0, setup_kinds: 0 }
}

/// What version `PLAYED` of the game makes of the start with a model of version `SAVED`: at a glance, and by search.
fn opinion<const SAVED: u16, const PLAYED: u16>() -> Result<String, String> {
    let (game, rng) = (AnyGame::of(Count::<PLAYED>::named("count").unwrap()), &mut seeded_rng(1, &[]));
    let weights = Weights::untrained::<Count<SAVED>>(32, 0.3, rng);
    let model =
        Model::from_bytes(&Model::new(game.rules(), &weights, Experience::default()).to_bytes()).unwrap();
    let player = PlayerConfig::of_model("mine", model, 4, &game).map_err(|error| error.to_string())?;
    let (board, request) = (game.board(), kwet_core::Request::new(player.limits()));
    let searched = player.searcher().search(&board, &request, rng, &mut crate::watch(|_| false)).unwrap();
    Ok(format!(
        "{:?} {:?}",
        player.network().unwrap().evaluate(&*board, &board.legal_actions()),
        searched.choice
    ))
}

#[test]
fn a_model_is_fed_the_layout_that_it_names() {
    assert_eq!(opinion::<1, 2>().unwrap(), opinion::<1, 1>().unwrap());
    assert_ne!(opinion::<2, 2>().unwrap(), opinion::<1, 2>().unwrap());
}

#[test]
fn a_layout_that_the_game_does_not_know_is_named() {
    assert!(opinion::<2, 1>().unwrap_err().contains("count-2"));
}
