//! The whole loop on a game small enough to solve, in which turns do not alternate.

use std::sync::atomic::AtomicBool;

use kwet_game::{
    Action, ActionCode, Batch, Ending, Evaluator, FenError, Game, Layout, Player, Predictions, Preset,
    Rulebook, Rules, RulesError,
};
use kwet_model::{Model, Network};
use kwet_train::{Edits, Job, TrainError, train};

use crate::support::Sandbox;

/// Take one or two counters from either of two piles. Whoever takes the last counter wins, with one twist:
/// taking two from the second pile earns another turn, and draws if nothing is left.
///
/// With `POISONED`, the network's starting knowledge is not a number.
#[derive(Clone)]
struct Piles<const POISONED: bool>(Rules);

#[derive(Clone, Copy, Debug, PartialEq)]
struct State {
    piles: [u32; 2],
    mover: Player,
    went_again: bool,
}

const START: [u32; 2] = [4, 6];
const AGAIN: Action = Action(3);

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

    fn parse_fen(&self, _: &str) -> Result<State, FenError> {
        Err(FenError::new("board", "games of piles begin at the start"))
    }

    fn fen(&self, state: &State) -> String {
        format!("{state:?}")
    }

    fn turn_text(&self, _: &State, actions: &[Action]) -> String {
        actions[0].0.to_string()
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

/// The first player's result with perfect play.
fn solved(game: &Piles<false>, state: &State) -> f32 {
    if let Some(ending) = game.ending(state) {
        return ending.winner.map_or(0.0, Player::sign);
    }
    let (mut actions, sign) = (Vec::new(), state.mover.sign());
    game.actions(state, &mut actions);
    sign * actions.iter().map(|&action| sign * solved(game, &game.apply(state, action))).fold(-1.0, f32::max)
}

fn job(sandbox: &Sandbox, changes: &str) -> Job {
    let mut edits = Edits::default();
    let recipe = "generations=8 network.width=64 evaluation.games=0 selfplay.random_opening=6 selfplay.simulations=16 \
                  replay.window=10000 replay.batch=64 replay.reuse=4 optimiser.learning_rate=0.01";
    recipe.split(' ').chain(changes.split_whitespace()).for_each(|assignment| edits.set(assignment).unwrap());
    Job::new(sandbox.path("run"), edits)
}

#[test]
fn the_loop_learns_perfect_play_and_true_values() {
    assert_learned("");
}

#[test]
fn so_does_a_residual_network_whose_games_are_evaluated_in_batches() {
    assert_learned(
        "network.blocks=1 network.width=32 generations=5 generation.rounds=4 selfplay.games_per_round=128 \
         selfplay.games_in_flight=128 replay.window_share=0.5 replay.batch=32 replay.reuse=3",
    );
}

fn assert_learned(changes: &str) {
    let (game, sandbox) = (Piles::<false>::named("piles").unwrap(), Sandbox::new());
    let summary = train(&game, &job(&sandbox, changes), &AtomicBool::new(false), |_| {}).unwrap();
    let mut network = Network::new(&Model::load(&summary.model).unwrap());

    let (mut truths, mut must_go_again) = (Vec::new(), 0);
    let all_piles = (0..=START[0]).flat_map(|first| (0..=START[1]).map(move |second| [first, second]));
    for piles in all_piles.skip(1) {
        let state = State { piles, ..game.start() };
        let (mut actions, mut batch, mut predictions) =
            (Vec::new(), Batch::default(), Predictions::default());
        game.actions(&state, &mut actions);
        batch.push(&game, &state, &actions);
        network.evaluate(&batch, &mut predictions);

        let (truth, lead) = (solved(&game, &state), predictions.values[0].lead);
        assert!((lead - truth).abs() < 0.15, "{piles:?} is worth {truth}, not {lead}");
        let best: Vec<_> =
            actions.iter().filter(|&&action| solved(&game, &game.apply(&state, action)) == truth).collect();
        let chosen = actions.iter().zip(&predictions.logits).max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0;
        assert!(best.contains(&chosen), "{chosen:?} throws {piles:?} away");
        must_go_again += usize::from(best == [&AGAIN]);
        truths.push(truth);
    }
    assert!(must_go_again > 0 && [-1.0, 0.0, 1.0].iter().all(|result| truths.contains(result)));
}

#[test]
fn a_loss_that_is_not_finite_stops_the_run_names_the_step_and_keeps_the_last_model() {
    let (game, sandbox) = (Piles::<true>::named("piles").unwrap(), Sandbox::new());
    let error = train(&game, &job(&sandbox, ""), &AtomicBool::new(false), |_| {}).unwrap_err();
    assert!(matches!(error, TrainError::Diverged(_)) && !error.is_bad_input());
    assert!(error.to_string().contains("not finite at training step 1"), "{error}");
    assert_eq!(Model::load(&sandbox.path("run/latest.kwet")).unwrap().experience().rounds, 0);
}
