//! Retrograde analysis of one table.
//!
//! A first pass values the turns that leave each slice. Then each round works back from the positions that are decided
//! in so many plies. A game only suggests where a man may have come from, and its forward moves settle every value.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicUsize};

use kwet_game::{Action, Game, Placement, Square};

use crate::index::squares;
use crate::table::{Cell, Cells, Table};
use crate::tables::{each_turn, final_value};
use crate::{Exact, Host, Tables};

/// The slots of one job.
const CHUNK: usize = 1 << 14;

/// `table` is open, and is among `tables`, which have all that it leads to. It is left unfinished if `host` is stopped.
pub(crate) fn solve<G: Game>(tables: &Tables<G>, table: &Table, host: &dyn Host) {
    let Cells::Open(cells) = &table.cells else { return };
    let (mut first, len) = (0, table.index.slice_len);
    for count in table.index.levels() {
        // Slices may have only a few slots each.
        let together = CHUNK.div_ceil(8 * len);
        host.spread(count.div_ceil(together), &|job| {
            let numbers = first + job * together..first + count.min((job + 1) * together);
            let told = AtomicUsize::new(0);
            for slots in numbers.clone().map(|number| number * len..(number + 1) * len) {
                Slice { tables, table, cells, host, slots, longest: 0.into(), told: &told }.solve();
            }
            host.advance((numbers.len() * len).saturating_sub(told.into_inner()) as u64);
        });
        first += count;
    }
}

struct Slice<'a, G> {
    tables: &'a Tables<G>,
    table: &'a Table,
    cells: &'a [AtomicU16],
    host: &'a dyn Host,
    slots: Range<usize>,
    /// The most plies in any slot so far.
    longest: AtomicU16,
    /// What the host has been told is done.
    told: &'a AtomicUsize,
}

impl<G: Game> Slice<'_, G> {
    fn solve(&self) {
        self.each_slot(|_| true, true, |slot, stack| self.begin(slot, stack));
        let mut plies = 0;
        while plies <= self.longest.load(Relaxed) && !self.host.is_stopped() {
            let frontier = [Exact::Win(plies), Exact::Loss(plies)].map(Cell::of);
            self.each_slot(
                |cell| frontier.contains(&cell),
                true,
                |slot, stack| self.work_back(slot, plies, stack),
            );
            self.each_slot(
                |cell| cell == Cell::SUSPECT,
                false,
                |slot, stack| self.examine(slot, plies, stack),
            );
            plies += 1;
        }
    }

    /// If it `is_progress`, each visit counts as half of the work on a slot.
    fn each_slot(
        &self,
        is_wanted: impl Fn(Cell) -> bool + Sync,
        is_progress: bool,
        work: impl Fn(usize, &mut Vec<Action>) + Sync,
    ) {
        let job = |chunk: usize| {
            let (start, mut stack) = (self.slots.start + chunk * CHUNK, Vec::new());
            let cells = self.cells[start..self.slots.end.min(start + CHUNK)].iter().zip(start..);
            let wanted = cells.filter(|(cell, _)| is_wanted(Cell(cell.load(Relaxed))));
            wanted.map(|(_, slot)| work(slot, &mut stack)).count()
        };
        match self.slots.len().div_ceil(CHUNK) {
            1 => drop(job(0)),
            chunks => self.host.spread(chunks, &|chunk| {
                let done = if self.host.is_stopped() { 0 } else { job(chunk) / 2 };
                if is_progress && done > 0 {
                    self.told.fetch_add(done, Relaxed);
                    self.host.advance(done as u64);
                }
            }),
        }
    }

    #[inline]
    fn get(&self, slot: usize) -> Cell {
        Cell(self.cells[slot].load(Relaxed))
    }

    #[inline]
    fn set(&self, slot: usize, cell: Cell) {
        self.cells[slot].store(cell.0, Relaxed);
    }

    fn state(&self, slot: usize) -> Option<G::State> {
        self.tables.rules().state(&self.table.index.placement(slot)?)
    }

    fn decide(&self, slot: usize, value: Exact) {
        self.set(slot, Cell::of(value));
        if let Some(plies) = value.plies().filter(|&plies| plies > self.longest.load(Relaxed)) {
            self.longest.fetch_max(plies, Relaxed);
        }
    }

    /// The value of a turn that leaves the slice, or `None` for one that does not.
    #[inline]
    fn exit(&self, next: &G::State) -> Option<Exact> {
        let value =
            || self.tables.of_turn(self.table, next).expect("all that a table leads to is solved first");
        (self.tables.game.quiet_plies(next) == 0).then(value)
    }

    fn begin(&self, slot: usize, stack: &mut Vec<Action>) {
        let game = &self.tables.game;
        let Some(state) = self.state(slot) else { return self.set(slot, Cell::UNUSED) };
        if let Some(ending) = game.ending(&state) {
            return self.decide(slot, final_value(ending.winner, game.to_act(&state)));
        }
        let (mut best, mut can_stay) = (Exact::Loss(0), false);
        let _ = each_turn(game, &state, stack, &mut |next| {
            match self.exit(next) {
                Some(value) => best = best.max(value),
                None => can_stay = true,
            }
            if best == Exact::Win(1) { Break(()) } else { Continue(()) }
        });
        // A win may yet be shortened, and a draw be turned into a win.
        if best >= Exact::Draw || !can_stay {
            self.decide(slot, best);
        }
    }

    fn work_back(&self, slot: usize, plies: u16, stack: &mut Vec<Action>) {
        let (game, rules, table) = (&self.tables.game, self.tables.rules(), self.table);
        let child = table.index.placement(slot).expect("the slot is in use");
        if self.get(slot) == Cell::of(Exact::Win(plies)) {
            return self.each_parent(&child, |_, parent| {
                // A plain store could undo another thread's win.
                if self.get(parent) == Cell::OPEN {
                    let _ =
                        self.cells[parent].compare_exchange(Cell::OPEN.0, Cell::SUSPECT.0, Relaxed, Relaxed);
                }
            });
        }
        let (key, win) = (rules.state(&child).map(|child| game.key(&child)), Exact::Win(plies + 1));
        self.each_parent(&child, |placement, parent| {
            let cell = self.get(parent);
            if cell != Cell::UNUSED && (Exact::Draw..win).contains(&cell.value()) {
                let state = rules.state(placement).expect("the slot is in use");
                let is_child =
                    &mut |next: &G::State| if Some(game.key(next)) == key { Break(()) } else { Continue(()) };
                if each_turn(game, &state, stack, is_child).is_break()
                    && (cell != Cell::SAFE || game.ending(&state).is_none())
                {
                    self.decide(parent, win);
                }
            }
        });
    }

    /// Visits every placement from which a turn within the slice leads to `child`, and some others, each with its slot.
    #[inline]
    fn each_parent(&self, child: &Placement, mut visit: impl FnMut(&Placement, usize)) {
        let (index, occupied, mut parent) = (&self.table.index, child.occupied(), *child);
        parent.mover = child.mover.other();
        for (place, &man) in
            child.men().iter().enumerate().filter(|(_, man)| man.side != child.mover && man.kind != 0)
        {
            for square in squares(self.tables.rules().origins(man, occupied) & !occupied) {
                parent.men_mut()[place].square = Square(square);
                if index.details() == 1 {
                    visit(&parent, index.slot(&parent));
                } else {
                    let all = (0..index.details()).filter_map(|detail| index.with_detail(parent, detail));
                    all.for_each(|parent| visit(&parent, index.slot(&parent)));
                }
            }
            parent.men_mut()[place] = man;
        }
    }

    /// A suspect is lost if each turn within the slice leads to a win in at most `plies`. Those that leave it all lose.
    fn examine(&self, slot: usize, plies: u16, stack: &mut Vec<Action>) {
        let (table, state) = (self.table, self.state(slot).expect("the slot is in use"));
        let mut best = Exact::Loss(0);
        let flow = each_turn(&self.tables.game, &state, stack, &mut |next| {
            let value = self.exit(next).or_else(|| {
                let child = self.get(table.index.slot(&self.tables.rules().placement(next)?)).value();
                (child >= Exact::Win(plies)).then(|| child.before(false))
            });
            value.map_or(Break(()), |value| {
                best = best.max(value);
                Continue(())
            })
        });
        if flow.is_continue() { self.decide(slot, best) } else { self.set(slot, Cell::OPEN) }
    }
}
