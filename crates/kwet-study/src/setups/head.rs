//! Making set-ups drop by drop, and how likely the set-up head is to make a given one.

use kwet_core::{Arranger, Board, Limits, PlayerConfig, Setup, play_setup};
use kwet_game::{Game, Player, SeededRng, evaluate_one};
use kwet_model::Network;
use kwet_sittuyin::{Arrangement, Sittuyin, State};
use rand::seq::IndexedRandom;

use crate::error::{Result, refuse};
use crate::setups::lab::{Pairing, Way, pairing};

/// Where Black's drops come between Red's, a probability is a mean over this many draws of them.
const INTERLEAVED_DRAWS: u32 = 128;

/// Enough to give each share of the heat maps to within 0.016.
pub(crate) const HEAD_DRAWS: usize = 4000;

/// The model that has opinions on set-ups.
#[derive(Clone)]
pub(crate) struct Guide {
    /// In the feature layout of the network.
    pub game: Sittuyin,
    pub network: Network,
    pub by_head: PlayerConfig,
    at_random: PlayerConfig,
}

impl Guide {
    pub fn new(game: &Sittuyin, player: PlayerConfig) -> Result<Guide> {
        let by_head = player.clone().with_setup(&Setup::HEAD)?;
        let model = by_head.model().expect("only a model has a set-up head");
        let (game, network) = (model.fed_by(game).or_else(refuse)?, Network::new(model));
        Ok(Guide { game, network, by_head, at_random: player.with_setup(&Setup::RANDOM)? })
    }

    /// The same model, with other limits on its first moves.
    pub fn searching(&self, limits: Limits) -> Guide {
        Guide { by_head: self.by_head.clone().with_limits(limits), ..self.clone() }
    }

    /// A game as far as its first move, and the two set-ups.
    pub fn arrange(&self, ways: Pairing, rng: &mut SeededRng) -> (Board, [Arrangement; 2]) {
        let chosen = ways.map(|way| Vec::from_iter(way.choose(rng).map(|setup| setup.drops().collect())));
        let arranger = |side: usize| Arranger {
            player: if ways[side] == Way::Head { &self.by_head } else { &self.at_random },
            listed: &chosen[side],
        };
        let mut board = self.by_head.game().board();
        play_setup(&mut board, [0, 1].map(arranger), std::slice::from_mut(rng));
        let setup = |side| Arrangement::of(board.typed::<Sittuyin>().state(), side);
        let setups = Player::BOTH.map(|side| setup(side).expect("only Gollon's set-up moves a Ne"));
        (board, setups)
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
        game.search_actions(&seen, &mut actions);
        let (_, chances) = evaluate_one(&mut self.network, game, &seen, &actions);
        let mut policy = Vec::from_iter(actions.into_iter().zip(chances));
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
