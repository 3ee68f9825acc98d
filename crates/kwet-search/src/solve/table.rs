//! What has been proved so far, in bounded memory.

/// The slots that one hash may use.
const BUCKET: usize = 4;

/// What is known of one state. Both bounds count the attacker's turns.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge {
    /// A forced win takes at least this many.
    pub(crate) at_least: u8,
    /// A forced win takes at most this many; `u8::MAX` if none has been found.
    pub(crate) at_most: u8,
}

impl Knowledge {
    pub(crate) const NONE: Knowledge = Knowledge { at_least: 1, at_most: u8::MAX };
}

#[derive(Clone, Copy)]
struct Slot<S> {
    hash: u32,
    known: Knowledge,
    state: S,
}

pub(crate) struct Table<S> {
    /// The length is a power of two.
    slots: Vec<Option<Slot<S>>>,
    filled: usize,
    most_slots: usize,
}

impl<S: Copy + PartialEq> Table<S> {
    /// A table that starts small, so that easy problems stay cheap, and grows to at most `bytes`.
    pub(crate) fn new(bytes: usize) -> Self {
        Table { slots: vec![None; BUCKET], filled: 0, most_slots: bytes / size_of::<Option<Slot<S>>>() }
    }

    fn bucket(&self, hash: u32) -> std::ops::Range<usize> {
        let start = (hash as usize * BUCKET) & (self.slots.len() - 1);
        start..start + BUCKET
    }

    pub(crate) fn get(&self, hash: u32, state: &S) -> Knowledge {
        let mut slots = self.slots[self.bucket(hash)].iter().map_while(Option::as_ref);
        slots
            .find(|slot| slot.hash == hash && slot.state == *state)
            .map_or(Knowledge::NONE, |slot| slot.known)
    }

    pub(crate) fn put(&mut self, hash: u32, state: &S, known: Knowledge) {
        if self.filled * 2 > self.slots.len() && self.slots.len() * 2 <= self.most_slots {
            let larger = vec![None; self.slots.len() * 2];
            self.filled = 0;
            std::mem::replace(&mut self.slots, larger)
                .into_iter()
                .flatten()
                .for_each(|slot| self.place(slot));
        }
        self.place(Slot { hash, known, state: *state });
    }

    /// Takes the state's own slot, or else an empty one, or else the one that was least work to fill.
    fn place(&mut self, new: Slot<S>) {
        let bucket = self.bucket(new.hash);
        let worth = |slot: &&mut Option<Slot<S>>| match slot {
            Some(slot) if slot.hash == new.hash && slot.state == new.state => 0,
            None => 1,
            Some(Slot { known, .. }) if known.at_most == u8::MAX => 1 + known.at_least,
            Some(Slot { known, .. }) => 2 + known.at_most,
        };
        let slot = self.slots[bucket].iter_mut().min_by_key(worth).expect("a bucket has slots");
        self.filled += usize::from(slot.replace(new).is_none());
    }
}
