//! One question, from its cost to its findings.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use kwet_core::PlayerConfig;
use kwet_game::{Game, Player, evaluate_one, hash_words};
use kwet_sittuyin::{Arrangement, Arrangements, Sittuyin};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::check::check;
use super::findings::{Answer, Evidence, Row};
use super::games::{Players, RealLab, Stream};
use super::head::{Guide, HEAD_DRAWS};
use super::lab::{Lab, Stage, Way};
use super::plan::{Contest, Plan};
use super::question::MOST_GAMES;
use super::scores::Ranked;
use super::survey::{Placing, survey};
use super::{Budget, Question, curtain, ranking};
use crate::error::{Result, refuse};
use crate::finding::{CHECK_GAMES, Checks, Standard, deeper};
use crate::{Findings, SCORE_VARIANCE, Session, StudyError, StudyFolder};

/// What a study will take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// The most games that it plays.
    pub games: u64,
    /// The time that they need, from a short trial when the study was begun.
    pub seconds: f64,
}

/// A checked question, with its player loaded. It works on every thread of the current rayon pool.
pub struct Study {
    players: Players,
    plan: Plan,
    budget: Budget,
    warnings: Vec<String>,
}

impl Study {
    /// `player` plays both sides. If it is no model, `builtin` supplies the candidates and the first moves.
    ///
    /// # Errors
    /// If the game is not Sittuyin, or the question has no answer under its rules.
    pub fn new(player: PlayerConfig, question: &Question) -> Result<Study> {
        let rules = player.game().rules();
        if rules.book().game != Sittuyin::RULEBOOK.game {
            return refuse(format!(
                "{rules} has no set-up, as only Sittuyin has; kwet openings scores its first moves"
            ));
        }
        let game = &Sittuyin::new(rules.clone()).or_else(refuse)?;
        let plan = question.plan(game)?;
        let player = player.for_sharing();
        let (mut model, mut warnings) = (player.clone(), Vec::new());
        if player.model().is_none() {
            model = PlayerConfig::new(&"builtin".parse()?, player.game())?;
            let name = player.name();
            warnings.push(format!("{name} is no model, so builtin supplies the set-ups and the first moves"));
        }
        warnings.extend_from_slice(model.warnings());
        let players = Players { guide: Guide::new(game, model)?, player, seed: question.seed };
        Ok(Study { players, plan, budget: question.budget, warnings })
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
            "player": self.players.player.identity(),
            "model": format!("{:016x}", self.fingerprint()),
            "seed": self.players.seed,
            "top": self.plan.top,
            "against": self.plan.against(),
            "scored": Vec::from_iter(self.plan.given.iter().map(|(_, given)| given.to_string())),
            "size": { budget: amount },
        })
    }

    /// Tells models apart by their answers, since a run folder's model changes under one name.
    fn fingerprint(&self) -> u64 {
        let Guide { game, network, .. } = &self.players.guide;
        let [reds, blacks] = Player::BOTH.map(Arrangement::championship);
        let lead = |(red, black): (Arrangement, Arrangement)| {
            let (value, _) = evaluate_one(&mut network.clone(), game, &red.facing(game, Some(black)), &[]);
            u64::from(value.lead.to_bits())
        };
        hash_words(&Vec::from_iter(reds.into_iter().zip(blacks).map(lead)))
    }

    /// Times a few games. The answer is kept in `folder`, so that a resumed study plays the games that it began.
    ///
    /// # Errors
    /// If `stop` is set, the player forfeits, or the folder fails.
    pub fn cost(&self, folder: &StudyFolder, stop: &AtomicBool) -> Result<Cost> {
        let key = if folder.has_size() { format!("cost of {:?}", self.budget) } else { "cost".into() };
        folder.recall_or(&key, || {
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

    /// The least difference between the learned set-ups and the champions', or else between two set-ups, that the study in
    /// `folder` would find with `games` games.
    ///
    /// # Errors
    /// If the folder's journal cannot be read.
    pub fn least_difference(&self, games: u64, folder: &StudyFolder) -> Result<f64> {
        let (top, given) = (self.plan.top, self.plan.given.len());
        let share = match self.plan.contest {
            Contest::BestReply => 0.35,
            Contest::Curtain => 0.15,
            Contest::Head | Contest::Against(_) | Contest::AgainstHead => 0.5,
        };
        let each = share * games as f64 / (top + given) as f64;
        let groups = if top == 0 || given == 0 { 2.0 } else { 1.0 / top as f64 + 1.0 / given as f64 };
        Ok(folder.level("")?.least_difference(SCORE_VARIANCE * groups / each, f64::INFINITY))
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

    /// Answers the question, playing only the games that the folder lacks. It writes `report.html`, `setups.json`,
    /// `setups.csv`, `squares.csv`, and `games.pgn` and `games.csv` if games were played.
    ///
    /// # Errors
    /// As [`Self::cost`].
    pub fn run(&self, mut session: Session<'_>) -> Result<Findings> {
        let (player, mut listed, mut evidence) = (&self.players.player, Vec::new(), None);
        let standard =
            Standard { level: session.look(String::new())?, knows_the_rules: player.knows_the_rules() };
        let plan = Plan { standard, ..self.plan.clone() };
        if let Budget::Samples(count) = self.budget {
            listed.extend(self.draws(Stream::Sample, count as usize).into_iter().map(|drawn| (drawn, None)));
        } else {
            let (ranked, found) = self.play(&plan, &session)?;
            listed.extend(ranked.into_iter().map(|ranked| (ranked.entry.arrangement, Some(ranked))));
            evidence = Some(found);
        }
        let chances =
            self.probabilities(listed.iter().map(|&(arrangement, _)| arrangement).collect(), session.stop)?;
        let row = |(arrangement, ranked)| Row { arrangement, probability: chances[&arrangement], ranked };
        let answer = Answer {
            rows: listed.into_iter().map(row).collect(),
            game: self.players.guide.game.clone(),
            player: self.players.player.name().into(),
            plan,
            head_shares: self.head_shares(),
            evidence,
        };
        self.warnings.iter().for_each(|warning| session.warn(warning.clone()));
        session.credit(&self.players.player);
        let summary = answer.summary();
        let mut checks = Checks::new(summary.claims, player);
        if let Some(evidence) = answer.evidence.as_ref().filter(|_| !checks.claims.is_empty()) {
            let players = Players {
                guide: self.players.guide.searching(deeper(self.players.guide.by_head.limits())),
                player: checks.player.clone(),
                seed: self.players.seed,
            };
            let mut lab = RealLab::new(&players, &session, 2 * MOST_GAMES);
            check(&mut checks, &mut lab, &answer.plan, &answer.mixtures(), evidence.budget)?;
            lab.write_games(CHECK_GAMES)?;
        }
        let mut draft = answer.draft([checks.summary(), summary.sentences].concat());
        draft.data["findings"] = checks.json();
        session.publish(&answer.page(), "setups.json", draft)
    }

    fn play(&self, plan: &Plan, session: &Session<'_>) -> Result<(Vec<Ranked>, Evidence)> {
        let games = self.cost(session.folder, session.stop)?.games as usize;
        let mut lab = RealLab::new(&self.players, session, 0);
        let survey = survey(&mut lab, plan, games)?;
        let (ranked, equilibrium) = if plan.contest == Contest::Curtain {
            curtain::mix(&mut lab, plan, games).map(|(ranked, equilibrium)| (ranked, Some(equilibrium)))?
        } else {
            (ranking::rank(&mut lab, plan, games)?, None)
        };
        let evidence = Evidence {
            budget: games,
            games: lab.spent(),
            arrangements: Arrangements::new(&self.players.guide.game, plan.side(), plan.red()).count(),
            has_screened_all: lab.has_screened_all,
            equilibrium,
            survey,
        };
        lab.write_games("games")?;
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
        found.collect::<Option<_>>().ok_or(StudyError::Interrupted)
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
