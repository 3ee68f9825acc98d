//! How well a player judges and wins one ending, against perfect defence.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use kwet_core::{AnyTables, Board, Forfeit, PlayerConfig, Request};
use kwet_endgame::{Exact, Material};
use kwet_game::{Player, seeded_rng};
use rayon::prelude::*;

use crate::{PlayoutSettings, Referee, timer};

/// The search for won positions gives up after this many draws for each that is wanted.
const DRAWS_A_WIN: usize = 1000;

/// What a player made of random positions of an ending, with the first-named side to move and fresh clocks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EndingTrial {
    /// For each position that it gave a score, whether the result nearest to that was the true one.
    pub judged: Vec<bool>,
    /// For each position that is won within the clocks, whether it won.
    pub converted: Vec<bool>,
}

impl EndingTrial {
    /// Tries `positions` of each kind, on the current rayon pool. `tables` must have the ending, with the clocks obeyed.
    /// The won ones are those whose distance is in `plies`. `on_position` is called after each. The result is partial if `stop` cuts it short.
    ///
    /// # Errors
    /// If the player is an outside engine, and fails.
    pub fn run(
        player: &PlayerConfig,
        (tables, material): (&Arc<dyn AnyTables>, Material),
        (positions, plies): (usize, RangeInclusive<u16>),
        seed: u64,
        stop: &AtomicBool,
        on_position: impl Fn() + Sync,
    ) -> Result<EndingTrial, Forfeit> {
        let is_stopped = || stop.load(Relaxed);
        let draws = |stream| {
            let mut rng = seeded_rng(seed, &[stream]);
            std::iter::from_fn(move || tables.random_position(material, &mut rng))
                .take_while(|_| !is_stopped())
        };
        let is_won = |board: &Board| matches!(tables.probe(&**board), Some(Exact::Win(length)) if plies.contains(&length));
        let won = draws(1).take(DRAWS_A_WIN.saturating_mul(positions)).filter(is_won);
        let (any, won) = (Vec::from_iter(draws(0).take(positions)), Vec::from_iter(won.take(positions)));

        let judge = |(place, board): (usize, Board)| {
            let (request, rng) = (Request::new(player.limits()), &mut seeded_rng(seed, &[2, place as u64]));
            let mut searcher = player.searcher();
            let result = searcher
                .new_game(&is_stopped)
                .and_then(|()| searcher.search(&board, &request, rng, &mut timer(&is_stopped)));
            on_position();
            let truth = tables.probe(&*board)?.winner(Player::First).map_or(0.0, Player::sign);
            result.map(|result| Some(result.score()?.value.lead.round() == truth)).transpose()
        };
        let judged = any
            .into_par_iter()
            .enumerate()
            .filter(|_| !is_stopped())
            .filter_map(judge)
            .collect::<Result<_, _>>()?;

        let defender = PlayerConfig::perfect(player.game(), tables.clone());
        let convert = |(place, board): (usize, Board)| {
            let mut referee = Referee::new(&[player, &defender], PlayoutSettings::default(), None);
            let rngs = &mut [seeded_rng(seed, &[3, place as u64])];
            let playout = referee.play(board, |side, _| side.index(), rngs, &is_stopped)?;
            on_position();
            Some(
                playout
                    .termination
                    .forfeit()
                    .cloned()
                    .map_or(Ok(playout.ending.winner == Some(Player::First)), Err),
            )
        };
        let converted = won.into_par_iter().enumerate().filter_map(convert).collect::<Result<_, _>>()?;
        Ok(EndingTrial { judged, converted })
    }
}
