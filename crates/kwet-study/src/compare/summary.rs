//! A comparison's findings in plain words.

use super::budget::{Budget, Difference, Measure, TESTED, Verdict};
use super::figures::Figures;
use super::variant::variant_letter;
use crate::words::{capitalised, list};

/// A tested measure: what it is called, and what is said when it is lower or higher.
struct Wording {
    subject: String,
    claims: [String; 2],
    unit: &'static str,
    factor: f64,
    decimals: usize,
}

impl Wording {
    fn all(side: &str) -> [Wording; TESTED] {
        let wording = |subject: &str, claims: [&str; 2], unit, factor, decimals| Wording {
            subject: subject.into(),
            claims: claims.map(Into::into),
            unit,
            factor,
            decimals,
        };
        let scores = ["less", "more"].map(|way| format!("{side} scores {way}"));
        [
            wording("game length", ["the game is faster", "the game is slower"], " plies", 1.0, 1),
            wording(
                "the length of decisive games",
                ["wins come sooner", "wins take longer"],
                " plies",
                1.0,
                1,
            ),
            wording("the draw rate", ["fewer games are drawn", "more games are drawn"], " points", 100.0, 1),
            wording(&format!("{side}'s score"), [&scores[0], &scores[1]], "", 1.0, 3),
        ]
    }

    fn claim(&self, difference: &Difference) -> &str {
        &self.claims[usize::from(difference.interval.value > 0.0)]
    }

    fn size(&self, difference: &Difference) -> String {
        format!("{:+.*}{}", self.decimals, difference.interval.times(self.factor), self.unit)
    }

    fn value(&self, measure: &Measure, variant: usize) -> String {
        let value = measure.of(variant).map_or(f64::NAN, |interval| interval.value * self.factor);
        format!("{value:.*}{}", self.decimals, if self.factor == 1.0 { "" } else { "%" })
    }
}

impl Figures<'_> {
    pub(super) fn summary(&self) -> Vec<String> {
        let differs = |&pair: &[usize; 2]| {
            let mut differences = self.budgets.iter().flat_map(|budget| self.differences(budget, pair));
            differences.any(|difference| difference.is_some_and(|found| found.verdict == Verdict::Found))
        };
        let mut summary = Vec::new();
        if !self.pairs.iter().any(differs) {
            summary.push(format!(
                "No difference found between the rules, in game length, draw rate or {}'s score. One may still \
                 lie anywhere within the intervals.",
                self.book.sides[0]
            ));
        }
        summary.extend(self.pairs.iter().map(|&pair| self.about_pair(pair)));
        summary.extend((0..self.census.peers.len()).map(|peers| self.about_peers(peers)));
        let main = &self.budgets[0];
        let distinct = main.samples.iter().map(|sample| sample.0.len()).min().unwrap_or_default();
        summary.push(format!(
            "{} Each variant has {} games at {} nodes a move, at least {distinct} of them distinct. The intervals \
             of all {} differences between variants hold together, 19 times in 20.",
            self.origin,
            main.samples[0].results().games(),
            main.nodes,
            self.comparisons()
        ));
        summary
    }

    fn differences(&self, budget: &Budget<'_>, pair: [usize; 2]) -> [Option<Difference>; TESTED] {
        budget.tested.each_ref().map(|measure| measure.between(pair, self.level()))
    }

    fn about_pair(&self, pair @ [a, b]: [usize; 2]) -> String {
        let (wordings, main) = (Wording::all(self.book.sides[0]), &self.budgets[0]);
        let name = |variant: usize| format!("{} ({})", variant_letter(variant), self.name(variant));
        let mut text = format!("{} against {}.", name(b), name(a));
        let (mut alike, mut doubtful) = (Vec::new(), Vec::new());
        for ((wording, measure), difference) in
            wordings.iter().zip(&main.tested).zip(self.differences(main, pair))
        {
            let Some(difference) = difference else { continue };
            if difference.verdict == Verdict::Found {
                let (claim, size) = (capitalised(wording.claim(&difference)), wording.size(&difference));
                text += &format!(
                    " {claim}: {} against {}, {size}.",
                    wording.value(measure, b),
                    wording.value(measure, a)
                );
            } else {
                alike.push(format!("{} ({})", wording.subject, wording.size(&difference)));
                doubtful.extend((difference.verdict == Verdict::OnlyTheseModels).then_some(&wording.subject));
            }
        }
        if !alike.is_empty() {
            text += &format!(" No difference found in {}.", list(alike, "or"));
        }
        if !doubtful.is_empty() {
            let subjects = list(doubtful, "and");
            text += &format!(
                " These very models do differ in {subjects}; more seeds would tell if the rules are why."
            );
        }
        for budget in &self.budgets[1..] {
            let found =
                wordings.iter().zip(self.differences(budget, pair)).filter_map(|(wording, difference)| {
                    Some(
                        wording.claim(&difference.filter(|difference| difference.verdict == Verdict::Found)?),
                    )
                });
            let claims = Some(list(found, "and")).filter(|claims| !claims.is_empty());
            text += &format!(
                " At {} nodes, {}.",
                budget.nodes,
                claims.as_deref().unwrap_or("no difference is found")
            );
        }
        text
    }

    fn about_peers(&self, peers: usize) -> String {
        let [first, second] = self.census.peers[peers].map(|kind| self.census.kinds[kind]);
        let verdicts = [
            format!("The {first} is worth more"),
            format!("The {second} is worth more"),
            "No difference found".into(),
            "Too few decisive games to tell".into(),
        ];
        let mut groups = [(); 4].map(|()| Vec::new());
        for variant in self.variants() {
            let letter = variant_letter(variant);
            match self.budgets[0].peers[peers].against_zero(variant, self.peers_level()) {
                Some(Difference { interval, verdict }) => {
                    let group = if verdict == Verdict::Found { usize::from(interval.value < 0.0) } else { 2 };
                    groups[group].push(format!("{letter} ({:+.0})", interval.times(100.0)));
                }
                None => groups[3].push(letter.into()),
            }
        }
        let sentences = verdicts.iter().zip(groups).filter(|(_, group)| !group.is_empty());
        let sentences = sentences.map(|(verdict, group)| format!(" {verdict} under {}.", list(group, "and")));
        format!(
            "Are {first} and {second} equal in value?{} The figures are the {first}'s lead, in per cent of the {second}'s value.",
            String::from_iter(sentences)
        )
    }
}
