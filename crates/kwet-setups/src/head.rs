//! Making set-ups drop by drop, and how likely the set-up head is to make a given one.

use kwet_arena::{Entrant, Setup, Transcript};
use kwet_game::{Batch, Evaluator, Game, Phase, Player, Position, Predictions, SeededRng, Turn, softmax};
use kwet_model::Network;
use kwet_sittuyin::{Arrangement, Sittuyin, State};
use rand::seq::IndexedRandom;

use crate::error::Result;
use crate::lab::{Pairing, Way, pairing};

/// Where Black's drops come between Red's, a probability is a mean over this many draws of them.
const INTERLEAVED_DRAWS: u32 = 128;

/// The model that has opinions on set-ups.
pub(crate) struct Guide {
    pub game: Sittuyin,
    pub network: Network,
    pub by_head: Entrant<Sittuyin>,
    at_random: Entrant<Sittuyin>,
}

impl Guide {
    pub fn new(game: &Sittuyin, model: Entrant<Sittuyin>) -> Result<Guide> {
        let by_head = model.clone().with_setup(Setup::HEAD)?;
        let (network, _) = by_head.model().expect("only a model has a set-up head");
        Ok(Guide { game: game.clone(), network, by_head, at_random: model.with_setup(Setup::RANDOM)? })
    }

    /// A game as far as its first move, and the two set-ups.
    pub fn arrange(&self, ways: Pairing, rng: &mut SeededRng) -> (Transcript<Sittuyin>, [Arrangement; 2]) {
        let mut chosen = ways.map(|way| way.choose(rng).map(Arrangement::drops));
        let mut transcript = Transcript::new(&self.game, self.game.start());
        while self.game.phase(transcript.position().state()) == Phase::Setup {
            let (position, side) = (transcript.position(), transcript.position().to_act().index());
            let turn = match &mut chosen[side] {
                Some(drops) => drops.next().map(|drop| Turn {
                    text: self.game.turn_text(position.state(), &[drop]),
                    actions: vec![drop],
                }),
                None if ways[side] == Way::Head => self.by_head.arrange(position, rng),
                None => self.at_random.arrange(position, rng),
            };
            transcript.push(turn.expect("a side that is arranging has a drop"));
        }
        let setups = setups(transcript.position());
        (transcript, setups)
    }

    /// One of `side`'s set-ups from the head.
    pub fn draw(&self, side: Player, opponent: Way, rng: &mut SeededRng) -> Arrangement {
        self.arrange(pairing(side, Way::Head, opponent), rng).1[side.index()]
    }

    /// The chance that [`Self::draw`] gives `own`, against `opponent` or else against the head.
    pub fn probability(&self, own: Arrangement, opponent: Option<Arrangement>, rng: &mut SeededRng) -> f64 {
        let is_interleaved = self.game.rules().choice("setup") == "alternating" && opponent.is_none();
        let draws = if is_interleaved { INTERLEAVED_DRAWS } else { 1 };
        let mut walk = Walk { game: &self.game, network: self.network.clone(), own, opponent, rng };
        (0..draws).map(|_| walk.chance(&self.game.start(), [0; 2])).sum::<f64>() / f64::from(draws)
    }
}

/// The set-ups of a game that is at its first move.
fn setups(position: &Position<Sittuyin>) -> [Arrangement; 2] {
    Player::BOTH.map(|side| Arrangement::of(position.state(), side).expect("only Gollon's set-up moves a Ne"))
}

struct Walk<'a> {
    game: &'a Sittuyin,
    network: Network,
    own: Arrangement,
    opponent: Option<Arrangement>,
    rng: &'a mut SeededRng,
}

impl Walk<'_> {
    /// The chance of finishing `own`, summed over the orders of like pieces. `made` counts the drops of its side
    /// and of the other.
    fn chance(&mut self, state: &State, made: [usize; 2]) -> f64 {
        if made[0] == self.own.pieces().len() {
            return 1.0;
        }
        let (game, mover) = (self.game, self.game.to_act(state));
        let (seen, mut actions) = (game.view(state, mover), Vec::new());
        let (mut batch, mut predictions) = (Batch::default(), Predictions::default());
        game.search_actions(&seen, &mut actions);
        batch.push(game, &seen, &actions);
        self.network.evaluate(&batch, &mut predictions);
        softmax(&mut predictions.logits);
        let mut policy = Vec::from_iter(actions.into_iter().zip(predictions.logits));
        if mover != self.own.side() {
            let given = self.opponent.and_then(|opponent| opponent.drops().nth(made[1]));
            let drawn = || policy.choose_weighted(self.rng, |drop| drop.1).expect("a drop has weight").0;
            let drop = given.unwrap_or_else(drawn);
            return self.chance(&game.apply(state, drop), [made[0], made[1] + 1]);
        }
        policy.retain(|&(action, _)| self.own.drops().any(|drop| drop == action));
        let onwards =
            |(drop, p)| f64::from(p) * self.chance(&game.apply(state, drop), [made[0] + 1, made[1]]);
        policy.into_iter().map(onwards).sum()
    }
}
