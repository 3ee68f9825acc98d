//! The tables of one game under one set of rules, and looking positions up in them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use kwet_game::{Action, Endgames, Game, Kind, Placement, Player};

use crate::index::Index;
use crate::solve::{Spread, solve};
use crate::table::{Cell, Counts, Table};
use crate::{Exact, Material, MaterialError};

/// Whether values heed the draw clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clocks {
    /// A win that a clock or a count cuts short is a draw.
    Obeyed,
    /// A win may take any time.
    Ignored,
}

/// The endings that have been solved, of one game under one set of rules.
pub struct Tables<G> {
    pub(crate) game: G,
    kinds: Vec<Kind>,
    clocks: Clocks,
    solved: BTreeMap<Material, Table>,
}

impl<G: Game> Tables<G> {
    /// With nothing solved yet. `None` if the game has no [`Endgames`].
    pub fn new(game: &G, clocks: Clocks) -> Option<Self> {
        Some(Tables { game: game.clone(), kinds: game.endgames()?.kinds(), clocks, solved: BTreeMap::new() })
    }

    #[inline]
    pub(crate) fn rules(&self) -> &dyn Endgames<G::State> {
        self.game.endgames().expect("`new` has checked")
    }

    /// The material that a text such as `KRvKN` names, in any letter case.
    ///
    /// # Errors
    /// If it names none of this game.
    pub fn material(&self, text: &str) -> Result<Material, MaterialError> {
        Material::parse(text, &self.kinds)
    }

    /// Such as `KRvKN`.
    pub fn name(&self, material: Material) -> String {
        material.name(&self.kinds)
    }

    /// One material for each table that the endings of at most `men` need.
    pub fn up_to(&self, men: usize) -> Vec<Material> {
        Material::up_to(men, &self.kinds)
    }

    /// Solves an ending, and first all that it can lead to. This takes two bytes for each position.
    pub fn build(&mut self, material: Material, spread: &Spread) {
        let (family, _) = material.family(&self.kinds);
        if self.solved.contains_key(&family) {
            return;
        }
        family.successors(&self.kinds).into_iter().for_each(|next| self.build(next, spread));
        let index = Index::new(family, &self.kinds, self.rules().has_marks());
        let sample = (0..index.len()).find_map(|slot| index.placement(slot));
        let is_to_mate = self.clocks == Clocks::Obeyed
            && sample.is_some_and(|sample| self.rules().is_counted_to_mate(&sample));
        let cells = (0..index.len()).map(|_| Cell::OPEN.0.into()).collect();
        self.solved.insert(family, Table { index, cells, is_to_mate });
        solve(self, &self.solved[&family], spread);
    }

    /// The value of a state between turns, if its ending is solved. Repetitions of earlier positions are not heeded.
    pub fn probe(&self, state: &G::State) -> Option<Exact> {
        let value = self.with_fresh_clocks(state).filter(|_| !self.game.mid_turn(state))?;
        Some(self.within_clocks(state, value))
    }

    pub(crate) fn within_clocks(&self, state: &G::State, value: Exact) -> Exact {
        let is_cut =
            |plies| self.clocks == Clocks::Obeyed && u32::from(plies) > self.rules().plies_left(state);
        if value.plies().is_some_and(is_cut) { Exact::Draw } else { value }
    }

    /// As it is stored: however long its first phase takes.
    pub(crate) fn with_fresh_clocks(&self, state: &G::State) -> Option<Exact> {
        let placement = self.rules().placement(state)?;
        let material = Material::of(&placement);
        if material.has_an_empty_side() {
            return self.game.ending(state).map(|ending| final_value(ending.winner, placement.mover));
        }
        let (table, placement) = self.table_for(material, placement)?;
        if !self.rules().has_fleeting_right(state) {
            return Some(table.get(table.index.slot(&placement)).value());
        }
        let mut best = Exact::Loss(0);
        let flow = each_turn(&self.game, state, &mut Vec::new(), &mut |next| {
            let Some(value) = self.of_turn(table, next) else { return ControlFlow::Break(()) };
            best = best.max(value);
            ControlFlow::Continue(())
        });
        flow.is_continue().then_some(best)
    }

    /// The value of the turn that leads to `next`, from a position in `table`.
    #[inline]
    pub(crate) fn of_turn(&self, table: &Table, next: &G::State) -> Option<Exact> {
        let value = self.with_fresh_clocks(next)?;
        let resets = self.game.quiet_plies(next) == 0 && !table.is_to_mate;
        Some(if resets { self.within_clocks(next, value) } else { value }.before(resets))
    }

    /// And the placement with the sides as that table has them.
    #[inline]
    fn table_for(&self, material: Material, mut placement: Placement) -> Option<(&Table, Placement)> {
        let (family, is_swapped) = material.family(&self.kinds);
        if is_swapped {
            swap_sides(&mut placement);
        }
        self.solved.get(&family).filter(|table| table.index.holds(&placement)).map(|table| (table, placement))
    }

    /// The counts of an ending with fresh clocks, if it is solved.
    pub fn counts(&self, material: Material) -> Option<Counts> {
        let (family, is_swapped) = material.family(&self.kinds);
        let (table, mut counts) = (self.solved.get(&family)?, Counts::default());
        for slot in (0..table.index.len()).filter(|&slot| table.get(slot) != Cell::UNUSED) {
            let mut placement = table.index.placement(slot)?;
            let images = table.index.images(&placement);
            if is_swapped {
                swap_sides(&mut placement);
            }
            let is_plain = !placement.men().iter().any(|man| man.is_marked);
            if placement.mover == Player::First && is_plain && Material::of(&placement) == material {
                counts.add(
                    self.within_clocks(&self.rules().state(&placement)?, table.get(slot).value()),
                    images,
                );
            }
        }
        Some(counts)
    }
}

fn swap_sides(placement: &mut Placement) {
    placement.mover = placement.mover.other();
    for man in placement.men_mut() {
        (man.side, man.square.0) = (man.side.other(), man.square.0 ^ 63);
    }
}

pub(crate) fn final_value(winner: Option<Player>, mover: Player) -> Exact {
    winner.map_or(Exact::Draw, |winner| if winner == mover { Exact::Win(0) } else { Exact::Loss(0) })
}

/// Visits the state after each whole turn. `stack` is scratch, and is left as it was found.
#[inline]
pub(crate) fn each_turn<G: Game>(
    game: &G,
    state: &G::State,
    stack: &mut Vec<Action>,
    visit: &mut impl FnMut(&G::State) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let base = stack.len();
    game.actions(state, stack);
    let flow = (base..stack.len()).try_for_each(|place| {
        let next = game.apply(state, stack[place]);
        if game.mid_turn(&next) { each_turn(game, &next, stack, visit) } else { visit(&next) }
    });
    stack.truncate(base);
    flow
}
