//! Basic moves: the turns that obey every rule but the stalemate ban.
//!
//! Turns come in groups that differ in one square, so that counting them or finding the first is cheap.

use std::ops::ControlFlow::{self, Break, Continue};

use kwet_game::{Action, Player};

use crate::attacks::Attacks;
use crate::board::{Role, Square, between, east, forward, squares, west, yattah_attacks};
use crate::options::Options;
use crate::state::State;
use crate::turn::{FROM, Move, PLACE, TO};

/// One turn for each of `targets`, numbered `base + stride * square`.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    base: u32,
    stride: u32,
    pub targets: u64,
    /// A square that all these turns change, besides their origin and target.
    pub via: u64,
}

const A1: Square = Square::new(0);

impl Group {
    /// `at_a1` is the turn whose target is a1.
    #[inline]
    fn new(at_a1: Move, stride: u32, targets: u64) -> Group {
        Group { base: at_a1.action().0, stride, targets, via: 0 }
    }

    /// Ne that each go `offset` squares up the numbering.
    #[inline]
    fn of_ne(offset: i32, targets: u64) -> Group {
        let group = Group::new(Move::Step { role: Role::Ne, from: A1, to: A1 }, FROM + TO, targets);
        Group { base: group.base.wrapping_add_signed(-offset), ..group }
    }

    #[inline]
    pub fn action(&self, target: Square) -> Action {
        Action(self.base.wrapping_add(self.stride * target.index() as u32))
    }
}

/// Receives groups, which may be empty, until it breaks.
pub(crate) trait Visit: FnMut(Group) -> ControlFlow<()> {}
impl<F: FnMut(Group) -> ControlFlow<()>> Visit for F {}

/// Drops are listed in this order, which is also the one order that search tries. With the Yattah first,
/// each later piece has equally many squares, so uniform drops make uniform arrangements.
const DROP_ORDER: [Role; 6] = [Role::Yattah, Role::Mingyi, Role::Sitke, Role::Sin, Role::Myin, Role::Ne];

pub(crate) struct Generator<'a> {
    state: &'a State,
    options: &'a Options,
    attacks: &'a Attacks,
    us: Player,
    occupied: u64,
    king: Option<Square>,
    /// Where a man other than the king must arrive: anywhere, unless the king is in check.
    remedies: u64,
    pinned: u64,
}

impl<'a> Generator<'a> {
    #[inline]
    pub fn new(state: &'a State, options: &'a Options) -> Self {
        let (us, occupied, attacks) = (state.mover, state.occupied(), &*options.attacks);
        let (king, mut remedies, mut pinned) = (state.king(us), !0, 0);
        if let Some(king) = king {
            for checker in squares(state.attackers(attacks, king, us.other(), occupied)) {
                let slides = state.all(Role::Yattah) & checker.bit() != 0;
                remedies &= checker.bit() | if slides { between(king, checker) } else { 0 };
            }
            for yattah in squares(state.men(us.other(), Role::Yattah) & (king.file() | king.rank())) {
                let shield = between(king, yattah) & occupied;
                if shield & shield.wrapping_sub(1) == 0 {
                    pinned |= shield;
                }
            }
        }
        Generator { state, options, attacks, us, occupied, king, remedies, pinned }
    }

    #[inline]
    pub fn in_check(&self) -> bool {
        self.remedies != !0
    }

    #[inline]
    pub fn has_move(&self) -> bool {
        self.visit(&mut break_at_a_turn).is_break()
    }

    /// Whether the basic moves are drops. They are never mixed with other turns.
    #[inline]
    pub fn must_drop(&self) -> bool {
        !self.state.hand(self.us).is_empty() && DROP_ORDER.into_iter().any(|role| self.drops(role) != 0)
    }

    /// Whether any man can move or capture without promoting.
    pub fn has_step(&self) -> bool {
        self.steps(&mut break_at_a_turn).is_break()
    }

    #[inline]
    pub fn visit(&self, visit: &mut impl Visit) -> ControlFlow<()> {
        if self.must_drop() {
            for role in DROP_ORDER {
                visit(Group::new(Move::Drop { role, to: A1 }, TO, self.drops(role)))?;
            }
            return Continue(());
        }
        self.steps(visit)?;
        let promotion = &self.options.promotion;
        let has_the_piece = self.state.men(self.us, promotion.role) != 0
            || self.state.hand(self.us).count(promotion.role) != 0;
        if !(promotion.limited && has_the_piece) {
            self.promotions(visit)?;
        }
        if self.state.open.is_some() {
            self.lifts(visit)?;
        }
        Continue(())
    }

    /// Where the man on `from` may go without exposing the king.
    #[inline]
    fn leash(&self, from: Square) -> u64 {
        match self.king {
            Some(king) if self.pinned & from.bit() != 0 => {
                // It must stay between the two, since a piece may be able to leap over either.
                let line = if king.rank() == from.rank() { king.rank() } else { king.file() };
                line & yattah_attacks(from, self.occupied)
            }
            _ => !0,
        }
    }

    /// Inlined, so that the role is a constant.
    #[inline(always)]
    fn pieces(&self, role: Role, visit: &mut impl Visit) -> ControlFlow<()> {
        for from in squares(self.state.men(self.us, role)) {
            let reach = self.attacks.of(role, self.us, from, self.occupied) & !self.state.side(self.us);
            let targets = reach & self.remedies & self.leash(from);
            visit(Group::new(Move::Step { role, from, to: A1 }, TO, targets))?;
        }
        Continue(())
    }

    #[inline]
    fn steps(&self, visit: &mut impl Visit) -> ControlFlow<()> {
        let (state, us) = (self.state, self.us);
        let ahead = if us == Player::First { 8 } else { -8 };
        let ne = state.men(us, Role::Ne);
        // A Ne pinned on the king's file may still advance. No pinned Ne may capture: only Yattah pin.
        let may_advance = ne & (!self.pinned | self.king.map_or(0, Square::file));
        visit(Group::of_ne(ahead, forward(may_advance, us) & !self.occupied & self.remedies))?;
        let (fronts, prey) = (forward(ne & !self.pinned, us), state.side(us.other()) & self.remedies);
        visit(Group::of_ne(ahead - 1, west(fronts) & prey))?;
        visit(Group::of_ne(ahead + 1, east(fronts) & prey))?;

        self.pieces(Role::Sitke, visit)?;
        self.pieces(Role::Sin, visit)?;
        self.pieces(Role::Myin, visit)?;
        self.pieces(Role::Yattah, visit)?;

        let Some(from) = self.king else { return Continue(()) };
        let reach = self.attacks.of(Role::Mingyi, us, from, 0) & !state.side(us);
        let targets = reach & !state.attacked_by(self.attacks, us.other(), self.occupied ^ from.bit());
        visit(Group::new(Move::Step { role: Role::Mingyi, from, to: A1 }, TO, targets))
    }

    fn promotions(&self, visit: &mut impl Visit) -> ControlFlow<()> {
        let (state, us, promotion) = (self.state, self.us, &self.options.promotion);
        let ne = state.men(us, Role::Ne);
        let anywhere = promotion.last_pawn && state.owned(us, Role::Ne) == 1;
        let zone = if anywhere { !0 } else { promotion.squares[us.index()] };
        for from in squares(if promotion.on_arrival { ne } else { ne & zone }) {
            let mut arrivals = from.bit();
            if promotion.on_arrival {
                arrivals |= forward(from.bit(), us) & !self.occupied;
                arrivals |= self.attacks.of(Role::Ne, us, from, 0) & state.side(us.other());
            }
            for to in squares(arrivals & zone) {
                let group = Group::new(Move::Promote { from, to, place: A1 }, PLACE, self.places(from, to));
                visit(Group { via: to.bit(), ..group })?;
            }
        }
        Continue(())
    }

    /// Where the new piece may be put when the Ne on `from` promotes on `to`.
    fn places(&self, from: Square, to: Square) -> u64 {
        let (state, us, promotion) = (self.state, self.us, &self.options.promotion);
        let neighbours = promotion.placement.around(to);
        let others = self.occupied & !(from.bit() | to.bit());
        let allowed = |place: &Square| {
            let occupied = others | place.bit();
            let attacked = |king: Option<Square>, by| {
                king.is_some_and(|king| state.attackers(self.attacks, king, by, occupied) & others != 0)
            };
            let is_quiet = || {
                self.attacks.of(promotion.role, us, *place, occupied) & state.side(us.other()) & others == 0
                    && !attacked(state.king(us.other()), us)
            };
            !attacked(self.king, us.other()) && (!promotion.quiet || is_quiet())
        };
        squares((to.bit() | neighbours) & !others).filter(allowed).fold(0, |set, place| set | place.bit())
    }

    /// Where a man from the hand may be dropped.
    fn drops(&self, role: Role) -> u64 {
        let (state, us) = (self.state, self.us);
        if state.hand(us).count(role) == 0 {
            return 0;
        }
        let mut free = !self.occupied;
        if let Some(open) = state.open {
            free |= if role == Role::Ne { 0 } else { state.men(us, Role::Ne) };
            free &= !open.barred[us.index()].map_or(0, Square::bit);
        }
        let mut targets = free & self.options.area(role, us) & self.remedies;
        if role == Role::Mingyi {
            targets &= !state.attacked_by(self.attacks, us.other(), self.occupied);
        }
        if let Some(their_king) = state.king(us.other()) {
            targets &= !self.attacks.of(role, us.other(), their_king, self.occupied);
        }
        if role == Role::Yattah {
            targets &= !restricted_file(state, self.options);
        }
        targets
    }

    fn lifts(&self, visit: &mut impl Visit) -> ControlFlow<()> {
        let (state, us) = (self.state, self.us);
        if !state.hand(us).is_empty() || state.open.is_none_or(|open| open.lifts_left[us.index()] == 0) {
            return Continue(());
        }
        for role in Role::ALL.into_iter().filter(|&role| role != Role::Ne) {
            let is_harmless = |&from: &Square| {
                let next = state.after(Move::Lift { role, from }, self.options);
                !next.in_check(self.attacks, us) && !next.in_check(self.attacks, us.other())
            };
            let targets =
                squares(state.men(us, role)).filter(is_harmless).fold(0, |set, from| set | from.bit());
            visit(Group::new(Move::Lift { role, from: A1 }, FROM, targets))?;
        }
        Continue(())
    }
}

#[inline]
pub(crate) fn break_at_a_turn(group: Group) -> ControlFlow<()> {
    if group.targets == 0 { Continue(()) } else { Break(()) }
}

/// The file on which the side to move may not drop a Yattah, if there is one.
pub(crate) fn restricted_file(state: &State, options: &Options) -> u64 {
    match state.king(Player::First) {
        Some(king) if options.file_restriction && state.mover == Player::Second => {
            let in_front = king.file() & !1 << king.index();
            let is_shielded = in_front & state.side(Player::First) & !state.all(Role::Ne) != 0;
            if is_shielded { 0 } else { king.file() }
        }
        _ => 0,
    }
}
