//! The search below the root. Each function's score is for the mover of the state that it is given.

use kwet_game::{Action, Evaluator, Game, Player, hash_words, repeats_in_search};

use super::history::Aspects;
use super::score::{DECISIVE, TABLE_WIN, WIN, Window};
use super::settings::Settings;
use super::table::{Bound, Entry};
use super::walk::{Candidate, MAX_HEIGHT, PASS, Walk};

/// Nodes between calls of `should_stop`.
const SLICE: u64 = 256;
/// Captures and forced answers are followed this far below the horizon.
const LOWEST_DEPTH: f32 = -6.0;
/// The captures tried in each state below the horizon.
const CAPTURES_TRIED: usize = 2;
const FUTILITY_DEPTH: f32 = 7.0;

/// The search has used its nodes, or was told to stop.
pub(super) struct Stopped;

type Scored = Result<i32, Stopped>;

impl<G: Game, E: Evaluator> Walk<'_, G, E> {
    /// The score after `actions`, which are within one turn. They are reduced if they have a `log_prior`.
    pub fn root(&mut self, actions: &[Action], depth: f32, window: Window, log_prior: Option<f32>) -> Scored {
        let (&last, begun) = actions.split_last().expect("a root has an action");
        let state =
            begun.iter().fold(*self.task.position.state(), |state, &action| self.game.apply(&state, action));
        match log_prior {
            Some(log_prior) => self.scout(&state, last, depth - 1.0, self.reduction(log_prior, true), window),
            None => self.take(&state, last, depth - 1.0, window),
        }
    }

    /// The best play after the last [`Self::root`].
    pub fn continuation(&self) -> &[Action] {
        &self.frames[1].line
    }

    fn reduction(&self, log_prior: f32, is_main_line: bool) -> f32 {
        let Settings { is_selective, reduction_base, reduction_slope, main_line_relief, .. } = self.settings;
        let relief = if is_main_line { main_line_relief } else { 0.0 };
        if is_selective { (-reduction_slope * log_prior - reduction_base - relief).max(0.0) } else { 0.0 }
    }

    /// Tries to show cheaply that `action` is no better than `window.alpha`, and failing that searches it in full.
    fn scout(
        &mut self,
        state: &G::State,
        action: Action,
        depth: f32,
        reduction: f32,
        window: Window,
    ) -> Scored {
        let narrow = Window::above(window.alpha);
        let mut score = self.take(state, action, depth - reduction, narrow)?;
        if score > window.alpha && reduction > self.settings.second_reduction && depth > 0.0 {
            score = self.take(state, action, depth - self.settings.second_reduction, narrow)?;
        }
        if score > window.alpha && window.is_open() {
            score = self.take(state, action, depth, window)?;
        }
        Ok(score)
    }

    #[inline]
    fn take(&mut self, state: &G::State, action: Action, depth: f32, window: Window) -> Scored {
        self.visit(&self.game.apply(state, action), self.game.to_act(state), action, depth, window)
    }

    /// The score for `parent` of the state that their `action` led to.
    fn visit(
        &mut self,
        state: &G::State,
        parent: Player,
        action: Action,
        depth: f32,
        window: Window,
    ) -> Scored {
        let nodes = self.report.nodes;
        let is_due = nodes % SLICE == SLICE - 1 || self.evaluator.is_costly();
        if nodes >= self.task.nodes || (is_due && (self.should_stop)(&self.report)) {
            return Err(Stopped);
        }
        self.report.nodes += 1;
        self.height += 1;
        let frame = &mut self.frames[self.height];
        frame.line.clear();
        frame.batch.clear();
        frame.previous = action;

        let (game, mover, is_whole) = (self.game, self.game.to_act(state), !self.game.mid_turn(state));
        let mut key = 0;
        if is_whole {
            self.keys.push(game.key(state));
            key = self.keys[self.keys.len() - 1] ^ hash_words(&[game.clock_bucket(state).into()]);
            self.task.table.prefetch(key);
        }
        let sign = if mover == parent { 1 } else { -1 };
        let window =
            if mover == parent { window } else { Window { alpha: -window.beta, beta: -window.alpha } };
        let score = if self.hidden_mover.is_some_and(|hidden| hidden != mover) || self.height == MAX_HEIGHT {
            self.evaluate(state)
        } else if !is_whole {
            self.expand(state, depth, window, None)?.0
        } else if let Some(ending) = game.ending(state) {
            ending
                .winner
                .map_or(0, |winner| if winner == mover { WIN - self.ply() } else { self.ply() - WIN })
        } else if repeats_in_search(game, state, &self.keys, self.task.position.keys().len()) {
            0
        } else if let Some(exact) = self.task.endgames.and_then(|tables| tables.probe(state)) {
            exact.winner(mover).map_or(0, |winner| if winner == mover { 1 } else { -1 })
                * (TABLE_WIN - self.ply())
        } else if self.settings.is_selective {
            self.node(state, key, depth, window)?
        } else if depth > 0.0 {
            self.expand(state, depth - 1.0, window, None)?.0
        } else {
            self.evaluate(state)
        };
        self.keys.truncate(self.keys.len() - usize::from(is_whole));
        self.height -= 1;
        Ok(sign * score)
    }

    /// A state between turns, in a game that goes on. `key` is its place in the table.
    fn node(&mut self, state: &G::State, key: u64, depth: f32, window: Window) -> Scored {
        let (game, table, ply) = (self.game, self.task.table, self.ply());
        // No win from here, for either side, can be shorter than one that is already known.
        if WIN - ply <= window.alpha {
            return Ok(window.alpha);
        } else if ply + 1 - WIN >= window.beta {
            return Ok(window.beta);
        }
        // These come first, to give the table's slot time to arrive. Most nodes need their features in the end.
        let is_forcing = depth > LOWEST_DEPTH && game.is_forcing(state);
        let aspects = Aspects::new(game.to_act(state), game.aspects(state));
        let correction = (self.settings.correction_weight * self.history.usual_error(aspects)) as i32;
        if !is_forcing && table.is_far() {
            self.frames[self.height].batch.push(game, state, &[]);
        }
        let known = table.get(key, ply);
        if let Some(entry) =
            known.filter(|entry| !window.is_open() && entry.depth >= depth && entry.settles(window.beta))
        {
            return Ok(entry.score);
        }

        let hint = known.and_then(|entry| entry.best);
        let mut evaluation = None;
        let (score, best) = if is_forcing {
            self.expand(state, depth - self.settings.forcing_cost, window, hint)?
        } else {
            let raw = known.and_then(|entry| entry.evaluation).unwrap_or_else(|| self.evaluate(state));
            evaluation = Some(raw);
            let own = raw + correction;
            let estimate = known.filter(|entry| entry.settles(own)).map_or(own, |entry| entry.score);
            if depth <= 0.0 {
                (self.captures(state, depth, window, estimate)?, None)
            } else if let Some(score) = self.shortcut(state, depth, window, estimate)? {
                (score, None)
            } else {
                let (score, best) = self.expand(state, depth - 1.0, window, hint)?;
                let actions = &self.frames[self.height].actions;
                let is_quiet = best.is_none_or(|place| game.capture_order(state, actions[place]) == 0);
                // A bound shows an error only if the network's score lies on its wrong side.
                let is_telling =
                    Bound::of(score, window) != if score > own { Bound::Upper } else { Bound::Lower };
                if is_quiet && is_telling && score.abs() < DECISIVE {
                    self.history.note_error(aspects, score - raw, depth);
                }
                (self.softened(score, depth, window), best)
            }
        };
        table.put(
            key,
            ply,
            Entry { score, bound: Bound::of(score, window), depth, evaluation, best: best.or(hint) },
        );
        Ok(score)
    }

    /// A shallow search overstates how far a score lies above the window.
    fn softened(&self, score: i32, depth: f32, window: Window) -> i32 {
        let is_plain = score < DECISIVE && window.beta > -DECISIVE;
        let excess = if is_plain { (score - window.beta).max(0) } else { 0 };
        score - (self.settings.softening * excess as f32 / (depth + 1.0)) as i32
    }

    /// A score above the window, if the mover stands so well that trying actions is not worth it.
    fn shortcut(
        &mut self,
        state: &G::State,
        depth: f32,
        window: Window,
        estimate: i32,
    ) -> Result<Option<i32>, Stopped> {
        if window.is_open() || estimate < window.beta || window.beta.abs() >= DECISIVE || estimate >= DECISIVE
        {
            return Ok(None);
        }
        if depth < FUTILITY_DEPTH && estimate - (self.settings.futility_margin * depth) as i32 >= window.beta
        {
            return Ok(Some((estimate + window.beta) / 2));
        }
        let may_pass = depth >= 2.0 && self.frames[self.height].previous != PASS;
        let reduced = 0.75 * depth - self.settings.pass_reduction;
        let Some(passed) = self.game.pass(state).filter(|_| may_pass) else { return Ok(None) };
        let score = self.visit(&passed, self.game.to_act(state), PASS, reduced, window)?;
        // A win that rests on a pass proves nothing.
        Ok((score >= window.beta).then_some(if score >= DECISIVE { window.beta } else { score }))
    }

    /// Below the horizon the mover may settle for `estimate`, or try the best few captures.
    fn captures(&mut self, state: &G::State, depth: f32, window: Window, estimate: i32) -> Scored {
        if estimate >= window.beta
            || depth <= LOWEST_DEPTH
            || estimate + self.settings.capture_margin as i32 <= window.alpha
        {
            return Ok(estimate);
        }
        let (game, frame) = (self.game, &mut self.frames[self.height]);
        frame.actions.clear();
        frame.candidates.clear();
        game.search_actions(state, &mut frame.actions);
        let capture = |(place, &action)| {
            let order = game.capture_order(state, action);
            (order > 0).then_some(Candidate { action, place, merit: order as f32 })
        };
        frame.candidates.extend(frame.actions.iter().enumerate().filter_map(capture));
        let mut best = estimate;
        for tried in 0..CAPTURES_TRIED {
            let Some(Candidate { action, .. }) = self.next_candidate(tried) else { break };
            let alpha = window.alpha.max(best);
            let score = self.take(state, action, depth - 1.5, Window { alpha, ..window })?;
            best = best.max(score);
            if score >= window.beta {
                break;
            } else if score > alpha {
                self.extend_line(action);
            }
        }
        Ok(best)
    }

    /// Tries the actions, the one at `hint` first, each with `depth` to go before any reduction. Returns the best score,
    /// and the place of its action if that is above `window.alpha`.
    fn expand(
        &mut self,
        state: &G::State,
        depth: f32,
        window: Window,
        hint: Option<usize>,
    ) -> Result<(i32, Option<usize>), Stopped> {
        let (game, frame) = (self.game, &mut self.frames[self.height]);
        frame.actions.clear();
        game.search_actions(state, &mut frame.actions);
        let count = frame.actions.len();
        let first = if count == 1 { Some(0) } else { hint.filter(|&place| place < count) };
        let (mut best, mut best_place) = (Window::FULL.alpha, None);

        // The table's action often settles the node, which saves asking for the policy.
        if let Some(place) = first {
            let action = frame.actions[place];
            // An only action branches no further, so it gets some of its cost back.
            let is_free = count == 1 && self.settings.is_selective && !game.mid_turn(state);
            let extension = if is_free { self.settings.forcing_cost } else { 0.0 };
            best = self.take(state, action, depth + extension, window)?;
            if best > window.alpha {
                best_place = first;
                self.extend_line(action);
            }
            if count == 1 {
                return Ok((best, best_place));
            } else if best >= window.beta {
                self.learn(state, action, 0, depth);
                return Ok((best, best_place));
            }
        }

        self.list_candidates(state, first);
        let mut tried = 0;
        while let Some(Candidate { action, place, merit }) = self.next_candidate(tried) {
            let reduction = self.reduction(merit, window.is_open());
            let is_hopeless = reduction > 0.0 && depth - reduction < -self.settings.pruning_depth;
            if is_hopeless && best > -DECISIVE {
                break;
            }
            let alpha = window.alpha.max(best);
            let score = if window.is_open() && best == Window::FULL.alpha {
                self.take(state, action, depth, window)?
            } else {
                self.scout(state, action, depth, reduction, Window { alpha, ..window })?
            };
            best = best.max(score);
            if score > alpha {
                best_place = Some(place);
                self.extend_line(action);
            }
            if score >= window.beta {
                self.learn(state, action, tried, depth);
                break;
            }
            tried += 1;
        }
        Ok((best, best_place))
    }
}
