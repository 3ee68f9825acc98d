//! Transference: who supports whom, and what each piece therefore moves as.

use kwet_game::Player;

use crate::attacks;
use crate::board::{Board, Role};
use crate::rules::Options;
use crate::square::{Square, forward, only_if, rank, squares};

/// One side's pieces, on the board as it is or as an enemy move would leave it.
#[derive(Clone, Copy)]
pub(crate) struct Army<'a> {
    pub(crate) board: &'a Board,
    pub(crate) side: Player,
    pub(crate) pieces: u64,
    /// The pieces that can support: those that have moved, or none without transference.
    pub(crate) lenders: u64,
    pub(crate) occupied: u64,
}

impl<'a> Army<'a> {
    #[inline]
    pub(crate) fn new(board: &'a Board, side: Player, options: Options) -> Self {
        let lenders = only_if(options.transference, board.moved(side));
        Army { board, side, pieces: board.side(side), lenders, occupied: board.occupied() }
    }

    /// The army once `vacated` are empty, and an enemy piece stands on each of `entered`.
    #[inline]
    pub(crate) fn after(&self, vacated: u64, entered: u64) -> Self {
        let kept = !(vacated | entered);
        Army {
            pieces: self.pieces & kept,
            lenders: self.lenders & kept,
            occupied: self.occupied & kept | entered,
            ..*self
        }
    }

    #[inline]
    pub(crate) fn role(&self, role: Role) -> u64 {
        self.pieces & self.board.role(role)
    }

    #[inline]
    pub(crate) fn officers(&self) -> u64 {
        self.pieces & self.board.officers()
    }

    /// The pieces that lend their powers to an officer on `square`.
    #[inline]
    pub(crate) fn supporters(&self, square: Square) -> u64 {
        let role = |role| self.board.role(role);
        let pawn_squares = attacks::pawns(self.side.other(), square.bit() & !rank(self.side, 8));
        self.lenders
            & (pawn_squares & role(Role::Pawn)
                | attacks::knight(square) & role(Role::Knight)
                | attacks::bishop(square, self.occupied) & (role(Role::Bishop) | role(Role::Queen))
                | attacks::rook(square, self.occupied) & (role(Role::Rook) | role(Role::Queen))
                | attacks::king(square) & role(Role::King))
    }

    /// Whether the officer on `from` attacks `target`, given that nothing stands between them.
    #[inline]
    pub(crate) fn officer_hits(&self, from: Square, target: Square) -> bool {
        let supporters = self.supporters(from);
        let models = if supporters == 0 { from.bit() } else { supporters };
        let role = |role| self.board.role(role);
        let roles_hitting = |pattern: u64, roles: u64| only_if(target.is_in(pattern), roles);
        let hitting = roles_hitting(attacks::pawns(self.side, from.bit()), role(Role::Pawn))
            | roles_hitting(attacks::knight(from), role(Role::Knight))
            | roles_hitting(attacks::diagonal_lines(from), role(Role::Bishop) | role(Role::Queen))
            | roles_hitting(attacks::straight_lines(from), role(Role::Rook) | role(Role::Queen))
            | roles_hitting(attacks::king(from), role(Role::King));
        models & hitting != 0
    }

    /// The king and pawns that attack `target`.
    #[inline]
    pub(crate) fn plain_attackers(&self, target: Square) -> u64 {
        attacks::pawns(self.side.other(), target.bit()) & self.role(Role::Pawn)
            | attacks::king(target) & self.role(Role::King)
    }

    /// A piece that attacks `target` with its present powers.
    #[inline]
    pub(crate) fn attacker(&self, target: Square) -> Option<Square> {
        let plain = self.plain_attackers(target);
        if plain != 0 {
            return Some(Square::first(plain));
        }
        // Looking outwards from the target works out powers only for the few officers in sight of it.
        let sight = attacks::bishop(target, self.occupied)
            | attacks::rook(target, self.occupied)
            | attacks::knight(target);
        squares(sight & self.officers()).find(|&from| self.officer_hits(from, target))
    }
}

/// For each role, the squares on which an officer would borrow its powers.
pub(crate) struct Support {
    once: [u64; 6],
    /// Where two pieces of the role would lend them.
    twice: [u64; 6],
}

/// What the officer on `from` attacks by its own role, in that role's place; the other places are empty.
/// Working out every pattern and masking is quicker than a branch that the processor cannot predict.
#[inline(always)]
fn patterns(board: &Board, from: Square, occupied: u64) -> [u64; 6] {
    let (bishop, rook) = (attacks::bishop(from, occupied), attacks::rook(from, occupied));
    let of = |role, pattern| only_if(from.is_in(board.role(role)), pattern);
    let knight = of(Role::Knight, attacks::knight(from));
    [0, knight, of(Role::Bishop, bishop), of(Role::Rook, rook), of(Role::Queen, bishop | rook), 0]
}

impl Support {
    #[inline(always)]
    pub(crate) fn new(army: &Army<'_>) -> Support {
        let (mut once, mut twice) = ([0; 6], [0; 6]);
        for from in squares(army.lenders & army.board.officers()) {
            for (role, pattern) in patterns(army.board, from, army.occupied).into_iter().enumerate() {
                twice[role] |= once[role] & pattern;
                once[role] |= pattern;
            }
        }
        // On the last rank a pawn gives a Maya promotion instead.
        let pawns = attacks::pawns(army.side, army.lenders & army.board.role(Role::Pawn));
        once[Role::Pawn.index()] = pawns & !rank(army.side, 8);
        let king = army.board.king(army.side);
        once[Role::King.index()] = only_if(king.is_in(army.lenders), attacks::king(king));
        Support { once, twice }
    }

    /// For each officer's role, the squares that its pieces would support if all of them were lenders.
    #[inline(always)]
    pub(crate) fn with_all_officers(&self, army: &Army<'_>) -> [u64; 6] {
        let mut all = self.once;
        for from in squares(army.officers() & !army.lenders) {
            for (role, pattern) in patterns(army.board, from, army.occupied).into_iter().enumerate() {
                all[role] |= pattern;
            }
        }
        all
    }

    /// For each role, the squares on which the officer now on `from` would move as that role.
    #[inline(always)]
    pub(crate) fn on_arrival(&self, army: &Army<'_>, from: Square) -> [u64; 6] {
        // It does not support itself,
        let own = patterns(army.board, from, army.occupied).map(|own| only_if(from.is_in(army.lenders), own));
        let mut powers: [u64; 6] =
            std::array::from_fn(|role| self.twice[role] | self.once[role] & !own[role]);
        // and the lines that it blocked are open.
        for (slider, lines) in [
            (Role::Bishop, attacks::diagonals(from, army.occupied)),
            (Role::Rook, attacks::straights(from, army.occupied)),
        ] {
            for line in lines {
                for role in [slider, Role::Queen] {
                    powers[role.index()] |= only_if(line & army.lenders & army.board.role(role) != 0, line);
                }
            }
        }
        let unsupported = !powers.iter().fold(0, |all, set| all | set);
        for role in Role::OFFICERS {
            powers[role.index()] |= only_if(from.is_in(army.board.role(role)), unsupported);
        }
        powers
    }
}

/// What all the officers of one side move as.
pub(crate) struct Powers {
    side: Player,
    /// For each role, the officers that move as it.
    by_role: [u64; 6],
}

impl Powers {
    #[inline(always)]
    pub(crate) fn new(army: &Army<'_>) -> Powers {
        Powers::given(army, &Support::new(army))
    }

    #[inline(always)]
    pub(crate) fn given(army: &Army<'_>, support: &Support) -> Powers {
        let officers = army.officers();
        let real = officers & !support.once.iter().fold(0, |all, set| all | set);
        let by_role = std::array::from_fn(|role| {
            support.once[role] & officers | army.board.role(Role::ALL[role]) & real
        });
        Powers { side: army.side, by_role }
    }

    #[inline]
    pub(crate) fn moving_as(&self, role: Role) -> u64 {
        self.by_role[role.index()]
    }

    /// The attacks of the officer on `from` that are also its moves, so all but a pawn's.
    #[inline(always)]
    fn sweep(&self, from: Square, occupied: u64) -> u64 {
        let [_, knights, bishops, rooks, queens, kings] = self.by_role;
        only_if(from.is_in(knights), attacks::knight(from))
            | only_if(from.is_in(kings), attacks::king(from))
            | only_if(from.is_in(bishops | queens), attacks::bishop(from, occupied))
            | only_if(from.is_in(rooks | queens), attacks::rook(from, occupied))
    }

    /// The squares that the officer on `from` attacks.
    #[inline]
    pub(crate) fn attacks(&self, from: Square, occupied: u64) -> u64 {
        self.sweep(from, occupied) | attacks::pawns(self.side, self.moving_as(Role::Pawn) & from.bit())
    }

    /// Where the officer on `from` can go, whatever becomes of its king.
    #[inline(always)]
    pub(crate) fn targets(&self, from: Square, own: u64, occupied: u64) -> u64 {
        let pawn = self.moving_as(Role::Pawn) & from.bit();
        let pawn_moves = attacks::pawns(self.side, pawn) & occupied | forward(self.side, pawn) & !occupied;
        (self.sweep(from, occupied) | pawn_moves) & !own
    }
}
