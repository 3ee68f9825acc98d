//! Steering self-play towards the lines that matter.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use kwet_arena::timer;
use kwet_core::{Board, Limits, Method, PlayerConfig, Request, Setup, usual_setups};
use kwet_game::{Phase, SeededRng, Turn, seeded_rng};
use rand::seq::IndexedRandom;

/// A game leaves the guide once its line is this rare, which bounds the positions that are searched.
const RAREST: f64 = 0.002;
/// The guide's search, in nodes for each of the player's own.
const SEARCH_FACTOR: u64 = 50;
/// It does not depend on the depth that is shown, so that a tree can be deepened in place.
const MOST_STEPS: usize = 40;
const MOVES: usize = 6;
/// Each move is chosen this often beside the next better one: at the root, a ply on, and from then on.
const DECLINE: [f64; 3] = [0.7, 0.5, 0.35];
/// A move whose lead is this much below the best one's is e times rarer again.
const TOLERANCE: f64 = 0.15;
const SETUP_DRAWS: u64 = 24;
const FREE_SETUPS: usize = 3;

/// A move, or a side's run of drops, with the mover's lead after it.
type Choice = (Vec<Turn>, f64);

pub(crate) struct Guide {
    searching: PlayerConfig,
    /// By FEN, the best first.
    choices: Mutex<HashMap<String, Arc<OnceLock<Vec<Choice>>>>>,
}

/// `player` with `factor` times its nodes, in the search that suits them.
pub(super) fn longer(player: &PlayerConfig, factor: u64) -> PlayerConfig {
    let nodes = factor.saturating_mul(player.limits().nodes.unwrap_or(400)).min(u32::MAX.into());
    let method = player.stronger_search(std::time::Duration::from_micros(nodes));
    player.clone().without_book().with_limits(Limits::of_nodes(nodes)).with_search(|options| {
        if options.method == Method::Auto || method == Method::AlphaBeta {
            options.method = method;
        }
    })
}

impl Guide {
    pub fn new(player: &PlayerConfig) -> Guide {
        Guide { searching: longer(player, SEARCH_FACTOR), choices: Mutex::default() }
    }

    /// Plays the first turns of a game. Once `stop` says so, they are worthless.
    pub fn steer(&self, board: &mut Board, rng: &mut SeededRng, stop: &dyn Fn() -> bool) {
        let mut chance = 1.0;
        for step in 0..MOST_STEPS {
            if chance < RAREST || board.ending().is_some() || stop() {
                return;
            }
            // From the FEN, so that the choices do not depend on which game came here first.
            let fen = board.seen_by(board.to_act()).fen();
            let known = Arc::clone(
                self.choices.lock().unwrap_or_else(PoisonError::into_inner).entry(fen.clone()).or_default(),
            );
            let choices = known.get_or_init(|| {
                self.searching.game().board_at(&fen).map_or(Vec::new(), |board| self.choices_at(&board, stop))
            });
            let decline = DECLINE[step.min(DECLINE.len() - 1)];
            let weights = Vec::from_iter(choices.iter().zip(0..).map(|((turns, lead), rank)| {
                (turns, decline.powi(rank) * ((lead - choices[0].1) / TOLERANCE).exp())
            }));
            let Ok(&(turns, weight)) = weights.choose_weighted(rng, |choice| choice.1) else { return };
            chance *= weight / weights.iter().map(|choice| choice.1).sum::<f64>();
            turns.iter().for_each(|turn| board.push(turn));
        }
    }

    /// The `variations` best lines.
    fn search(&self, board: &Board, variations: usize, stop: &dyn Fn() -> bool) -> Vec<Choice> {
        let request = Request { variations, ..Request::new(self.searching.limits()) };
        let result =
            self.searching.searcher().search(board, &request, &mut seeded_rng(0, &[]), &mut timer(stop));
        let lines = result.expect("a model does not forfeit").variations.into_iter();
        lines
            .map(|line| (line.turns[..1].to_vec(), line.score.unwrap_or_default().value.lead.into()))
            .collect()
    }

    fn choices_at(&self, board: &Board, stop: &dyn Fn() -> bool) -> Vec<Choice> {
        let mut choices = match board.phase() {
            Phase::Play => self.search(board, MOVES, stop),
            Phase::Setup => self.setups(board, stop),
        };
        choices.sort_by(|a, b| b.1.total_cmp(&a.1));
        choices
    }

    /// The set-up head's favourites, and its favourite of each named opening.
    fn setups(&self, board: &Board, stop: &dyn Fn() -> bool) -> Vec<Choice> {
        let named = board.setup_catalogue().unwrap_or_default().openings;
        let ways = named.iter().map(|name| (Setup::HEAD.within(name), 1));
        let (mover, mut choices, mut reached) = (board.to_act(), Vec::new(), Vec::new());
        for (setup, most) in [(Setup::HEAD, FREE_SETUPS)].into_iter().chain(ways) {
            let player = self.searching.clone().with_setup(&setup).expect("a model can arrange");
            for drops in usual_setups(&player, board, mover, SETUP_DRAWS).into_iter().take(most) {
                let mut after = board.continued();
                for drop in &drops {
                    if after.to_act() != mover {
                        break;
                    }
                    after.push(drop);
                }
                if reached.contains(&after.key()) {
                    continue;
                }
                reached.push(after.key());
                // Behind the curtain a set-up cannot be judged against the other, so the head's order stands.
                let best = (!board.is_secret()).then(|| self.search(&after, 1, stop).pop()).flatten();
                let sign = if after.to_act() == mover { 1.0 } else { -1.0 };
                choices.push((after.turns().to_vec(), sign * best.map_or(0.0, |(_, lead)| lead)));
            }
        }
        choices
    }
}
