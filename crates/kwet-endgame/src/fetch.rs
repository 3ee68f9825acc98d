//! Getting tables: from the host where it has them, and otherwise by solving.
//!
//! A table's file is named after the options that bear on it. The clocks are among those only if they can change one of
//! its values, so most files serve with the clocks and without.

use std::collections::BTreeSet;

use kwet_game::{Bearing, Game, Man, Placement, Player, Square, hash_bytes};
use kwet_store::Format;

use crate::index::Index;
use crate::packed::Packed;
use crate::solve::solve;
use crate::table::{Cell, Cells, Table};
use crate::{Bytes, Clocks, Cost, Host, Material, Room, TableError, TableFile, Tables};

/// So that a table's file stays within the limit of every file.
const MOST_SLOTS: u64 = 2_000_000_000;
/// Over many tables of the three games, on one core of a desktop.
const SECONDS_A_SLOT: f64 = 9e-7;
const SLOTS_A_PACKED_BYTE: u64 = 5;

impl<G: Game> Tables<G> {
    /// Adds the tables of some endings, and of all that they can lead to.
    ///
    /// # Errors
    /// At once if they are too large; or if `host` is stopped, or cannot save one.
    pub fn fetch(&mut self, endings: &[Material], host: &dyn Host) -> Result<(), TableError> {
        let (mut missing, mut seen) = (Vec::new(), BTreeSet::from_iter(self.solved.keys().copied()));
        for ending in endings.iter().filter(|ending| !ending.has_an_empty_side()) {
            self.list_in_order(ending.family(&self.kinds).0, &mut seen, &mut missing);
        }
        let Some(&largest) = missing.iter().max_by_key(|&&family| self.slots(family)) else { return Ok(()) };
        let (ending, slots) = (self.name(largest), self.slots(largest));
        if slots > MOST_SLOTS {
            return Err(TableError::OverLimit {
                ending,
                billions: slots as f64 / 1e9,
                memory: Bytes(2 * slots),
            });
        }
        missing.retain(|&family| !self.load(family, host));
        if missing.is_empty() {
            return Ok(());
        }
        let (cost, room) = (self.cost(&missing), host.room());
        for (what, needed, room) in
            [("memory", cost.room.memory, room.memory), ("disk", cost.room.disk, room.disk)]
        {
            if needed > room {
                return Err(TableError::NoRoom { ending, what, needed, room });
            }
        }
        let _building = host.begin(&cost);
        for family in missing {
            let _lock = host.lock(&self.file_name(family, false));
            // Another process may have built it meanwhile.
            if self.load(family, host) { host.advance(self.slots(family)) } else { self.build(family, host)? }
        }
        Ok(())
    }

    /// Each family comes after those that it leads to.
    fn list_in_order(&self, family: Material, seen: &mut BTreeSet<Material>, list: &mut Vec<Material>) {
        if seen.insert(family) {
            family.successors(&self.kinds).into_iter().for_each(|next| self.list_in_order(next, seen, list));
            list.push(family);
        }
    }

    fn slots(&self, family: Material) -> u64 {
        Index::estimate(family, &self.kinds, self.rules().has_marks())
    }

    fn cost(&self, families: &[Material]) -> Cost {
        let positions: u64 = families.iter().map(|&family| self.slots(family)).sum();
        // A slot takes two bytes while it is solved, and mostly one when it is looked up.
        let unpacked = |&family: &Material| {
            2 * self.slots(family)
                + family.successors(&self.kinds).into_iter().map(|next| self.slots(next)).sum::<u64>()
        };
        let disk = positions / SLOTS_A_PACKED_BYTE;
        let memory = Bytes(self.size().1.0 + 2 * disk + families.iter().map(unpacked).max().unwrap_or(0));
        let (room, seconds) = (Room { memory, disk: Bytes(disk) }, SECONDS_A_SLOT * positions as f64);
        Cost { tables: families.len(), positions, room, seconds }
    }

    fn rules_text(&self, family: Material, with_clocks: bool) -> String {
        let options = self.game.rules().options().filter(|(option, _)| match self.rules().bearing(option) {
            Bearing::None => false,
            Bearing::Pawns => family.has_pawns(),
            Bearing::Clocks => with_clocks,
            Bearing::All => true,
        });
        let options = Vec::from_iter(options.map(|(option, value)| format!("{option}={value}")));
        format!("{}:{}", G::RULEBOOK.game, options.join(",")) + if with_clocks { ", with clocks" } else { "" }
    }

    fn file_name(&self, family: Material, with_clocks: bool) -> String {
        let identity = format!("{} {}", TableFile::VERSION, self.rules_text(family, with_clocks));
        format!("{}-{}-{:016x}", G::RULEBOOK.game, self.name(family), hash_bytes(identity.as_bytes()))
    }

    fn is_to_mate(&self, family: Material) -> bool {
        let mut placement = Placement::new(Player::First);
        for ((side, kind), square) in family.each_man().zip(8..) {
            placement.push(Man { side, kind, square: Square(square), is_marked: false });
        }
        self.clocks == Clocks::Obeyed && self.rules().is_counted_to_mate(&placement)
    }

    /// Whether the clocks bear on a table, whatever it turns out to hold. `None` until all that it leads to is solved.
    fn inherits_clocks(&self, family: Material) -> Option<bool> {
        let mut successors = family.successors(&self.kinds).into_iter();
        successors.try_fold(self.is_to_mate(family), |inherits, next| {
            Some(inherits | self.solved.get(&next)?.meets_clocks)
        })
    }

    /// Whether a win in the table takes longer than a fresh clock allows.
    fn is_cut_short(&self, index: &Index, longest: u16) -> bool {
        let mut states = (0..index.len()).filter_map(|slot| self.rules().state(&index.placement(slot)?));
        self.clocks == Clocks::Obeyed
            && states.next().is_some_and(|state| u32::from(longest) > self.rules().plies_left(&state))
    }

    fn index(&self, family: Material) -> Index {
        Index::new(family, &self.kinds, self.rules().has_marks())
    }

    fn add(&mut self, family: Material, index: Index, cells: Cells, meets_clocks: bool) {
        self.most_men = self.most_men.max(family.men() as u32);
        self.solved.insert(family, Table { index, cells, is_to_mate: self.is_to_mate(family), meets_clocks });
    }

    /// Whether the host had the table.
    fn load(&mut self, family: Material, host: &dyn Host) -> bool {
        let Some(inherits) = self.inherits_clocks(family) else { return false };
        for with_clocks in [false, true].into_iter().skip(inherits.into()) {
            let is_this = |file: &TableFile| {
                file.ending == self.name(family) && file.rules == self.rules_text(family, with_clocks)
            };
            let Some(file) = host.load(&self.file_name(family, with_clocks)).filter(is_this) else {
                continue;
            };
            let index = self.index(family);
            let is_cut_short = self.is_cut_short(&index, file.longest);
            if file.has_slots(index.len()) && with_clocks == needs_clocks(family, inherits, is_cut_short) {
                self.add(family, index, Cells::Packed(Packed::new(file)), inherits || is_cut_short);
                return true;
            }
        }
        false
    }

    fn build(&mut self, family: Material, host: &dyn Host) -> Result<(), TableError> {
        let (index, inherits) =
            (self.index(family), self.inherits_clocks(family).expect("they come in order"));
        let cells = Cells::Open((0..index.len()).map(|_| Cell::OPEN.0.into()).collect());
        self.add(family, index, cells, inherits);
        solve(self, &self.solved[&family], host);
        let Some(Table { index, cells: Cells::Open(cells), .. }) =
            self.solved.remove(&family).filter(|_| !host.is_stopped())
        else {
            return Err(TableError::Interrupted);
        };
        for table in self.solved.values_mut() {
            if let Cells::Packed(packed) = &mut table.cells {
                packed.shrink();
            }
        }
        let mut file = TableFile::pack(&cells, host);
        drop(cells);
        let is_cut_short = self.is_cut_short(&index, file.longest);
        let with_clocks = needs_clocks(family, inherits, is_cut_short);
        (file.ending, file.rules) = (self.name(family), self.rules_text(family, with_clocks));
        host.save(&self.file_name(family, with_clocks), &file)?;
        self.add(family, index, Cells::Packed(Packed::new(file)), inherits || is_cut_short);
        Ok(())
    }
}

/// A table stores a win however long its first phase is, so its own long wins change it only if a pawn's move leads to one.
fn needs_clocks(family: Material, inherits: bool, is_cut_short: bool) -> bool {
    inherits || (is_cut_short && family.has_pawns())
}
