//! Ending a game early, once both players agree on its result.

use kwet_core::Score;
use kwet_game::Player;

/// A model's expected score is then 97.5%, and a chess engine is a rook and a pawn ahead.
const WINNING_CENTIPAWNS: i32 = 640;
const WINNING_PLIES: usize = 6;
/// A model's expected score is then within 2 points of even.
const LEVEL_CENTIPAWNS: i32 = 15;
const LEVEL_PLIES: usize = 16;
/// Most games begin level.
const EARLIEST_DRAW: usize = 60;

/// The players' opinions, turn by turn.
#[derive(Default)]
pub(crate) struct Adjudicator {
    /// Whose opinion it was, and the first side's lead in it, if there was one.
    opinions: Vec<(Player, Option<i32>)>,
}

impl Adjudicator {
    /// Hears what `mover` thought of their own prospects. Once the result is agreed, this gives the winner, or `None`
    /// for a draw.
    pub fn hear(&mut self, mover: Player, score: Option<Score>) -> Option<Option<Player>> {
        let lead = score.map(|score| if mover == Player::First { score } else { score.flipped() }.centipawns);
        self.opinions.push((mover, lead));
        if self.agree(WINNING_PLIES, |lead| lead >= WINNING_CENTIPAWNS) {
            Some(Some(Player::First))
        } else if self.agree(WINNING_PLIES, |lead| lead <= -WINNING_CENTIPAWNS) {
            Some(Some(Player::Second))
        } else {
            let is_level = self.agree(LEVEL_PLIES, |lead| lead.saturating_abs() <= LEVEL_CENTIPAWNS);
            (is_level && self.opinions.len() >= EARLIEST_DRAW).then_some(None)
        }
    }

    /// Whether both sides moved in the last `plies` turns, and each of those had a lead that `holds`.
    fn agree(&self, plies: usize, holds: impl Fn(i32) -> bool) -> bool {
        let Some(from) = self.opinions.len().checked_sub(plies) else { return false };
        let last = &self.opinions[from..];
        last.iter().all(|(_, lead)| lead.is_some_and(&holds))
            && last.iter().any(|(side, _)| *side != last[0].0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first verdict and its ply, when the sides keep to these opinions of their own prospects.
    fn verdict(opinions: [Option<i32>; 2]) -> Option<(usize, Option<Player>)> {
        let mut adjudicator = Adjudicator::default();
        (0..200).find_map(|ply| {
            Some((
                ply + 1,
                adjudicator.hear(Player::BOTH[ply % 2], opinions[ply % 2].map(Score::of_centipawns))?,
            ))
        })
    }

    #[test]
    fn only_a_result_that_both_sides_expect_ends_a_game() {
        assert_eq!(verdict([Some(700), Some(-700)]), Some((6, Some(Player::First))));
        assert_eq!(verdict([Some(-700), Some(700)]), Some((6, Some(Player::Second))));
        assert_eq!(verdict([Some(10), Some(5)]), Some((60, None)));
        for opinions in [
            [Some(700), Some(700)],
            [Some(700), Some(-500)],
            [Some(700), None],
            [Some(0), Some(40)],
            [None; 2],
        ] {
            assert_eq!(verdict(opinions), None);
        }
    }
}
