//! What a search finds.

use kwet_game::{Turn, Value};

/// One side's prospects. The default is an even game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The chances of a win and of a draw.
    pub value: Value,
    /// The lead of a player that counts pawns. For a model it is the Elo difference that would give its expected
    /// score, so 100 stands for 64%, which is much the same scale.
    pub centipawns: i32,
    /// In a proven game, the winner's turns to the end: negative if the winner is the other side, and 0 once it is over.
    pub mate: Option<i32>,
}

impl Score {
    /// From a model's chances.
    pub fn of(value: Value) -> Score {
        let lead = value.lead.clamp(-0.99999, 0.99999);
        Score {
            value,
            centipawns: (400.0 * ((1.0 + lead) / (1.0 - lead)).log10()).round() as i32,
            mate: None,
        }
    }

    /// From a lead in hundredths of a pawn.
    pub fn of_centipawns(centipawns: i32) -> Score {
        let lead = (centipawns as f32 * std::f32::consts::LN_10 / 800.0).tanh();
        Score { value: Value { lead, draw: 0.0 }, centipawns, mate: None }
    }

    /// A forced win within this many turns, or a loss if negative.
    pub fn of_mate(turns: i32) -> Score {
        Score {
            mate: Some(turns),
            ..Score::of(Value { lead: if turns > 0 { 1.0 } else { -1.0 }, draw: 0.0 })
        }
    }

    /// The chances of a win, a draw and a loss, in thousandths that add up to 1,000.
    pub fn per_mille(self) -> [u32; 3] {
        let [win, _, loss] = self.value.wdl().map(|chance| (chance * 1000.0).round() as u32);
        let loss = loss.min(1000 - win);
        [win, 1000 - win - loss, loss]
    }

    /// The other side's prospects.
    #[must_use]
    pub fn flipped(self) -> Score {
        Score {
            value: Value { lead: -self.value.lead, ..self.value },
            centipawns: self.centipawns.saturating_neg(),
            mate: self.mate.map(i32::saturating_neg),
        }
    }
}

/// A turn, with the play that search expects after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    /// At least one legal turn.
    pub turns: Vec<Turn>,
    /// For the player to move. `None` if the searcher gave no opinion.
    pub score: Option<Score>,
    /// The nodes spent on it, those kept from earlier searches included.
    pub nodes: u64,
}

/// What a search has found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SearchResult {
    /// Best first; none if there is no legal turn.
    pub variations: Vec<Variation>,
    /// What to play, which need not be the best if the request lowers the skill or varies the play.
    pub choice: Option<Variation>,
    /// The new nodes, over all threads.
    pub nodes: u64,
    /// The plies that its best line was searched to, if the search has a depth.
    pub depth: Option<u32>,
    /// The memory that the searcher keeps.
    pub memory_bytes: usize,
}

impl SearchResult {
    /// The result of a searcher that gives a turn, and no line after it.
    pub fn single(turn: Turn, score: Option<Score>, nodes: u64) -> SearchResult {
        let choice = Variation { turns: vec![turn], score, nodes };
        SearchResult {
            variations: vec![choice.clone()],
            choice: Some(choice),
            nodes,
            depth: None,
            memory_bytes: 0,
        }
    }

    /// The turn to play; `None` if there is no legal one.
    pub fn turn(&self) -> Option<&Turn> {
        self.choice.as_ref().map(|choice| &choice.turns[0])
    }

    /// The mover's prospects after that turn.
    pub fn score(&self) -> Option<Score> {
        self.choice.as_ref()?.score
    }
}

/// A search that is under way.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    /// The new nodes so far.
    pub nodes: u64,
    pub(crate) result: Option<&'a dyn Fn() -> SearchResult>,
}

impl Progress<'_> {
    /// That of a searcher with no variations to show.
    pub fn of_nodes(nodes: u64) -> Progress<'static> {
        Progress { nodes, result: None }
    }

    /// The variations so far, with no choice. This costs as much as some tens of nodes.
    pub fn result(&self) -> SearchResult {
        self.result.map_or(SearchResult { nodes: self.nodes, ..SearchResult::default() }, |result| result())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn centipawns_are_elo_and_chances_add_up() {
        let score = |lead, draw| Score::of(Value { lead, draw });
        assert_eq!(score(0.28, 0.3).centipawns, 100);
        assert_eq!(score(0.28, 0.3).flipped().centipawns, -100);
        assert_eq!(score(0.28, 0.3).per_mille(), [490, 300, 210]);
        assert_eq!(Score::of(Score::of_centipawns(-350).value).centipawns, -350);
        assert!((2000..2200).contains(&score(1.0, 0.0).centipawns));
        for step in -2000..=2000 {
            assert_eq!(score(step as f32 / 2000.0, 0.0).per_mille().iter().sum::<u32>(), 1000);
        }
    }
}
