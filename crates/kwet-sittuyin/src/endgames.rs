//! Sittuyin's endings, for retrograde analysis.

use kwet_game::{Bearing, Endgames, Kind, Man, Nature, Placement, Player, Symmetry};

use crate::Sittuyin;
use crate::board::{BACK_RANK, Role, Square};
use crate::state::State;

/// The side that has only its king, if there is no Ne either.
fn lone_king(state: &State) -> Option<Player> {
    let is_lone = |&player: &Player| state.side(player).is_power_of_two() && state.all(Role::Ne) == 0;
    Player::BOTH.into_iter().find(is_lone)
}

fn unchecked(placement: &Placement) -> State {
    let mut state = State { mover: placement.mover, ..State::EMPTY };
    for man in placement.men() {
        state.put(man.side, Role::ALL[usize::from(man.kind)], 1 << man.square.0);
    }
    state
}

impl Endgames<State> for Sittuyin {
    fn kinds(&self) -> Vec<Kind> {
        let (attacks, promotion) = (&self.options.attacks, &self.options.promotion);
        let is_symmetric = |role| attacks.leaps(role).map_or(role != Role::Ne, |leaps| leaps.is_symmetric());
        let kind = |role: Role| Kind {
            letter: role.letter(),
            squares: if role == Role::Ne { !BACK_RANK } else { !0 },
            symmetry: if is_symmetric(role) { Symmetry::Full } else { Symmetry::Mirror },
            nature: match role {
                Role::Ne => Nature::Pawn,
                Role::Mingyi => Nature::Royal,
                _ => Nature::Piece { is_promotion: role == promotion.role && promotion.squares != [0; 2] },
            },
        };
        Role::ALL.map(kind).into()
    }

    fn bearing(&self, option: &str) -> Bearing {
        match option {
            "setup" | "back_rank" | "file_restriction" | "max_lifts" | "repetitions" => Bearing::None,
            "counting" | "quiet_plies" => Bearing::Clocks,
            _ if option.starts_with("promotion_") => Bearing::Pawns,
            _ => Bearing::All,
        }
    }

    #[inline]
    fn men(&self, state: &State) -> u32 {
        state.occupied().count_ones()
    }

    fn state(&self, placement: &Placement) -> Option<State> {
        Some(unchecked(placement)).filter(|state| !state.in_check(&self.options.attacks, state.mover.other()))
    }

    fn placement(&self, state: &State) -> Option<Placement> {
        if state.is_arranging()
            || state.open.is_some()
            || (state.count.is_some() && lone_king(state).is_none())
        {
            return None;
        }
        Placement::of(state.mover, state.occupied(), |square| Man {
            side: Player::BOTH[(state.sides[1] >> square.0 & 1) as usize],
            kind: state.role_number(Square::new(square.0.into())) as u8,
            square,
            is_marked: false,
        })
    }

    fn origins(&self, man: Man, occupied: u64) -> u64 {
        self.options.attacks.of(
            Role::ALL[usize::from(man.kind)],
            man.side.other(),
            Square::new(man.square.0.into()),
            occupied,
        )
    }

    fn is_counted_to_mate(&self, placement: &Placement) -> bool {
        self.options.counting && lone_king(&unchecked(placement)).is_some()
    }

    fn plies_left(&self, state: &State) -> u32 {
        let quiet = u32::from(self.options.quiet_plies.saturating_sub(state.quiet));
        // A mate stands even on the ply that passes the limit, and a count begins after the stronger side has moved.
        let counted = match (state.count, lone_king(state).filter(|_| self.options.counting)) {
            (Some(count), _) => Some(u32::from(count.limit + 1).saturating_sub(count.plies.into())),
            (None, Some(lone)) => State { mover: lone, ..*state }
                .count_limit()
                .map(|limit| u32::from(limit) + 2 + u32::from(state.mover == lone)),
            (None, None) => None,
        };
        counted.map_or(quiet, |counted| counted.min(quiet))
    }
}
