//! The findings in plain words: the claims that need a check, and all the rest.

use std::collections::HashSet;

use kwet_game::Player;
use kwet_stats::Interval;

use super::{Answer, Evidence, origin, piece_name, side_name, square_name};
use crate::finding::{Claim, Standard};
use crate::setups::check::{Line, Test};
use crate::setups::plan::{Contest, Source};
use crate::setups::scores::{Entry, Ranked, contrast};
use crate::words::{percent, points};

#[derive(Default)]
pub(crate) struct Summary {
    pub claims: Vec<Claim<Test>>,
    pub sentences: Vec<String>,
}

fn line(entry: &Entry) -> Line {
    Line::Setup(entry.arrangement, entry.reply)
}

impl Answer {
    pub fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        let Some(evidence) = &self.evidence else {
            let different = HashSet::<_>::from_iter(self.rows.iter().map(|row| row.arrangement)).len();
            let draws = self.rows.len();
            summary.sentences.push(format!(
                "Draws from the set-up head: {draws}, with {different} different. No games were played."
            ));
            return summary;
        };
        if self.plan.standard.knows_the_rules {
            summary.sentences.extend(self.answer());
            self.exploitability(&mut summary);
            self.against_the_champions(&mut summary);
            self.tiers(&mut summary);
            self.advice(evidence, &mut summary);
        } else {
            summary.sentences.push(Standard::disclaimer(&self.player));
        }
        summary.sentences.push(format!(
            "{} played both sides in {} games. The scores come from new games, played after the set-ups were picked.",
            self.player, evidence.games
        ));
        summary
    }

    fn entries(&self, is_wanted: impl Fn(Source) -> bool) -> Vec<Ranked> {
        self.ranked(self.plan.side()).filter(|ranked| is_wanted(ranked.entry.source)).collect()
    }

    fn answer(&self) -> Option<String> {
        let value = percent(self.value()?);
        if let Some(equilibrium) = self.equilibrium() {
            let [red, black] = self.mixtures().map(|mixture| mixture.len());
            return Some(format!(
                "Red mixes {red} of a pool of {} set-ups, and Black {black}. Red then scores {value}, in {} games.",
                equilibrium.pool,
                equilibrium.value.results.games()
            ));
        }
        let (found, side) = (self.entries(|source| source == Source::Search), side_name(self.plan.side()));
        let (first, score) = (found[0].entry.arrangement, percent(found[0].score));
        let mut answer =
            format!("The pick for {side} is {first}: {}, Red scores {score}.", self.opposition());
        if found.len() > 1 {
            answer += &format!(" Over all {} learned set-ups, Red scores {value}.", found.len());
        }
        Some(answer)
    }

    fn opposition(&self) -> &'static str {
        match self.plan.contest {
            Contest::BestReply => "against the best reply found",
            Contest::Head => "against the set-up head's answers",
            Contest::Against(_) | Contest::AgainstHead => "with that reply",
            Contest::Curtain => "against Black's mixture",
        }
    }

    fn exploitability(&self, summary: &mut Summary) {
        let Some(equilibrium) = self.equilibrium() else { return };
        let gap = equilibrium.exploitability(self.plan.standard.level);
        if gap.low > 0.0 {
            let test = Test::Lines(equilibrium.exploiters.map(|(own, _)| vec![Line::Setup(own, None)]), 0.5);
            summary.claims.push(Claim { words: "the mixtures can be exploited".into(), gap, test });
        } else {
            summary.sentences.push(format!(
                "No way to exploit the mixtures was found: the best responses found gain {} for a side. Better ones may exist.",
                points(gap)
            ));
        }
    }

    /// A claim about `difference`, in Red's score, for the side whose set-ups are studied. `words` gets `better` or `worse`.
    fn claim(
        &self,
        difference: Interval,
        words: impl Fn(&str) -> String,
        test: impl FnOnce(f64) -> Test,
    ) -> Option<Claim<Test>> {
        let (sign, is_first) = (difference.value.signum(), self.plan.side() == Player::First);
        let way = if (sign > 0.0) == is_first { "better" } else { "worse" };
        (!difference.holds(0.0)).then(|| Claim {
            words: words(way),
            gap: difference.times(sign),
            test: test(sign),
        })
    }

    fn against_the_champions(&self, summary: &mut Summary) {
        let lines = |entries: &[Ranked]| Vec::from_iter(entries.iter().map(|ranked| line(&ranked.entry)));
        let champions = lines(&self.entries(|source| matches!(source, Source::Champion(_))));
        let (own, side, mut rivals) =
            (self.entries(|source| source == Source::Own), self.plan.side(), Vec::new());
        for Ranked { entry, score, .. } in &own {
            let reply = entry.reply.map_or(String::new(), |reply| format!(" That reply is {reply}."));
            let (setup, score) = (entry.arrangement, percent(*score));
            summary
                .sentences
                .push(format!("Your set-up is {setup}: {}, Red scores {score}.{reply}", self.opposition()));
            if !champions.is_empty() {
                let difference = contrast(
                    &[entry.tally],
                    &self.champions(),
                    self.plan.standard.level.shared_by(own.len()),
                );
                rivals.push((format!("your {setup}"), "does", vec![line(entry)], difference));
            }
        }
        rivals.extend(self.learned_less_champions().map(|difference| match self.equilibrium() {
            Some(_) => ("Red's mixture".into(), "does", vec![Line::Mixtures], difference),
            None => (
                "the learned set-ups".into(),
                "do",
                lines(&self.entries(|source| source == Source::Search)),
                difference,
            ),
        }));
        for (name, verb, lines, difference) in rivals {
            let words = |way: &str| {
                format!("{name} {verb} {way} for {} than the champions' set-ups, on average", side_name(side))
            };
            match self.claim(difference, words, |sign| Test::Lines([lines, champions.clone()], sign)) {
                Some(claim) => summary.claims.push(claim),
                None => summary.sentences.push(format!(
                    "No difference found between {name} and the champions' set-ups: the first lead by {}.",
                    points(difference.times(side.sign().into()))
                )),
            }
        }
    }

    fn tiers(&self, summary: &mut Summary) {
        let (side, all) = (self.plan.side(), self.entries(|_| true));
        let merit = |ranked: &&Ranked| f64::from(side.sign()) * ranked.score.value;
        let Some(best) =
            all.iter().rev().max_by(|a, b| merit(a).total_cmp(&merit(b))).filter(|_| all.len() > 1)
        else {
            return;
        };
        let name =
            |ranked: &Ranked| format!("{} ({})", ranked.entry.arrangement, origin(ranked.entry.source));
        for other in all.iter().filter(|ranked| ranked.tier > 1) {
            let level = self.plan.standard.level.shared_by(all.len() * (all.len() - 1) / 2);
            summary.claims.extend(self.claim(
                contrast(&[best.entry.tally], &[other.entry.tally], level),
                |way| format!("{} does {way} than {}", name(best), name(other)),
                |sign| Test::Lines([best, other].map(|ranked| vec![line(&ranked.entry)]), sign),
            ));
        }
        if all.iter().all(|ranked| ranked.tier == 1) {
            summary.sentences.push(format!(
                "No difference found among {}'s {} set-ups, taken one against another.",
                side_name(side),
                all.len()
            ));
        }
    }

    fn advice(&self, Evidence { survey, .. }: &Evidence, summary: &mut Summary) {
        let side = side_name(self.plan.side());
        for (&placing @ (piece, at), effect) in &survey.effects {
            let words = |way: &str| {
                format!(
                    "{side} does {way} with a {} on {} than elsewhere",
                    piece_name(piece),
                    square_name(at)
                )
            };
            summary.claims.extend(self.claim(effect.change, words, |sign| Test::Square(placing, sign)));
        }
        if survey.findings().next().is_none() {
            let games = survey.all.results.games();
            summary.sentences.push(format!(
                "No difference found among single squares, in {games} games from random set-ups."
            ));
        }
    }
}
