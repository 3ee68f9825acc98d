//! A comparison's findings in plain words.

use kwet_stats::Interval;

use super::budget::{Difference, TESTED, Verdict};
use super::figures::{Figures, Test};
use crate::finding::sentence;
use crate::words::{amount, counted, list, percent};

/// A tested difference in words.
struct Wording {
    /// What is measured.
    subject: String,
    /// What is so if the difference is below zero, and if it is above.
    claims: [String; 2],
    unit: String,
    factor: f64,
}

/// Above this share of the games, the ruling on repetition may matter to a finding.
const MANY_REPETITIONS: f64 = 0.2;

impl Figures<'_> {
    fn wording(&self, test: Test) -> Wording {
        let (side, (pair, measure)) = (
            self.book.sides[0],
            match test {
                Test::Pair(pair, measure) => (pair, measure),
                Test::Peers(variant, peers) => {
                    let ([a, b], rules) =
                        (self.census.peers[peers].map(|kind| self.census.kinds[kind]), self.name(variant));
                    return Wording {
                        subject: format!("the values of the {a} and the {b}"),
                        claims: ["less", "more"]
                            .map(|way| format!("the {a} is worth {way} than the {b} under {rules}")),
                        unit: format!("per cent of the {b}'s value"),
                        factor: 100.0,
                    };
                }
            },
        );
        let [subject, lower, higher, unit] = [
            ["game length", "games are shorter", "games are longer", "plies"],
            ["the length of decisive games", "wins come sooner", "wins take longer", "plies"],
            ["the draw rate", "fewer games are drawn", "more games are drawn", "percentage points"],
            ["{}'s score", "{} scores less", "{} scores more", "points of score"],
        ][measure]
            .map(|words| words.replace("{}", side));
        let [baseline, variant] = pair.map(|variant| self.name(variant));
        let claims = [lower, higher].map(|claim| format!("{claim} under {variant} than under {baseline}"));
        Wording { subject, claims, factor: if unit == "plies" { 1.0 } else { 100.0 }, unit }
    }

    /// The tests of each pair of variants, and then those within each variant.
    fn groups(&self) -> Vec<(String, Vec<Test>)> {
        let of_pair = |&pair: &[usize; 2]| {
            let tests = (0..TESTED).map(|measure| Test::Pair(pair, measure));
            (format!("From {} to {}", self.name(pair[0]), self.name(pair[1])), tests.collect())
        };
        let of_variant = |variant| {
            let tests = (0..self.census.peers.len()).map(|peers| Test::Peers(variant, peers));
            (format!("Under {}", self.name(variant)), tests.collect())
        };
        self.pairs.iter().map(of_pair).chain(self.variants().map(of_variant)).collect()
    }

    /// The difference at the largest budget that gives this verdict.
    fn with_verdict(&self, test: Test, verdict: Verdict) -> Option<Difference> {
        self.ladder()
            .into_iter()
            .filter_map(|budget| self.difference(budget, test))
            .find(|found| found.verdict == verdict)
    }

    pub(super) fn summary(&self) -> Vec<String> {
        let groups = self.groups();
        let mut tests = Vec::from_iter(groups.iter().flat_map(|(_, tests)| tests).copied());
        tests.sort_by_key(|&test| self.settled(test) != Some(true));
        let mut summary = Vec::new();
        let differs = |&test: &Test| {
            matches!(test, Test::Pair(..)) && self.with_verdict(test, Verdict::Found).is_some()
        };
        if !self.pairs.is_empty() && !tests.iter().any(differs) {
            summary.push(format!(
                "No difference found between the rules, in game length, draw rate or {}'s score. One may still lie anywhere within the intervals.",
                self.book.sides[0]
            ));
        }
        summary.extend(tests.iter().filter_map(|&test| self.finding(test)));
        summary.extend(groups.iter().filter_map(|(start, tests)| self.rest(start, tests)));
        summary.extend(self.variants().map(|variant| self.portrait(variant)));
        summary.extend(self.variants().filter_map(|variant| {
            let lack = self.practice[variant].lack.as_ref()?;
            Some(format!("The models of {} {lack}, so they yield no finding. They need more training under these rules.", self.name(variant)))
        }));
        summary.extend(self.rulings().filter(|_| tests.iter().any(differs)));
        summary.push(self.method());
        summary
    }

    /// If any budget has found the difference.
    fn finding(&self, test: Test) -> Option<String> {
        let is_higher = self.with_verdict(test, Verdict::Found)?.interval.value > 0.0;
        let Wording { claims, unit, factor, .. } = self.wording(test);
        let gaps = self.ladder().into_iter().filter_map(|budget| {
            let gap = self.difference(budget, test)?.interval.times(if is_higher { factor } else { -factor });
            Some(format!("{} at {} nodes a move", amount(gap, &unit), budget.nodes))
        });
        Some(sentence(&claims[usize::from(is_higher)], self.settled(test), gaps.collect()))
    }

    /// On those of `tests` that no budget has found.
    fn rest(&self, start: &str, tests: &[Test]) -> Option<String> {
        let (mut alike, mut doubtful) = (Vec::new(), Vec::new());
        for &test in tests.iter().filter(|&&test| self.with_verdict(test, Verdict::Found).is_none()) {
            let Wording { subject, unit, factor, .. } = self.wording(test);
            let Some(difference) = self.difference(&self.budgets[0], test) else { continue };
            alike.push(format!(
                "{subject}, where the difference is {}",
                amount(difference.interval.times(factor), &unit)
            ));
            doubtful.extend(self.with_verdict(test, Verdict::OnlyTheseModels).map(|_| subject));
        }
        let mut text = (!alike.is_empty())
            .then(|| format!("{start}, nothing is found in {}.", alike.join("; nor in ")))?;
        if !doubtful.is_empty() {
            let cause = self.doubt(tests[0]).unwrap_or("models from other seeds might not".into());
            text += &format!(" These very models do differ in {}, but {cause}.", list(doubtful, "and"));
        }
        Some(text)
    }

    fn portrait(&self, variant: usize) -> String {
        let main = &self.budgets[0];
        let unknown = Interval { value: f64::NAN, low: f64::NAN, high: f64::NAN };
        let [plies, _, draws, score] =
            main.tested.each_ref().map(|measure| measure.of(variant, self.level).unwrap_or(unknown));
        format!(
            "Under {}, at {} nodes a move, a game lasts {}, {} of games are drawn, and {} scores {}. The games ended by {}.",
            self.name(variant),
            main.nodes,
            amount(plies, "plies"),
            percent(draws),
            self.book.sides[0],
            percent(score),
            main.samples[variant].endings_in_words()
        )
    }

    fn rulings(&self) -> Option<String> {
        let has_option = self.book.options.iter().any(|option| option.name == "repetitions");
        let mut shares = self.budgets[0]
            .samples
            .iter()
            .filter_map(|sample| sample.mean(|game| Some((game.ending == "repetition").into())));
        (has_option && shares.any(|share| share.value() > MANY_REPETITIONS)).then(|| {
            "Repetition ended many games, and that rule is kwet's own. To see whether a finding rests on it, compare the rules again \
             with repetitions=100."
                .into()
        })
    }

    fn method(&self) -> String {
        let main = &self.budgets[0];
        let distinct = main.samples.iter().map(|sample| sample.0.len()).min().unwrap_or_default();
        let mut text = format!(
            "{} Each variant has {} at each search budget, at least {distinct} of them distinct at {} nodes a move.",
            self.origin,
            counted(main.samples[0].results().games(), "game"),
            main.nodes
        );
        if !self.pairs.is_empty() {
            text += &format!(
                " The intervals of all {} differences between variants hold together, 19 times in 20, however often the study is extended.",
                self.comparisons()
            );
        }
        if self.top_two().is_none() {
            text += " Nothing can be settled without two budgets, one at least four times the other.";
        }
        text
    }
}
