//! The endings of Maya Chess, for retrograde analysis. Every piece in them has moved.

use kwet_game::{Bearing, Endgames, Kind, Man, Nature, Placement, Player, Symmetry};

use crate::board::{Board, Role};
use crate::game::QUIET_LIMIT;
use crate::powers::Army;
use crate::rules::MayaPromotion;
use crate::square::{Square, rank};
use crate::state::{Offers, State};
use crate::{Maya, attacks};

impl Endgames<State> for Maya {
    fn kinds(&self) -> Vec<Kind> {
        let kind = |role: Role| Kind {
            letter: role.letter().to_ascii_uppercase(),
            squares: if role == Role::Pawn { !(rank(Player::First, 1) | rank(Player::First, 8)) } else { !0 },
            symmetry: if role == Role::Pawn { Symmetry::Mirror } else { Symmetry::Full },
            nature: match role {
                Role::Pawn => Nature::Pawn,
                Role::King => Nature::Royal,
                _ if self.options.maya_promotion == MayaPromotion::Off => {
                    Nature::Piece { is_promotion: true }
                }
                _ => Nature::Exchangeable,
            },
        };
        Role::ALL.map(kind).into()
    }

    fn bearing(&self, option: &str) -> Bearing {
        if option == "maya_promotion" { Bearing::Pawns } else { Bearing::All }
    }

    #[inline]
    fn men(&self, state: &State) -> u32 {
        state.board.occupied().count_ones()
    }

    fn state(&self, placement: &Placement) -> Option<State> {
        let (mut board, mover) = (Board::default(), placement.mover);
        for man in placement.men() {
            board.put(man.side, Role::ALL[usize::from(man.kind)], 1 << man.square.0);
        }
        let is_legal = Army::new(&board, mover, self.options).attacker(board.king(mover.other())).is_none();
        let offers = Offers::default();
        is_legal.then_some(State { board, mover, en_passant: None, offers, quiet_plies: 0, move_number: 1 })
    }

    fn placement(&self, state: &State) -> Option<Placement> {
        let board = Some(&state.board).filter(|board| board.unmoved == 0)?;
        Placement::of(state.mover, board.occupied(), |square| Man {
            side: Player::BOTH[(board.side(Player::Second) >> square.0 & 1) as usize],
            kind: board.role_on(Square::new(square.0.into())) as u8,
            square,
            is_marked: false,
        })
    }

    fn has_fleeting_right(&self, state: &State) -> bool {
        state.en_passant.is_some()
    }

    fn origins(&self, man: Man, occupied: u64) -> u64 {
        let to = Square::new(man.square.0.into());
        let (knight, bishop, rook) =
            (attacks::knight(to), attacks::bishop(to, occupied), attacks::rook(to, occupied));
        match Role::ALL[usize::from(man.kind)] {
            Role::King | Role::Pawn => attacks::king(to),
            // It may have had other powers, or have been another piece.
            _ if self.options.transference || self.options.maya_promotion != MayaPromotion::Off => {
                knight | bishop | rook
            }
            Role::Knight => knight,
            Role::Bishop => bishop,
            Role::Rook => rook,
            Role::Queen => bishop | rook,
        }
    }

    fn plies_left(&self, state: &State) -> u32 {
        QUIET_LIMIT.saturating_sub(state.quiet_plies).into()
    }
}
