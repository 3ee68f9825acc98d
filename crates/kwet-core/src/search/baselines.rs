//! The players that need no model.

use std::marker::PhantomData;

use kwet_game::{Game, SeededRng};
use kwet_search::minimax::{self, Best, Budget, Evaluation};
use rand::seq::IndexedRandom;

use super::time::TimeManager;
use crate::{Board, Forfeit, Monitor, Progress, Request, Score, SearchResult, Searcher};

pub(crate) struct Random;

impl Searcher for Random {
    fn search(
        &mut self,
        board: &Board,
        request: &Request,
        rng: &mut SeededRng,
        _monitor: &mut dyn Monitor,
    ) -> Result<SearchResult, Forfeit> {
        let mut turn = board.random_turn(rng);
        if turn.as_ref().is_some_and(|turn| !request.permits(&turn.actions)) {
            let mut permitted = board.seen_by(board.to_act()).legal_turns();
            permitted.retain(|turn| request.permits(&turn.actions));
            turn = permitted.choose(rng).cloned().or(turn);
        }
        Ok(turn.map_or_else(SearchResult::default, |turn| SearchResult::single(turn, None, 0)))
    }
}

pub(crate) struct Minimax<G>(PhantomData<G>);

impl<G> Default for Minimax<G> {
    fn default() -> Self {
        Minimax(PhantomData)
    }
}

impl<G: Game> Searcher for Minimax<G> {
    fn search(
        &mut self,
        board: &Board,
        request: &Request,
        rng: &mut SeededRng,
        monitor: &mut dyn Monitor,
    ) -> Result<SearchResult, Forfeit> {
        let mut time = TimeManager::new(&request.limits, board.to_act());
        let budget = Budget {
            nodes: request.simulations().unwrap_or(u64::MAX),
            is_permitted: &|actions| request.permits(actions),
            should_stop: &mut |nodes| {
                monitor.should_stop(Progress::of_nodes(nodes))
                    || time.is_up(|| monitor.elapsed(), nodes, || Some(0))
            },
        };
        let Some(Best { turn, evaluation, nodes }) = minimax::search(board.typed::<G>(), budget, rng) else {
            return Ok(SearchResult::default());
        };
        // Search leaves out drops that merely reorder others, and may be confined to just those.
        if let Some(asked) = request.only.first().filter(|_| !request.only.contains(&turn)) {
            return Ok(SearchResult::single(asked.clone(), None, nodes));
        }
        let score = evaluation.map(|evaluation| match evaluation {
            Evaluation::Centipawns(lead) => Score::of_centipawns(lead),
            Evaluation::MateIn(turns) => Score::of_mate(turns),
        });
        Ok(SearchResult::single(turn, score, nodes))
    }
}
