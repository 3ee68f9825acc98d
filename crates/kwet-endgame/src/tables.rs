//! The tables of one game under one set of rules, and looking positions up in them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use kwet_game::{Action, Endgames, Game, Kind, MOST_MEN, Placement, Player};

use crate::table::{Cells, Table};
use crate::{Bytes, Exact, Material, MaterialError, TableError};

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
    pub(crate) kinds: Vec<Kind>,
    pub(crate) clocks: Clocks,
    pub(crate) solved: BTreeMap<Material, Table>,
    /// In any of those.
    pub(crate) most_men: u32,
}

impl<G: Game> Tables<G> {
    /// With nothing solved yet.
    ///
    /// # Errors
    /// If the game has no [`Endgames`].
    pub fn new(game: &G, clocks: Clocks) -> Result<Self, TableError> {
        let kinds = game.endgames().ok_or(TableError::Unsupported(G::RULEBOOK.game))?.kinds();
        Ok(Tables { game: game.clone(), kinds, clocks, solved: BTreeMap::new(), most_men: 0 })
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

    /// The ending that a state between turns belongs to.
    ///
    /// # Errors
    /// If no table could hold it.
    pub fn material_of(&self, state: &G::State) -> Result<Material, MaterialError> {
        let placement = self.rules().placement(state).ok_or(match self.rules().men(state) as usize {
            ..=MOST_MEN => MaterialError::Unsettled,
            _ => MaterialError::TooMany,
        });
        placement.map(|placement| Material::of(&placement))
    }

    /// The number of tables, and the size that they are compressed to.
    pub fn size(&self) -> (usize, Bytes) {
        let bytes =
            |table: &Table| if let Cells::Packed(packed) = &table.cells { packed.file.bytes() } else { 0 };
        (self.solved.len(), Bytes(self.solved.values().map(bytes).sum()))
    }

    /// Whether a state has so few men that it may be in a table.
    #[inline]
    pub fn is_within_reach(&self, state: &G::State) -> bool {
        self.rules().men(state) <= self.most_men
    }

    /// The value of a state between turns, if its ending is solved. Repetitions of earlier positions are not heeded.
    #[inline]
    pub fn probe(&self, state: &G::State) -> Option<Exact> {
        if !self.is_within_reach(state) || self.game.mid_turn(state) {
            return None;
        }
        Some(self.within_clocks(state, self.with_fresh_clocks(state)?))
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
            return Some(table.get(table.index.slot(&placement)));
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
}

pub(crate) fn swap_sides(placement: &mut Placement) {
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
