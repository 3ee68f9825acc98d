//! Counting the positions of an ending.

use std::cmp::Reverse;
use std::sync::Mutex;

use kwet_game::{Game, Player};

use crate::tables::swap_sides;
use crate::{Exact, Host, Material, Tables};

/// The slots of one job.
const CHUNK: usize = 1 << 16;

/// The legal positions of an ending, with the first-named side to move. Like men are not told apart, and each
/// reflection counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Those that the mover wins.
    pub wins: u64,
    /// Those that are drawn.
    pub draws: u64,
    /// Those that the mover loses.
    pub losses: u64,
    /// The plies of the longest win.
    pub longest: u16,
    /// A position that has it.
    pub longest_fen: Option<String>,
}

impl Counts {
    /// All of them.
    pub fn positions(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn add(&mut self, other: Counts) {
        (self.wins, self.draws) = (self.wins + other.wins, self.draws + other.draws);
        self.losses += other.losses;
        // The FEN breaks a tie, so that the order of adding does not matter.
        if (other.longest, Reverse(&other.longest_fen)) > (self.longest, Reverse(&self.longest_fen)) {
            (self.longest, self.longest_fen) = (other.longest, other.longest_fen);
        }
    }
}

impl<G: Game> Tables<G> {
    /// The counts of an ending with fresh clocks. `None` if it is not solved, or `host` is stopped.
    pub fn counts(&self, material: Material, host: &dyn Host) -> Option<Counts> {
        let (family, is_swapped) = material.family(&self.kinds);
        let (table, all) = (self.solved.get(&family)?, Mutex::new(Counts::default()));
        host.spread(table.index.len().div_ceil(CHUNK), &|chunk| {
            let mut counts = Counts::default();
            for slot in (chunk * CHUNK..table.index.len()).take(if host.is_stopped() { 0 } else { CHUNK }) {
                let Some(stored) = table.index.placement(slot) else { continue };
                let mut placement = stored;
                if is_swapped {
                    swap_sides(&mut placement);
                }
                let is_plain = !placement.men().iter().any(|man| man.is_marked);
                let is_counted =
                    placement.mover == Player::First && is_plain && Material::of(&placement) == material;
                let Some(state) = is_counted.then(|| self.rules().state(&placement)).flatten() else {
                    continue;
                };
                let value = self.within_clocks(&state, table.get(slot));
                *match value {
                    Exact::Win(_) => &mut counts.wins,
                    Exact::Draw => &mut counts.draws,
                    Exact::Loss(_) => &mut counts.losses,
                } += table.index.images(&stored);
                if let Exact::Win(plies) = value
                    && plies > counts.longest
                {
                    (counts.longest, counts.longest_fen) = (plies, Some(self.game.fen(&state)));
                }
            }
            all.lock().expect("no job panics").add(counts);
        });
        all.into_inner().ok().filter(|_| !host.is_stopped())
    }
}
