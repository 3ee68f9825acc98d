//! Perfect play from the tables, and positions to start it from.

use std::cmp::Reverse;
use std::ops::ControlFlow::{Break, Continue};

use kwet_game::{Action, Game, Man, Placement, Player, Position, SeededRng, Square, Turn};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::index::squares;
use crate::tables::each_turn;
use crate::{Clocks, Exact, Material, Tables};

/// An ending such as two bare kings has no position in which play goes on.
const MOST_DRAWS: usize = 200;

/// The plies between which a start's chance grows with the length of its win. A draw counts as a short one.
const SHORT_WIN: u16 = 4;
const LONG_WIN: u16 = 64;

impl<G: Game> Tables<G> {
    /// Whether the plies of `next` begin afresh, after a turn from `state`.
    fn resets(&self, state: &G::State, next: &G::State) -> bool {
        let is_counted =
            || self.rules().placement(state).is_some_and(|men| self.rules().is_counted_to_mate(&men));
        self.game.quiet_plies(next) == 0 && !(self.clocks == Clocks::Obeyed && is_counted())
    }

    /// Each action that search considers, with its value to the mover. `None` unless all of them are known.
    pub fn actions(&self, state: &G::State) -> Option<Vec<(Action, Exact)>> {
        let mut actions = Vec::new();
        self.is_within_reach(state).then(|| self.game.search_actions(state, &mut actions))?;
        let of_action = |action| {
            let next = self.game.apply(state, action);
            let value = match self.game.mid_turn(&next) {
                true => self.actions(&next)?.into_iter().map(|(_, value)| value).max()?,
                false => self.probe(&next)?.before(self.resets(state, &next)),
            };
            Some((action, value))
        };
        actions.into_iter().map(of_action).collect()
    }

    /// Each legal turn with its value to the mover, best first. `None` if the position is in no table.
    ///
    /// With the clocks, a turn draws if it or the reply to it can end the game by repetition.
    pub fn turns(&self, position: &Position<G>) -> Option<Vec<(Turn, Exact)>> {
        let (game, state) = (&self.game, position.state());
        self.probe(state)?;
        let limit = game.repetition_limit().filter(|_| self.clocks == Clocks::Obeyed);
        let repeats = |later: &G::State| {
            let key = game.key(later);
            limit.is_some_and(|limit| {
                position.keys().iter().filter(|&&seen| seen == key).count() + 1 >= limit as usize
            })
        };
        let can_repeat = |next: &G::State| {
            each_turn(game, next, &mut Vec::new(), &mut |reply| {
                if repeats(reply) { Break(()) } else { Continue(()) }
            })
            .is_break()
        };
        let mut turns = Vec::new();
        for turn in game.turns(state) {
            let next = turn.actions.iter().fold(*state, |state, &action| game.apply(&state, action));
            let theirs = self.probe(&next)?;
            let theirs = if repeats(&next) || (theirs < Exact::Draw && can_repeat(&next)) {
                Exact::Draw
            } else {
                theirs
            };
            turns.push((turn, theirs.before(self.resets(state, &next)), theirs));
        }
        // Of the turns that reset the clock, the best is a mate, or else leaves the shortest way to go.
        turns.sort_by_key(|&(_, ours, theirs)| (Reverse(ours), theirs));
        Some(turns.into_iter().map(|(turn, value, _)| (turn, value)).collect())
    }

    /// The best play of both sides to the end of a won game, as far as `most_turns`. In a draw there is none.
    pub fn line(&self, position: &Position<G>, most_turns: usize) -> Vec<Turn> {
        let mut position = position.clone();
        let next = || {
            let (turn, _) =
                self.turns(&position)?.into_iter().next().filter(|(_, value)| *value != Exact::Draw)?;
            turn.actions.iter().for_each(|&action| position.apply(action));
            Some(turn)
        };
        std::iter::from_fn(next).take(most_turns).collect()
    }

    /// A position of `material` in which play goes on, with the first-named side to move. All are equally likely. `None`
    /// if hardly any is of that kind.
    pub fn random_position(&self, material: Material, rng: &mut SeededRng) -> Option<Position<G>> {
        (0..MOST_DRAWS).find_map(|_| self.draw_position(material, Player::First, false, rng))
    }

    /// A position to practise, of any solved ending, with either side the stronger and either to move. The longer its
    /// win, the likelier it is, since short ones and draws are soon learned.
    pub fn random_start(&self, rng: &mut SeededRng) -> Option<Position<G>> {
        (0..MOST_DRAWS).find_map(|_| {
            let material = *self.solved.keys().choose(rng)?;
            let position = self.draw_position(material, *Player::BOTH.choose(rng)?, rng.random(), rng)?;
            let plies = self.probe(position.state())?.plies().unwrap_or(0);
            (rng.random_range(0..LONG_WIN) < plies.max(SHORT_WIN)).then_some(position)
        })
    }

    fn draw_position(
        &self,
        material: Material,
        mover: Player,
        is_swapped: bool,
        rng: &mut SeededRng,
    ) -> Option<Position<G>> {
        let mut placement = Placement::new(mover);
        for (side, kind) in material.each_man() {
            let side = if is_swapped { side.other() } else { side };
            let own_view = squares(self.kinds[usize::from(kind)].squares).choose(rng)?;
            let square = Square(own_view ^ (63 * side.index() as u8));
            (placement.occupied() >> square.0 & 1 == 0).then_some(())?;
            placement.push(Man { side, kind, square, is_marked: false });
        }
        // By way of a FEN, so that a record of the game can begin with one.
        let position =
            Position::from_fen(&self.game, &self.game.fen(&self.rules().state(&placement)?)).ok()?;
        (position.ending().is_none() && self.rules().placement(position.state()).is_some())
            .then_some(position)
    }
}
