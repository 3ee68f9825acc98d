//! A position, and what a turn does to it.

use kwet_game::{Player, hash_words};

use crate::attacks::Attacks;
use crate::board::{PAWN_LINE, Role, Square, for_side, has, squares};
use crate::options::{Options, Setup};
use crate::turn::Move;

/// The men that a side has yet to drop: five bits for each role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hand(u32);

impl Hand {
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn count(self, role: Role) -> u32 {
        self.0 >> (5 * role as u32) & 31
    }

    pub const fn add(&mut self, role: Role) {
        self.0 += 1 << (5 * role as u32);
    }

    const fn take(&mut self, role: Role) {
        self.0 -= 1 << (5 * role as u32);
    }

    /// Whether there is more than one man.
    pub fn has_several(self) -> bool {
        Role::ALL.map(|role| self.count(role)).iter().sum::<u32>() > 1
    }
}

/// A Gollon set-up that is still open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OpenSetup {
    pub lifts_left: [u8; 2],
    /// The square that a side's lifted piece may not return to.
    pub barred: [Option<Square>; 2],
}

/// The count against a lone king.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Count {
    pub limit: u16,
    pub plies: u16,
}

/// A Sittuyin position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub(crate) roles: [u64; 6],
    pub(crate) sides: [u64; 2],
    pub(crate) hands: [Hand; 2],
    pub(crate) mover: Player,
    pub(crate) quiet: u16,
    pub(crate) move_number: u16,
    pub(crate) count: Option<Count>,
    pub(crate) open: Option<OpenSetup>,
}

impl State {
    pub(crate) const EMPTY: State = State {
        roles: [0; 6],
        sides: [0; 2],
        hands: [Hand(0); 2],
        mover: Player::First,
        quiet: 0,
        move_number: 1,
        count: None,
        open: None,
    };

    pub(crate) fn start(options: &Options) -> State {
        use Role::{Mingyi, Myin, Sin, Sitke, Yattah};
        let mut state = State::EMPTY;
        for player in Player::BOTH {
            state.put(player, Role::Ne, for_side(PAWN_LINE, player));
            for role in [Mingyi, Sitke, Sin, Sin, Myin, Myin, Yattah, Yattah] {
                state.hands[player.index()].add(role);
            }
        }
        if options.setup == Setup::Gollon {
            state.open = Some(OpenSetup { lifts_left: [options.max_lifts; 2], barred: [None; 2] });
        }
        state
    }

    #[inline]
    pub(crate) fn side(&self, player: Player) -> u64 {
        self.sides[player.index()]
    }

    #[inline]
    pub(crate) fn all(&self, role: Role) -> u64 {
        self.roles[role as usize]
    }

    #[inline]
    pub(crate) fn men(&self, player: Player, role: Role) -> u64 {
        self.side(player) & self.all(role)
    }

    #[inline]
    pub(crate) fn occupied(&self) -> u64 {
        self.sides[0] | self.sides[1]
    }

    #[inline]
    pub(crate) fn hand(&self, player: Player) -> Hand {
        self.hands[player.index()]
    }

    /// Whether either side has a man to drop.
    #[inline]
    pub(crate) fn is_arranging(&self) -> bool {
        self.hands[0].0 | self.hands[1].0 != 0
    }

    /// On the board and in hand together.
    #[inline]
    pub(crate) fn owned(&self, player: Player, role: Role) -> u32 {
        self.men(player, role).count_ones() + self.hand(player).count(role)
    }

    /// `None` while the king is in hand.
    #[inline]
    pub(crate) fn king(&self, player: Player) -> Option<Square> {
        let king = self.men(player, Role::Mingyi);
        (king != 0).then(|| Square::first(king))
    }

    #[inline]
    pub(crate) fn role_at(&self, square: Square) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.all(role) & square.bit() != 0)
    }

    /// The number of the role on `square`, or 0 if it is empty, found without branching.
    #[inline]
    pub(crate) fn role_number(&self, square: Square) -> u16 {
        let [_, sitke, sin, myin, yattah, mingyi] = self.roles;
        let bit = |set| has(set, square);
        bit(sitke | myin | mingyi) + 2 * bit(sin | myin) + 4 * bit(yattah | mingyi)
    }

    pub(crate) fn man_at(&self, square: Square) -> Option<(Player, Role)> {
        let player = if self.sides[0] & square.bit() != 0 { Player::First } else { Player::Second };
        self.role_at(square).map(|role| (player, role))
    }

    /// The men of `by` that attack `square`, if only `occupied` stood in the way.
    #[inline]
    pub(crate) fn attackers(&self, attacks: &Attacks, square: Square, by: Player, occupied: u64) -> u64 {
        let from_there = |role| attacks.of(role, by.other(), square, occupied) & self.all(role);
        let leapers = from_there(Role::Ne) | from_there(Role::Sitke) | from_there(Role::Sin);
        (leapers | from_there(Role::Myin) | from_there(Role::Mingyi) | from_there(Role::Yattah))
            & self.side(by)
    }

    /// Every square that `by` attacks, if only `occupied` stood in the way.
    #[inline]
    pub(crate) fn attacked_by(&self, attacks: &Attacks, by: Player, occupied: u64) -> u64 {
        let reach = |role| attacks.of_all(role, by, self.men(by, role));
        let leapers = reach(Role::Ne) | reach(Role::Sitke) | reach(Role::Sin) | reach(Role::Myin);
        squares(self.men(by, Role::Yattah)).fold(leapers | reach(Role::Mingyi), |set, from| {
            set | attacks.of(Role::Yattah, by, from, occupied)
        })
    }

    #[inline]
    pub(crate) fn in_check(&self, attacks: &Attacks, player: Player) -> bool {
        self.king(player)
            .is_some_and(|king| self.attackers(attacks, king, player.other(), self.occupied()) != 0)
    }

    #[inline]
    pub(crate) fn put(&mut self, player: Player, role: Role, set: u64) {
        self.roles[role as usize] |= set;
        self.sides[player.index()] |= set;
    }

    #[inline]
    fn clear(&mut self, set: u64) {
        self.roles = self.roles.map(|men| men & !set);
        self.sides = self.sides.map(|men| men & !set);
    }

    /// The position with `player`'s pieces back in hand.
    pub(crate) fn with_pieces_in_hand(mut self, player: Player) -> State {
        for role in Role::ALL.into_iter().filter(|&role| role != Role::Ne) {
            let pieces = self.men(player, role);
            (0..pieces.count_ones()).for_each(|_| self.hands[player.index()].add(role));
            self.clear(pieces);
        }
        self
    }

    /// The position after a turn, which need not be legal.
    #[inline]
    pub(crate) fn after(&self, turn: Move, options: &Options) -> State {
        let us = self.mover;
        let mut next = State { mover: us.other(), quiet: 0, ..*self };
        let mut counts_as_move = true;
        match turn {
            Move::Step { role, from, to } => {
                if role != Role::Ne && self.occupied() & to.bit() == 0 {
                    next.quiet = self.quiet.saturating_add(1);
                }
                next.clear(from.bit() | to.bit());
                next.put(us, role, to.bit());
                next.open = None;
            }
            Move::Promote { from, to, place } => {
                next.clear(from.bit() | to.bit());
                next.put(us, options.promotion.role, place.bit());
                next.open = None;
            }
            Move::Drop { role, to } => {
                next.drop(us, role, to);
                if options.drops_in_a_row() {
                    counts_as_move = false;
                    if !next.hand(us).is_empty() {
                        next.mover = us;
                    }
                }
            }
            Move::Lift { role, from } => {
                next.clear(from.bit());
                next.hands[us.index()].add(role);
                if let Some(open) = &mut next.open {
                    open.lifts_left[us.index()] = open.lifts_left[us.index()].saturating_sub(1);
                    open.barred[us.index()] = Some(from);
                }
            }
        }
        next.move_number = self.move_number.saturating_add(u16::from(us == Player::Second && counts_as_move));
        if options.counting {
            next.count = match self.count {
                Some(count) => Some(Count { plies: count.plies.saturating_add(1), ..count }),
                None => next.count_limit().map(|limit| Count { limit, plies: 0 }),
            };
        }
        next
    }

    fn drop(&mut self, player: Player, role: Role, to: Square) {
        if self.occupied() & to.bit() != 0 {
            self.clear(to.bit());
            self.hands[player.index()].add(Role::Ne);
        }
        self.hands[player.index()].take(role);
        self.put(player, role, to.bit());
        if let Some(open) = &mut self.open {
            open.barred[player.index()] = None;
        }
    }

    /// The limit of the count that starts in this position, if one does.
    #[inline]
    pub(crate) fn count_limit(&self) -> Option<u16> {
        let besides_king = self.side(self.mover) & !self.all(Role::Mingyi);
        if besides_king | self.all(Role::Ne) != 0 || self.is_arranging() {
            return None;
        }
        let limits = [(Role::Yattah, 32), (Role::Sin, 88), (Role::Myin, 128)];
        limits.into_iter().find(|&(role, _)| self.all(role) != 0).map(|(_, limit)| limit)
    }

    #[inline]
    pub(crate) fn key(&self) -> u64 {
        let [ne, sitke, sin, myin, yattah, mingyi] = self.roles;
        let hands = u64::from(self.hands[0].0) << 32 | u64::from(self.hands[1].0) << 1;
        // Three bit planes tell the six roles and the empty square apart.
        let planes = [ne | sin | yattah, sitke | sin | mingyi, myin | yattah | mingyi];
        let key =
            hash_words(&[planes[0], planes[1], planes[2], self.sides[0], hands | self.mover.index() as u64]);
        self.open.map_or(key, |open| {
            let [red, black] = open.barred.map(|square| square.map_or(0, Square::bit));
            hash_words(&[key, red, black, open.lifts_left[0].into(), open.lifts_left[1].into()])
        })
    }
}
