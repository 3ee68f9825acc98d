//! One question, from its cost to its findings.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use kwet_arena::{Entrant, PlayerError, PlayerSpec};
use kwet_game::{Batch, Evaluator, Game, Player, Predictions, hash_words};
use kwet_report::StudyFolder;
use kwet_sittuyin::{Arrangement, Arrangements, Sittuyin};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Result, SetupsError};
use crate::findings::{Evidence, Findings, Row};
use crate::games::{Arena, Players, Stream};
use crate::head::Guide;
use crate::lab::{Lab, Stage, Way};
use crate::plan::{Contest, Plan};
use crate::question::MOST_GAMES;
use crate::scores::Ranked;
use crate::survey::{Placing, survey};
use crate::{Budget, Question, curtain, ranking};

/// Enough to give each share of the heat maps to within 0.016.
pub(crate) const HEAD_DRAWS: usize = 4000;

/// What a study will take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// The most games that it plays.
    pub games: u64,
    /// The time that they need, from a short trial when the study was begun.
    pub seconds: f64,
}

/// How far a study has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing, such as `halving the candidates`.
    pub stage: &'static str,
    /// Games played by this call.
    pub played: u64,
    /// Games that an earlier call played.
    pub recalled: u64,
}

/// A checked question, with its player loaded. It works on every thread of the current rayon pool.
pub struct Study {
    players: Players,
    /// Of the player, wherever its files are.
    identity: String,
    plan: Plan,
    budget: Budget,
    warnings: Vec<String>,
}

impl Study {
    /// `player` plays both sides. If it is no model, `builtin` supplies the candidates and the first moves.
    ///
    /// # Errors
    /// If the question has no answer under these rules, or the player cannot play them; or if `stop` is set
    /// while an outside engine starts.
    pub fn new(
        game: &Sittuyin,
        player: &PlayerSpec,
        question: &Question,
        stop: &AtomicBool,
    ) -> Result<Study> {
        let plan = question.plan(game)?;
        if player.has_setup() {
            return Err(SetupsError::PlayerArranges);
        }
        if player.limits().clocks.is_some() {
            return Err(SetupsError::PlayerHasClock);
        }
        let identity = player.identity();
        let player = match Entrant::unless_stopped(player, game, stop) {
            Err(PlayerError::Interrupted) => return Err(SetupsError::Interrupted),
            player => player?.for_sharing(),
        };
        let (mut model, mut warnings) = (player.clone(), Vec::new());
        if player.model().is_none() {
            model = Entrant::new(&"builtin".parse()?, game)?;
            let name = player.name();
            warnings.push(format!("{name} is no model, so builtin supplies the set-ups and the first moves"));
        }
        warnings.extend_from_slice(model.warnings());
        let players = Players { guide: Guide::new(game, model)?, player, seed: question.seed };
        Ok(Study { players, identity, plan, budget: question.budget, warnings })
    }

    /// What the findings will warn of, such as a model that learned other rules.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// All that the findings depend on, for [`StudyFolder::open`].
    pub fn settings(&self) -> Value {
        let (budget, amount) = match self.budget {
            Budget::Minutes(minutes) => ("minutes", json!(minutes)),
            Budget::Games(games) => ("games", json!(games)),
            Budget::Samples(samples) => ("sample", json!(samples)),
        };
        json!({
            "study": "setups",
            "rules": self.players.guide.game.rules().resolved(),
            "player": self.identity,
            "model": format!("{:016x}", self.fingerprint()),
            "seed": self.players.seed,
            "top": self.plan.top,
            "against": self.plan.red().map(|red| red.to_string()),
            "scored": Vec::from_iter(self.plan.given.iter().map(|(_, given)| given.to_string())),
            budget: amount,
        })
    }

    /// Tells models apart by their answers, since a run folder's model changes under one name.
    fn fingerprint(&self) -> u64 {
        let Guide { game, network, .. } = &self.players.guide;
        let (mut batch, mut predictions) = (Batch::default(), Predictions::default());
        for (red, black) in Arrangement::championship(Player::First)
            .into_iter()
            .zip(Arrangement::championship(Player::Second))
        {
            batch.push(game, &red.facing(game, Some(black)), &[]);
        }
        network.clone().evaluate(&batch, &mut predictions);
        hash_words(&Vec::from_iter(predictions.values.iter().map(|value| value.lead.to_bits().into())))
    }

    /// Times a few games. The answer is kept in `folder`, so that a resumed study plays the games that it began.
    ///
    /// # Errors
    /// If `stop` is set, the player forfeits, or the folder fails.
    pub fn cost(&self, folder: &StudyFolder, stop: &AtomicBool) -> Result<Cost> {
        folder.recall_or("cost", || {
            let (games, pace) = match self.budget {
                Budget::Samples(_) => return Ok(Cost::default()),
                Budget::Games(games) => (games as usize, self.pace(0.25, stop)?),
                Budget::Minutes(minutes) => {
                    let pace = self.pace(minutes.clamp(0.25, 5.0), stop)?;
                    (((minutes * 60.0 * pace) as usize).clamp(self.plan.least_games(), MOST_GAMES), pace)
                }
            };
            Ok(Cost { games: games as u64, seconds: games as f64 / pace })
        })
    }

    /// Games a second, with every thread playing for at least `seconds`.
    fn pace(&self, seconds: f64, stop: &AtomicBool) -> Result<f64> {
        let of_thread = |thread: rayon::BroadcastContext| {
            let (began, mut games) = (Instant::now(), 0);
            while games == 0 || began.elapsed().as_secs_f64() < seconds {
                let number = MOST_GAMES + thread.index() + games * thread.num_threads();
                // As in a study, about half the games are written out.
                self.players.play(
                    [Stage::Final, Stage::Candidates][games % 2],
                    [Way::Head; 2],
                    number,
                    stop,
                )?;
                games += 1;
            }
            Ok(games as f64 / began.elapsed().as_secs_f64())
        };
        rayon::broadcast(of_thread).into_iter().sum()
    }

    /// Answers the question, playing only the games that `folder` lacks.
    ///
    /// # Errors
    /// As [`Self::cost`].
    pub fn run(
        &self,
        folder: &StudyFolder,
        stop: &AtomicBool,
        on_progress: impl FnMut(Progress) + Send,
    ) -> Result<Findings> {
        let (plan, game) = (&self.plan, &self.players.guide.game);
        let (listed, evidence) = if let Budget::Samples(count) = self.budget {
            (
                Vec::from_iter(
                    self.draws(Stream::Sample, count as usize).into_iter().map(|drawn| (drawn, None)),
                ),
                None,
            )
        } else {
            let (ranked, evidence) = self.play(folder, stop, on_progress)?;
            (
                ranked.into_iter().map(|ranked| (ranked.entry.arrangement, Some(ranked))).collect(),
                Some(evidence),
            )
        };
        let chances = self.probabilities(listed.iter().map(|row| row.0).collect(), stop)?;
        let row = |(arrangement, ranked)| Row { arrangement, probability: chances[&arrangement], ranked };
        Ok(Findings {
            rows: listed.into_iter().map(row).collect(),
            game: game.clone(),
            player: self.players.player.name().into(),
            seed: self.players.seed,
            plan: plan.clone(),
            head_shares: self.head_shares(),
            evidence,
            warnings: [self.warnings.clone(), folder.take_warnings()].concat(),
        })
    }

    fn play(
        &self,
        folder: &StudyFolder,
        stop: &AtomicBool,
        on_progress: impl FnMut(Progress) + Send,
    ) -> Result<(Vec<Ranked>, Evidence)> {
        let (plan, games) = (&self.plan, self.cost(folder, stop)?.games as usize);
        let mut arena = Arena::new(&self.players, folder, stop, on_progress);
        let survey = survey(&mut arena, plan, games)?;
        let (ranked, equilibrium) = if plan.contest == Contest::Curtain {
            curtain::mix(&mut arena, plan, games).map(|(ranked, equilibrium)| (ranked, Some(equilibrium)))?
        } else {
            (ranking::rank(&mut arena, plan, games)?, None)
        };
        let evidence = Evidence {
            budget: games,
            games: arena.spent(),
            arrangements: Arrangements::new(&self.players.guide.game, plan.side(), plan.red()).count(),
            has_screened_all: arena.has_screened_all,
            equilibrium,
            survey,
            records: arena.records,
        };
        Ok((ranked, evidence))
    }

    fn probabilities(
        &self,
        wanted: HashSet<Arrangement>,
        stop: &AtomicBool,
    ) -> Result<HashMap<Arrangement, f64>> {
        let of = |own| {
            self.players.guide.probability(
                own,
                self.plan.red(),
                &mut self.players.rng(Stream::Probability, 0),
            )
        };
        let found = wanted.into_par_iter().map(|own| (!stop.load(Relaxed)).then(|| (own, of(own))));
        found.collect::<Option<_>>().ok_or(SetupsError::Interrupted)
    }

    fn draws(&self, stream: Stream, count: usize) -> Vec<Arrangement> {
        let (side, opponent) = (self.plan.side(), self.plan.red().map_or(Way::Head, Way::Fixed));
        let draw = |number| self.players.guide.draw(side, opponent, &mut self.players.rng(stream, number));
        (0..count).into_par_iter().map(draw).collect()
    }

    fn head_shares(&self) -> BTreeMap<Placing, f64> {
        let mut counts = BTreeMap::new();
        for placing in self.draws(Stream::Shares, HEAD_DRAWS).into_iter().flat_map(Arrangement::pieces) {
            *counts.entry(placing).or_insert(0.0) += 1.0;
        }
        counts.into_iter().map(|(placing, count)| (placing, count / HEAD_DRAWS as f64)).collect()
    }
}
