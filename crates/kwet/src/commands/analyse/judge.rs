//! Reviewing one game on every thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use kwet_arena::{load_own_player, timer};
use kwet_core::{AnyGame, Board, Limits, Method, PlayerConfig, PlayerError, PlayerSpec, Review, Reviewer};
use kwet_model::Model;
use rayon::prelude::*;

/// For each position, if the player has neither `nodes` nor `ms`.
const DEFAULT_NODES: u64 = 25_000;
/// About what they take.
const DEFAULT_TIME: Duration = Duration::from_millis(25);
/// Enough positions to keep every thread busy, and few enough that copies of a long history stay small.
const BATCH: usize = 256;

/// `adapted` takes the place of the model that `spec` names.
pub fn reviewer(spec: &PlayerSpec, game: &AnyGame, adapted: Option<Model>) -> Result<Reviewer, PlayerError> {
    let own =
        Some(spec.limits()).filter(|own| spec.is_limited() && (own.nodes.is_some() || own.time.is_some()));
    let player = adapted.into_iter().try_fold(load_own_player(spec, game)?, PlayerConfig::replacing_model)?;
    let (limits, search) = match own {
        Some(own) => (own, Method::Auto),
        None => (Limits::of_nodes(DEFAULT_NODES), player.stronger_search(DEFAULT_TIME)),
    };
    Reviewer::new(player.with_limits(limits).with_defaults(search, game.usual_table_men())?)
}

/// Judges the turns of `game`. `on_position` is called once for each position, the last included. Gives `None` soon
/// after `stop` is set.
pub fn review(
    reviewer: &Reviewer,
    game: &Board,
    stop: &AtomicBool,
    on_position: impl Fn() + Sync,
) -> Option<Review> {
    let is_stopped = || stop.load(Ordering::Relaxed);
    let opinion = |board: &Board| {
        let opinion = reviewer.opinion(board, &mut timer(&is_stopped));
        on_position();
        opinion
    };
    let mut board = game.restarted();
    let mut last = opinion(&board);
    let mut review = Review { start: last.score, verdicts: Vec::new() };
    for turns in game.turns().chunks(BATCH).take_while(|_| !is_stopped()) {
        let mut boards = vec![board.continued()];
        for turn in turns {
            board.push(turn);
            boards.push(board.continued());
        }
        let mut opinions = vec![last];
        opinions.par_extend(boards[1..].par_iter().map(opinion));
        review.verdicts.par_extend(turns.par_iter().enumerate().map(|(ply, turn)| {
            reviewer.verdict(
                &boards[ply],
                turn,
                [&opinions[ply], &opinions[ply + 1]],
                &mut timer(&is_stopped),
            )
        }));
        last = opinions.swap_remove(turns.len());
    }
    (!is_stopped()).then_some(review)
}
