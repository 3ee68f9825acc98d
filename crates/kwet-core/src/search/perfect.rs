//! A player who plays from endgame tables once the game reaches them.

use std::sync::Arc;
use std::time::Duration;

use kwet_endgame::Exact;
use kwet_game::{SeededRng, Turn, Value};

use crate::{
    AnyTables, Board, Forfeit, Monitor, Progress, Request, Score, SearchResult, Searcher, Skill, Variation,
};

/// Of a line. Each costs as many look-ups as there are legal turns.
const SHOWN_TURNS: usize = 6;

pub(crate) struct Perfect {
    tables: Arc<dyn AnyTables>,
    /// The player's searcher, with the tables or without.
    searcher_for: Box<dyn Fn(bool) -> Box<dyn Searcher> + Send>,
    /// Only the one that was last used is kept, so the two never share the memory that is allowed.
    kept: Option<(bool, Box<dyn Searcher>)>,
}

/// Hides a search's opinions, which are worth less than the tables'.
struct Muted<'a>(&'a mut dyn Monitor);

impl Monitor for Muted<'_> {
    fn elapsed(&self) -> Option<Duration> {
        self.0.elapsed()
    }

    fn should_stop(&mut self, progress: Progress<'_>) -> bool {
        self.0.should_stop(Progress::of_nodes(progress.nodes))
    }
}

impl Perfect {
    pub fn new(
        tables: Arc<dyn AnyTables>,
        searcher_for: impl Fn(bool) -> Box<dyn Searcher> + Send + 'static,
    ) -> Self {
        Perfect { tables, searcher_for: Box::new(searcher_for), kept: None }
    }

    fn searcher(&mut self, has_tables: bool) -> &mut dyn Searcher {
        self.kept.take_if(|(had_tables, _)| *had_tables != has_tables);
        &mut *self.kept.get_or_insert_with(|| (has_tables, (self.searcher_for)(has_tables))).1
    }

    fn variation(&self, board: &Board, (turn, value): (Turn, Exact)) -> Variation {
        let mut after = board.continued();
        after.push(&turn);
        let rest = if value == Exact::Draw { Vec::new() } else { self.tables.line(&*after, SHOWN_TURNS - 1) };
        let score = match value.winner(board.to_act()) {
            None => Score::of(Value::DRAW),
            // The tables count to the next capture, so a longer mate in the line need not be the best play.
            Some(winner) if winner == board.to_act() && after.ending().is_some() => Score::of_mate(1),
            winner => Score::of(Value::of_result(winner).seen_by(board.to_act())),
        };
        Variation { turns: [turn].into_iter().chain(rest).collect(), score: Some(score), nodes: 1 }
    }
}

impl Searcher for Perfect {
    fn new_game(&mut self, _stop: &dyn Fn() -> bool) -> Result<(), Forfeit> {
        self.kept = None;
        Ok(())
    }

    fn search(
        &mut self,
        board: &Board,
        request: &Request,
        rng: &mut SeededRng,
        monitor: &mut dyn Monitor,
    ) -> Result<SearchResult, Forfeit> {
        let tries_hard = request.skill == Skill::FULL;
        let Some(mut turns) = self.tables.turns(&**board).filter(|_| tries_hard) else {
            return self.searcher(tries_hard).search(board, request, rng, monitor);
        };
        let mut avoided = Vec::from_iter(turns.iter().map(|(turn, _)| turn.clone()));
        if turns.iter().any(|(turn, _)| request.permits(&turn.actions)) {
            turns.retain(|(turn, _)| request.permits(&turn.actions));
        }
        let (draws, mut nodes) = (turns.iter().take_while(|(_, value)| *value == Exact::Draw).count(), 1);
        if draws > 1 {
            // To the tables all draws are alike, so a search without them picks one that gives the opponent trouble.
            avoided.retain(|other| turns[..draws].iter().all(|(turn, _)| turn != other));
            let request = Request { avoided, variations: 1, ..request.clone() };
            let result = self.searcher(false).search(board, &request, rng, &mut Muted(monitor))?;
            let place = turns[..draws].iter().position(|(turn, _)| Some(turn) == result.turn());
            turns[..=place.unwrap_or(0)].rotate_right(1);
            nodes = result.nodes;
        }
        let shown = turns.into_iter().take(request.variations.max(1));
        let variations = Vec::from_iter(shown.map(|turn| self.variation(board, turn)));
        Ok(SearchResult { choice: variations.first().cloned(), variations, nodes, ..SearchResult::default() })
    }
}
