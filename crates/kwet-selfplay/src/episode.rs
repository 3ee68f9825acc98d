//! One self-play game in progress. It pauses for each search, so that the caller decides how to run that.

use std::sync::Arc;

use kwet_endgame::{Exact, Tables};
use kwet_game::{Action, Game, Phase, Player, Position, SeededRng, Value, seeded_rng};
use kwet_search::Search;
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::shard::{Searched, Step};
use crate::{Book, Outcome, Record, SelfPlay, Settings};

/// Sets self-play's random streams apart from a run's others.
const STREAM: u64 = 1;
/// The most searches in endings that the tables know to be drawn, in a game that may be cut short.
const DRAWN_SEARCHES: u32 = 8;

/// Its buffers serve one game after another.
pub(crate) struct Episode<G: Game> {
    pub search: Search<G>,
    settings: Settings,
    tables: Option<Arc<Tables<G>>>,
    table_starts: f32,
    book: Option<(Arc<Book>, f32)>,
    rng: SeededRng,
    /// A FEN, unless the game began at the start.
    start: Option<String>,
    position: Position<G>,
    arranges_randomly: [bool; 2],
    random_actions: u32,
    quiet_cap: u32,
    drawn_searches: u32,
    steps: Vec<Step>,
    simulations: u64,
    policy: Vec<(Action, f32)>,
}

impl<G: Game> Episode<G> {
    /// [`Self::begin`] must come next.
    pub fn new(SelfPlay { game, settings, search, tables, table_starts, book, .. }: &SelfPlay<G>) -> Self {
        Episode {
            search: Search::new(game, *search).with_tables(tables.clone()),
            settings: *settings,
            tables: tables.clone(),
            table_starts: *table_starts,
            book: book.clone(),
            rng: seeded_rng(0, &[]),
            start: None,
            position: Position::new(game),
            arranges_randomly: [false; 2],
            random_actions: 0,
            quiet_cap: 0,
            drawn_searches: 0,
            steps: Vec::new(),
            simulations: 0,
            policy: Vec::new(),
        }
    }

    pub fn begin(&mut self, seed: u64, number: u64) {
        self.rng = seeded_rng(seed, &[STREAM, number]);
        let (settings, rng) = (&self.settings, &mut self.rng);
        self.arranges_randomly = Player::BOTH.map(|_| rng.random::<f32>() < settings.random_setup_share);
        self.random_actions = rng.random_range(0..=settings.random_opening);
        self.quiet_cap =
            if rng.random::<f32>() < settings.uncapped_share { u32::MAX } else { settings.quiet_cap };
        let game = self.position.game();
        let book = self.book.as_ref().filter(|(_, share)| rng.random::<f32>() < *share);
        let start = book.and_then(|(book, _)| book.draw(game, rng)).or_else(|| {
            self.tables.as_ref().filter(|_| rng.random::<f32>() < self.table_starts)?.random_start(rng)
        });
        self.start = start.as_ref().map(Position::fen);
        if let Some(start) = &start {
            // A start whose clock has run a while must not be cut short at once.
            (self.random_actions, self.quiet_cap) =
                (0, self.quiet_cap.saturating_add(game.quiet_plies(start.state())));
        }
        self.position = start.unwrap_or_else(|| Position::new(game));
        self.search.clear();
        self.steps.clear();
        (self.simulations, self.drawn_searches) = (0, 0);
    }

    /// Plays any random or perfect actions, then plans the next search. Gives the record instead if the game is over.
    pub fn plan(&mut self) -> Option<Record> {
        let outcome = loop {
            if let Some(ending) = self.position.ending() {
                break ending.winner.map_or(Outcome::Drawn, Outcome::Won);
            }
            if let Some((action, searched)) = self.perfect_step() {
                self.apply(Some(action), Some(searched));
                continue;
            }
            let (game, state) = (self.position.game(), self.position.state());
            let tables = self.tables.as_ref().filter(|_| self.quiet_cap != u32::MAX);
            self.drawn_searches +=
                u32::from(tables.and_then(|tables| tables.probe(state)) == Some(Exact::Draw));
            let is_idle = game.quiet_plies(state) >= self.quiet_cap || self.drawn_searches > DRAWN_SEARCHES;
            if is_idle && !game.mid_turn(state) {
                break Outcome::Capped;
            }
            match game.phase(state) {
                Phase::Setup if self.arranges_randomly[game.to_act(state).index()] => {}
                Phase::Play if self.random_actions > 0 => self.random_actions -= 1,
                phase => {
                    self.search.set_root(&self.position);
                    self.search.plan_gumbel(self.settings.budget(phase), &mut self.rng);
                    return None;
                }
            }
            let action = self.position.random_action(&mut self.rng);
            self.apply(action, None);
        };
        let (steps, plies) = (std::mem::take(&mut self.steps), self.position.plies() as u32);
        Some(Record { start: self.start.take(), steps, outcome, plies, simulations: self.simulations })
    }

    /// In an ending that the tables know to be won or lost, a best action and the targets. The policy's share for an action
    /// halves with each move by which it is worse.
    fn perfect_step(&mut self) -> Option<(Action, Searched)> {
        let actions = self.tables.as_ref()?.actions(self.position.state())?;
        let (best, mover) = (actions.iter().map(|&(_, value)| value).max()?, self.position.to_act());
        let (winner, plies) = (best.winner(mover), best.plies()?);
        let weight = |value: Exact| match value.plies().filter(|_| value.winner(mover) == winner) {
            Some(own) => 0.5_f32.powi((own.abs_diff(plies) / 2).into()),
            None => 0.0,
        };
        self.policy.clear();
        self.policy.extend(actions.iter().map(|&(action, value)| (action, weight(value))));
        let (action, _) = actions.into_iter().filter(|&(_, value)| value == best).choose(&mut self.rng)?;
        Some((action, Searched::new(Value::of_result(winner), &mut self.policy)))
    }

    /// Plays what the finished search chose.
    pub fn act(&mut self) {
        self.simulations += self.search.simulations();
        let (value, weights) = self.search.targets();
        self.policy.clear();
        self.policy.extend(weights);
        let searched = Searched::new(value, &mut self.policy);
        self.apply(self.search.best_action(), Some(searched));
    }

    fn apply(&mut self, action: Option<Action>, searched: Option<Searched>) {
        let action = action.expect("a game that has not ended has an action");
        self.position.apply(action);
        self.steps.push(Step { action, searched });
    }
}
