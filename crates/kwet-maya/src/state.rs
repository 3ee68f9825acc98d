//! A position, and what an action does to it.

use kwet_game::{Action, Player, hash_words};

use crate::action::{DECLINE, Move};
use crate::attacks;
use crate::board::{Board, Role};
use crate::powers::Army;
use crate::rules::{MayaPromotion, Options};
use crate::square::{LIGHT_SQUARES, Square, forward, is_single, only_if, rank, squares};

/// The exchanges on offer in mid-turn, as files of the mover's last rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offers {
    /// Pieces that the pawn just moved supports. Each may be exchanged.
    pub(crate) fresh: u8,
    /// Under `every-move`, the other supported pieces. One of them may be exchanged.
    pub(crate) standing: u8,
}

/// A position of Maya Chess, between turns or with exchanges still to choose.
// Powers are not kept here: they are cheap to work out, and many states never need them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub(crate) board: Board,
    pub(crate) mover: Player,
    /// The square that a pawn has just passed over. Between turns, only if it can legally be taken there.
    pub(crate) en_passant: Option<Square>,
    pub(crate) offers: Offers,
    pub(crate) quiet_plies: u16,
    pub(crate) move_number: u16,
}

impl State {
    pub(crate) fn start(options: Options) -> State {
        let mut board = Board::default();
        for side in Player::BOTH {
            for role in Role::ALL {
                board.put(side, role, role.home(side));
            }
        }
        board.unmoved = board.occupied() & !board.role(Role::Pawn);
        if !options.transference {
            board.unmoved = board.castlers();
        }
        let offers = Offers::default();
        State { board, mover: Player::First, en_passant: None, offers, quiet_plies: 0, move_number: 1 }
    }

    #[inline]
    pub(crate) fn mid_turn(&self) -> bool {
        self.offers != Offers::default()
    }

    /// The pieces that may still be exchanged this turn.
    #[inline]
    pub(crate) fn on_offer(&self) -> u64 {
        u64::from(self.offers.fresh | self.offers.standing) << Square::first(rank(self.mover, 8)).index()
    }

    #[inline]
    pub(crate) fn enemy(&self, options: Options) -> Army<'_> {
        Army::new(&self.board, self.mover.other(), options)
    }

    /// A piece that checks the mover's king.
    #[inline]
    pub(crate) fn checker(&self, options: Options) -> Option<Square> {
        self.enemy(options).attacker(self.board.king(self.mover))
    }

    /// The squares of the mover's last rank on which an officer earns a Maya promotion.
    #[inline]
    pub(crate) fn exchange_squares(&self, options: Options) -> u64 {
        let supported = attacks::pawns(self.mover, self.board.pieces(self.mover, Role::Pawn));
        only_if(options.maya_promotion != MayaPromotion::Off, supported & rank(self.mover, 8))
    }

    /// The mover's pawns that can legally capture en passant.
    #[inline]
    pub(crate) fn en_passant_captors(&self, options: Options) -> u64 {
        let Some(to) = self.en_passant else { return 0 };
        let (enemy, king) = (self.enemy(options), self.board.king(self.mover));
        let victim = forward(enemy.side, to.bit());
        squares(attacks::pawns(enemy.side, to.bit()) & self.board.pieces(self.mover, Role::Pawn))
            .filter(|from| enemy.after(from.bit() | victim, to.bit()).attacker(king).is_none())
            .fold(0, |all, from| all | from.bit())
    }

    #[inline]
    pub(crate) fn after(&self, action: Action, options: Options) -> State {
        let mut next = *self;
        if !self.mid_turn() {
            next.make_move(Move::decode(action), options);
        } else if action == DECLINE {
            next.offers = Offers::default();
        } else {
            next.exchange(Move::decode(action));
        }
        if !next.mid_turn() {
            next.move_number = next.move_number.saturating_add(self.mover.index() as u16);
            next.mover = self.mover.other();
            // Only now, since an exchange can change whether the capture is legal.
            next.drop_idle_en_passant(options);
        }
        next
    }

    #[inline]
    pub(crate) fn drop_idle_en_passant(&mut self, options: Options) {
        if self.en_passant_captors(options) == 0 {
            self.en_passant = None;
        }
    }

    #[inline]
    fn make_move(&mut self, step: Move, options: Options) {
        let (Move { from, to, becomes }, side) = (step, self.mover);
        let role = self.board.role_on(from);
        let is_quiet = role != Role::Pawn && !to.is_in(self.board.occupied());
        self.quiet_plies = if is_quiet { self.quiet_plies.saturating_add(1) } else { 0 };
        self.board.clear(from.bit() | to.bit());
        self.board.put(side, becomes.unwrap_or(role), to.bit());

        let en_passant = self.en_passant.take();
        if role == Role::Pawn {
            if en_passant == Some(to) {
                self.board.clear(forward(side.other(), to.bit()));
            } else if from.rank().abs_diff(to.rank()) == 2 {
                self.en_passant = Some(Square::first(forward(side, from.bit())));
            }
        } else if role == Role::King && step.is_castling() {
            let corner = if to.file() > from.file() { 7 } else { 0 };
            self.board.clear(Square::at(corner, from.rank()).bit());
            self.board.put(side, Role::Rook, attacks::between(from, to));
        }
        if !options.transference {
            self.board.unmoved = self.board.castlers();
        }

        let others = self.board.side(side) & self.board.officers() & rank(side, 8) & !to.bit();
        if others != 0 {
            let supported = others & self.exchange_squares(options);
            let fresh = supported & attacks::pawns(side, to.bit() & self.board.role(Role::Pawn));
            let standing = only_if(options.maya_promotion == MayaPromotion::EveryMove, supported & !fresh);
            let files = |set: u64| (set | set >> 56) as u8;
            self.offers = Offers { fresh: files(fresh), standing: files(standing) };
        }
    }

    fn exchange(&mut self, Move { to, becomes, .. }: Move) {
        let role = becomes.unwrap_or(self.board.role_on(to));
        self.board.clear(to.bit());
        self.board.put(self.mover, role, to.bit());
        // Exchanges go in file order, so that one sequence of actions makes each turn.
        let later_files = 0xfe << to.file();
        let was_standing = self.offers.standing >> to.file() & 1 != 0;
        self.offers.fresh &= later_files;
        self.offers.standing &= if was_standing { 0 } else { later_files };
    }

    /// Whether too little is left for either side to mate.
    #[inline]
    pub(crate) fn lacks_material(&self, options: Options) -> bool {
        let board = &self.board;
        let others = board.occupied() & !board.role(Role::King);
        if options.transference {
            // A king lends its powers to any one piece, and the two can then mate.
            return others == 0;
        }
        let lone_knight = others == board.role(Role::Knight) && is_single(others);
        let one_colour = others & LIGHT_SQUARES == 0 || others & !LIGHT_SQUARES == 0;
        lone_knight || others == board.role(Role::Bishop) && one_colour
    }

    #[inline]
    pub(crate) fn key(&self) -> u64 {
        let [ones, twos, fours] = self.board.role_bits();
        // No role is spelled 111, which leaves that for pawns and so sets them apart from empty squares.
        let pawns = self.board.role(Role::Pawn);
        // Unmoved pieces stand on the end ranks, so the bytes between are free.
        let rest = self.board.unmoved
            | (self.mover.index() as u64) << 8
            | self.en_passant.map_or(0, |square| square.index() as u64) << 16
            | u64::from(self.offers.fresh) << 24
            | u64::from(self.offers.standing) << 32;
        hash_words(&[self.board.side(Player::First), ones | pawns, twos | pawns, fours | pawns, rest])
    }
}
