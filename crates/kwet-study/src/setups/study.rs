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
use crate::{Findings, Session, StudyError, StudyFolder};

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
            "against": self.plan.red().map(|red| red.to_string()),
            "scored": Vec::from_iter(self.plan.given.iter().map(|(_, given)| given.to_string())),
            budget: amount,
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

    /// Answers the question, playing only the games that the folder lacks. It writes `report.html`, `setups.json`,
    /// `setups.csv`, `squares.csv`, and `games.pgn` if games were played.
    ///
    /// # Errors
    /// As [`Self::cost`].
    pub fn run(&self, mut session: Session<'_>) -> Result<Findings> {
        let (mut listed, mut evidence) = (Vec::new(), None);
        if let Budget::Samples(count) = self.budget {
            listed.extend(self.draws(Stream::Sample, count as usize).into_iter().map(|drawn| (drawn, None)));
        } else {
            let (ranked, found) = self.play(&session)?;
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
            plan: self.plan.clone(),
            head_shares: self.head_shares(),
            evidence,
        };
        self.warnings.iter().for_each(|warning| session.warn(warning.clone()));
        session.credit(&self.players.player);
        session.publish(&answer.page(), "setups.json", answer.draft())
    }

    fn play(&self, session: &Session<'_>) -> Result<(Vec<Ranked>, Evidence)> {
        let (plan, games) = (&self.plan, self.cost(session.folder, session.stop)?.games as usize);
        let mut lab = RealLab::new(&self.players, session);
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
        session.folder.write("games.pgn", lab.records)?;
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
