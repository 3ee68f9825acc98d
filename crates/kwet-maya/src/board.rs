//! What stands where.

use kwet_game::Player;

use crate::square::{Square, only_if, rank};

/// What is written on a piece: the rules call it the piece's kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    pub(crate) const ALL: [Role; 6] =
        [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King];

    /// The roles that can be false, and that promotions choose from.
    pub(crate) const OFFICERS: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    #[inline]
    pub(crate) const fn is_officer(self) -> bool {
        !matches!(self, Role::Pawn | Role::King)
    }

    /// In pawns.
    pub(crate) const fn value(self) -> i32 {
        [1, 3, 3, 5, 9, 0][self.index()]
    }

    pub(crate) const fn name(self) -> &'static str {
        ["pawn", "knight", "bishop", "rook", "queen", "king"][self.index()]
    }

    pub(crate) const fn letter(self) -> char {
        ['p', 'n', 'b', 'r', 'q', 'k'][self.index()]
    }

    pub(crate) fn from_letter(letter: char) -> Option<Role> {
        Role::ALL.into_iter().find(|role| role.letter() == letter.to_ascii_lowercase())
    }

    /// Where `side`'s pieces of this role start.
    pub(crate) const fn home(self, side: Player) -> u64 {
        let white: u64 = [0xff00, 0x42, 0x24, 0x81, 0x08, 0x10][self.index()];
        match side {
            Player::First => white,
            Player::Second => white.swap_bytes(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Board {
    sides: [u64; 2],
    roles: [u64; 6],
    /// The unmoved pieces other than pawns. Without transference, only those with a castling right.
    pub(crate) unmoved: u64,
}

impl Board {
    #[inline]
    pub(crate) fn side(&self, side: Player) -> u64 {
        self.sides[side.index()]
    }

    #[inline]
    pub(crate) fn role(&self, role: Role) -> u64 {
        self.roles[role.index()]
    }

    #[inline]
    pub(crate) fn pieces(&self, side: Player, role: Role) -> u64 {
        self.side(side) & self.role(role)
    }

    #[inline]
    pub(crate) fn occupied(&self) -> u64 {
        self.sides[0] | self.sides[1]
    }

    /// Both sides' knights, bishops, rooks and queens.
    #[inline]
    pub(crate) fn officers(&self) -> u64 {
        self.occupied() & !(self.role(Role::Pawn) | self.role(Role::King))
    }

    /// Those of `side`'s pieces that have moved at least once.
    #[inline]
    pub(crate) fn moved(&self, side: Player) -> u64 {
        self.side(side) & !self.unmoved & !(self.role(Role::Pawn) & rank(side, 2))
    }

    #[inline]
    pub(crate) fn king(&self, side: Player) -> Square {
        Square::first(self.pieces(side, Role::King))
    }

    /// Three sets that spell each piece's [`Role::index`] in binary.
    #[inline]
    pub(crate) fn role_bits(&self) -> [u64; 3] {
        let [_, knights, bishops, rooks, queens, kings] = self.roles;
        [knights | rooks | kings, bishops | rooks, queens | kings]
    }

    /// The role on an occupied square.
    #[inline]
    pub(crate) fn role_on(&self, square: Square) -> Role {
        let [ones, twos, fours] = self.role_bits().map(|set| usize::from(square.is_in(set)));
        Role::ALL[(ones + 2 * twos + 4 * fours).min(Role::King.index())]
    }

    pub(crate) fn piece_on(&self, square: Square) -> Option<(Player, Role)> {
        let side = Player::BOTH.into_iter().find(|&side| square.is_in(self.side(side)))?;
        Some((side, self.role_on(square)))
    }

    /// The FEN letter of the piece on `square`.
    pub(crate) fn letter_on(&self, square: Square) -> Option<char> {
        self.piece_on(square).map(|(side, role)| match side {
            Player::First => role.letter().to_ascii_uppercase(),
            Player::Second => role.letter(),
        })
    }

    #[inline]
    pub(crate) fn clear(&mut self, squares: u64) {
        for set in self.sides.iter_mut().chain(&mut self.roles) {
            *set &= !squares;
        }
        self.unmoved &= !squares;
    }

    /// Fills empty squares.
    #[inline]
    pub(crate) fn put(&mut self, side: Player, role: Role, squares: u64) {
        self.sides[side.index()] |= squares;
        self.roles[role.index()] |= squares;
    }

    /// The rooks that `side` keeps the right to castle with.
    #[inline]
    pub(crate) fn castling_rooks(&self, side: Player) -> u64 {
        let unmoved = self.unmoved & self.side(side);
        only_if(unmoved & self.role(Role::King) != 0, unmoved & self.role(Role::Rook))
    }

    /// The kings and rooks that some castling right involves.
    #[inline]
    pub(crate) fn castlers(&self) -> u64 {
        Player::BOTH.into_iter().fold(0, |all, side| {
            let rooks = self.castling_rooks(side);
            all | rooks | only_if(rooks != 0, self.pieces(side, Role::King))
        })
    }
}
