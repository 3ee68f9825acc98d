//! Kyar Kwet's endings, for retrograde analysis.

use kwet_game::{Endgames, Kind, Man, Nature, Placement, Player, Symmetry};

use crate::KyarKwet;
use crate::board::{Board, DIAGONALS, FAR_ROW, PLAY, slide};
use crate::rules::DRAW_PLIES;
use crate::state::State;

/// Turns a square from the first player's view to `viewer`'s, or back.
fn turned(square: u8, viewer: Player) -> u8 {
    square ^ (63 * viewer.index() as u8)
}

impl Endgames<State> for KyarKwet {
    fn kinds(&self) -> Vec<Kind> {
        let symmetry = Symmetry::None;
        vec![
            Kind { letter: 'M', squares: PLAY & !FAR_ROW, symmetry, nature: Nature::Pawn },
            Kind { letter: 'K', squares: PLAY, symmetry, nature: Nature::Piece { is_promotion: true } },
        ]
    }

    fn usual_men(&self) -> u8 {
        4
    }

    #[inline]
    fn men(&self, state: &State) -> u32 {
        (state.board.own | state.board.enemy).count_ones()
    }

    fn has_marks(&self) -> bool {
        self.options.huffing
    }

    fn state(&self, placement: &Placement) -> Option<State> {
        let (mut board, mut marked, mover) = (Board { own: 0, enemy: 0, kings: 0 }, 0, placement.mover);
        for man in placement.men() {
            let square = turned(man.square.0, mover);
            *(if man.side == mover { &mut board.own } else { &mut board.enemy }) |= 1 << square;
            board.kings |= u64::from(man.kind) << square;
            marked |= u64::from(man.is_marked) << square;
        }
        Some(State { board, marked, quiet: 0, mover, huffed: false })
    }

    fn placement(&self, state: &State) -> Option<Placement> {
        let (board, mover) = (&state.board, state.mover);
        Placement::of(mover, board.own | board.enemy, |seen| Man {
            side: Player::BOTH[mover.index() ^ (board.enemy >> seen.0 & 1) as usize],
            kind: (board.kings >> seen.0 & 1) as u8,
            square: kwet_game::Square(turned(seen.0, mover)),
            is_marked: state.marked >> seen.0 & 1 != 0,
        })
    }

    fn origins(&self, man: Man, occupied: u64) -> u64 {
        DIAGONALS
            .iter()
            .fold(0, |set, &direction| set | slide(1 << man.square.0, PLAY & !occupied, direction))
    }

    fn plies_left(&self, state: &State) -> u32 {
        DRAW_PLIES.saturating_sub(state.quiet).into()
    }
}
