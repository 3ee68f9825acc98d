//! Numbering the positions of one table.
//!
//! From the outside in, a slot's number holds the placing of the pawns, the side to move, the squares of each group of
//! like men, and the details: which kind each exchangeable man is, and which men are marked. Pawns never go back, so the
//! slots of one placing of them form a slice that depends only on earlier slices and other tables.

use kwet_game::{Kind, MOST_MEN, Man, Placement, Player, Square, Symmetry};

use crate::Material;

/// Where each of the eight reflections takes each square. Bit 0 of its number mirrors the files, bit 1 the ranks, and bit
/// 2 then swaps files for ranks.
const REFLECTIONS: [[u8; 64]; 8] = {
    let (mut all, mut index) = ([[0; 64]; 8], 0);
    while index < 8 * 64 {
        let (way, square) = (index / 64, index as u8 % 64);
        let square = square ^ (7 * (way as u8 & 1)) ^ (28 * (way as u8 & 2));
        all[way][index % 64] = if way & 4 == 0 { square } else { square % 8 * 8 + square / 8 };
        index += 1;
    }
    all
};
const TRANSPOSED: usize = 4;
const LEFT_HALF: u64 = 0x0f0f_0f0f_0f0f_0f0f;
/// a1, d1, d4 and the squares between.
const TRIANGLE: u64 = 0x080c_0e0f;

/// `CHOOSE[k][n]` ways to choose k of n.
const CHOOSE: [[u32; 65]; MOST_MEN + 1] = {
    let (mut table, mut index) = ([[1; 65]; MOST_MEN + 1], 65);
    while index < 65 * (MOST_MEN + 1) {
        let (k, n) = (index / 65, index % 65);
        table[k][n] = if n == 0 { 0 } else { table[k][n - 1] + table[k - 1][n - 1] };
        index += 1;
    }
    table
};

#[inline]
pub(crate) fn squares(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let square = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        square
    })
}

/// Men of one side who are not told apart.
struct Group {
    side: Player,
    /// What they may be. There are several if they are exchangeable.
    kinds: Vec<u8>,
    count: usize,
    allowed: u64,
    /// Of each square among the allowed.
    places: [u8; 64],
    /// Every set of squares that they can fill, in the order of [`Self::rank`].
    sets: Vec<u64>,
}

impl Group {
    fn new(side: Player, kinds: Vec<u8>, count: usize, allowed: u64) -> Group {
        let mut places = [0; 64];
        squares(allowed).zip(0..).for_each(|(square, place)| places[usize::from(square)] = place);
        Group { side, kinds, count, allowed, places, sets: vec![0] }
    }

    fn len(&self) -> usize {
        CHOOSE[self.count][self.allowed.count_ones() as usize] as usize
    }

    fn list_sets(&mut self) {
        for _ in 0..self.count {
            let lower = |top: u8| self.sets.iter().take_while(move |&&set| set < 1 << top);
            self.sets =
                squares(self.allowed).flat_map(|top| lower(top).map(move |set| set | 1 << top)).collect();
        }
    }

    /// By the combinatorial number system.
    #[inline]
    fn rank(&self, set: u64) -> usize {
        squares(set)
            .zip(1..)
            .map(|(square, k)| CHOOSE[k][usize::from(self.places[usize::from(square)])] as usize)
            .sum()
    }
}

pub(crate) struct Index {
    /// Both sides' pawns, and then each group that has men.
    groups: Vec<Group>,
    /// By side and kind.
    group_of: [[u8; 8]; 2],
    symmetry: Symmetry,
    has_pawns: bool,
    /// The pawns of each slice, the most advanced first.
    slices: Vec<[u64; 2]>,
    /// By the ranks of both sides' pawns: twice the slice, and 1 more if it holds their mirror image.
    slice_of: Vec<u32>,
    /// The ways in which the exchangeable men can be chosen.
    choices: usize,
    /// And in which men can be marked.
    markings: usize,
    pub slice_len: usize,
}

impl Index {
    pub fn new(family: Material, kinds: &[Kind], has_marks: bool) -> Index {
        let mut index = Index::outline(family, kinds, has_marks);
        index.groups.iter_mut().for_each(Group::list_sets);
        index.slice_len = index.slots_of(&index.groups[2..]) as usize;
        index.cut_slices();
        index
    }

    /// About the [`Self::len`] of an index, found at once however large that is.
    pub fn estimate(family: Material, kinds: &[Kind], has_marks: bool) -> u64 {
        let index = Index::outline(family, kinds, has_marks);
        index.slots_of(&index.groups)
            / if index.has_pawns && index.symmetry != Symmetry::None { 2 } else { 1 }
    }

    fn slots_of(&self, groups: &[Group]) -> u64 {
        2 * self.details() as u64 * groups.iter().map(|group| group.len() as u64).product::<u64>()
    }

    /// With no sets and no slices.
    fn outline(family: Material, kinds: &[Kind], has_marks: bool) -> Index {
        let present =
            (0..kinds.len()).filter(|&kind| Player::BOTH.iter().any(|&side| family.count(side, kind) > 0));
        let symmetry = present.map(|kind| kinds[kind].symmetry).min().unwrap_or(Symmetry::None);
        let has_pawns = family.has_pawns();
        let (mut groups, mut group_of, mut choices) = (Vec::new(), [[0; 8]; 2], 1);
        let others =
            Player::BOTH.into_iter().flat_map(|side| (1..kinds.len()).rev().map(move |kind| (side, kind)));
        for (side, kind) in Player::BOTH
            .map(|side| (side, 0))
            .into_iter()
            .chain(others.filter(|&(side, kind)| family.count(side, kind) > 0))
        {
            let is_merged = |other: usize| family.is_merged(side, &kinds[other]);
            let members =
                (0..kinds.len()).filter(|&other| other == kind || (is_merged(kind) && is_merged(other)));
            let members = Vec::from_iter(members.map(|kind| kind as u8));
            members.iter().for_each(|&kind| group_of[side.index()][usize::from(kind)] = groups.len() as u8);
            choices *= members.len().pow(family.count(side, kind) as u32);
            let own =
                if side == Player::First { kinds[kind].squares } else { kinds[kind].squares.reverse_bits() };
            // Without pawns, reflections bring the first side's greatest man, who is royal, into a part of the board.
            let part = match symmetry {
                Symmetry::Mirror if !has_pawns && groups.len() == 2 => LEFT_HALF,
                Symmetry::Full if groups.len() == 2 => TRIANGLE,
                _ => !0,
            };
            groups.push(Group::new(side, members, family.count(side, kind), own & part));
        }
        let most_marked =
            Player::BOTH.map(|side| family.men_of(side)).into_iter().max().filter(|_| has_marks);
        let markings = 1 << most_marked.unwrap_or(0);
        let (slices, slice_of) = (Vec::new(), Vec::new());
        Index { groups, group_of, symmetry, has_pawns, slices, slice_of, choices, markings, slice_len: 0 }
    }

    fn cut_slices(&mut self) {
        let mirror = |pawns: [u64; 2]| pawns.map(|set| set.reverse_bits().swap_bytes());
        let is_folded = self.symmetry != Symmetry::None;
        let all = self.groups[0]
            .sets
            .iter()
            .flat_map(|&first| self.groups[1].sets.iter().map(move |&second| [first, second]));
        self.slices =
            all.filter(|&pawns| pawns[0] & pawns[1] == 0 && !(is_folded && mirror(pawns) < pawns)).collect();
        self.slices.sort_by_cached_key(|&pawns| steps_left(pawns));
        self.slice_of = vec![0; self.groups[0].sets.len() * self.groups[1].sets.len()];
        for (&pawns, slice) in self.slices.iter().zip(0..) {
            for (image, is_mirrored) in
                [(mirror(pawns), 1), (pawns, 0)].into_iter().skip(usize::from(!is_folded))
            {
                let place = self.pawns_place(image);
                self.slice_of[place] = 2 * slice + is_mirrored;
            }
        }
    }

    #[inline]
    fn pawns_place(&self, [first, second]: [u64; 2]) -> usize {
        self.groups[0].rank(first) * self.groups[1].sets.len() + self.groups[1].rank(second)
    }

    pub fn len(&self) -> usize {
        self.slices.len() * self.slice_len
    }

    /// The numbers of slices in each run whose pawns have as far to go. Those of one run do not depend on each other.
    pub fn levels(&self) -> impl Iterator<Item = usize> {
        self.slices.chunk_by(|&a, &b| steps_left(a) == steps_left(b)).map(<[_]>::len)
    }

    /// The slots that differ only in their details lie side by side, and are this many.
    #[inline]
    pub fn details(&self) -> usize {
        self.choices * self.markings
    }

    /// Whether each man of this family stands where his kind may.
    #[inline]
    pub fn holds(&self, placement: &Placement) -> bool {
        placement
            .men()
            .iter()
            .all(|man| man.kind != 0 || self.groups[man.side.index()].allowed >> man.square.0 & 1 != 0)
    }

    #[inline]
    fn sets(&self, placement: &Placement, way: usize) -> [u64; MOST_MEN + 2] {
        let mut sets = [0; MOST_MEN + 2];
        for man in placement.men() {
            let group = self.group_of[man.side.index()][usize::from(man.kind % 8)];
            sets[usize::from(group)] |= 1 << REFLECTIONS[way][usize::from(man.square.0 % 64)];
        }
        sets
    }

    /// The slot of a placement that this index [holds](Self::holds).
    #[inline]
    pub fn slot(&self, placement: &Placement) -> usize {
        let sets = self.sets(placement, 0);
        let (slice, way) = if self.has_pawns {
            let entry = self.slice_of[self.pawns_place([sets[0], sets[1]])] as usize;
            (entry / 2, entry % 2)
        } else {
            let (file, rank) = (sets[2].trailing_zeros() % 8, sets[2].trailing_zeros() / 8);
            let (across, up) = (file.min(7 - file), rank.min(7 - rank));
            let flips = usize::from(file > 3) + 2 * usize::from(rank > 3);
            match self.symmetry {
                Symmetry::None => (0, 0),
                Symmetry::Mirror => (0, flips % 2),
                // On the diagonal two reflections will do, and only the lesser slot is used.
                Symmetry::Full if across == up => {
                    let [a, b] = [flips, flips + TRANSPOSED]
                        .map(|way| self.within_slice(placement, &self.sets(placement, way), way));
                    return a.min(b);
                }
                Symmetry::Full => (0, flips + TRANSPOSED * usize::from(up > across)),
            }
        };
        let sets = if way == 0 { sets } else { self.sets(placement, way) };
        slice * self.slice_len + self.within_slice(placement, &sets, way)
    }

    #[inline]
    fn within_slice(&self, placement: &Placement, sets: &[u64], way: usize) -> usize {
        let groups = self.groups.iter().zip(sets).skip(2);
        let slot = groups
            .fold(placement.mover.index(), |slot, (group, &set)| slot * group.sets.len() + group.rank(set));
        if self.details() == 1 { slot } else { slot * self.details() + self.detail(placement, way) }
    }

    /// Its digits go by the men's squares, lowest first.
    fn detail(&self, placement: &Placement, way: usize) -> usize {
        let mut sorted = *placement;
        sorted.men_mut().sort_unstable_by_key(|man| REFLECTIONS[way][usize::from(man.square.0)]);
        let (mut choice, mut marking) = (0, 0);
        for man in sorted.men().iter().rev() {
            let kinds = &self.group(man).kinds;
            choice = choice * kinds.len() + kinds.iter().position(|&kind| kind == man.kind).unwrap_or(0);
            if man.side != placement.mover {
                marking = 2 * marking + usize::from(man.is_marked);
            }
        }
        choice * self.markings + marking
    }

    fn group(&self, man: &Man) -> &Group {
        &self.groups[usize::from(self.group_of[man.side.index()][usize::from(man.kind)])]
    }

    /// The placement in a slot, unless two men share a square in it, or it is not the slot that they use.
    #[inline]
    pub fn placement(&self, slot: usize) -> Option<Placement> {
        let (pawns, within) = (self.slices[slot / self.slice_len], slot % self.slice_len);
        let (mut rest, mut occupied) = (within / self.details(), 0);
        let mut placement = Placement::new(Player::First);
        for (place, group) in self.groups.iter().enumerate().rev() {
            let set = if place < 2 { pawns[place] } else { group.sets[rest % group.sets.len()] };
            rest /= if place < 2 { 1 } else { group.sets.len() };
            if set & occupied != 0 {
                return None;
            }
            occupied |= set;
            for square in squares(set).map(Square) {
                placement.push(Man { side: group.side, kind: group.kinds[0], square, is_marked: false });
            }
        }
        placement.mover = Player::BOTH[rest];
        if self.details() > 1 {
            placement = self.with_detail(placement, within % self.details())?;
        }
        (self.symmetry != Symmetry::Full || self.slot(&placement) == slot).then_some(placement)
    }

    /// The same squares with another of the [`Self::details`], unless that marks more men than there are.
    pub fn with_detail(&self, mut placement: Placement, detail: usize) -> Option<Placement> {
        let (mut choice, mut marking, mover) =
            (detail / self.markings, detail % self.markings, placement.mover);
        placement.men_mut().sort_unstable_by_key(|man| man.square.0);
        for man in placement.men_mut() {
            let kinds = &self.group(man).kinds;
            (man.kind, choice) = (kinds[choice % kinds.len()], choice / kinds.len());
            man.is_marked = man.side != mover && marking % 2 == 1;
            marking >>= usize::from(man.side != mover);
        }
        (marking == 0).then_some(placement)
    }

    /// How many placements use the slot of this one.
    pub fn images(&self, placement: &Placement) -> u64 {
        let ways = [1, 2, 8][self.symmetry as usize];
        let fixed_part = if self.has_pawns { 2 } else { self.groups.len() };
        let own = self.sets(placement, 0);
        (ways / (0..ways).filter(|&way| self.sets(placement, way)[..fixed_part] == own[..fixed_part]).count())
            as u64
    }
}

fn steps_left([first, second]: [u64; 2]) -> u32 {
    squares(first).chain(squares(second.swap_bytes())).map(|square| u32::from(7 - square / 8)).sum()
}
