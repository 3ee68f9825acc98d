//! The findings in plain words.

use std::collections::HashSet;

use kwet_game::Player;
use kwet_stats::Interval;

use super::{Answer, Evidence, piece_name, side_name, square_name};
use crate::setups::plan::{Contest, Source};
use crate::setups::scores::{Ranked, contrast};

impl Answer {
    pub(super) fn summary(&self) -> Vec<String> {
        let Some(evidence) = &self.evidence else {
            let different = HashSet::<_>::from_iter(self.rows.iter().map(|row| row.arrangement)).len();
            let draws = self.rows.len();
            return vec![format!(
                "Draws from the set-up head: {draws}, with {different} different. No games were played."
            )];
        };
        let mut findings = Vec::from_iter(self.answer());
        findings.extend(self.exploitability());
        findings.extend(self.own());
        findings.extend(self.tiers());
        findings.extend(self.learned_less_champions().map(|difference| {
            let learned =
                if self.plan.contest == Contest::Curtain { "Red's mixture" } else { "The learned set-ups" };
            format!("{learned} against the champions', on average: {}.", self.verdict(difference))
        }));
        findings.push(self.advice(evidence));
        findings.push(format!(
            "{} played both sides in {} games. The scores are from games that chose nothing, and hold for that player.",
            self.player, evidence.games
        ));
        findings
    }

    fn answer(&self) -> Option<String> {
        let (value, side) = (self.value()?, self.plan.side());
        let found =
            |side| Vec::from_iter(self.ranked(side).filter(|ranked| ranked.entry.source == Source::Search));
        if let Some(equilibrium) = self.equilibrium() {
            let [red, black] = Player::BOTH.map(|side| found(side).len());
            return Some(format!(
                "Red mixes {red} of a pool of {} set-ups, and Black {black}. Red then scores {value}, in {} games.",
                equilibrium.pool,
                equilibrium.value.results.games()
            ));
        }
        let (found, opposition) = (found(side), self.opposition());
        let (first, score) = (found[0].entry.arrangement, found[0].score);
        let mut answer =
            format!("The pick for {} is {first}: {opposition}, Red scores {score}.", side_name(side));
        if found.len() > 1 {
            answer += &format!(" Over all {} learned set-ups, Red scores {value}.", found.len());
        }
        Some(answer)
    }

    fn opposition(&self) -> &'static str {
        match self.plan.contest {
            Contest::BestReply => "against the best reply found",
            Contest::Head => "against the set-up head's answers",
            Contest::Against(_) => "with that reply",
            Contest::Curtain => "against Black's mixture",
        }
    }

    fn exploitability(&self) -> Option<String> {
        let equilibrium = self.equilibrium()?;
        let gain = equilibrium.exploitability();
        let games: u64 = equilibrium.exploiters.iter().map(|(_, tally)| tally.results.games()).sum();
        let verdict = if gain.low > 0.0 {
            "The mixtures can be exploited"
        } else {
            "No way to exploit the mixtures was found"
        };
        Some(format!(
            "{verdict}: the best responses found gain {gain:+} a side, in {games} games. Better ones may exist, so \
             that is a lower bound."
        ))
    }

    fn own(&self) -> Vec<String> {
        let own =
            Vec::from_iter(self.ranked(self.plan.side()).filter(|ranked| ranked.entry.source == Source::Own));
        let champions = self.champions();
        let describe = |ranked: &Ranked| {
            let (entry, opposition) = (ranked.entry, self.opposition());
            let mut line =
                format!("Your set-up is {}: {opposition}, Red scores {}.", entry.arrangement, ranked.score);
            line.extend(entry.reply.map(|reply| format!(" That reply is {reply}.")));
            if !champions.is_empty() {
                let difference = contrast(&[entry.tally], &champions, own.len());
                line += &format!(" Against the champions' average: {}.", self.verdict(difference));
            }
            line
        };
        own.iter().map(describe).collect()
    }

    fn tiers(&self) -> Option<String> {
        let side = self.plan.side();
        let tiers = Vec::from_iter(self.ranked(side).map(|ranked| ranked.tier));
        let (all, first) = (tiers.len(), tiers.iter().filter(|&&tier| tier == 1).count());
        let among = format!("Among {}'s {all} set-ups, taken one against another", side_name(side));
        match all - first {
            _ if all == 1 => None,
            0 => Some(format!("{among}: no difference found.")),
            worse => {
                Some(format!("{among}: {first} in the first tier, and {worse} found worse than its best."))
            }
        }
    }

    /// A difference in Red's score, judged for the side whose set-ups are studied.
    fn verdict(&self, difference: Interval) -> String {
        let (side, is_higher) = (self.plan.side(), difference.value > 0.0);
        let verdict = match is_higher == (side == Player::First) {
            _ if difference.holds(0.0) => "no difference found".into(),
            true => format!("better for {}", side_name(side)),
            false => format!("worse for {}", side_name(side)),
        };
        format!("{verdict} (Red's score {difference:+})")
    }

    fn advice(&self, evidence: &Evidence) -> String {
        let (side, survey) = (self.plan.side(), &evidence.survey);
        let found = |is_good: bool| {
            let effects =
                survey.findings().filter(|(_, change)| (change * f64::from(side.sign()) > 0.0) == is_good);
            let placings =
                effects.map(|((piece, at), _)| format!("{} on {}", piece_name(piece), square_name(at)));
            let placings = Vec::from_iter(placings).join(", ");
            (!placings.is_empty())
                .then(|| format!("{} with {placings}", if is_good { "better" } else { "worse" }))
        };
        let advice = match Vec::from_iter([true, false].into_iter().filter_map(found)).join("; and ") {
            none if none.is_empty() => "no difference found".into(),
            some => format!("{} does {some}", side_name(side)),
        };
        format!(
            "Among single squares, in {} games from random set-ups: {advice}.",
            survey.all.results.games()
        )
    }
}
