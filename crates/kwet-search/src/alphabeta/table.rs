//! The transposition table, which threads share without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::score::{DECISIVE, Window};

const SLOT_BYTES: usize = 16;
/// Depths are stored in eighths of a ply.
const DEPTH_STEPS: f32 = 8.0;
/// Stands for a field that is `None`.
const NONE: i16 = i16::MIN;

/// What a score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    /// That of a search within `window` that returned `score`.
    pub fn of(score: i32, window: Window) -> Bound {
        match score {
            _ if score >= window.beta => Bound::Lower,
            _ if score > window.alpha => Bound::Exact,
            _ => Bound::Upper,
        }
    }
}

/// What is known of one position, for its mover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub score: i32,
    pub bound: Bound,
    pub depth: f32,
    /// The network's own score.
    pub evaluation: Option<i32>,
    /// The place of the best action among `search_actions`.
    pub best: Option<usize>,
}

impl Entry {
    /// Whether the true score is known to be at least `score`, or else at most, whichever of the two the entry's is.
    #[inline]
    pub fn settles(&self, score: i32) -> bool {
        self.bound != if self.score >= score { Bound::Upper } else { Bound::Lower }
    }
}

/// Results by position. A slot is two words, the first being the key xor the second, so a slot that two threads wrote
/// at once matches no key.
pub struct Table {
    words: Vec<AtomicU64>,
    /// Counts searches, modulo 16.
    age: u64,
}

impl Table {
    /// An empty table of about `bytes`. The system provides its memory as it is used.
    pub fn new(bytes: usize) -> Table {
        let words = vec![0; 2 * (bytes / SLOT_BYTES).max(1)];
        kwet_game::prefer_large_pages(&words);
        Table { words: words.into_iter().map(AtomicU64::new).collect(), age: 0 }
    }

    /// Its size.
    pub fn bytes(&self) -> usize {
        self.words.len() / 2 * SLOT_BYTES
    }

    /// The part of it that holds results, judged by a sample.
    pub fn used_bytes(&self) -> usize {
        let sample = &self.words[..self.words.len().min(512)];
        self.bytes() / sample.len() * sample.iter().filter(|word| word.load(Relaxed) != 0).count()
    }

    /// Lets the results so far give way to those of a new search.
    pub fn grow_older(&mut self) {
        self.age = (self.age + 1) % 16;
    }

    #[inline]
    fn slot(&self, key: u64) -> &[AtomicU64] {
        let index = ((u128::from(key) * (self.words.len() / 2) as u128) >> 64) as usize;
        &self.words[2 * index..][..2]
    }

    /// Whether it is too large for a processor's caches, so that a slot takes as long to arrive as the features to find.
    #[inline]
    pub(super) fn is_far(&self) -> bool {
        self.bytes() > 16 << 20
    }

    /// Readies the slot of `key` for a [`Self::get`] that is soon to come.
    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        kwet_game::prefetch(&self.slot(key)[0]);
    }

    /// Forced results count their plies from the root, which is `ply` turns back; the table counts from the position.
    #[inline]
    pub(super) fn get(&self, key: u64, ply: i32) -> Option<Entry> {
        let slot = self.slot(key);
        let data = slot[1].load(Relaxed);
        let bound = match data >> 58 & 3 {
            _ if slot[0].load(Relaxed) ^ data != key => return None,
            1 => Bound::Upper,
            2 => Bound::Lower,
            3 => Bound::Exact,
            _ => return None,
        };
        let field = |shift: u32| Some((data >> shift) as i16).filter(|&field| field != NONE);
        Some(Entry {
            score: shifted((data as i16).into(), -ply),
            bound,
            depth: depth_of(data),
            evaluation: field(16).map(i32::from),
            best: field(32).map(|place| place as usize),
        })
    }

    #[inline]
    pub(super) fn put(&self, key: u64, ply: i32, entry: Entry) {
        let slot = self.slot(key);
        let old = slot[1].load(Relaxed);
        if old >> 60 == self.age && entry.bound != Bound::Exact && depth_of(old) > entry.depth.max(0.0) + 3.0
        {
            return;
        }
        let word = |field: Option<i16>| u64::from(field.unwrap_or(NONE) as u16);
        let data = word(Some(shifted(entry.score, ply) as i16))
            | word(entry.evaluation.map(|score| score as i16)) << 16
            | word(entry.best.and_then(|place| place.try_into().ok())) << 32
            | ((entry.depth * DEPTH_STEPS + 0.99) as u64).min(1023) << 48
            | (entry.bound as u64) << 58
            | self.age << 60;
        slot[0].store(key ^ data, Relaxed);
        slot[1].store(data, Relaxed);
    }
}

#[inline]
fn depth_of(data: u64) -> f32 {
    (data >> 48 & 1023) as f32 / DEPTH_STEPS
}

#[inline]
fn shifted(score: i32, plies: i32) -> i32 {
    if score.abs() >= DECISIVE { score + score.signum() * plies } else { score }
}

#[cfg(test)]
mod tests {
    use super::super::score::WIN;
    use super::*;

    #[test]
    fn an_entry_comes_back_under_its_key_with_a_win_counted_from_the_new_root() {
        let table = Table::new(1 << 10);
        let entry =
            Entry { score: 7 - WIN, bound: Bound::Upper, depth: 2.5, evaluation: Some(-40), best: None };
        table.put(u64::MAX, 5, entry);
        assert_eq!(table.get(u64::MAX, 1), Some(Entry { score: 3 - WIN, ..entry }));
        assert_eq!((table.get(u64::MAX - 1, 1), table.get(0, 1)), (None, None));
    }

    #[test]
    fn a_deep_result_outlasts_shallow_ones_until_the_next_search() {
        let mut table = Table::new(0);
        let entry = |depth| Entry { score: 1, bound: Bound::Lower, depth, evaluation: None, best: Some(3) };
        table.put(1, 0, entry(9.0));
        table.put(2, 0, entry(1.0));
        assert_eq!((table.get(1, 0), table.get(2, 0)), (Some(entry(9.0)), None));
        table.grow_older();
        table.put(2, 0, entry(1.0));
        assert_eq!(table.get(2, 0), Some(entry(1.0)));
    }
}
