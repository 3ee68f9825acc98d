//! `examples.json`: positions with their inputs, and the float network's answers.

use kwet_game::{Action, Batch, Evaluator, Game, Phase, Position, Predictions, SeededRng, seeded_rng};
use kwet_model::Weights;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::Serialize;

use crate::Options;

pub(crate) const MEANING: &str = "Each object of examples.json is one position, as a batch of one, with the outputs \
    of kwet's own float network. `fen` is the position at the start of the turn, as the player to act may see it. \
    In mid-turn, `begun` spells what has been done since. `moves` spells the turn as far as each action takes it, \
    in the order of `actions`. Further rows of `actions` repeat the first, so that examples stack into a batch.";

/// The most positions of each sort that one game gives: set-up, mid-turn, and the rest.
const SHARES: [usize; 3] = [2, 2, 6];

#[derive(Serialize)]
struct Example {
    fen: String,
    begun: Option<String>,
    moves: Vec<String>,
    inputs: Inputs,
    outputs: Outputs,
}

#[derive(Serialize)]
struct Inputs {
    features: [Vec<u8>; 1],
    actions: [Vec<[u16; 3]>; 1],
    phase: [u8; 1],
}

#[derive(Serialize)]
struct Outputs {
    wdl: [[f32; 3]; 1],
    logits: [Vec<f32>; 1],
}

/// A decision: the state between turns that it started from, and the actions since.
struct Moment<G: Game> {
    start: G::State,
    begun: Vec<Action>,
}

/// Some moments of one random game. Such games reach more of the rules than good ones do, and the positions
/// stay the same from model to model.
fn moments<G: Game>(game: &G, rng: &mut SeededRng) -> Vec<Moment<G>> {
    let mut sorts: [Vec<Moment<G>>; 3] = Default::default();
    let (mut position, mut begun) = (Position::new(game), Vec::new());
    let mut start = *position.state();
    while position.ending().is_none() {
        let state = *position.state();
        if !game.mid_turn(&state) {
            // Read back from its FEN, so that the inputs hold nothing that the example does not show.
            let fen = position.seen_by_mover().fen();
            start = game.parse_fen(&fen).expect("a game reads its own FEN");
            begun.clear();
        }
        let sort = if game.phase(&state) == Phase::Setup { 0 } else { 1 + usize::from(begun.is_empty()) };
        sorts[sort].push(Moment { start, begun: begun.clone() });
        let mut actions = Vec::new();
        game.search_actions(&state, &mut actions);
        let &action = actions.choose(rng).expect("a game that has not ended has an action");
        position.apply(action);
        begun.push(action);
    }
    let pick = |(mut moments, share): (Vec<Moment<G>>, usize)| {
        moments.shuffle(rng);
        moments.into_iter().take(share)
    };
    sorts.into_iter().zip(SHARES).flat_map(pick).collect()
}

fn example<G: Game>(game: &G, weights: &mut Weights, Moment { start, begun }: Moment<G>) -> Example {
    let state = begun.iter().fold(start, |state, &action| game.apply(&state, action));
    let (mut actions, mut batch, mut answer) = (Vec::new(), Batch::default(), Predictions::default());
    game.search_actions(&state, &mut actions);
    batch.push(game, &state, &actions);
    weights.evaluate(&batch, &mut answer);

    let entry = batch.entry(0);
    let mut features = vec![0; weights.shape().layout.features()];
    entry.features.iter().for_each(|&feature| features[usize::from(feature)] += 1);
    let spell = |&action: &Action| game.turn_text(&start, &[&begun[..], &[action]].concat());
    Example {
        fen: game.fen(&start),
        begun: (!begun.is_empty()).then(|| game.turn_text(&start, &begun)),
        moves: actions.iter().map(spell).collect(),
        inputs: Inputs {
            features: [features],
            actions: [entry.codes.iter().map(|code| [code.from, code.to, code.kind]).collect()],
            phase: [u8::from(entry.phase == Phase::Setup)],
        },
        outputs: Outputs { wdl: [answer.values[0].wdl()], logits: [answer.logits] },
    }
}

/// A JSON list, with one example on each line.
pub(crate) fn json<G: Game>(game: &G, weights: &mut Weights, options: &Options) -> String {
    let moments = (0..).flat_map(|index| moments(game, &mut seeded_rng(options.seed, &[index])));
    let examples: Vec<_> =
        moments.take(options.examples).map(|moment| example(game, weights, moment)).collect();
    let longest = examples.iter().map(|example| example.moves.len()).max().unwrap_or(0);
    let line = |mut example: Example| {
        let ([actions], [logits]) = (&mut example.inputs.actions, &mut example.outputs.logits);
        actions.resize(longest, actions[0]);
        logits.resize(longest, logits[0]);
        serde_json::to_string(&example).expect("an example is plain data")
    };
    format!("[\n{}\n]\n", examples.into_iter().map(line).collect::<Vec<_>>().join(",\n"))
}
