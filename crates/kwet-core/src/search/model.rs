//! A model at one board. It chooses a search for each turn.

use std::sync::Arc;
use std::time::Duration;

use kwet_endgame::Tables;
use kwet_game::{Evaluator, Game, Phase, Position, SeededRng};
use kwet_model::Network;

use super::alphabeta::AlphaBeta;
use super::mcts::Mcts;
use crate::{Board, Forfeit, Method, Monitor, Request, SearchOptions, SearchResult, Searcher, Skill};

/// Only the search that was last used is kept, so the two never share the memory that is allowed.
enum Kept<G: Game> {
    Nothing,
    Mcts(Mcts<G>),
    AlphaBeta(AlphaBeta<G>),
}

pub(crate) struct ModelSearcher<G: Game> {
    /// In the feature layout of the network.
    game: G,
    network: Network,
    options: SearchOptions,
    tables: Option<Arc<Tables<G>>>,
    kept: Kept<G>,
}

impl<G: Game> ModelSearcher<G> {
    pub fn new(game: &G, network: &Network, options: SearchOptions, tables: Option<Arc<Tables<G>>>) -> Self {
        ModelSearcher { game: game.clone(), network: network.clone(), options, tables, kept: Kept::Nothing }
    }

    fn uses_alpha_beta(&self, position: &Position<G>, request: &Request) -> bool {
        // Erring and varying on purpose go by the visits of every turn, which only MCTS has.
        if request.skill < Skill::FULL || request.is_varied {
            return false;
        }
        let time = request.limits.usual_time(position.to_act());
        match self.options.method {
            Method::Auto => {
                Method::stronger::<G>(time.unwrap_or(Duration::MAX)) == Method::AlphaBeta
                    && request.limits.nodes.is_none()
                    && self.game.phase(position.state()) == Phase::Play
                    && !self.network.is_costly()
            }
            method => method == Method::AlphaBeta,
        }
    }
}

impl<G: Game> Searcher for ModelSearcher<G> {
    fn new_game(&mut self, _stop: &dyn Fn() -> bool) -> Result<(), Forfeit> {
        self.kept = Kept::Nothing;
        Ok(())
    }

    fn search(
        &mut self,
        board: &Board,
        request: &Request,
        rng: &mut SeededRng,
        monitor: &mut dyn Monitor,
    ) -> Result<SearchResult, Forfeit> {
        let position = &*board.typed::<G>().seen_by_mover();
        let (uses_alpha_beta, SearchOptions { threads, mcts, alphabeta, .. }) =
            (self.uses_alpha_beta(position, request), self.options);
        loop {
            self.kept = match (&mut self.kept, uses_alpha_beta) {
                (Kept::AlphaBeta(kept), true) => {
                    return Ok(kept.search(position, request, self.tables.as_deref(), monitor));
                }
                (Kept::Mcts(kept), false) => return Ok(kept.search(position, request, rng, monitor)),
                (_, true) => Kept::AlphaBeta(AlphaBeta::new(
                    &self.game,
                    &self.network,
                    alphabeta,
                    mcts.tree_megabytes,
                    threads,
                )),
                (_, false) => Kept::Mcts(Mcts::new(&self.game, &self.network, mcts, &self.tables, threads)),
            };
        }
    }
}
